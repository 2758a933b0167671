// Checks a user's chunk.
import { COLUMN_WORDS } from '../../../assembly/voxel/layout.js';
import { expectArray, expectObject, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { Heap } from '../../core/heap.js';
import { stageInput, WINDOW_BYTES, WINDOW_START } from '../../core/staging.js';
import { storageKernels } from '../storage/kernel.js';
import type { Chunk } from '../types.js';
import { countBits } from './words.js';

/** Bitmaps are checked in pieces, two of which fill the window. */
const PIECE_WORDS = WINDOW_BYTES / 8;

function expectBitmap(name: string, bitmap: unknown, vsid: number): asserts bitmap is Uint32Array {
  expectArray(name, bitmap, 'Uint32Array');
  const words = vsid * vsid * COLUMN_WORDS;
  if (bitmap.length !== words)
    throw new RangeError(mustBe(`${name}.length`, `${words} at vsid ${vsid}`, bitmap.length));
}

/** Checks the types and lengths of a chunk's arrays, and returns it with both bitmaps. */
export function expectChunk(chunk: Chunk, vsid: number): Required<Chunk> {
  expectObject('chunk', chunk);
  const { solid, textured = solid, colors } = chunk;
  expectBitmap('chunk.solid', solid, vsid);
  expectBitmap('chunk.textured', textured, vsid);
  expectArray('chunk.colors', colors, 'Uint32Array');
  return { solid, textured, colors };
}

/** Says what is wrong with a chunk whose bitmaps and colours do not agree. */
export function badChunk({ solid, textured, colors }: Required<Chunk>, vsid: number): KinevoxError {
  const index = textured.findIndex((word, at) => (word & ~solid[at]) !== 0);
  if (index < 0) {
    const count = textured.reduce((sum, word) => sum + countBits(word), 0);
    return new KinevoxError('bad-chunk', `The chunk has ${count} textured voxels but ${colors.length} colours`);
  }
  const column = Math.floor(index / COLUMN_WORDS);
  const z = 32 * (index % COLUMN_WORDS) + 31 - Math.clz32(textured[index] & ~solid[index]);
  const voxel = `(${column % vsid}, ${Math.floor(column / vsid)}, ${z})`;
  return new KinevoxError('bad-chunk', `Voxel ${voxel} of the chunk is textured but not solid`, { index });
}

/** The number of textured voxels, or -1 if one of them is not solid. */
export function countTexturedVoxels(heap: Heap, solid: Uint32Array, textured: Uint32Array): number {
  const { countTextured } = storageKernels(heap);
  let count = 0;
  for (let start = 0; start < solid.length; start += PIECE_WORDS) {
    const words = Math.min(PIECE_WORDS, solid.length - start);
    const solidAt = stageInput(heap, solid, start, words, WINDOW_START);
    const texturedAt =
      textured === solid ? solidAt : stageInput(heap, textured, start, words, WINDOW_START + 4 * words);
    const inPiece = countTextured(texturedAt, solidAt, words / COLUMN_WORDS);
    if (inPiece < 0) return -1;
    count += inPiece;
  }
  return count;
}

/** @throws KinevoxError `bad-chunk` unless every textured voxel is solid and has one colour. */
export function checkContent(heap: Heap, chunk: Required<Chunk>, vsid: number): void {
  if (countTexturedVoxels(heap, chunk.solid, chunk.textured) !== chunk.colors.length) throw badChunk(chunk, vsid);
}

/** Checks a user's chunk in full, and returns it with both bitmaps. */
export function checkChunk(heap: Heap, vsid: number, chunk: Chunk): Required<Chunk> {
  const whole = expectChunk(chunk, vsid);
  checkContent(heap, whole, vsid);
  return whole;
}
