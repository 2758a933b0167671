import { GpuScene } from 'kinevox/gpu';
import { expect } from 'vitest';
import { gpuTest } from '../support/gpu.js';
import { seededRandom } from '../voxel/generate.js';
import { Twins } from '../voxel/sparse/twins.js';

gpuTest('after random changes, dense and sparse scenes have equal hits in WGSL', async (device) => {
  let hitCount = 0;
  for (const seed of [1, 2]) {
    const twins = new Twins(seededRandom(seed));
    const gpuScenes = twins.scenes.map((scene) => new GpuScene(device, scene));
    const cast = (side, rays, options) => gpuScenes[side].raycast(rays, undefined, options);
    hitCount += await twins.run(cast);
    for (const gpuScene of gpuScenes) gpuScene.destroy();
  }
  expect(hitCount).toBeGreaterThan(600);
});
