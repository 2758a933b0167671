// Makes the record of a brick from a palette and a byte for each voxel, without a colour word for each. Every solid
// voxel is textured. The voxels come in the order x + 16 z + 256 y.
//
// Four rows along x, one above the other in z, interleave into one layer of each of four leaves:
//
//   z0   a0 a1 a2 a3 a4 ...
//   z1   b0 b1 b2 b3 b4 ...     ->     a0 b0 c0 d0 a1 b1 c1 d1 ... d3      a4 b4 c4 d4 ... d7      ...
//   z2   c0 c1 c2 c3 c4 ...
//   z3   d0 d1 d2 d3 d4 ...
//
// In that order a leaf is 64 bytes, and its mask is their comparison with air.
//
// A grained colour is stored in four brightnesses. Alternate layers along y differ, which outlines terraces as on a map,
// and so, faintly, do the voxels within a layer. An entry of the palette is `colour << 2 | shade`.
import { highBytePairs, highShortPairs, lowBytePairs, lowShortPairs } from '../../core/bytes';
import { NEUTRAL_BRIGHTNESS, RGB_MASK } from '../layout';
import { COLORS, SOLID_LEAVES, startRecord } from './encode';
import { chooseWidth, INDICES, packIndices, paletteSize, sampledMean, writeFields } from './fields';
import {
  BRICK_COLOR,
  BRICK_FORMAT,
  BRICK_LEAVES,
  BRICK_MIXED,
  BRICK_SIZE,
  FORMAT_FIELDS_SHIFT,
  FORMAT_STARTS_SHIFT,
  PAINT_ALL,
} from './layout';
import { meanColor, widenColor } from './lookup';
import { GRAINED, RECORD_HEAD_WORDS } from './scratch';

const VOXELS: u32 = 4096;
const MAX_ENTRIES: u32 = 256;
const MEAN_SAMPLES: u32 = 16;
/** The entry of air, in every shade. */
const AIR: u8 = 255;
const MAX_COLORS: u32 = 63;
/** By shade. */
const BRIGHTNESSES = memory.data<u8>([130, 127, 122, 119]);

/** The colour words, and the first entry among them of each given colour. */
const PALETTE = memory.data(4 * MAX_ENTRIES, 16);
const ENTRIES = memory.data(MAX_ENTRIES, 16);
/** The different colours, as they were given. */
const MERGED = memory.data(4 * MAX_ENTRIES, 16);
/** The entry of each voxel, by leaf and bit. */
const BY_LEAF = memory.data(VOXELS, 16);
/** The shade of each voxel, in the order in which they are given. After them, a byte that says whether they are made. */
const SHADES = memory.data(VOXELS + 1, 16);
/** The indices of a brick of one colour. */
const ZEROS = memory.data(VOXELS, 16);

function makeShades(): void {
  for (let voxel: u32 = 0; voxel < VOXELS; voxel++) {
    const hash = (voxel + 1) * 0x9e3779b1;
    store<u8>(voxel, ((voxel >> 7) & 2) | (((hash ^ (hash >> 15)) * 0x85ebca6b) >> 31), SHADES);
  }
  store<u8>(SHADES + VOXELS, 1);
}

// @inline
function wordOf(color: i32, shade: u32): u32 {
  const brightness = select<u32>(load<u8>(shade, BRIGHTNESSES), NEUTRAL_BRIGHTNESS, color & GRAINED);
  return (color & RGB_MASK) | (brightness << 24);
}

/** Fills MERGED and ENTRIES, and returns the number of different colours. */
function mergeColors(colors: usize, count: u32): u32 {
  let size: u32 = 0;
  for (let given: u32 = 0; given < count; given++) {
    const color = load<i32>(colors + 4 * given);
    let place: u32 = 0;
    if (color >= 0) {
      store<i32>(4 * size, color, MERGED);
      while (load<i32>(4 * place, MERGED) !== color) place++;
      size += <u32>(place === size);
    }
    store<u8>(given, select<u32>(place << 2, AIR, color >= 0), ENTRIES);
  }
  return size;
}

