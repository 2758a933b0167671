import { CHUNK_HEIGHT, COLUMN_WORDS, RGB_MASK, UNTEXTURED_COLOR } from '../../../assembly/voxel/layout.js';
import type { Chunk, Triple } from '../types.js';
import { partsOf, type RunChunk } from './run-chunk.js';
import { countBits, lowestBit } from './words.js';

const ROWS_AT_ONCE = 16;

export type VoxelVisitor = (x: number, y: number, z: number, color: number) => void;

/**
 * The colour that a solid voxel shows: its own, or else the nearest at a smaller z, or else its column's first. The
 * column has colours `first` to `end`, of which `rank` lie at or before the voxel.
 */
function shownColor(colors: Uint32Array, first: number, end: number, rank: number): number {
  return (first === end ? UNTEXTURED_COLOR : colors[first + Math.max(rank - 1, 0)]) & RGB_MASK;
}

/**
 * Visits the voxels of `solid` in buffer order, with their coordinates in the grid. Some may be left out of it.
 * `chunk` may be only the rows from `firstRow` on.
 */
export function visitVoxels(
  chunk: Required<Chunk>,
  index: Triple,
  vsid: number,
  visit: VoxelVisitor,
  firstRow = 0,
): void {
  const { solid, textured, colors } = chunk;
  for (let column = 0, first = 0; column < solid.length / COLUMN_WORDS; column++) {
    const x = index[0] * vsid + (column % vsid);
    const y = index[1] * vsid + firstRow + Math.floor(column / vsid);
    const start = column * COLUMN_WORDS;
    let end = first;
    for (let word = start; word < start + COLUMN_WORDS; word++) end += countBits(textured[word]);
    for (let word = 0, before = 0; word < COLUMN_WORDS; before += countBits(textured[start + word++])) {
      for (let bits = solid[start + word] | 0; bits !== 0; bits &= bits - 1) {
        const bit = lowestBit(bits);
        const rank = before + countBits(textured[start + word] << (31 - bit));
        visit(x, y, index[2] * CHUNK_HEIGHT + 32 * word + bit, shownColor(colors, first, end, rank));
      }
    }
    first = end;
  }
}

/** `visitVoxels` without unpacking all of the chunk. `only` is a bitmap of the solid voxels to visit. */
export function visitRunChunk(chunk: RunChunk, index: Triple, visit: VoxelVisitor, only?: Uint32Array): void {
  const { vsid } = chunk;
  let row = 0;
  for (const part of partsOf(chunk, ROWS_AT_ONCE)) {
    const solid = only?.subarray(row * vsid * COLUMN_WORDS).subarray(0, part.solid.length) ?? part.solid;
    visitVoxels({ ...part, solid }, index, vsid, visit, row);
    row += ROWS_AT_ONCE;
  }
}
