import { GpuScene } from 'kinevox/gpu';
import { frameBox, readVoxelModel, VoxelScene } from 'kinevox/voxel';
import { describe, expect } from 'vitest';
import { mat4 } from 'wgpu-matrix';
import { hasCorpus, listCorpus, readCorpus } from '../support/corpus.js';
import { gpuTest, readBuffer } from '../support/gpu.js';
import { courtyard, expectSamePicture, pixelRays, SIZE, shareDiffering } from '../voxel/march/pictures.js';

/** A row of this width is as long as a copy to a buffer needs. */
const TARGET_SIZE = { width: 64, height: 40 };
const { scene, camera } = courtyard();
const projection = mat4.perspective((camera.fov * Math.PI) / 180, 1.6, 1, 200);

function textureOf(device, format, more = {}) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  return device.createTexture({ size: TARGET_SIZE, format, usage, ...more });
}

function readTexture(device, texture) {
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: 256 * texture.height, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 256 }, TARGET_SIZE);
  device.queue.submit([encoder.finish()]);
  return readBuffer(device, buffer);
}

gpuTest('both back ends draw the same picture, and every option changes it', async (device) => {
  const gpuScene = new GpuScene(device, scene);
  const plain = scene.render({ camera, ...SIZE });
  expectSamePicture(await gpuScene.readPicture({ camera, ...SIZE }), plain);
  for (const change of [
    { shadows: false },
    { ambientOcclusion: false },
    { lodDistance: 7 },
    { supersample: 3 },
    { sun: { direction: [1, 1, 0.4], color: 0xff8040, intensity: 2 } },
    { sky: { zenith: 0x100030, horizon: 0xff9050, ground: 0x202020, intensity: 0.4 } },
    { fog: { distance: 40 }, projection },
    { fog: { distance: 60, color: 0x804020 } },
    { camera: { position: [20, 20, 3], target: [0, 0, 17], up: [0, 0.2, 1], fov: 120 } },
    { camera: { position: [-5.5, 5.5, 5.5], target: [0, 0, 0] }, projection },
    { debug: 'steps' },
    { debug: 'mips', lodDistance: 3 },
    { debug: 'chunks' },
  ]) {
    const options = { camera, ...SIZE, ...change };
    const expected = scene.render(options);
    expect(shareDiffering(expected.pixels, plain.pixels)).toBeGreaterThan(0.004);
    expectSamePicture(await gpuScene.readPicture(options), expected);
  }

  // Steps of a thousandth of a voxel, far smaller than an f32 holds out there, move the picture as they do here.
  const far = courtyard([2 ** 20, -(2 ** 20), 2 ** 29]);
  const farScene = new GpuScene(device, far.scene);
  for (const step of [0, 0.001, 0.7]) {
    const nudged = (view) => ({ camera: { ...view, position: view.position.map((value) => value + step) }, ...SIZE });
    expectSamePicture(await farScene.readPicture(nudged(far.camera)), scene.render(nudged(camera)));
  }
});

gpuTest('a canvas context and an sRGB texture get the same bytes', async (device) => {
  const gpuScene = new GpuScene(device, scene);
  const [canvas, srgb] = ['bgra8unorm', 'rgba8unorm-srgb'].map((format) => textureOf(device, format));
  gpuScene.render({ camera }, { getCurrentTexture: () => canvas });
  gpuScene.render({ camera, shadows: false }, srgb);
  const bgra = new Uint8Array(await readTexture(device, canvas));
  const rgba = bgra.map((_, at) => bgra[at % 2 ? at : at ^ 2]);
  expect(shareDiffering(rgba, scene.render({ camera, ...TARGET_SIZE }).pixels)).toBeLessThan(0.002);
  const unshadowed = scene.render({ camera, ...TARGET_SIZE, shadows: false });
  expect(shareDiffering(new Uint8Array(await readTexture(device, srgb)), unshadowed.pixels)).toBeLessThan(0.002);
});