/** A swizzle looks up 16 entries, and gives 0 for an index outside them. */
// @inline
function entriesOf(given: usize, voxel: u32, count: u32): v128 {
  const indices = v128.load(given + voxel);
  let entries = v128.or(v128.load(voxel, SHADES), i8x16.swizzle(v128.load(ENTRIES), indices));
  for (let first: u32 = 16; first < count; first += 16) {
    entries = v128.or(entries, i8x16.swizzle(v128.load(first, ENTRIES), i8x16.sub(indices, i8x16.splat(<i8>first))));
  }
  return entries;
}

function sortByLeaf(indices: usize, count: u32): void {
  for (let group: u32 = 0; group < 64; group++) {
    const y = group >> 2;
    const a = entriesOf(indices, 64 * group, count);
    const b = entriesOf(indices, 64 * group + 16, count);
    const c = entriesOf(indices, 64 * group + 32, count);
    const d = entriesOf(indices, 64 * group + 48, count);
    const layer = 64 * ((group & 3) + 16 * (y >> 2)) + 16 * (y & 3);
    v128.store(layer, lowShortPairs(lowBytePairs(a, b), lowBytePairs(c, d)), BY_LEAF);
    v128.store(layer, highShortPairs(lowBytePairs(a, b), lowBytePairs(c, d)), BY_LEAF + 256);
    v128.store(layer, lowShortPairs(highBytePairs(a, b), highBytePairs(c, d)), BY_LEAF + 512);
    v128.store(layer, highShortPairs(highBytePairs(a, b), highBytePairs(c, d)), BY_LEAF + 768);
  }
}

// @inline
function airBits(at: usize, air: v128): u64 {
  return <u64>i8x16.bitmask(i8x16.eq(v128.load(at, BY_LEAF), air));
}

/** Fills SOLID_LEAVES, lists the entries of the solid voxels at INDICES, and returns their number. */
function dropAir(): u32 {
  const air = i8x16.splat(<i8>AIR);
  let count: u32 = 0;
  for (let at: u32 = 0; at < VOXELS; at += 64) {
    const airy =
      airBits(at, air) | (airBits(at + 16, air) << 16) | (airBits(at + 32, air) << 32) | (airBits(at + 48, air) << 48);
    const solid = ~airy;
    store<u64>(at >> 3, solid, SOLID_LEAVES);
    if (solid === ~(<u64>0)) {
      for (let byte: u32 = 0; byte < 64; byte += 16) v128.store(count + byte, v128.load(at + byte, BY_LEAF), INDICES);
      count += 64;
    } else {
      for (let bits = solid; bits !== 0; bits &= bits - 1)
        store<u8>(count++, load<u8>(at + <u32>ctz(bits), BY_LEAF), INDICES);
    }
  }
  return count;
}

/** Writes what follows from SOLID_LEAVES: the masks, and at a width above 0 the starts. Returns their end. */
function writeShape(node: usize, width: u32, entries: u32): usize {
  const data = node + 4 * (RECORD_HEAD_WORDS - 1);
  let leaves: u64 = 0;
  let mixed: u64 = 0;
  let end = data;
  for (let leaf: u32 = 0; leaf < 64; leaf++) {
    const solid = load<u64>(8 * leaf, SOLID_LEAVES);
    const isMixed = solid + 1 > 1;
    leaves |= (<u64>(solid !== 0)) << leaf;
    mixed |= (<u64>isMixed) << leaf;
    store<u64>(end, solid);
    end += 8 * <u32>isMixed;
  }
  store<u64>(node, leaves, 4 * BRICK_LEAVES);
  store<u64>(node, mixed, 4 * BRICK_MIXED);
  let format = PAINT_ALL | width;
  if (width > 0) {
    format |= (<u32>(end - data) >> 2) << FORMAT_STARTS_SHIFT;
    for (let bits = leaves, start: u32 = 0; bits !== 0; bits &= bits - 1, end += 2) {
      store<u32>(end, start);
      start += <u32>popcnt(load<u64>(8 * <u32>ctz(bits), SOLID_LEAVES));
    }
    end = ((end + 2) & ~3) + 4 * entries;
    format |= (<u32>(end - data) >> 2) << FORMAT_FIELDS_SHIFT;
  }
  store<u32>(node, format, 4 * BRICK_FORMAT);
  return end;
}

