import { compileTracks } from 'kinevox/animation';
import { CURVES_WGSL, GpuCurves, TRAVERSAL_WGSL } from 'kinevox/gpu';
import { expect, test } from 'vitest';
import * as layout from '../../../assembly/points/layout.js';
import { track } from '../../animation/tracks/inputs.js';
import { gpuTest, readBuffer } from '../../support/gpu.js';

test('the constants of the WGSL are those of the layout, and all its names have the prefix', () => {
  const constants = [...CURVES_WGSL.matchAll(/^const kinevox(\w+) = (.+?)u?;/gm)];
  expect(constants).toHaveLength(16);
  for (const [, name, value] of constants) {
    expect(Number(value), name).toBe({ ...layout }[name.replace(/(?<=.)[A-Z]/g, '_$&').toUpperCase()]);
  }
  const names = [...CURVES_WGSL.matchAll(/^(?:const|fn|struct|@.*var<.*>) (\w+)/gm)].map(([, name]) => name);
  expect(names.filter((name) => !name.startsWith('kinevox'))).toEqual([]);
});

const curvesOn = (device) =>
  new GpuCurves(
    device,
    compileTracks([track('vec3', [0, 1], [-1, 0, 0, 1, 0, 0]), track('vec4', [0, 1], [0, 0, 0, 1, 1, 0.4, 0.8, 1])]),
  );

gpuTest('a vertex shader and a fragment shader sample', async (device) => {
  const gpuCurves = curvesOn(device);
  const module = device.createShaderModule({
    code: `${CURVES_WGSL}
    @vertex fn place() -> @builtin(position) vec4f { return vec4f(kinevoxSample(0, 0.625).xyz, 1); }
    @fragment fn paint() -> @location(0) vec4f { return kinevoxSample(1, 1.0); }`,
  });
  const pipeline = device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [gpuCurves.bindGroupLayout] }),
    vertex: { module },
    fragment: { module, targets: [{ format: 'rgba8unorm' }] },
    primitive: { topology: 'point-list' },
  });
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size: [4, 1], format: 'rgba8unorm', usage });
  const buffer = device.createBuffer({ size: 16, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, gpuCurves.bindGroup);
  pass.draw(1);
  pass.end();
  encoder.copyTextureToBuffer({ texture }, { buffer }, [4, 1]);
  device.queue.submit([encoder.finish()]);
  expect([...new Uint32Array(await readBuffer(device, buffer))]).toEqual([0, 0, 0xffcc66ff, 0]);
});

gpuTest('the group can move aside for the ray marcher, and a missing id gives NaNs', async (device) => {
  const gpuCurves = curvesOn(device);
  const code = `${TRAVERSAL_WGSL}${CURVES_WGSL.replace('@group(0)', '@group(1)')}
    @group(2) @binding(0) var<storage, read_write> out: array<vec4f>;
    @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) {
      out[i] = kinevoxSample(array(0u, 2u, 0x10000000u)[i], 0.75);
    }`;
  const empty = device.createBindGroupLayout({ entries: [] });
  const own = device.createBindGroupLayout({
    entries: [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage' } }],
  });
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [empty, gpuCurves.bindGroupLayout, own] }),
    compute: { module: device.createShaderModule({ code }) },
  });
  const buffer = device.createBuffer({ size: 48, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: empty, entries: [] }));
  pass.setBindGroup(1, gpuCurves.bindGroup);
  pass.setBindGroup(2, device.createBindGroup({ layout: own, entries: [{ binding: 0, resource: { buffer } }] }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  expect([...new Float32Array(await readBuffer(device, buffer))]).toEqual([0.5, 0, 0, 0, ...Array(8).fill(NaN)]);
});

gpuTest('it works on a device in compatibility mode', async (_, gpu) => {
  const device = await (await gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
  try {
    expect([...(await curvesOn(device).sample(Uint32Array.of(0), Float32Array.of(0.75)))]).toEqual([0.5, 0, 0, 0]);
  } finally {
    device.destroy();
  }
});
