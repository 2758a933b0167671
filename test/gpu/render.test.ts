// Each new target format or depth test compiles a pipeline, which takes seconds in software: share those that are here.
import { GpuScene } from 'kinevox/gpu';
import { frameBox, readVoxelModel, VoxelScene } from 'kinevox/voxel';
import { Color, DataUtils } from 'three';
import { describe, expect } from 'vitest';
import { mat4 } from 'wgpu-matrix';
import { hasCorpus, listCorpus, readCorpus } from '../support/corpus.js';
import { gpuTest, readBuffer } from '../support/gpu.js';
import { courtyard, expectSamePicture, pixelRays, SIZE, shareDiffering } from '../voxel/march/pictures.js';
import { deviceWith } from './support.js';

/** A row of this width is as long as a copy to a buffer needs. */
const TARGET_SIZE = { width: 64, height: 40 };
const { scene, camera } = courtyard();
const projection = mat4.perspective((camera.fov * Math.PI) / 180, 1.6, 1, 200);
const reversed = mat4.perspectiveReverseZ((camera.fov * Math.PI) / 180, 1.6, 1, 200);
const viewMatrix = mat4.lookAt(camera.position, camera.target, [0, 0, 1]);

function textureOf(device, format, more = {}) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  return device.createTexture({ size: TARGET_SIZE, format, usage, ...more });
}

function readTexture(device, texture, bytesPerRow = 256) {
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: bytesPerRow * texture.height, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, TARGET_SIZE);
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
    { fog: { distance: 60, color: 0x804020 }, projection: reversed },
    { camera: { position: [20, 20, 3], target: [0, 0, 17], up: [0, 0.2, 1], fov: 120 } },
    { camera: { position: [-5.5, 5.5, 5.5], target: [0, 0, 0] }, projection },
    { projection: mat4.ortho(-30, 22, -20, 17, 2, 120), debug: 'chunks' },
    { camera: undefined, view: viewMatrix, projection: mat4.frustum(-0.2, 0.9, -0.5, 0.1, 1, 90), up: [0, 1, 1] },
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

gpuTest('a texture and a canvas context get the same bytes in an sRGB format', async (device) => {
  const gpuScene = new GpuScene(device, scene);
  const texture = textureOf(device, 'bgra8unorm-srgb');
  for (const [target, shadows] of [
    [texture, false],
    [{ getCurrentTexture: () => texture }, true],
  ]) {
    gpuScene.render({ camera, shadows }, target);
    const rgba = new Uint8Array(await readTexture(device, texture)).map((_, at, bgra) => bgra[at % 2 ? at : at ^ 2]);
    expect(shareDiffering(rgba, scene.render({ camera, ...TARGET_SIZE, shadows }).pixels)).toBeLessThan(0.002);
  }
});

gpuTest('after prepare, a first picture compiles nothing', async (device) => {
  const compiled = [];
  const counting = (name) => (descriptor) => compiled.push(name) && device[name](descriptor);
  const methods = ['createRenderPipeline', 'createRenderPipelineAsync'];
  const gpuScene = new GpuScene(
    deviceWith(device, Object.fromEntries(methods.map((name) => [name, counting(name)]))),
    scene,
  );
  const texture = textureOf(device, 'bgra8unorm-srgb');
  const targets = [
    texture,
    { getCurrentTexture: () => texture },
    { ...TARGET_SIZE, format: texture.format },
    undefined,
  ];
  const getCurrentTexture = () => expect.unreachable('this would blank the canvas');
  targets.push({ canvas: TARGET_SIZE, getConfiguration: () => ({ format: texture.format }), getCurrentTexture });
  await Promise.all(targets.map((target) => gpuScene.prepare({ camera }, target)));
  gpuScene.render({ camera, shadows: false }, texture);
  expectSamePicture(await gpuScene.readPicture({ camera, ...SIZE }), scene.render({ camera, ...SIZE }));
  await gpuScene.prepare({ camera }, texture);
  expect(compiled).toEqual([methods[1], methods[1]]);

  await expect(gpuScene.prepare({ camera }, { ...TARGET_SIZE, format: 'rgba8snorm' })).rejects.toMatchObject({
    code: 'gpu-failed',
  });
  await expect(gpuScene.prepare({}, texture)).rejects.toThrow(TypeError);
  await expect(
    gpuScene.prepare({ camera }, { color: texture, depth: textureOf(device, 'depth32float') }),
  ).rejects.toThrow('projection');
});

/** Draws a red plane at z = 4.5, through the tower and the ball. */
function drawPlane(device, pass, matrix) {
  const module = device.createShaderModule({
    code: `
      @vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return mat4x4f(${matrix}) * vec4f(array(vec2f(-150, -60), vec2f(60, -60), vec2f(60, 150))[index], 4.5, 1);
      }
      @fragment fn paint() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }`,
  });
  pass.setPipeline(
    device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format: 'rgba8unorm' }] },
      depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
    }),
  );
  pass.draw(3);
}

