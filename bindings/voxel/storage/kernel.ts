import wasm from '../../../build/voxel.wasm';
import { defineKernel } from '../../core/kernel.js';

/** The storage kernels. They take addresses in bytes; assembly/voxel/storage describes each. */
export interface StorageKernels {
  countTextured(textured: number, solid: number, columns: number): number;
  buildBitmapMips(occupancy: number, vsid: number, isSolid: boolean): void;
  buildColorOffsets(occupancy: number, offsets: number, vsid: number): number;
  buildColorMips(occupancy: number, offsets: number, colors: number, vsid: number): void;
  hasSolidVoxel(occupancyEnd: number, vsid: number): number;
  buildPyramid(bits: number, meta: number): void;
  setSlotBit(bits: number, meta: number, slot: number, value: number): number;
  editBitmaps(occupancy: number, offsets: number, colors: number, vsid: number, runs: number, count: number): number;
  editColors(occupancy: number, offsets: number, colors: number, vsid: number, slide: number): void;
  packVoxels(dense: number, words: number, bitmap: number, colors: number): number;
  packSurface(
    dense: number,
    words: number,
    bitmap: number,
    colors: number,
    solid: number,
    first: number,
    vsid: number,
  ): number;
}

export const storageKernels = /* @__PURE__ */ defineKernel<StorageKernels>('voxel', wasm);
