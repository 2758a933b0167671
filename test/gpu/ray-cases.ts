import { GpuScene } from 'kinevox/gpu';
import { expect } from 'vitest';
import { RAY_CASES } from '../voxel/march/ray-cases.js';

/** In f32, a ray that passes within rounding of an edge may take the other side of it. */
export const IN_F32 = { tolerance: 2e-4, allowed: 1 };

export async function expectRayCases(device, storage, runs = 4) {
  const gpuScenes = new WeakMap();
  const cast = (scene, rays) => {
    if (!gpuScenes.has(scene)) gpuScenes.set(scene, new GpuScene(device, scene));
    return gpuScenes.get(scene).raycast(rays);
  };
  for (const [name, run] of Object.entries(RAY_CASES)) {
    await expect.soft(run({ cast, runs, storage, ...IN_F32 }), name).resolves.toBeUndefined();
  }
}