gpuTest('a raster pass is hidden by nearer voxels and hides further ones', async (device) => {
  const [color, depth] = ['rgba8unorm', 'depth32float'].map((format) => textureOf(device, format));
  new GpuScene(device, scene).render({ camera, projection }, { color, depth });
  const expected = scene.render({ camera, projection, ...TARGET_SIZE });
  expectSamePicture({ ...expected, depth: new Float32Array(await readTexture(device, depth)) }, expected);

  // A red plane at z = 4.5, through the tower and the ball.
  const matrix = mat4.multiply(projection, mat4.lookAt(camera.position, camera.target, [0, 0, 1]));
  const module = device.createShaderModule({
    code: `
      @vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return mat4x4f(${matrix}) * vec4f(array(vec2f(-150, -60), vec2f(60, -60), vec2f(60, 150))[index], 4.5, 1);
      }
      @fragment fn paint() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }`,
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: color.createView(), loadOp: 'load', storeOp: 'store' }],
    depthStencilAttachment: { view: depth.createView(), depthLoadOp: 'load', depthStoreOp: 'store' },
  });
  pass.setPipeline(
    device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format: 'rgba8unorm' }] },
      depthStencil: { format: 'depth32float', depthWriteEnabled: false, depthCompare: 'less' },
    }),
  );
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);

  const pixels = new Uint32Array(await readTexture(device, color));
  const rays = pixelRays(camera, TARGET_SIZE);
  const seen = new Set();
  for (const [pixel, t] of scene.render({ camera, ...TARGET_SIZE }).depth.entries()) {
    const height = camera.position[2] + t * rays[8 * pixel + 6];
    if (t === Infinity || Math.abs(height - 4.5) < 0.05) continue;
    expect(pixels[pixel] === 0xff0000ff).toBe(height < 4.5);
    seen.add(height < 4.5);
  }
  expect(seen.size).toBe(2);
});

gpuTest('a multisampled target may have a stencil', (device) => {
  const more = { sampleCount: 4, usage: GPUTextureUsage.RENDER_ATTACHMENT };
  const [color, depth] = ['rgba16float', 'depth24plus-stencil8'].map((format) => textureOf(device, format, more));
  new GpuScene(device, scene).render({ camera, projection }, { color, depth });
});

gpuTest('a wrong target is named at once', (device) => {
  const gpuScene = new GpuScene(device, scene);
  const [color, depth] = ['rgba8unorm', 'depth24plus'].map((format) => textureOf(device, format));
  const drawTo = (target) => () => gpuScene.render({ camera }, target);
  expect(drawTo(null)).toThrow('target must be an object, got null');
  expect(drawTo({})).toThrow('target must be a GPUCanvasContext or a GPUTexture');
  expect(drawTo(textureOf(device, 'rgba8unorm', { usage: GPUTextureUsage.COPY_SRC }))).toThrow('RENDER_ATTACHMENT');
  expect(drawTo(depth)).toThrow('target.format must be');
  expect(drawTo({ color, depth: color })).toThrow('target.depth.format must be a depth format');
  expect(drawTo({ color, depth: textureOf(device, 'depth24plus', { size: [8, 8] }) })).toThrow('must be 64 x 40');
  expect(drawTo({ color, depth })).toThrow('projection must be given');
});

describe.skipIf(!hasCorpus)('real files', () => {
  gpuTest('each looks the same on a device with default limits', async (device) => {
    const names = [...listCorpus('models', '.vox'), ...listCorpus('models', '.vxl')];
    expect(names).not.toEqual([]);
    for (const name of names) {
      const model = readVoxelModel(readCorpus('models', name));
      const world = new VoxelScene();
      for (const part of model.split()) world.addModel(part);
      const box = { min: model.bounds.min, max: model.bounds.max.map((last) => last + 1) };
      const options = { camera: frameBox(box, { up: model.up }), width: 64, height: 64 };
      const picture = await new GpuScene(device, world).readPicture(options);
      expect(picture.depth.filter(Number.isFinite).length, name).toBeGreaterThan(0);
      expectSamePicture(picture, world.render(options));
    }
  });
});
