import fc from 'fast-check';
import { GpuScene } from 'kinevox/gpu';
import { expect, test } from 'vitest';
import { READ_BACK_RAYS, tilesOf } from '../../bindings/gpu/tiles.js';
import { describeView } from '../../bindings/voxel/march/view.js';
import { gpuTest, readBuffer } from '../support/gpu.js';
import { courtyard, expectSamePicture, shareDiffering } from '../voxel/march/pictures.js';
import { deviceWith } from './support.js';

const { scene, camera } = courtyard();
const lightsOf = (length) =>
  Array.from({ length }, (_, at) => ({ position: [(at % 16) * 2 - 15, (at >> 4) * 2 - 15, 0.7], range: 1 }));

test('tiles cover a picture once, and none has more rays than the bound', () => {
  const side = fc.integer({ min: 1, max: 700 });
  const pictures = fc.record({
    width: side,
    height: side,
    supersample: fc.integer({ min: 1, max: 4 }),
    shadows: fc.boolean(),
  });
  fc.assert(
    fc.property(pictures, fc.integer({ min: 0, max: 256 }), fc.boolean(), (picture, lights, hasMaterials) => {
      const view = describeView({ camera, lights: lightsOf(lights), ...picture }, picture);
      const raysOfPixel = picture.supersample ** 2 * (1 + picture.shadows + lights) * (hasMaterials ? 4 : 1);
      const visits = new Uint8Array(picture.width * picture.height);
      let [area, largest] = [0, 0];
      for (const [left, top, width, height] of tilesOf(view, hasMaterials, READ_BACK_RAYS)) {
        for (let y = top; y < top + height; y++)
          visits.fill(1, y * picture.width + left, y * picture.width + left + width);
        area += width * height;
        largest = Math.max(largest, width * height);
      }
      expect([area, visits.includes(0)]).toEqual([visits.length, false]);
      expect(largest * raysOfPixel).toBeLessThanOrEqual(READ_BACK_RAYS);
    }),
  );
});

gpuTest('pictures with 256 lights take several submits, and are whole', async (device) => {
  let submits = 0;
  const queue = {
    writeBuffer: (...args) => device.queue.writeBuffer(...args),
    submit: (commands) => ++submits && device.queue.submit(commands),
  };
  const gpuScene = new GpuScene(deviceWith(device, { queue }), scene);
  const size = { width: 64, height: 33 };
  const options = { camera, ...size, lights: lightsOf(256), supersample: 3, ambientOcclusion: false };
  const rays = size.width * size.height * 9 * 258;
  const expected = scene.render(options);
  expectSamePicture(await gpuScene.readPicture(options), expected, 0.01);
  expect(submits).toBeGreaterThanOrEqual(2 + rays / 2 ** 20);

  submits = 0;
  const texture = device.createTexture({
    size,
    format: 'rgba8unorm',
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
  });
  gpuScene.render(options, texture);
  expect(submits).toBeGreaterThanOrEqual(rays / 2 ** 22);
  const buffer = device.createBuffer({
    size: expected.pixels.length,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC,
  });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 256 }, size);
  device.queue.submit([encoder.finish()]);
  expect(shareDiffering(new Uint8Array(await readBuffer(device, buffer)), expected.pixels)).toBeLessThan(0.01);
});
