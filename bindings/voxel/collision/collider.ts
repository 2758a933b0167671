import { STAGED_GRID } from '../../../assembly/voxel/collision/layout.js';
import wasm from '../../../build/voxel.wasm';
import type { Heap } from '../../core/heap.js';
import { defineKernel } from '../../core/kernel.js';
import type { BoxTree } from '../boxes/box-tree.js';
import { HIGH } from '../boxes/nodes.js';
import { TreeWalk } from '../boxes/tree-walk.js';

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
export class Collider extends TreeWalk {
  readonly kernels: CollisionKernels;

  constructor(
    heap: Heap,
    tree: BoxTree,
    layers: number,
    readonly needsDetails: boolean,
  ) {
    super(heap, tree, layers, STAGED_GRID);
    this.kernels = collisionKernels(heap);
  }

  collide(count: number): void {
    this.walk(count);
  }

  protected cull(depth: number, count: number, bounds: Float64Array, low: number): number {
    const high = low + HIGH;
    // biome-ignore format: one corner a line
    return this.kernels.cullBodies(
      depth, count,
      bounds[low], bounds[low + 1], bounds[low + 2],
      bounds[high], bounds[high + 1], bounds[high + 2],
    );
  }

  protected startsHigh(): boolean {
    return false;
  }

  protected meetBox(depth: number, count: number): void {
    this.kernels.collideBodies(depth, count, this.needsDetails);
  }
}
