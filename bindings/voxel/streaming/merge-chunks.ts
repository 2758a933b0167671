import { lowestBit } from '../storage/read-chunk.js';
import type { Chunk, OwnedChunk } from '../types.js';

/** Lays the voxels of `top`, all of which are textured, over those of `base`. */
export function mergeChunks(base: Required<Chunk>, top: OwnedChunk): OwnedChunk {
  const solid = top.solid.map((word, at) => word | base.solid[at]);
  const textured = top.textured.map((word, at) => word | base.textured[at]);
  const colors = new Uint32Array(base.colors.length + top.colors.length);
  let [count, fromBase, fromTop] = [0, 0, 0];
  for (let word = 0; word < textured.length; word++) {
    for (let bits = textured[word] | 0; bits !== 0; bits &= bits - 1) {
      const bit = lowestBit(bits);
      if ((base.textured[word] >>> bit) & 1) colors[count] = base.colors[fromBase++];
      if ((top.textured[word] >>> bit) & 1) colors[count] = top.colors[fromTop++];
      count++;
    }
  }
  return { solid, textured, colors: colors.subarray(0, count) };
}
