// Passes a chunk through the scratch in strips of 16 rows:  | records | solid | textured | colours |
import { CHUNK_HEIGHT, COLUMN_WORDS } from '../../../../assembly/voxel/layout.js';
import { BRICK_SIDE } from '../../../../assembly/voxel/sparse/layout.js';
import { RECORDS_BYTES } from '../../../../assembly/voxel/sparse/scratch.js';
import { joinWords } from '../../../core/join.js';
import type { Chunk, OwnedChunk } from '../../types.js';
import { bitmapWords } from '../pool-shape.js';
import type { SceneMemory } from '../scene-memory.js';
import { Records } from './records.js';

const stripColumns = (vsid: number) => BRICK_SIDE * Math.max(vsid, BRICK_SIDE);

/** The scratch that a grid takes. Edits and commits need less than a strip does. */
export function scratchWords(vsid: number): number {
  return RECORDS_BYTES / 4 + stripColumns(vsid) * (2 * COLUMN_WORDS + CHUNK_HEIGHT);
}

/** Words of the heap. */
function stripPlaces({ scratch }: SceneMemory, vsid: number) {
  const solid = scratch.base + RECORDS_BYTES / 4;
  const words = stripColumns(vsid) * COLUMN_WORDS;
  return { solid, textured: solid + words, colors: solid + 2 * words, words };
}

/** Copies rows between two strides, as much of each as both hold. */
function copyRows(from: Uint32Array, fromStride: number, to: Uint32Array, toStride: number, rows: number): void {
  const words = Math.min(fromStride, toStride);
  for (let row = 0; row < rows; row++)
    to.set(from.subarray(row * fromStride, row * fromStride + words), row * toStride);
}

/** Puts the strip from row `front` on at word `at`. A chunk narrower than a brick is padded with air. */
function stageBitmap(u32: Uint32Array, bitmap: Uint32Array, vsid: number, front: number, at: number): void {
  const rowWords = vsid * COLUMN_WORDS;
  if (vsid >= BRICK_SIDE) {
    u32.set(bitmap.subarray(front * rowWords, (front + BRICK_SIDE) * rowWords), at);
  } else {
    const strip = u32.subarray(at, at + stripColumns(vsid) * COLUMN_WORDS).fill(0);
    copyRows(bitmap, rowWords, strip, BRICK_SIDE * COLUMN_WORDS, vsid);
  }
}

/** The bricks of a chunk, or undefined if its bitmaps and colours do not agree. */
export function recordChunk(memory: SceneMemory, vsid: number, chunk: Required<Chunk>): Records | undefined {
  const { heap, kernels, scratch } = memory;
  const places = stripPlaces(memory, vsid);
  const solid = 4 * places.solid;
  const textured = chunk.textured === chunk.solid ? solid : 4 * places.textured;
  const records = new Records();
  let colors = 0;
  for (let front = 0; front < vsid; front += BRICK_SIDE) {
    stageBitmap(heap.u32, chunk.solid, vsid, front, places.solid);
    if (textured !== solid) stageBitmap(heap.u32, chunk.textured, vsid, front, places.textured);
    const count = kernels.countStrip(solid, textured, 4 * places.colors, vsid);
    if (count < 0 || colors + count > chunk.colors.length) return undefined;
    heap.u32.set(chunk.colors.subarray(colors, colors + count), places.colors);
    colors += count;
    for (let left = 0; left < vsid; records.collect(memory)) {
      left = kernels.buildStrip(solid, textured, vsid, front, left, 4 * scratch.base);
    }
  }
  return colors === chunk.colors.length ? records : undefined;
}

/** Reads back the chunk at address `table`, which is 0 for air. */
export function readChunk(memory: SceneMemory, vsid: number, table: number): OwnedChunk {
  const { heap, kernels, occupancy } = memory;
  const at = stripPlaces(memory, vsid);
  const bitmaps = { solid: new Uint32Array(bitmapWords(vsid, 0)), textured: new Uint32Array(bitmapWords(vsid, 0)) };
  const colors = [];
  const rowWords = vsid * COLUMN_WORDS;
  for (let front = 0; front < vsid; front += BRICK_SIDE) {
    const count = kernels.readStrip(
      4 * occupancy.base,
      table,
      vsid,
      front,
      4 * at.solid,
      4 * at.textured,
      4 * at.colors,
    );
    for (const name of ['solid', 'textured'] as const) {
      const rows = bitmaps[name].subarray(front * rowWords);
      copyRows(heap.u32.subarray(at[name]), at.words / BRICK_SIDE, rows, rowWords, Math.min(vsid, BRICK_SIDE));
    }
    colors.push(heap.u32.slice(at.colors, at.colors + count));
  }
  return { ...bitmaps, colors: joinWords(colors) };
}
