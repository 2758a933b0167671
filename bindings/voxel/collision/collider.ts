import { STAGED_GRID } from '../../../assembly/voxel/collision/layout.js';
import { BOX_NUMBERS } from '../../../assembly/voxel/march/layout.js';
import wasm from '../../../build/voxel.wasm';
import type { Heap } from '../../core/heap.js';
import { defineKernel } from '../../core/kernel.js';
import type { BoxTree } from '../march/boxes/box-tree.js';
import { BOUNDS_NUMBERS, HIGH, isLeaf, LAYERS, LINK_WORDS, LOWER, NO_NODE, UPPER } from '../march/boxes/nodes.js';

/** Arrays are passed as addresses; assembly/voxel/collision describes each function. */
export interface CollisionKernels {
  findBadBody(input: number, count: number, width: number, isDouble: boolean): number;
  loadBodies(input: number, count: number, width: number, isDouble: boolean): void;
  cullBodies(depth: number, count: number, ...lowAndHigh: [number, number, number, number, number, number]): number;
  collideBodies(depth: number, count: number, needsDetails: boolean): void;
  storeContactGrids(count: number, grid: number): void;
  storeContacts(count: number, t: number, cell: number, face: number, color: number, normal: number): void;
}

export const collisionKernels = /* @__PURE__ */ defineKernel<CollisionKernels>('voxel', wasm);

/** Takes blocks of loaded bodies down the tree of a scene's grids, for the length of one call. */
export class Collider {
  readonly kernels: CollisionKernels;

  constructor(
    readonly heap: Heap,
    readonly tree: BoxTree,
    readonly layers: number,
    readonly needsDetails: boolean,
  ) {
    this.kernels = collisionKernels(heap);
  }

  collide(count: number): void {
    if (this.tree.root !== NO_NODE) this.#visit(this.tree.root, 0, count);
  }

  #visit(node: number, depth: number, count: number): void {
    const { bounds, links, boxes, root } = this.tree;
    if ((links[node * LINK_WORDS + LAYERS] & this.layers) === 0) return;
    const low = node * BOUNDS_NUMBERS;
    const high = low + HIGH;
    // A lone grid has its own test, and nothing to be spared by another before it.
    const isAlone = isLeaf(root);
    // biome-ignore format: one corner a line
    const kept = isAlone ? count : this.kernels.cullBodies(
      depth, count,
      bounds[low], bounds[low + 1], bounds[low + 2],
      bounds[high], bounds[high + 1], bounds[high + 2],
    );
    if (kept === 0) return;
    if (isLeaf(node)) {
      const first = (node >> 1) * BOX_NUMBERS;
      for (let at = 0; at < BOX_NUMBERS; at++) this.heap.f64[STAGED_GRID / 8 + at] = boxes[first + at];
      this.kernels.collideBodies(isAlone ? 0 : depth + 1, kept, this.needsDetails);
      return;
    }
    this.#visit(links[node * LINK_WORDS + LOWER], depth + 1, kept);
    this.#visit(links[node * LINK_WORDS + UPPER], depth + 1, kept);
  }
}
