import { CHUNK_HEIGHT, COLUMN_WORDS } from '../../../assembly/voxel/layout.js';
import { copyIn } from '../../core/copies.js';
import type { Heap } from '../../core/heap.js';
import { joinWords } from '../../core/join.js';
import { collectOutput, WINDOW_START } from '../../core/staging.js';
import { storageKernels } from '../storage/kernel.js';
import type { Chunk, OwnedChunk } from '../types.js';

// A piece's three bitmaps and three lists of colours share the window.
const PIECE_COLUMNS = 64;
const PIECE_WORDS = PIECE_COLUMNS * COLUMN_WORDS;
const LIST_BYTES = 4 * PIECE_COLUMNS * CHUNK_HEIGHT;
const SOLID = WINDOW_START;
const TEXTURED = SOLID + 4 * PIECE_WORDS;
const TOP = TEXTURED + 4 * PIECE_WORDS;
const BASE_COLORS = TOP + 4 * PIECE_WORDS;
const TOP_COLORS = BASE_COLORS + LIST_BYTES;
const MERGED_COLORS = TOP_COLORS + LIST_BYTES;

/**
 * Lays the voxels of `top`, all of which are textured, over those of `base`, which has been checked. The others keep
 * the colour that they show.
 */
export function mergeChunks(heap: Heap, base: Required<Chunk>, top: OwnedChunk): OwnedChunk {
  const { countTextured, mergeColumns } = storageKernels(heap);
  const stage = (array: Uint32Array, start: number, length: number, at: number) => {
    copyIn(heap, array, start, length, at);
    return start + length;
  };
  const [solid, textured] = [new Uint32Array(top.solid.length), new Uint32Array(top.solid.length)];
  const colors = [];
  for (let first = 0, fromBase = 0, fromTop = 0; first < solid.length; first += PIECE_WORDS) {
    const words = Math.min(PIECE_WORDS, solid.length - first);
    const columns = words / COLUMN_WORDS;
    stage(base.solid, first, words, SOLID);
    stage(base.textured, first, words, TEXTURED);
    stage(top.solid, first, words, TOP);
    fromBase = stage(base.colors, fromBase, countTextured(TEXTURED, SOLID, columns), BASE_COLORS);
    fromTop = stage(top.colors, fromTop, countTextured(TOP, TOP, columns), TOP_COLORS);
    const count = mergeColumns(SOLID, TEXTURED, BASE_COLORS, TOP, TOP_COLORS, columns, MERGED_COLORS);
    collectOutput(heap, solid, first, words, SOLID);
    collectOutput(heap, textured, first, words, TEXTURED);
    colors.push(heap.u32.slice(MERGED_COLORS / 4, MERGED_COLORS / 4 + count));
  }
  return { solid, textured, colors: joinWords(colors) };
}
