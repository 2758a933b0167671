import { BOX_NUMBERS, STAGED_BOX } from '../../../assembly/voxel/march/layout.js';
import type { Heap } from '../../core/heap.js';
import type { SceneState } from '../storage/scene-state.js';
import type { BoxTree } from './boxes/box-tree.js';
import { AXIS, BOUNDS_NUMBERS, HIGH, isLeaf, LAYERS, LINK_WORDS, LOWER, NO_NODE, UPPER } from './boxes/nodes.js';
import { boxesOf } from './boxes/scene-boxes.js';
import { type MarchKernels, marchKernels } from './kernel.js';

/** Tells the kernels that read voxels where the scene's buffers lie. */
export function pointAtScene({ heap, buffers }: SceneState): void {
  marchKernels(heap).marchBuffers(
    buffers.occupancy.byteOffset,
    buffers.colorOffsets.byteOffset,
    buffers.colors.byteOffset,
    buffers.chunkColorsBase.byteOffset,
    buffers.chunkOccupancy.byteOffset,
    buffers.slotChunkIdx.byteOffset,
    buffers.staticMeta.byteOffset,
  );
}

/** The marcher, set up on a scene for the length of one call. */
export class Marcher {
  readonly heap: Heap;
  readonly kernels: MarchKernels;
  readonly #tree: BoxTree;
  readonly #layers: number;
  #stagedBox = -1;

  constructor(state: SceneState, layers: number) {
    this.heap = state.heap;
    this.kernels = marchKernels(state.heap);
    this.#tree = boxesOf(state).tree;
    this.#layers = layers | 0;
    pointAtScene(state);
  }

  /** Takes the loaded rays through every box that they meet. */
  march(rayCount: number, purpose: number): void {
    const count = this.kernels.queueRays(rayCount);
    const { root } = this.#tree;
    if (root === NO_NODE || !this.#isSeen(root)) return;
    // A lone box has its own test, and nothing to be spared by another before it.
    if (isLeaf(root)) this.#marchBox(root >> 1, 0, count, purpose);
    else this.#visit(root, 0, count, purpose);
  }

  #isSeen(node: number): boolean {
    return (this.#tree.links[node * LINK_WORDS + LAYERS] & this.#layers) !== 0;
  }

  #visit(node: number, depth: number, count: number, purpose: number): void {
    if (!this.#isSeen(node)) return;
    const { bounds, links } = this.#tree;
    const low = node * BOUNDS_NUMBERS;
    const high = low + HIGH;
    const halfX = (bounds[high] - bounds[low]) / 2;
    const halfY = (bounds[high + 1] - bounds[low + 1]) / 2;
    const halfZ = (bounds[high + 2] - bounds[low + 2]) / 2;
    // biome-ignore format: one vector a line
    const kept = this.kernels.cullRays(
      depth, count,
      bounds[low] + halfX, bounds[low + 1] + halfY, bounds[low + 2] + halfZ,
      halfX, halfY, halfZ,
    );
    if (kept === 0) return;
    if (isLeaf(node)) {
      this.#marchBox(node >> 1, depth + 1, kept, purpose);
      return;
    }
    // The nearer child first, whose hits put much of the other out of reach.
    const at = node * LINK_WORDS;
    const isFalling = this.kernels.isFalling(depth + 1, kept, links[at + AXIS]);
    this.#visit(links[at + (isFalling ? UPPER : LOWER)], depth + 1, kept, purpose);
    this.#visit(links[at + (isFalling ? LOWER : UPPER)], depth + 1, kept, purpose);
  }

  #marchBox(box: number, depth: number, count: number, purpose: number): void {
    if (this.#stagedBox !== box) {
      const { boxes } = this.#tree;
      const { f64 } = this.heap;
      for (let index = 0; index < BOX_NUMBERS; index++) f64[STAGED_BOX / 8 + index] = boxes[box * BOX_NUMBERS + index];
      this.#stagedBox = box;
    }
    this.kernels.marchBox(depth, count, purpose);
  }
}
