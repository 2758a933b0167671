import { CHUNK_HEIGHT, COLUMN_WORDS } from '../../../assembly/voxel/layout.js';
import { expectArray, expectChoice, expectObject, mustBe } from '../../core/arguments.js';
import { type Heap, heapOf, stagingHeap } from '../../core/heap.js';
import { stageInput, WINDOW_START } from '../../core/staging.js';
import { expectVsid } from '../geometry/arguments.js';
import { storageKernels } from '../storage/kernel.js';
import type { OwnedChunk } from '../types.js';

/** A piece's voxels, its colours, its bitmap and the solid bits around it share the window. */
const PIECE_VOXELS = 16384;
const COLORS_AT = WINDOW_START + 4 * PIECE_VOXELS;
const BITMAP_AT = COLORS_AT + 4 * PIECE_VOXELS;
const SOLID_AT = BITMAP_AT + PIECE_VOXELS / 8;

export interface PackOptions {
  /**
   * Keeps colours only where a voxel has air or the chunk's border on one of its six sides. The others borrow the
   * colour before them in z, which saves most of the colours of terrain. Default: false.
   */
  surfaceOnly?: boolean;
}

/** Packs `words` words of the bitmap from word `first` on, into the window. Returns the number of colours. */
type PiecePacker = (voxelsAt: number, first: number, words: number) => number;

/** Fills `bitmap`, and returns the colours in pieces, or none unless `keepsColors`. */
function packPieces(
  heap: Heap,
  dense: Uint32Array,
  bitmap: Uint32Array,
  keepsColors: boolean,
  pack: PiecePacker,
): Uint32Array[] {
  const pieces = [];
  for (let first = 0; first < bitmap.length; first += PIECE_VOXELS / 32) {
    const words = Math.min(PIECE_VOXELS / 32, bitmap.length - first);
    const count = pack(stageInput(heap, dense, 32 * first, 32 * words, WINDOW_START), first, words);
    bitmap.set(heap.u32.subarray(BITMAP_AT / 4, BITMAP_AT / 4 + words), first);
    if (keepsColors) pieces.push(heap.u32.slice(COLORS_AT / 4, COLORS_AT / 4 + count));
  }
  return pieces;
}

function join(pieces: Uint32Array[]): Uint32Array<ArrayBuffer> {
  const whole = new Uint32Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/** A second pass, since a voxel is buried only if the next row covers it too. */
function surfaceChunk(heap: Heap, dense: Uint32Array, solid: Uint32Array<ArrayBuffer>, vsid: number): OwnedChunk {
  const { packSurface } = storageKernels(heap);
  const textured = new Uint32Array(solid.length);
  const rowWords = vsid * COLUMN_WORDS;
  const pieces = packPieces(heap, dense, textured, true, (voxelsAt, first, words) => {
    const [start, end] = [Math.max(first - rowWords, 0), Math.min(first + words + rowWords, solid.length)];
    const solidAt = stageInput(heap, solid, start, end - start, SOLID_AT) + 4 * (first - start);
    return packSurface(voxelsAt, words, BITMAP_AT, COLORS_AT, solidAt, first / COLUMN_WORDS, vsid);
  });
  return { solid, textured, colors: join(pieces) };
}

/**
 * Makes a chunk from one word per voxel, at `(x + y * vsid) * 256 + z`. A word of 0 is air. Any other is stored as it
 * is, as `brightness << 24 | 0xRRGGBB`, so plain black is 0x80000000, and a bare 0xRRGGBB is drawn black.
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
  const { packVoxels } = storageKernels(heap);
  const solid = new Uint32Array(voxels / 32);
  const pack: PiecePacker = (voxelsAt, _, words) => packVoxels(voxelsAt, words, BITMAP_AT, COLORS_AT);
  const pieces = packPieces(heap, dense, solid, !surfaceOnly, pack);
  return surfaceOnly
    ? surfaceChunk(heap, dense, solid, vsid)
    : { solid, textured: solid.slice(), colors: join(pieces) };
}
