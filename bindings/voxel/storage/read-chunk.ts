// Reads voxels and chunks back from slots.
import {
  CHUNK_HEIGHT,
  CHUNK_HEIGHT_SHIFT,
  COLUMN_WORDS,
  RGB_MASK,
  UNTEXTURED_COLOR,
} from '../../../assembly/voxel/layout.js';
import type { Chunk, OwnedChunk, Triple } from '../types.js';
import type { Pool } from './pool.js';
import { bitmapWords } from './pool-shape.js';

export type VoxelVisitor = (x: number, y: number, z: number, color: number) => void;

export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

/** The column of a chunk that holds the grid's voxels at (x, y). */
export function columnOf({ vsidShift }: Pool, x: number, y: number): number {
  const mask = (1 << vsidShift) - 1;
  return (x & mask) + ((y & mask) << vsidShift);
}

/** The colour of a voxel that has `rank` textured voxels at or before it, in a column with colours `first` to `end`. */
function colorByRank(colors: Uint32Array, first: number, end: number, rank: number): number {
  return (first === end ? UNTEXTURED_COLOR : colors[first + Math.max(rank - 1, 0)]) & RGB_MASK;
}

export function readVoxel(pool: Pool, x: number, y: number, z: number): number | undefined {
  const slot = pool.find(x >> pool.vsidShift, y >> pool.vsidShift, z >> CHUNK_HEIGHT_SHIFT);
  if (slot < 0) return undefined;
  const { u32 } = pool.memory.heap;
  const column = columnOf(pool, x, y);
  const textured = pool.occupancyAt(slot) + column * COLUMN_WORDS;
  const word = textured + ((z & (CHUNK_HEIGHT - 1)) >> 5);
  if ((u32[word + bitmapWords(pool.meta.vsid, 0)] & (1 << z)) === 0) return undefined;
  let rank = countBits(u32[word] << (31 - (z & 31)));
  for (let before = textured; before < word; before++) rank += countBits(u32[before]);
  const offset = pool.offsetsAt(slot) + column;
  const colors = pool.colorsAt(slot);
  return colorByRank(u32, colors + u32[offset], colors + u32[offset + 1], rank);
}

export function copyChunk(pool: Pool, slot: number): OwnedChunk {
  const { vsid } = pool.meta;
  const { u32 } = pool.memory.heap;
  const words = bitmapWords(vsid, 0);
  const textured = pool.occupancyAt(slot);
  const colors = pool.colorsAt(slot);
  return {
    solid: u32.slice(textured + words, textured + 2 * words),
    textured: u32.slice(textured, textured + words),
    colors: u32.slice(colors, colors + u32[pool.offsetsAt(slot) + vsid * vsid]),
  };
}

/** Visits the solid voxels of a chunk in buffer order, with their coordinates in the grid. */
export function visitVoxels(chunk: Required<Chunk>, index: Triple, vsid: number, visit: VoxelVisitor): void {
  const { solid, textured, colors } = chunk;
  for (let column = 0, first = 0; column < vsid * vsid; column++) {
    const x = index[0] * vsid + (column % vsid);
    const y = index[1] * vsid + Math.floor(column / vsid);
    const start = column * COLUMN_WORDS;
    let end = first;
    for (let word = start; word < start + COLUMN_WORDS; word++) end += countBits(textured[word]);
    for (let word = 0, rank = 0; word < COLUMN_WORDS; word++) {
      for (let bits = solid[start + word] | 0; bits !== 0; bits &= bits - 1) {
        const bit = lowestBit(bits);
        rank += (textured[start + word] >>> bit) & 1;
        visit(x, y, index[2] * CHUNK_HEIGHT + 32 * word + bit, colorByRank(colors, first, end, rank));
      }
    }
    first = end;
  }
}
