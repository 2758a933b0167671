// Stores the colours of a brick in the fewest bits: one for all, indices into a palette, 24 each, or whole words.
import { RGB_MASK } from '../layout';
import { MAX_PALETTE_WIDTH, RGB_WIDTH, WORD_WIDTH } from './layout';
import { meanColor, widenColor } from './lookup';

const MAX_PALETTE: u32 = 1 << MAX_PALETTE_WIDTH;
const HASH_BITS = 12;
const HASH_FACTOR: u32 = 0x9e3779b1;
/** By hash, as u16: a palette index plus 1. Zero between calls. */
const HASH_TABLE = memory.data(2 << HASH_BITS, 16);
const PALETTE = memory.data(4 * MAX_PALETTE, 16);
/** Where each entry of the palette lies in the hash table. */
const PALETTE_PLACES = memory.data(4 * MAX_PALETTE, 16);
/** A byte for each colour, and zeros up to a multiple of eight. */
export const INDICES = memory.data(4096 + 8, 16);
const DROP_BRIGHTNESS = memory.data<u8>([0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 16, 16, 16], 16);
const MEAN_SAMPLES: u32 = 16;
/** A list of under SHORT_LIST colours that starts with this many different ones seldom gains from a palette. */
const FIRST_LOOK: u32 = 32;
const SHORT_LIST: u32 = 1024;

/** The entries of the palette that `chooseWidth` made, or 0. */
export let paletteSize: u32 = 0;

/** The bits in which some colour differs from the first. Pads the list with that, to a multiple of four. */
function varyingBits(colors: usize, count: u32): u32 {
  const first = v128.load32_splat(colors);
  const end = colors + 4 * count;
  v128.store(end, first);
  let varying = i32x4.splat(0);
  for (let at = colors; at < end; at += 16) varying = v128.or(varying, v128.xor(v128.load(at), first));
  const halves = i64x2.extract_lane(varying, 0) | i64x2.extract_lane(varying, 1);
  return <u32>halves | <u32>(halves >> 32);
}

/** Fills PALETTE and INDICES. Returns the number of entries, or 0 as soon as it would pass `most` or looks hopeless. */
function makePalette(colors: usize, count: u32, most: u32): u32 {
  const look = count < SHORT_LIST ? FIRST_LOOK : most;
  let size: u32 = 0;
  let index: u32 = 0;
  for (; index < count; index++) {
    const color = load<u32>(colors + 4 * index);
    let place = ((color * HASH_FACTOR) >> (32 - HASH_BITS)) << 1;
    let entry: u32 = load<u16>(place, HASH_TABLE);
    while (entry !== 0 && load<u32>(4 * entry, PALETTE - 4) !== color) {
      place = (place + 2) & ((2 << HASH_BITS) - 1);
      entry = load<u16>(place, HASH_TABLE);
    }
    if (entry === 0) {
      if (size === most || (size === look && index === size)) break;
      store<u32>(4 * size, color, PALETTE);
      store<u32>(4 * size, place, PALETTE_PLACES);
      entry = ++size;
      store<u16>(place, entry, HASH_TABLE);
    }
    store<u8>(index, entry - 1, INDICES);
  }
  for (let entry: u32 = 0; entry < size; entry++) store<u16>(load<u32>(4 * entry, PALETTE_PLACES), 0, HASH_TABLE);
  return index < count ? 0 : size;
}

/** `colors` has room for four more. A palette pays while it has no more than one entry for every two colours. */
export function chooseWidth(colors: usize, count: u32): u32 {
  const varying = varyingBits(colors, count);
  paletteSize = varying === 0 ? 0 : makePalette(colors, count, min(count >> 1, MAX_PALETTE));
  if (varying === 0) return 0;
  if (paletteSize > 0) return 32 - clz(paletteSize - 1);
  return varying > <u32>RGB_MASK ? WORD_WIDTH : RGB_WIDTH;
}

export function sampledMean(colors: usize, count: u32): u32 {
  let sums: u64 = 0;
  for (let sample: u32 = 0; sample < MEAN_SAMPLES; sample++) {
    sums += widenColor(load<u32>(colors + 4 * ((sample * count) / MEAN_SAMPLES)));
  }
  return meanColor(sums, MEAN_SAMPLES);
}

/** Eight indices take `width` bytes. Neighbours close up within 16, then 32, then 64 bits. */
export function packIndices(count: u32, width: u32, fields: usize): void {
  store<u64>(count, 0, INDICES);
  const evenBytes = ((<u64>0x00ff00ff) << 32) | 0x00ff00ff;
  const evenHalves = ((<u64>0xffff) << 32) | 0xffff;
  for (let index: u32 = 0, at = fields; index < count; index += 8, at += width) {
    const bytes = load<u64>(index, INDICES);
    const pairs = (bytes & evenBytes) | ((bytes & ~evenBytes) >> (8 - width));
    const fours = (pairs & evenHalves) | ((pairs & ~evenHalves) >> (16 - 2 * width));
    store<u64>(at, <u64>(<u32>fours) | ((fours >> 32) << (4 * width)));
  }
}

/** Writes the palette before `fields`, and the fields. Returns their end. Up to 16 bytes after it are overwritten. */
export function writeFields(colors: usize, count: u32, width: u32, fields: usize): usize {
  for (let entry: u32 = 0; entry < paletteSize; entry++)
    store<u32>(fields - 4 - 4 * entry, load<u32>(4 * entry, PALETTE));
  if (width === WORD_WIDTH) {
    memory.copy(fields, colors, 4 * count);
  } else if (width === RGB_WIDTH) {
    for (let index: u32 = 0; index < count; index += 4) {
      v128.store(fields + 3 * index, i8x16.swizzle(v128.load(colors + 4 * index), v128.load(DROP_BRIGHTNESS)));
    }
  } else {
    packIndices(count, width, fields);
  }
  // Equal bricks have equal words, to the last byte.
  store<u32>(fields + ((count * width + 7) >> 3), 0);
  return fields + 4 * ((count * width + 31) >> 5);
}
