import { CHUNK_HEIGHT } from '../../assembly/voxel/layout.js';
import { expectArray, mustBe } from '../core/arguments.js';
import { heapOf, stagingHeap } from '../core/heap.js';
import { stageInput, WINDOW_START } from '../core/staging.js';
import { expectVsid } from './arguments.js';
import { storageKernels } from './kernel.js';
import type { OwnedChunk } from './types.js';

/** A piece's voxels, its colours and its bitmap share the window. */
const PIECE_VOXELS = 16384;
const COLORS_AT = WINDOW_START + 4 * PIECE_VOXELS;
const BITMAP_AT = COLORS_AT + 4 * PIECE_VOXELS;

/**
 * Makes a chunk from one word per voxel, at `(x + y * vsid) * 256 + z`. A word of 0 is air. Any other is stored as it
 * is, as `brightness << 24 | 0xRRGGBB`, so plain black is 0x80000000.
 *
 * @throws RangeError if `dense` does not have vsid * vsid * 256 words.
 * @example
 * const dense = new Uint32Array(16 * 16 * 256);
 * dense[(1 + 2 * 16) * 256 + 37] = 0x80ff8000;
 * grid.refreshChunk([0, 0, 0], packChunk(dense, 16));
 */
export function packChunk(dense: Uint32Array, vsid: number): OwnedChunk {
  expectArray('dense', dense, 'Uint32Array');
  expectVsid(vsid);
  const voxels = vsid * vsid * CHUNK_HEIGHT;
  if (dense.length !== voxels) throw new RangeError(mustBe('dense.length', `${voxels} at vsid ${vsid}`, dense.length));

  const heap = heapOf(dense) ?? stagingHeap();
  const kernels = storageKernels(heap);
  const solid = new Uint32Array(voxels / 32);
  const pieces = [];
  let colorCount = 0;
  for (let start = 0; start < voxels; start += PIECE_VOXELS) {
    const words = Math.min(PIECE_VOXELS, voxels - start) / 32;
    const count = kernels.packVoxels(
      stageInput(heap, dense, start, 32 * words, WINDOW_START),
      words,
      BITMAP_AT,
      COLORS_AT,
    );
    solid.set(heap.u32.subarray(BITMAP_AT / 4, BITMAP_AT / 4 + words), start / 32);
    pieces.push({ at: colorCount, colors: heap.u32.slice(COLORS_AT / 4, COLORS_AT / 4 + count) });
    colorCount += count;
  }
  const colors = new Uint32Array(colorCount);
  for (const piece of pieces) colors.set(piece.colors, piece.at);
  return { solid, textured: solid.slice(), colors };
}
