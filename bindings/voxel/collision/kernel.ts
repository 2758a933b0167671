import wasm from '../../../build/voxel.wasm';
import { defineKernel } from '../../core/kernel.js';

/** Arrays are passed as addresses; assembly/voxel/collision describes each function. */
export interface CollisionKernels {
  findBadBody(input: number, count: number, width: number, isDouble: boolean): number;
  loadBodies(input: number, count: number, width: number, isDouble: boolean): void;
  collideTree(tree: number, layers: number, count: number, wanted: number): void;
  moveBodies(count: number): void;
  holdBodies(arrivals: number, count: number): void;
  storeContactGrids(count: number, grid: number): void;
  storeContacts(count: number, t: number, cell: number, face: number, color: number, normal: number): void;
}

export const collisionKernels = /* @__PURE__ */ defineKernel<CollisionKernels>('voxel', wasm);
