import wasm from '../../../build/voxel.wasm';
import { defineKernel } from '../../core/kernel.js';
import type { SceneState } from '../storage/scene-state.js';

/** What rays and bodies share. Arrays are passed as addresses; assembly/voxel describes each function. */
export interface BoxKernels {
  useBuffers(
    occupancy: number,
    colorOffsets: number,
    colors: number,
    chunkColorsBase: number,
    chunkOccupancy: number,
    slotChunkIdx: number,
    staticMeta: number,
  ): void;
  updateTree(tree: number, first: number, filled: number, count: number): void;
  removeBox(tree: number, box: number): void;
}

export const boxKernels = /* @__PURE__ */ defineKernel<BoxKernels>('voxel', wasm);

/** Tells the kernels that read voxels where the scene's buffers lie. */
export function pointAtScene({ heap, buffers }: SceneState): void {
  boxKernels(heap).useBuffers(
    buffers.occupancy.byteOffset,
    buffers.colorOffsets.byteOffset,
    buffers.colors.byteOffset,
    buffers.chunkColorsBase.byteOffset,
    buffers.chunkOccupancy.byteOffset,
    buffers.slotChunkIdx.byteOffset,
    buffers.staticMeta.byteOffset,
  );
}
