import { CHUNK_HEIGHT, COLUMN_WORDS, RGB_MASK } from '../../../assembly/voxel/layout.js';
import { expectArray, expectChoice, expectObject, mustBe } from '../../core/arguments.js';
import { copyOut } from '../../core/copies.js';
import { type Heap, heapOf, stagingHeap } from '../../core/heap.js';
import { joinWords } from '../../core/join.js';
import { stageInput, WINDOW_START } from '../../core/staging.js';
import { expectVsid } from '../geometry/arguments.js';
import { storageKernels } from '../storage/kernel.js';
import type { OwnedChunk } from '../types.js';

/** A piece's voxels, its colours, its bitmap and the solid bits around it share the window. */
const PIECE_VOXELS = 16384;
const COLORS_AT = WINDOW_START + 4 * PIECE_VOXELS;
const BITMAP_AT = COLORS_AT + 4 * PIECE_VOXELS;
const SOLID_AT = BITMAP_AT + PIECE_VOXELS / 8;

/** How `packChunk` reads its words, and which colours it keeps. */
export interface PackOptions {
  /**
   * Keeps colours only where a voxel has air on one of its six sides. The others borrow the
   * colour before them in z, which saves most of the colours of terrain. Default: false.
   */
  surfaceOnly?: boolean;
  /**
   * What `surfaceOnly` takes to lie beyond the chunk. 'solid' leaves the walls and the underside of terrain without
   * colours of their own. Voxels at z = 0 always keep theirs. Default: 'air'.
   */
  outside?: 'air' | 'solid';
  /**
   * Takes words as plain 0xRRGGBB, as `fillBox` does, and gives all the neutral brightness. 0 is still air, so black is
   * any word with only its top byte set. Default: true if no word has a top byte, as all would be drawn black.
   */
  rgb?: boolean;
}

/** Packs `words` words of the bitmap from word `first` on, into the window. Returns the colours to keep. */
type PiecePacker = (voxelsAt: number, first: number, words: number) => number;

/** Fills `bitmap`, and returns the colours in pieces. */
function packPieces(
  heap: Heap,
  dense: Uint32Array,
  bitmap: Uint32Array,
  rgb: boolean,
  pack: PiecePacker,
): Uint32Array[] {
  const pieces = [];
  for (let first = 0; first < bitmap.length; first += PIECE_VOXELS / 32) {
    const words = Math.min(PIECE_VOXELS / 32, bitmap.length - first);
    const count = pack(stageInput(heap, dense, 32 * first, 32 * words, WINDOW_START), first, words);
    copyOut(heap, bitmap, first, words, BITMAP_AT);
    if (rgb) storageKernels(heap).neutralizeColors(COLORS_AT, count);
    pieces.push(heap.u32.slice(COLORS_AT / 4, COLORS_AT / 4 + count));
  }
  return pieces;
}

/** For a second pass, since a voxel is buried only if the next row covers it too. */
function surfacePacker(heap: Heap, solid: Uint32Array, vsid: number, isOutsideSolid: boolean): PiecePacker {
  const { packSurface } = storageKernels(heap);
  const rowWords = vsid * COLUMN_WORDS;
  return (voxelsAt, first, words) => {
    const [start, end] = [Math.max(first - rowWords, 0), Math.min(first + words + rowWords, solid.length)];
    const solidAt = stageInput(heap, solid, start, end - start, SOLID_AT) + 4 * (first - start);
    return packSurface(voxelsAt, words, BITMAP_AT, COLORS_AT, solidAt, first / COLUMN_WORDS, vsid, isOutsideSolid);
  };
}

/**
 * Makes a chunk from one word per voxel, at `(x + y * vsid) * 256 + z`. A word of 0 is air. Any other is stored as it
 * is, as `brightness << 24 | 0xRRGGBB`, so plain black is 0x80000000. A chunk of nothing but bare 0xRRGGBB words
 * gets the neutral brightness.
 *
 * @throws RangeError if `dense` does not have vsid * vsid * 256 words.
 * @example
 * const dense = new Uint32Array(16 * 16 * 256);
 * dense[(1 + 2 * 16) * 256 + 37] = 0xff8000;
 * grid.refreshChunk([0, 0, 0], packChunk(dense, 16));
 */
export function packChunk(dense: Uint32Array, vsid: number, options: PackOptions = {}): OwnedChunk {
  expectArray('dense', dense, 'Uint32Array');
  expectVsid(vsid);
  expectObject('options', options);
  const { surfaceOnly = false, outside = 'air', rgb } = options;
  expectChoice('surfaceOnly', surfaceOnly, [false, true]);
  expectChoice('outside', outside, ['air', 'solid']);
  if (rgb !== undefined) expectChoice('rgb', rgb, [false, true]);
  const voxels = vsid * vsid * CHUNK_HEIGHT;
  if (dense.length !== voxels) throw new RangeError(mustBe('dense.length', `${voxels} at vsid ${vsid}`, dense.length));

  const heap = heapOf(dense) ?? stagingHeap();
  const { packVoxels } = storageKernels(heap);
  const solid = new Uint32Array(voxels / 32);
  const pieces = packPieces(heap, dense, solid, rgb === true, (voxelsAt, _, words) => {
    const count = packVoxels(voxelsAt, words, BITMAP_AT, COLORS_AT);
    return surfaceOnly ? 0 : count;
  });
  const textured = solid.slice();
  const packSurface = () =>
    packPieces(heap, dense, textured, rgb === true, surfacePacker(heap, solid, vsid, outside === 'solid'));
  const colors = joinWords(surfaceOnly ? packSurface() : pieces);
  const lacksBrightness = rgb === undefined && colors.length > 0 && colors.every((color) => color <= RGB_MASK);
  return lacksBrightness ? packChunk(dense, vsid, { ...options, rgb: true }) : { solid, textured, colors };
}