// @inline
function endRecord(node: usize, color: u32, end: usize): usize {
  store<u32>(node, color, 4 * BRICK_COLOR);
  store<u32>(node, (<u32>(end - node) >> 2) - (RECORD_HEAD_WORDS - 1), 4 * BRICK_SIZE);
  return end;
}

function recordIndexed(node: usize, colors: usize, count: u32, indices: usize): usize {
  const merged = mergeColors(colors, count);
  if (merged > MAX_COLORS) return recordColors(node, colors, indices);
  const size = merged << 2;
  for (let entry: u32 = 0; entry < size; entry++)
    store<u32>(4 * entry, wordOf(load<i32>(entry & ~3, MERGED), entry & 3), PALETTE);
  sortByLeaf(indices, count);
  const solid = dropAir();
  if (solid === 0) return endRecord(node, 0, node + 4 * (RECORD_HEAD_WORDS - 1));
  const width = 32 - clz(size - 1);
  const fields = writeShape(node, width, size);
  let sums: u64 = 0;
  for (let sample: u32 = 0; sample < MEAN_SAMPLES; sample++) {
    sums += widenColor(load<u32>(4 * <u32>load<u8>((sample * solid) / MEAN_SAMPLES, INDICES), PALETTE));
  }
  for (let entry: u32 = 0; entry < size; entry++) store<u32>(fields - 4 - 4 * entry, load<u32>(4 * entry, PALETTE));
  packIndices(solid, width, fields);
  store<u32>(fields + ((solid * width + 7) >> 3), 0);
  return endRecord(node, meanColor(sums, MEAN_SAMPLES), fields + 4 * ((solid * width + 31) >> 5));
}

/** The slow way, for a brick of more colours than a byte can tell apart. */
function recordColors(node: usize, colors: usize, indices: usize): usize {
  let count: u32 = 0;
  memory.fill(SOLID_LEAVES, 0, 8 * 64);
  for (let place: u32 = 0; place < VOXELS; place++) {
    const leaf = place >> 6;
    const x = (leaf & 12) | ((place >> 2) & 3);
    const y = ((leaf >> 2) & 12) | ((place >> 4) & 3);
    const z = ((leaf & 3) << 2) | (place & 3);
    const voxel = x + 16 * z + 256 * y;
    const color = load<i32>(colors + 4 * (indices === 0 ? voxel : <u32>load<u8>(indices + voxel)));
    if (color < 0) continue;
    store<u64>(8 * leaf, load<u64>(8 * leaf, SOLID_LEAVES) | ((<u64>1) << place), SOLID_LEAVES);
    store<u32>(4 * count++, wordOf(color, load<u8>(voxel, SHADES)), COLORS);
  }
  if (count === 0) return endRecord(node, 0, node + 4 * (RECORD_HEAD_WORDS - 1));
  const width = chooseWidth(COLORS, count);
  const fields = writeShape(node, width, paletteSize);
  return endRecord(node, sampledMean(COLORS, count), width === 0 ? fields : writeFields(COLORS, count, width, fields));
}

/**
 * Writes a record for the brick around voxel (x, y, z), and returns its end. `colors` are `count` i32: 0xRRGGBB, with
 * GRAINED or without, or negative for air.
 * With `indices` they are its palette, and with 0 there is one for all voxels, or one for each.
 */
export function recordBrick(
  record: usize,
  vsid: u32,
  x: u32,
  y: u32,
  z: u32,
  colors: usize,
  count: u32,
  indices: usize,
): usize {
  const node = startRecord(record, vsid, x, y, z);
  if (load<u8>(SHADES + VOXELS) === 0) makeShades();
  if (indices !== 0) return recordIndexed(node, colors, count, indices);
  if (count === VOXELS) return recordColors(node, colors, 0);
  const color = load<i32>(colors);
  if (color >= GRAINED) return recordIndexed(node, colors, 1, ZEROS);
  if (color >= 0) {
    store<u64>(node, ~(<u64>0), 4 * BRICK_LEAVES);
    store<u32>(node, PAINT_ALL, 4 * BRICK_FORMAT);
    store<u32>(node, wordOf(color, 0), 4 * BRICK_COLOR);
  }
  return record + 4 * RECORD_HEAD_WORDS;
}
