// The tests of rays share this file, and so the pipelines, which take long to compile.
import { GpuScene } from 'kinevox/gpu';
import { createHits, VoxelScene } from 'kinevox/voxel';
import { expect } from 'vitest';
import { gpuTest } from '../support/gpu.js';
import { pick, seededRandom } from '../voxel/generate.js';
import { countHits, expectHits, hitAt, MISS, World } from '../voxel/march/brute-force.js';
import { Crowd, quarry, quarryRays } from '../voxel/march/crowds.js';
import { RAY_CASES } from '../voxel/march/ray-cases.js';
import { randomPose, randomRays, randomWorld, ray } from '../voxel/march/worlds.js';
import { expectWords } from '../voxel/reference.js';
import { Twins } from '../voxel/sparse/twins.js';
import { deviceWith } from './support.js';

/** In f32, a ray that passes within rounding of an edge may take the other side of it. */
const IN_F32 = { tolerance: 2e-4, allowed: 1 };

async function expectRayCases(device, storage, runs = 4) {
  const gpuScenes = new WeakMap();
  const cast = (scene, rays) => {
    if (!gpuScenes.has(scene)) gpuScenes.set(scene, new GpuScene(device, scene));
    return gpuScenes.get(scene).raycast(rays);
  };
  for (const [name, run] of Object.entries(RAY_CASES)) {
    await expect.soft(run({ cast, runs, storage, ...IN_F32 }), name).resolves.toBeUndefined();
  }
}

gpuTest('every ray case of the WASM marcher holds', (device) => expectRayCases(device, 'dense'));

gpuTest(
  "every ray case holds in sparse grids, and each bit of a hit is a dense grid's, across pages too",
  async (device) => {
    await expectRayCases(device, 'sparse', 2);
    const rays = quarryRays(seededRandom(1), 6000);
    for (const [vsid, pose] of [
      [8, {}],
      [64, { position: [0.3, 7, -2], rotation: [1, 2, 3, 4], voxelSize: 1.3 }],
    ]) {
      const [dense, sparse] = ['dense', 'sparse'].map((storage) => quarry(seededRandom(vsid), storage, vsid));
      for (const { grids } of [dense, sparse]) grids[0].setPose(pose);
      const paged = deviceWith(device, { bindingBytes: Math.max(sparse.buffers.occupancy.length + 5, 40_001) });
      const expected = await new GpuScene(device, dense).raycast(rays);
      const hits = await new GpuScene(paged, sparse).raycast(rays);
      expect(expected.t.filter((t) => t > 0 && t < Infinity).length).toBeGreaterThan(500);
      for (const field of Object.keys(hits)) expectWords(hits[field], expected[field], field);
    }
  },
);

gpuTest('through random changes, rays in random layers hit what they do in WASM', async (device) => {
  const random = seededRandom(2);
  const crowd = new Crowd(random, 60);
  const { scene } = crowd.world;
  const gpuScene = new GpuScene(device, scene);
  let hitCount = 0;
  for (let step = 0; step < 60; step++) {
    crowd.change();
    const options = { layers: pick(random, [undefined, undefined, 1, ~1]) };
    const rays = randomRays(random, crowd.world, 100);
    const packed = Float32Array.from(rays.flat());
    const inWasm = scene.raycast(packed, undefined, options);
    if (random() < 0.3) continue;
    const expected = rays.map((_, index) => hitAt(inWasm, index));
    hitCount += countHits(expected);
    expectHits(await gpuScene.raycast(packed, undefined, options), expected, rays, IN_F32);
  }
  expect(hitCount).toBeGreaterThan(1000);
});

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
