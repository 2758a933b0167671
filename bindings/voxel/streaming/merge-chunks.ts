import { COLUMN_WORDS, UNTEXTURED_COLOR } from '../../../assembly/voxel/layout.js';
import type { Chunk, OwnedChunk } from '../types.js';

function isEmptyColumn(bitmap: Uint32Array, start: number): boolean {
  for (let word = start; word < start + COLUMN_WORDS; word++) if (bitmap[word] !== 0) return false;
  return true;
}

/** Lays the voxels of `top`, all of which are textured, over those of `base`. The others keep the colour they show. */
export function mergeChunks(base: Required<Chunk>, top: OwnedChunk): OwnedChunk {
  const solid = top.solid.map((word, at) => word | base.solid[at]);
  const textured = top.textured.map((word, at) => word | base.textured[at]);
  // A voxel of `top` can make the one after it, and the first of its column, store a colour.
  const colors = new Uint32Array(base.colors.length + 3 * top.colors.length);
  let [count, fromBase, fromTop] = [0, 0, 0];
  for (let start = 0; start < solid.length; start += COLUMN_WORDS) {
    const visited = isEmptyColumn(top.solid, start) ? textured : solid;
    const first = count;
    let shown = isEmptyColumn(base.textured, start) ? UNTEXTURED_COLOR : base.colors[fromBase];
    for (let word = start; word < start + COLUMN_WORDS; word++) {
      for (let bits = visited[word] | 0; bits !== 0; bits &= bits - 1) {
        const bit = bits & -bits;
        if (base.textured[word] & bit) shown = base.colors[fromBase++];
        if (count === first || colors[count - 1] !== shown) textured[word] |= bit;
        if (textured[word] & bit) colors[count++] = top.solid[word] & bit ? top.colors[fromTop++] : shown;
      }
    }
  }
  return { solid, textured, colors: colors.subarray(0, count) };
}
