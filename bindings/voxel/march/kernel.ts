import wasm from '../../../build/voxel.wasm';
import { defineKernel } from '../../core/kernel.js';

/** The marcher. Arrays are passed as addresses; assembly/voxel/march describes each function. */
export interface MarchKernels {
  loadRaysF32(rays: number, count: number): void;
  loadRaysF64(rays: number, count: number): void;
  packRays(count: number, bounds: number, layers: number, out: number): void;
  preparePaths(): number;
  marchTree(tree: number, layers: number, rayCount: number, purpose: number): void;
  storeHits(count: number, grid: number, t: number, cell: number, normal: number, color: number): void;
  aimSamples(firstPixel: number, count: number, sample: number): void;
  lightSamples(count: number): void;
  addSunlight(count: number): void;
  beginSamples(count: number): void;
  shadeSurfaces(count: number, surface: number): number;
  aimShadows(count: number, light: number): number;
  filterShadows(count: number, light: number, surface: number): number;
  aimOnwards(count: number): number;
  storePixels(count: number, pixels: number, depths: number): void;
}

export const marchKernels = /* @__PURE__ */ defineKernel<MarchKernels>('voxel', wasm);
