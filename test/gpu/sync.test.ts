import fc from 'fast-check';
import { GpuScene, gpuSceneSize } from 'kinevox/gpu';
import { poolSize, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import { gpuTest } from '../support/gpu.js';
import { integerIn, pick, randomCells, seededRandom } from '../voxel/generate.js';
import { countHits, expectHits, hitAt, World } from '../voxel/march/brute-force.js';
import { courtyard } from '../voxel/march/pictures.js';
import { awkwardRays, randomPose, ray } from '../voxel/march/worlds.js';
import { chunkOf } from '../voxel/reference.js';
import { deviceWith, expectMirrored } from './support.js';

function changeAtRandom(random, scene) {
  const grid = pick(random, scene.grids);
  const choice = random();
  if (grid === undefined || (choice < 0.1 && scene.grids.length < 4)) {
    const storage = pick(random, ['dense', 'sparse']);
    scene.addGrid({ vsid: pick(random, [2, 4, 8]), poolDims: [pick(random, [2, 4]), 2, 2], storage });
    return;
  }
  const index = [0, 1, 2].map(() => integerIn(random, -3, 2));
  const resident = pick(random, grid.chunkIndices()) ?? [0, 0, 0];
  const voxel = resident.map((chunk, axis) => Math.floor((chunk + random()) * (axis < 2 ? grid.vsid : 256)));
  if (choice < 0.18) scene.removeGrid(grid);
  else if (choice < 0.45) grid.refreshChunk(index, chunkOf(randomCells(random, grid.vsid)));
  else if (choice < 0.55) grid.evictChunk(resident);
  else if (choice < 0.65) grid.setPose(randomPose(random));
  else if (choice < 0.85) grid.setVoxels(Int32Array.from(voxel), Uint32Array.of(integerIn(random, 0, 0xffffff)));
  else grid.clearSphere(voxel, 6 * random());
}

gpuTest('after random changes and syncs, two GpuScenes both equal the scene', async (device) => {
  const paged = deviceWith(device, { bindingBytes: 100_004 * 4 });
  const property = fc.asyncProperty(fc.noShrink(fc.nat()), async (seed) => {
    const random = seededRandom(seed);
    const scene = new VoxelScene();
    const gpuScenes = [new GpuScene(device, scene), new GpuScene(paged, scene)];
    for (let step = 0; step < 60; step++) {
      changeAtRandom(random, scene);
      for (const gpuScene of gpuScenes) {
        if (random() > 0.2 && step < 59) continue;
        gpuScene.sync();
        expect(gpuScene.sync()).toBe(0);
        await expectMirrored(device, gpuScene, scene);
      }
    }
    for (const gpuScene of gpuScenes) gpuScene.destroy();
  });
  await fc.assert(property, { numRuns: 5 });
});

gpuTest('sync writes what changed, straight from the scene, and counts it', (device) => {
  const writes = [];
  const queue = { submit: (work) => device.queue.submit(work), writeBuffer: (_, __, data) => writes.push(data) };
  const scene = new VoxelScene();
  const pool = { vsid: 128, poolDims: [2, 2, 1] };
  const grid = scene.addGrid(pool);
  const slotBytes = poolSize(pool).bytes / 4;
  const gpuScene = new GpuScene(deviceWith(device, { queue }), scene);
  const bytesAfter = (change) => {
    change();
    writes.length = 0;
    const bytes = gpuScene.sync();
    expect(bytes).toBe(writes.reduce((sum, data) => sum + data.byteLength, 0));
    return bytes;
  };
  expect(bytesAfter(() => {})).toBeLessThan(slotBytes / 100);
  expect(bytesAfter(() => grid.fillBox([0, 0, 9], [127, 127, 9], 1))).toBeLessThan(1.2 * slotBytes);
  expect(bytesAfter(() => grid.fillBox([5, 5, 9], [5, 5, 9], 0xff0000))).toBeLessThan(slotBytes / 100);
  expect(new Set(writes.map((data) => data.buffer))).toEqual(new Set([scene.buffers.colors.buffer]));
  expect(bytesAfter(() => grid.fillBox([5, 5, 10], [5, 5, 10], 2))).toBeLessThan(slotBytes / 5);
  expect(bytesAfter(() => grid.setPose({ position: [1, 2, 3] }))).toBeLessThan(100);
  expect(bytesAfter(() => scene.addGrid(pool))).toBeLessThan(slotBytes / 100);
});

describe('large scenes', () => {
  gpuTest('rays cross all four pages, whose ends cut through slots', async (device) => {
    const random = seededRandom(8);
    const world = new World();
    for (const [vsid, side] of [
      [32, 2],
      [8, 8],
      [64, 1],
    ]) {
      const voxel = () => [64, 64, 256, 2 ** 24].map((end) => integerIn(random, 0, end - 1));
      world.add({ vsid, poolDims: [side, side, 1] }, Array.from({ length: 400 }, voxel));
    }
    const bindingBytes = 4 * (Math.ceil(world.scene.buffers.occupancy.length / 4) + 1);
    const small = deviceWith(device, { bindingBytes });
    expect(gpuSceneSize(world.scene, small.limits)).toMatchObject({ occupancyPages: 4, refusal: undefined });
    const gpuScene = new GpuScene(small, world.scene);
    const rays = awkwardRays(random, world, 600);
    const expected = rays.map((each) => world.cast(each));
    expect(countHits(expected)).toBeGreaterThan(100);
    expectHits(await gpuScene.raycast(Float32Array.from(rays.flat())), expected, rays, { tolerance: 1e-5 });
    await expectMirrored(device, gpuScene, world.scene);
  });

  gpuTest('a pool over one binding takes two by default, and one with higher limits', async (device, gpu) => {
    const scene = new VoxelScene();
    scene.addGrid({ vsid: 128, poolDims: [16, 8, 1] }).fillBox([2047, 1023, 7], [2047, 1023, 7], 0xabcdef);
    const adapter = await gpu.requestAdapter();
    const { maxStorageBufferBindingSize, maxBufferSize } = adapter.limits;
    const roomy = await adapter.requestDevice({ requiredLimits: { maxStorageBufferBindingSize, maxBufferSize } });
    for (const each of [device, roomy]) {
      const gpuScene = new GpuScene(each, scene);
      const pages = gpuScene.bindings.occupancy.filter(({ size }) => size > 4);
      expect(pages.length).toBe(each.limits.maxStorageBufferBindingSize > 2 ** 27 ? 1 : 2);
      const hits = await gpuScene.raycast(Float32Array.from(ray([2047.5, 1023.5, 0], [0, 0, 1])));
      expect(hitAt(hits, 0)).toMatchObject({ t: 7, color: 0xabcdef });
      gpuScene.destroy();
    }
    roomy.destroy();
  });

  test('one that cannot fit is refused before any allocation', () => {
    const scene = new VoxelScene();
    scene.addGrid({ vsid: 128, poolDims: [32, 16, 1] });
    const allocations = [];
    const limits = { maxStorageBufferBindingSize: 2 ** 27, maxBufferSize: 2 ** 28 };
    const error = thrownBy(() => new GpuScene({ limits, createBuffer: (size) => allocations.push(size) }, scene));
    expect(allocations).toEqual([]);
    expect(error).toBeInstanceOf(RangeError);
    expect(error).toMatchObject({ code: 'scene-too-large', message: gpuSceneSize(scene).refusal });
    expect(error.message).toMatch(/needs 613744640 bytes for occupancy.* 536870912 .*smaller poolDims.* 153436160$/);
    expect(gpuSceneSize(scene, { ...limits, maxStorageBufferBindingSize: 153436160 }).refusal).toBeUndefined();
  });

  test('colours and tables each have one binding', () => {
    const refusalFor = (scene, bytes) =>
      gpuSceneSize(scene, { maxStorageBufferBindingSize: 2 ** 27, maxBufferSize: bytes }).refusal;
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 1, poolDims: [32, 32, 1] });
    expect(refusalFor(scene, 20_000)).toMatch(/bytes for its slot tables/);
    grid.fillBox([0, 0, 0], [31, 31, 255], 1);
    expect(refusalFor(scene, 100_000)).toMatch(/bytes for colours/);
  });

  gpuTest('a scene that outgrows the device loses no change', async (device) => {
    const { scene } = courtyard();
    const gpuScene = new GpuScene(deviceWith(device, { bindingBytes: 2 ** 20 }), scene);
    gpuScene.sync();
    const large = scene.addGrid({ vsid: 128, poolDims: [2, 2, 1] });
    scene.grids[0].fillSphere([0, 0, 0], 4, 0xff0000);
    expect(thrownBy(() => gpuScene.sync()).code).toBe('scene-too-large');
    scene.removeGrid(large);
    gpuScene.sync();
    await expectMirrored(device, gpuScene, scene);
  });

  gpuTest('gpuSceneSize tells what a GpuScene allocates, and destroy frees it', (device) => {
    const { scene } = courtyard();
    const live = new Set();
    const createBuffer = (descriptor) => {
      const buffer = device.createBuffer(descriptor);
      const destroy = buffer.destroy.bind(buffer);
      live.add(Object.assign(buffer, { destroy: () => live.delete(buffer) && destroy() }));
      return buffer;
    };
    const gpuScene = new GpuScene(deviceWith(device, { createBuffer }), scene);
    const storage = () => [...live].filter(({ usage }) => usage & GPUBufferUsage.STORAGE);
    expect(storage().reduce((sum, { size }) => sum + size, 0)).toBe(gpuSceneSize(scene).bytes);
    scene.addGrid({ vsid: 32, poolDims: [2, 2, 2] }).fillSphere([0, 0, 0], 20, 1);
    gpuScene.sync();
    expect(storage().length).toBe(6);
    gpuScene.destroy();
    gpuScene.destroy();
    expect(live.size).toBe(0);
    expect(thrownBy(() => gpuScene.sync()).code).toBe('destroyed');
  });
});

