import { CHUNK_HEIGHT, COLUMN_WORDS } from '../../assembly/voxel/layout.js';
import { expectArray, expectChoice, expectObject, mustBe } from '../core/arguments.js';
import { heapOf, stagingHeap } from '../core/heap.js';
import { stageInput, WINDOW_START } from '../core/staging.js';
import { expectVsid } from './arguments.js';
import { storageKernels } from './kernel.js';
import { countBits, lowestBit } from './storage/read-chunk.js';
import type { OwnedChunk } from './types.js';

/** A piece's voxels, its colours and its bitmap share the window. */
const PIECE_VOXELS = 16384;
const COLORS_AT = WINDOW_START + 4 * PIECE_VOXELS;
const BITMAP_AT = COLORS_AT + 4 * PIECE_VOXELS;

export interface PackOptions {
  /**
   * Keeps colours only where a voxel has air or the chunk's border on one of its six sides. The others borrow the
   * colour before them in z, which saves most of the colours of terrain. Default: false.
   */
  surfaceOnly?: boolean;
}

/** The voxels of word `at` whose six neighbours are all solid. The word's column is not on the rim. */
function buriedBits(solid: Uint32Array, at: number, rowWords: number): number {
  const word = at % COLUMN_WORDS;
  const before = (solid[at] << 1) | (word > 0 ? solid[at - 1] >>> 31 : 0);
  const after = (solid[at] >>> 1) | (word < COLUMN_WORDS - 1 ? solid[at + 1] << 31 : 0);
  return (
    before & after & solid[at - COLUMN_WORDS] & solid[at + COLUMN_WORDS] & solid[at - rowWords] & solid[at + rowWords]
  );
}

function surfaceChunk(dense: Uint32Array, solid: Uint32Array<ArrayBuffer>, vsid: number): OwnedChunk {
  const textured = solid.slice();
  const rowWords = vsid * COLUMN_WORDS;
  for (let row = rowWords; row < solid.length - rowWords; row += rowWords) {
    for (let at = row + COLUMN_WORDS; at < row + rowWords - COLUMN_WORDS; at++) {
      if (solid[at] !== 0) textured[at] &= ~buriedBits(solid, at, rowWords);
    }
  }
  const colors = new Uint32Array(textured.reduce((count, word) => count + countBits(word), 0));
  for (let at = 0, next = 0; at < textured.length; at++) {
    for (let bits = textured[at] | 0; bits !== 0; bits &= bits - 1) colors[next++] = dense[32 * at + lowestBit(bits)];
  }
  return { solid, textured, colors };
}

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
export function packChunk(dense: Uint32Array, vsid: number, options: PackOptions = {}): OwnedChunk {
  expectArray('dense', dense, 'Uint32Array');
  expectVsid(vsid);
  expectObject('options', options);
  const { surfaceOnly = false } = options;
  expectChoice('surfaceOnly', surfaceOnly, [false, true]);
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
    if (!surfaceOnly) pieces.push({ at: colorCount, colors: heap.u32.slice(COLORS_AT / 4, COLORS_AT / 4 + count) });
    colorCount += count;
  }
  if (surfaceOnly) return surfaceChunk(dense, solid, vsid);
  const colors = new Uint32Array(colorCount);
  for (const piece of pieces) colors.set(piece.colors, piece.at);
  return { solid, textured: solid.slice(), colors };
}
