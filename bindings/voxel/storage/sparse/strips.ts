// Passes a chunk through the scratch in strips of 16 rows:  | records | solid | textured | colours |

import { CHUNK_HEIGHT, COLUMN_WORDS } from '../../../../assembly/voxel/layout.js';
import { BRICK_SIDE } from '../../../../assembly/voxel/sparse/layout.js';
import { RECORDS_BYTES } from '../../../../assembly/voxel/sparse/scratch.js';
import { copyIn } from '../../../core/copies.js';
import type { Heap } from '../../../core/heap.js';
import { joinWords } from '../../../core/join.js';
import type { Chunk, OwnedChunk } from '../../types.js';
import type { SceneMemory } from '../scene-memory.js';
import type { Records } from './records.js';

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

/** Puts the rows of a strip at word `at`. A chunk narrower than a brick is padded with air. */
function stageBitmap(heap: Heap, rows: Uint32Array, vsid: number, at: number): void {
  if (vsid >= BRICK_SIDE) {
    copyIn(heap, rows, 0, rows.length, 4 * at);
  } else {
    const strip = heap.u32.subarray(at, at + stripColumns(vsid) * COLUMN_WORDS).fill(0);
    copyRows(rows, vsid * COLUMN_WORDS, strip, BRICK_SIDE * COLUMN_WORDS, vsid);
  }
}

/**
 * Adds to `records` the bricks of `part`, which holds whole strips of a chunk from row `firstRow` on. Returns false if
 * its bitmaps and colours do not agree.
 */
export function recordStrips(
  memory: SceneMemory,
  vsid: number,
  part: Required<Chunk>,
  firstRow: number,
  records: Records,
): boolean {
  const { heap, kernels, scratch } = memory;
  const places = stripPlaces(memory, vsid);
  const solid = 4 * places.solid;
  const textured = part.textured === part.solid ? solid : 4 * places.textured;
  const stripWords = BRICK_SIDE * vsid * COLUMN_WORDS;
  let colors = 0;
  for (let start = 0, front = firstRow; start < part.solid.length; start += stripWords, front += BRICK_SIDE) {
    const end = start + stripWords;
    stageBitmap(heap, part.solid.subarray(start, end), vsid, places.solid);
    if (textured !== solid) stageBitmap(heap, part.textured.subarray(start, end), vsid, places.textured);
    const count = kernels.countStrip(solid, textured, 4 * places.colors, vsid);
    if (count < 0 || colors + count > part.colors.length) return false;
    copyIn(heap, part.colors, colors, count, 4 * places.colors);
    colors += count;
    for (let left = 0; left < vsid; records.collect(memory)) {
      left = kernels.buildStrip(solid, textured, vsid, front, left, 4 * scratch.base);
    }
  }
  return colors === part.colors.length;
}

/** Reads back the chunk at address `table`, which is 0 for air. The colours of a strip last until the next is read. */
export function* readStrips(memory: SceneMemory, vsid: number, table: number): Generator<OwnedChunk> {
  const { heap, kernels, occupancy } = memory;
  const at = stripPlaces(memory, vsid);
  const [rows, rowWords] = [Math.min(vsid, BRICK_SIDE), vsid * COLUMN_WORDS];
  const bitmapAt = (word: number) => {
    const bitmap = new Uint32Array(rows * rowWords);
    copyRows(heap.u32.subarray(word), at.words / BRICK_SIDE, bitmap, rowWords, rows);
    return bitmap;
  };
  const words = 4 * occupancy.base;
  for (let front = 0; front < vsid; front += BRICK_SIDE) {
    const count = kernels.readStrip(words, table, vsid, front, 4 * at.solid, 4 * at.textured, 4 * at.colors);
    const colors = heap.u32.subarray(at.colors, at.colors + count);
    yield { solid: bitmapAt(at.solid), textured: bitmapAt(at.textured), colors };
  }
}

/** All strips of a chunk in one piece. */
export function readChunk(memory: SceneMemory, vsid: number, table: number): OwnedChunk {
  const strips = Array.from(readStrips(memory, vsid, table), (strip) => ({ ...strip, colors: strip.colors.slice() }));
  const join = (name: keyof Chunk) => joinWords(strips.map((strip) => strip[name]));
  return { solid: join('solid'), textured: join('textured'), colors: join('colors') };
}