describe('failures', () => {
  const down = Float32Array.from(ray([15.5, -15.5, 30], [0, 0, -1]));

  gpuTest('a lost device is told, and a new GpuScene has every edit', async (device, gpu) => {
    const { scene, camera } = courtyard();
    const doomed = await (await gpu.requestAdapter()).requestDevice();
    const first = new GpuScene(doomed, scene);
    first.sync();
    doomed.destroy();
    await doomed.lost;
    scene.grids[0].fillBox([15, -16, 5], [15, -16, 5], 0x123456);
    await expect(first.raycast(down)).rejects.toMatchObject({ code: 'device-lost' });
    await expect(first.readPicture({ camera, width: 4, height: 4 })).rejects.toMatchObject({ code: 'device-lost' });
    first.destroy();
    const second = new GpuScene(device, scene);
    expect(hitAt(await second.raycast(down), 0)).toMatchObject({ t: 24, color: 0x123456 });
    await expectMirrored(device, second, scene);
  });

  gpuTest('work that the device refuses rejects, rather than give zeros', async (device) => {
    const gpuScene = new GpuScene(device, courtyard().scene);
    gpuScene.sync();
    gpuScene.bindings.colors.buffer.destroy();
    await expect(gpuScene.raycast(down)).rejects.toMatchObject({ code: 'gpu-failed' });
  });

  test('wrong arguments are named', () => {
    expect(() => new GpuScene(new VoxelScene(), {})).toThrow('device must be a GPUDevice');
    expect(() => gpuSceneSize({})).toThrow('scene must be a VoxelScene');
    expect(() => gpuSceneSize(new VoxelScene(), {})).toThrow('limits.maxStorageBufferBindingSize must be');
  });
});
