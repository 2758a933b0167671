import { GpuScene } from 'kinevox/gpu';
import { createHits, VoxelScene } from 'kinevox/voxel';
import { expect } from 'vitest';
import { gpuTest } from '../support/gpu.js';
import { seededRandom } from '../voxel/generate.js';
import { countHits, expectHits, hitAt, MISS, World } from '../voxel/march/brute-force.js';
import { randomPose, randomRays, randomWorld, ray } from '../voxel/march/worlds.js';
import { expectRayCases, IN_F32 } from './ray-cases.js';

gpuTest('every ray case of the WASM marcher holds', (device) => expectRayCases(device, 'dense'));

gpuTest('rays are as precise a billion voxels from the origin as near it', async (device) => {
  const random = seededRandom(3);
  const world = randomWorld(random, randomPose);
  const near = randomRays(random, world, 400);
  const expected = near.map((each) => world.cast(each));
  expect(countHits(expected)).toBeGreaterThan(100);
  const shift = [1e9, -1e6, 3e7];
  for (const grid of world.scene.grids) {
    grid.setPose({ position: grid.pose.position.map((value, axis) => value + shift[axis]) });
  }
  const far = near.map((each) => each.map((value, at) => value + (shift[at] ?? 0)));
  expectHits(await new GpuScene(device, world.scene).raycast(Float64Array.from(far.flat())), expected, far, IN_F32);
});

gpuTest('calls under way each see the scene and the rays as they were', async (device) => {
  const world = new World();
  const grid = world.add({ vsid: 4, poolDims: [1, 1, 1] }, [[1, 1, 1, 5]]);
  const gpuScene = new GpuScene(device, world.scene);
  const rays = Float32Array.from(ray([1.5, 1.5, 9], [0, 0, -1]));
  const first = gpuScene.raycast(rays);
  grid.fillBox([1, 1, 4], [1, 1, 4], 6);
  world.add({ vsid: 32, poolDims: [1, 1, 1] }, []);
  const out = createHits(2);
  out.color[1] = 77;
  const second = gpuScene.raycast(rays, out);
  rays.fill(0);
  gpuScene.destroy();
  expect(hitAt(await first, 0)).toMatchObject({ t: 7, color: 5 });
  expect(await second).toBe(out);
  expect([hitAt(out, 0).t, ...out.color]).toEqual([4, 6, 77]);
});

gpuTest('more rays than one dispatch takes come back in order', async (device) => {
  const world = new World();
  world.add({ vsid: 4, poolDims: [1, 1, 1] }, [[1, 1, 1, 5]]);
  const count = 2 ** 18 + 70;
  const rays = new Float32Array(8 * count);
  const places = [0, 2 ** 18 - 1, 2 ** 18, count - 1];
  for (const [order, index] of places.entries()) rays.set(ray([1.5, 1.5, 3 + order], [0, 0, -1]), 8 * index);
  const hits = await new GpuScene(device, world.scene).raycast(rays);
  expect(places.map((index) => hits.t[index])).toEqual([1, 2, 3, 4]);
  expect(hitAt(hits, count - 2)).toEqual(MISS);
});

gpuTest('no rays give no hits, and wrong arguments reject', async (device) => {
  const gpuScene = new GpuScene(device, new VoxelScene());
  expect(await gpuScene.raycast(new Float64Array(0))).toEqual(createHits(0));
  await expect(gpuScene.raycast(new Float32Array(7))).rejects.toThrow(RangeError);
  await expect(gpuScene.raycast(new Float32Array(8), createHits(0))).rejects.toThrow(/out.grid must hold/);
});
