import { GpuScene } from 'kinevox/gpu';
import { expect, test } from 'vitest';
import { mat4 } from 'wgpu-matrix';
import * as layout from '../../assembly/voxel/march/layout.js';
import { pictureShader } from '../../bindings/gpu/picture-shader.js';
import { gpuTest } from '../support/gpu.js';
import { seededRandom } from '../voxel/generate.js';
import { glassworks } from '../voxel/march/lit-scenes.js';
import { expectSamePicture, SIZE, shareDiffering } from '../voxel/march/pictures.js';

gpuTest('both back ends draw the same glass, glow and lights, as materials and grids come and go', async (device) => {
  const { scene, options } = glassworks(seededRandom(1), ['dense', 'sparse', 'dense']);
  const gpuScene = new GpuScene(device, scene);
  const camera = { position: [19.3, -17.1, 12.7], target: [0, 0, -2], fov: 60 };
  let before = new Uint8Array(4 * SIZE.width * SIZE.height);
  async function expectNewPicture(change) {
    const all = { camera, ...SIZE, lights: options.lights, ...change };
    const expected = scene.render(all);
    expect(shareDiffering(expected.pixels, before)).toBeGreaterThan(0.01);
    expectSamePicture(await gpuScene.readPicture(all), expected, 0.004);
    before = expected.pixels;
  }
  const dim = Array.from({ length: 256 }, (_, at) => ({
    position: [(at % 16) * 2 - 15, (at >> 4) * 2 - 15, -9.3],
    range: 2,
  }));
  for (const change of [
    options,
    {},
    { shadows: false },
    { lodDistance: 5 },
    { lights: dim },
    { lights: undefined, supersample: 2, fog: { distance: 30 } },
    { projection: mat4.ortho(-20, 18, -14, 13, 2, 120) },
    { camera: { ...camera, position: options.lights[0].position } },
    { camera: { ...camera, position: [2.3, 1.2, 0.4] } },
  ]) {
    const { width, height } = SIZE;
    await expectNewPicture({ ...change, width, height });
  }

  const [first, second, third] = scene.grids;
  for (const color of second.materials.keys()) second.setMaterial(color, { opacity: 0.2, emission: 0.1 });
  await expectNewPicture();
  expect(gpuScene.sync()).toBe(0);
  // More than the spare room of the table.
  for (let color = 0; color < 4000; color++) first.setMaterial(color, { emission: 1 });
  await expectNewPicture({ shadows: false });
  scene.removeGrid(first);
  await expectNewPicture();
  for (const grid of [second, third]) for (const color of grid.materials.keys()) grid.setMaterial(color, {});
  await expectNewPicture();
});

test('the shader for materials has the layouts of the kernels, and the plain one has none of its code', () => {
  const copies = [...pictureShader(true).matchAll(/^const ((?:MATERIAL|MAX)_\w+) = (\d+)u;/gm)];
  expect(copies).toHaveLength(6);
  expect({ ...layout }).toMatchObject(Object.fromEntries(copies.map(([, name, value]) => [name, Number(value)])));
  expect(pictureShader(false)).not.toMatch(/materialOf|view\.lights/);
});
