// Reads the blocks of a Chunk Data packet:
//
//   id | i32 x | i32 z | heightmaps | VarInt bytes | sections, from the lowest | block entities and light, not read
//
//   a section   i16 blocks | i16 fluids, from 775 on | 4,096 block states | 64 biomes
//   each list   u8 width | one value at width 0, a palette at small widths | VarInt longs, up to 769 | the longs
import { MAX_PALETTE_WIDTH, MAX_WIDTH, MIN_WIDTH } from '../../../assembly/minecraft/layout.js';
import { CHUNK_LIMIT, isWithinLimit } from '../blocks/column.js';
import {
  longCount,
  type PackedSection,
  SECTION_BLOCKS,
  type Section,
  unpackedIndices,
  unpackIndices,
} from '../blocks/section.js';
import type { Cursor } from './cursor.js';
import { skipNbt } from './nbt.js';
import { type Dialect, FIRST_WITH_FLUID_COUNT, FIRST_WITHOUT_COUNTS } from './protocols.js';

export const MAX_STATE = 2 ** MAX_WIDTH - 1;
const SECTION_BIOMES = 64;
const MAX_BIOME_PALETTE_WIDTH = 3;

export function checkedState(cursor: Cursor, state: number): number {
  if (state > MAX_STATE) throw cursor.fault('invalid-state', `block state ${state} is above the limit of ${MAX_STATE}`);
  return state;
}

function readWidth(cursor: Cursor, what: string): number {
  const width = cursor.u8();
  if (width <= MAX_WIDTH) return width;
  throw cursor.fault('invalid-width', `its ${what} have ${width} bits each, and may have ${MAX_WIDTH}`);
}

function readPaletteLength(cursor: Cursor, width: number): number {
  const length = cursor.varInt();
  if (length > 0 && length <= 1 << width) return length;
  throw cursor.fault(
    'invalid-palette',
    `a palette has ${length} entries, and at ${width} bits may have 1 to ${1 << width}`,
  );
}

/** Moves past the longs of `values` values, and returns where they start. */
function takeLongs(cursor: Cursor, { number }: Dialect, values: number, width: number): number {
  const needed = width === 0 ? 0 : longCount(values, width);
  const stated = number < FIRST_WITHOUT_COUNTS ? cursor.varInt() : needed;
  if (stated === needed) return cursor.take(8 * needed);
  throw cursor.fault('invalid-length', `${values} values of ${width} bits take ${needed} longs, and it has ${stated}`);
}

/** Unpacks a section in the form that its reader wants, and returns its greatest index, or -1 without a palette. */
type Unpack = (section: PackedSection) => number;

function readStates(cursor: Cursor, dialect: Dialect, unpack: Unpack): Section {
  const stated = readWidth(cursor, 'blocks');
  if (stated === 0) {
    const state = checkedState(cursor, cursor.varInt());
    takeLongs(cursor, dialect, SECTION_BLOCKS, 0);
    return state;
  }
  // The game reads 1 to 3 bits as 4.
  const width = Math.max(stated, MIN_WIDTH);
  let palette: number[] | undefined;
  if (width <= MAX_PALETTE_WIDTH) {
    palette = [];
    for (let left = readPaletteLength(cursor, width); left > 0; left--) {
      palette.push(checkedState(cursor, cursor.varInt()));
    }
  }
  const start = takeLongs(cursor, dialect, SECTION_BLOCKS, width);
  // A Buffer's own subarray is slower.
  const longs = new Uint8Array(cursor.bytes.buffer, cursor.bytes.byteOffset + start, cursor.at - start);
  const section = { width, palette, longs };
  const entries = palette?.length ?? 0;
  if (unpack(section) >= entries) throw strayIndex(cursor, section, entries);
  return section;
}

function strayIndex(cursor: Cursor, section: PackedSection, entries: number): Error {
  unpackIndices(section);
  const indices = unpackedIndices();
  const block = indices.findIndex((index) => index >= entries);
  const place = `(${block & 15}, ${block >> 8}, ${(block >> 4) & 15})`;
  return cursor.fault('invalid-palette', `block ${place} has index ${indices[block]} in a palette of ${entries}`);
}

function skipBiomes(cursor: Cursor, dialect: Dialect): void {
  const width = readWidth(cursor, 'biomes');
  if (width <= MAX_BIOME_PALETTE_WIDTH) {
    for (let left = width === 0 ? 1 : readPaletteLength(cursor, width); left > 0; left--) cursor.varInt();
  }
  takeLongs(cursor, dialect, SECTION_BIOMES, width);
}

function skipHeightmaps(cursor: Cursor, { number }: Dialect): void {
  if (number < FIRST_WITHOUT_COUNTS) skipNbt(cursor);
  else {
    for (let left = cursor.varInt(); left > 0; left--) {
      cursor.varInt();
      cursor.take(8 * cursor.varInt());
    }
  }
}

/**
 * Checks a chunk from after its id, and returns its place. `visit` gets each section, right after `unpack` if it
 * is packed. Its longs are a view of the packet.
 */
export function readChunk(
  cursor: Cursor,
  dialect: Dialect,
  height: number,
  unpack: Unpack,
  visit: (section: Section, level: number) => void,
): { x: number; z: number } {
  const [x, z] = [cursor.i32(), cursor.i32()];
  let level = -1;
  cursor.name = () => `Chunk (${x}, ${z})${level < 0 ? '' : `, section ${level}`}`;
  if (!isWithinLimit(x, z)) throw cursor.fault('invalid-position', `chunks end ${CHUNK_LIMIT} from the origin`);
  skipHeightmaps(cursor, dialect);
  const start = cursor.take(cursor.varInt());
  [cursor.at, cursor.end] = [start, cursor.at];
  for (level = 0; level < height / 16; level++) {
    if (cursor.at === cursor.end) {
      throw cursor.fault('invalid-height', `the chunk ends here, ${16 * level} blocks high, in a world of ${height}`);
    }
    cursor.take(dialect.number < FIRST_WITH_FLUID_COUNT ? 2 : 4);
    visit(readStates(cursor, dialect, unpack), level);
    skipBiomes(cursor, dialect);
  }
  // Some releases reserve more bytes than they write, and leave zeros there.
  for (; cursor.at < cursor.end; cursor.at++) {
    if (cursor.bytes[cursor.at] !== 0)
      throw cursor.fault('invalid-height', `the chunk goes on above a world of ${height}`);
  }
  return { x, z };
}
