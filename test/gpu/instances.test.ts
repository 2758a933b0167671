import { GpuScene, gpuSceneSize } from 'kinevox/gpu';
import { poolSize, VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { pictureShader } from '../../bindings/gpu/picture-shader.js';
import { thrownBy } from '../support/errors.js';
import { gpuTest } from '../support/gpu.js';
import { parade } from '../voxel/march/crowds.js';
import { courtyard, expectSamePicture, SIZE } from '../voxel/march/pictures.js';
import { ray } from '../voxel/march/worlds.js';
import { deviceWith } from './support.js';

/** The device, and the bytes of the buffers that it has made since `bytes` was last read. */
function counting(device) {
  const sizes = [];
  const createBuffer = (descriptor) => {
    sizes.push(descriptor.size);
    return device.createBuffer(descriptor);
  };
  const bytes = () => sizes.splice(0).reduce((sum, size) => sum + size, 0);
  return { device: deviceWith(device, { createBuffer }), bytes };
}

gpuTest('10,000 instances take under 3 MB, and a change of a few uploads little', (real) => {
  const { device, bytes } = counting(real);
  const scene = parade(100);
  expect(gpuSceneSize(scene).bytes).toBeLessThan(3e6);
  const gpuScene = new GpuScene(device, scene);
  expect(gpuScene.sync()).toBeGreaterThan(1e6);
  bytes();
  const [figure] = scene.grids;
  const { instances } = scene;
  for (const change of [
    () => instances[17].setPose({ position: [17 * 16 + 0.5, 0, 0] }),
    () => instances[5000].setPose({ position: [1500, 1500, 40] }),
    () => Object.assign(instances[9], { layers: 4 }),
    () => scene.removeInstance(instances[1234]),
    () => scene.addInstance(figure, { position: [-50, 700, 0] }),
    () => figure.fillBox([6, 6, 6], [6, 6, 6], 1),
  ]) {
    change();
    const uploaded = gpuScene.sync();
    expect([uploaded > 0, uploaded < 4000, bytes()], `${change} ${uploaded}`).toEqual([true, true, 0]);
  }
});

for (const floor of ['dense', 'sparse']) {
  gpuTest(`small grids and instances beside a large ${floor} floor do not copy it`, (real) => {
    const { device, bytes } = counting(real);
    const scene = new VoxelScene();
    scene.addGrid({ poolDims: [8, 8, 1], storage: floor }).fillBox([0, 0, 0], [1023, 1023, 0], 0x70a050);
    expect(scene.buffers.occupancy.byteLength).toBeGreaterThan(100_000);
    const gpuScene = new GpuScene(device, scene);
    gpuScene.sync();
    bytes();
    const bytesFor = (pool) => {
      const grid = scene.addGrid({ ...pool, poolDims: [1, 1, 1] });
      grid.fillBox([0, 0, 5], [1, 1, 6], 0xff8000);
      for (let index = 0; index < 5; index++) scene.addInstance(grid, { position: [3 * index, 9, 0] });
      gpuScene.sync();
      return bytes();
    };
    for (let count = 0; count < 3; count++) expect(bytesFor({ vsid: 8, storage: floor })).toBeLessThan(100_000);
    // Dense slots of the default size take 1.3 MB each. The first makes room for the next.
    bytesFor({ storage: floor });
    for (const storage of [floor, floor, 'sparse']) expect(bytesFor({ storage })).toBeLessThan(100_000);
  });
}

gpuTest('a scene that keeps growing is copied a few times over, and its room is given back', (real) => {
  const { device, bytes } = counting(real);
  const scene = new VoxelScene();
  const gpuScene = new GpuScene(device, scene);
  for (let count = 0; count < 300; count++) {
    scene.addGrid({ vsid: 8, poolDims: [1, 1, 1] }).fillBox([0, 0, 0], [1, 1, 1], 1);
    gpuScene.sync();
  }
  const full = gpuSceneSize(scene).bytes;
  expect(bytes()).toBeLessThan(12 * full);
  for (const grid of scene.grids.slice(10)) scene.removeGrid(grid);
  gpuScene.sync();
  expect(gpuScene.bindings.occupancy[0].buffer.size).toBeLessThan(full / 10);
});

test('a scene of dense grids takes little more than its buffers', () => {
  const scene = new VoxelScene();
  scene.addGrid({ vsid: 128, poolDims: [16, 16, 1] });
  expect(gpuSceneSize(scene).bytes - poolSize(scene.grids[0]).bytes).toBeLessThan(250_000);
  expect(Math.round(gpuSceneSize(scene).bytes / 1e6)).toBe(329);
});

test('spare room never makes a scene too large', () => {
  const scene = parade(30);
  const limitsOf = (bytes) => ({ maxStorageBufferBindingSize: bytes, maxBufferSize: bytes });
  const needed = Number(gpuSceneSize(scene, limitsOf(100_000)).refusal.match(/\d+$/));
  expect(needed).toBeLessThan(1.1 * 900 * 192);
  expect(gpuSceneSize(scene, limitsOf(needed)).refusal).toBeUndefined();
});

gpuTest('in compatibility mode the limit to request is named, and then rays and pictures work', async (_, gpu) => {
  const request = async (requiredLimits) =>
    (await gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice({ requiredLimits });
  const { scene, camera } = courtyard();
  const [plain, roomy] = [await request({}), await request({ maxStorageBuffersInFragmentStage: 6 })];
  const error = thrownBy(() => new GpuScene(plain, scene));
  expect(error.code).toBe('device-too-limited');
  expect(error.message).toMatch(/allows 4.*maxStorageBuffersInFragmentStage: 6/);
  const gpuScene = new GpuScene(roomy, scene);
  expect((await gpuScene.raycast(Float32Array.from(ray([15.5, -15.5, 30], [0, 0, -1])))).t[0]).toBe(30);
  scene.grids[1].setMaterial(0x4060e0, { opacity: 0.4, emission: 0.2 });
  const options = { camera, ...SIZE, lights: [{ position: [4, -3, 14] }] };
  expectSamePicture(await gpuScene.readPicture(options), scene.render(options), 0.004);
  // The plain shader has the same bindings and entry points, so it needs no pipeline of its own.
  expect((await roomy.createShaderModule({ code: pictureShader(false) }).getCompilationInfo()).messages).toHaveLength(
    0,
  );
  for (const device of [plain, roomy]) device.destroy();
});
