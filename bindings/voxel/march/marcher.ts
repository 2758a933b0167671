import { BOX_NUMBERS, STAGED_BOX } from '../../../assembly/voxel/march/layout.js';
import type { Heap } from '../../core/heap.js';
import type { SceneState } from '../storage/scene-state.js';
import { type BoxTree, NODE_BOX, NODE_CENTER, NODE_END, NODE_HALF_SIDES, NODE_NUMBERS } from './box-tree.js';
import { boxTreeOf } from './boxes.js';
import { type MarchKernels, marchKernels } from './kernel.js';

/** The marcher, set up on a scene for the length of one call. */
export class Marcher {
  readonly heap: Heap;
  readonly kernels: MarchKernels;
  readonly #tree: BoxTree;
  #stagedBox = -1;

  constructor(state: SceneState) {
    const { buffers } = state;
    this.heap = state.heap;
    this.kernels = marchKernels(state.heap);
    this.#tree = boxTreeOf(state);
    this.kernels.marchBuffers(
      buffers.occupancy.byteOffset,
      buffers.colorOffsets.byteOffset,
      buffers.colors.byteOffset,
      buffers.chunkColorsBase.byteOffset,
      buffers.chunkOccupancy.byteOffset,
      buffers.slotChunkIdx.byteOffset,
      buffers.staticMeta.byteOffset,
    );
  }

  /** Takes the loaded rays through every box that they meet. */
  march(rayCount: number, purpose: number): void {
    const count = this.kernels.queueRays(rayCount);
    const { nodes } = this.#tree;
    // A lone box has its own test, and nothing to be spared by another before it.
    if (nodes.length === NODE_NUMBERS) this.#marchBox(0, 0, count, purpose);
    else if (nodes.length > 0) this.#visit(0, 0, count, purpose);
  }

  #visit(node: number, depth: number, count: number, purpose: number): void {
    const { nodes } = this.#tree;
    const at = node * NODE_NUMBERS;
    const center = at + NODE_CENTER;
    const half = at + NODE_HALF_SIDES;
    // biome-ignore format: one vector a line
    const kept = this.kernels.cullRays(
      depth, count,
      nodes[center], nodes[center + 1], nodes[center + 2],
      nodes[half], nodes[half + 1], nodes[half + 2],
    );
    if (kept === 0) return;
    if (nodes[at + NODE_BOX] >= 0) {
      this.#marchBox(nodes[at + NODE_BOX], depth + 1, kept, purpose);
    } else {
      this.#visit(node + 1, depth + 1, kept, purpose);
      this.#visit(nodes[at + NODE_NUMBERS + NODE_END], depth + 1, kept, purpose);
    }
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