/** `far` is the depth to clear to. Without it, the pass loads. */
function inPass(device, { color, depth }, far, record) {
  const loadOp = far === undefined ? 'load' : 'clear';
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: color.createView(), loadOp, storeOp: 'store' }],
    depthStencilAttachment: {
      view: depth.createView(),
      depthLoadOp: loadOp,
      depthClearValue: far,
      depthStoreOp: 'store',
    },
  });
  record(pass);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

gpuTest('voxels and a raster plane hide each other in any order, and draws follow their viewports', async (device) => {
  const gpuScene = new GpuScene(device, scene);
  const [color, depth] = ['rgba8unorm', 'depth32float'].map((format) => textureOf(device, format));
  const textures = { color, depth };
  const described = { ...TARGET_SIZE, format: color.format, depthFormat: depth.format };
  const options = { camera, projection };
  const plane = (pass) => drawPlane(device, pass, mat4.multiply(projection, viewMatrix));
  const readPixels = async () => new Uint32Array(await readTexture(device, color));
  gpuScene.render(options, textures);
  const alone = await readPixels();
  const expected = scene.render({ ...options, ...TARGET_SIZE });
  const depths = new Float32Array(await readTexture(device, depth));
  expectSamePicture({ pixels: new Uint8Array(alone.buffer), depth: depths }, expected);

  inPass(device, textures, undefined, plane);
  const pixels = await readPixels();
  const rays = pixelRays(camera, TARGET_SIZE);
  const seen = new Set();
  for (const [pixel, t] of scene.render({ camera, ...TARGET_SIZE }).depth.entries()) {
    const height = camera.position[2] + t * rays[8 * pixel + 6];
    if (t === Infinity || Math.abs(height - 4.5) < 0.05) continue;
    expect(pixels[pixel] === 0xff0000ff).toBe(height < 4.5);
    seen.add(height < 4.5);
  }
  expect(seen.size).toBe(2);

  inPass(device, textures, 1, plane);
  gpuScene.render(options, { ...described, color: color.createView(), depth: depth.createView(), load: true });
  expect(await readPixels()).toEqual(pixels);

  inPass(device, textures, 1, (pass) => {
    plane(pass);
    gpuScene.draw({ view: viewMatrix, projection }, pass, described);
  });
  expect(shareDiffering(new Uint8Array((await readPixels()).buffer), new Uint8Array(pixels.buffer))).toBeLessThan(
    0.002,
  );

  // The two halves of the picture, each with a projection of its own, and no sky.
  inPass(device, textures, 1, (pass) => {
    for (const side of [0, 1]) {
      const half = mat4.multiply(mat4.scale(mat4.translation([1 - 2 * side, 0, 0]), [2, 1, 1]), projection);
      pass.setViewport(32 * side, 0, 32, 40, 0, 1);
      gpuScene.draw({ camera, projection: half }, pass, { ...described, width: 32, background: false });
    }
  });
  const cutOut = alone.map((pixel, at) => (expected.depth[at] === 1 ? 0 : pixel));
  expect(shareDiffering(new Uint8Array((await readPixels()).buffer), new Uint8Array(cutOut.buffer))).toBeLessThan(
    0.002,
  );
});

gpuTest('a target may have samples, a stencil, reversed depth and linear light above 1', async (device) => {
  const more = { sampleCount: 4, usage: GPUTextureUsage.RENDER_ATTACHMENT };
  const [color, depth] = ['rgba16float', 'depth24plus-stencil8'].map((format) => textureOf(device, format, more));
  const options = { camera, projection: reversed, sun: { intensity: 4 } };
  new GpuScene(device, scene).render(options, { color, depth, colorSpace: 'linear' });
  const resolved = textureOf(device, 'rgba16float');
  const encoder = device.createCommandEncoder();
  const attachment = {
    view: color.createView(),
    resolveTarget: resolved.createView(),
    loadOp: 'load',
    storeOp: 'store',
  };
  encoder.beginRenderPass({ colorAttachments: [attachment] }).end();
  device.queue.submit([encoder.finish()]);

  const light = Array.from(new Uint16Array(await readTexture(device, resolved, 512)), DataUtils.fromHalfFloat);
  expect(Math.max(...light)).toBeGreaterThan(1.5);
  const encoded = Uint8ClampedArray.from(light, (value) => 255 * new Color(value, 0, 0).convertLinearToSRGB().r);
  expect(shareDiffering(encoded, scene.render({ ...options, ...TARGET_SIZE }).pixels)).toBeLessThan(0.002);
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
  expect(drawTo({ color, colorSpace: 'srgb-linear' })).toThrow('target.colorSpace must be');
  expect(drawTo({ color: color.createView() })).toThrow('or a view in a target that has a format');
  const views = { color: color.createView(), format: color.format, ...TARGET_SIZE };
  expect(drawTo({ ...views, width: undefined })).toThrow('width must be');
  expect(drawTo({ ...views, depth: depth.createView() })).toThrow('target.depthFormat must be');
  expect(() => gpuScene.draw({ camera }, color, views)).toThrow('pass must be a GPURenderPassEncoder');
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
