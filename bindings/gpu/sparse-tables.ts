// What the shaders need for sparse grids, beside the scene's own buffers.
import { PATH_COUNT } from '../../assembly/voxel/march/layout.js';
import type { Heap } from '../core/heap.js';
import { marchKernels } from '../voxel/march/kernel.js';
import type { GridState } from '../voxel/storage/scene-state.js';

/** By place in `scene.grids`. */
export function packSparseMetas(grids: readonly GridState[]): Int32Array<ArrayBuffer> {
  return Int32Array.from(grids, (grid) => grid.privateMeta);
}

/** For each view, the bits of a word that have 0 on the axis that it looks along, and how far the other word moves. */
const FOLDS = [
  { kept: 0x11111111, shift: 1 },
  { kept: 0x000f000f, shift: 4 },
  { kept: 0x0000ffff, shift: 16 },
];

/** The marcher's table of paths. A path is the same all along its view, so one layer of each word fits in one word. */
export function packPaths(heap: Heap): Int32Array<ArrayBuffer> {
  const first = marchKernels(heap).preparePaths() / 4;
  return new Int32Array(PATH_COUNT).map((_, index) => {
    const { kept, shift } = FOLDS[Math.floor((FOLDS.length * index) / PATH_COUNT)];
    return (heap.i32[first + 2 * index] & kept) | ((heap.i32[first + 2 * index + 1] & kept) << shift);
  });
}
