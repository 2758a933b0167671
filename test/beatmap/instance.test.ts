import { INSTANCE_FLOATS, INSTANCE_WGSL, loadBeatmap } from 'kinevox/beatmap';
import { expect } from 'vitest';
import { gpuTest, readBuffer } from '../support/gpu.js';
import { animate, rounded, STRAIGHT, v3Map } from './maps.js';

const SHADER = `${INSTANCE_WGSL}
@group(0) @binding(0) var<storage, read> instances: array<BeatmapInstance>;
@group(0) @binding(1) var<storage, read_write> seen: array<vec4f, 3>;
@compute @workgroup_size(1) fn main() {
  let last = instances[arrayLength(&instances) - 1];
  seen = array(last.matrix * vec4f(0.5, 0.5, 0.5, 1), last.color, vec4f(last.dissolve, last.dissolveArrow, last.interactable, last.kind));
}`;

gpuTest('a shader reads a frame through INSTANCE_WGSL', async (device) => {
  const wall = { b: 10, d: 1, x: 2, w: 1, h: 5, customData: { track: 'a', color: [1, 2, 3, 4] } };
  const events = [animate(0, { dissolve: [0.25], dissolveArrow: [0.5], interactable: [0.75] })];
  const { count, instances } = loadBeatmap(v3Map(events, { colorNotes: [], obstacles: [wall, wall] }), STRAIGHT).frame(
    10,
  );
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffers = [count * INSTANCE_FLOATS * 4, 48].map((size) => device.createBuffer({ size, usage }));
  device.queue.writeBuffer(buffers[0], 0, instances);

  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code: SHADER }) },
  });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  const seen = rounded(new Float32Array(await readBuffer(device, buffers[1])));
  expect(seen).toEqual([0.6, 3.1, 5, 1, 1, 2, 3, 4, 0.25, 0.5, 0.75, 2]);
});
