import { GpuScene, TRAVERSAL_WGSL } from 'kinevox/gpu';
import { expect, test } from 'vitest';
import * as march from '../../assembly/voxel/march/layout.js';
import * as sparse from '../../assembly/voxel/sparse/layout.js';
import { gpuTest } from '../support/gpu.js';
import { seededRandom } from '../voxel/generate.js';
import { quarry } from '../voxel/march/crowds.js';
import { expectSamePicture, SIZE } from '../voxel/march/pictures.js';

gpuTest('both back ends draw the same picture of both stores, at every mip and in layers', async (device) => {
  const scene = quarry(seededRandom(3), 'sparse', 32);
  const ball = scene.addGrid({ vsid: 16, poolDims: [2, 2, 2] });
  ball.fillSphere([0, 0, 0], 9, 0x4060e0);
  scene.addInstance(ball, { position: [40, -40, 50] }).layers = 2;
  scene.addInstance(scene.grids[0], { position: [60, -10, 30], rotation: [1, 2, 3, 4], voxelSize: 0.25 });
  const gpuScene = new GpuScene(device, scene);
  const camera = { position: [110.3, -95.1, 70.7], target: [0, 0, -10], fov: 55 };
  const mips = [0, 40, 20, 10, 5, 1].map((lodDistance) => ({ lodDistance }));
  for (const change of [...mips, { layers: 1 }, { debug: 'mips', lodDistance: 9 }, { debug: 'chunks' }]) {
    const options = { camera, ...SIZE, ...change };
    expectSamePicture(await gpuScene.readPicture(options), scene.render(options));
  }
});

test('the shaders have the layouts of the kernels', () => {
  const layout = { ...march, ...sparse };
  const copies = [...TRAVERSAL_WGSL.matchAll(/^const KINEVOX_(?!BOX_)(\w+) = ([\w.]+?)u?;/gm)]
    .map(([, name, value]) => [name, Number(value)])
    .filter(([name]) => name in layout);
  expect(copies.length).toBeGreaterThan(22);
  expect(copies).toEqual(copies.map(([name]) => [name, layout[name]]));
});
