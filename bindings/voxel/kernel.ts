import wasm from '../../build/voxel.wasm';
import { defineKernel } from '../core/kernel.js';

/** The storage kernels. Arguments are addresses unless named otherwise; assembly/voxel describes each. */
export type StorageKernels = {};

export const storageKernels = /* @__PURE__ */ defineKernel<StorageKernels>('voxel', wasm);
