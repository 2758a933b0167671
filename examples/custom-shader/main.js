// Calls the marcher from a shader of its own, and writes a map of what a lookout sees.
// From a built checkout: node examples/custom-shader/main.js sight-map.png
import { readFileSync, writeFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { GpuScene, TRAVERSAL_WGSL } from 'kinevox/gpu';
import { VoxelScene } from 'kinevox/voxel';
import { create, globals } from 'webgpu';

const MAP_SIDE = 64;
const PIXELS_PER_VOXEL = 4;
const SIDE = MAP_SIDE * PIXELS_PER_VOXEL;

const scene = new VoxelScene();
const grid = scene.addGrid({ vsid: 32, poolDims: [2, 2, 1] });
grid.fillBox([0, 0, 0], [MAP_SIDE - 1, MAP_SIDE - 1, 0], 0x80c060);
grid.fillBox([40, 22, 1], [41, 42, 12], 0xd0a070);
grid.fillBox([14, 14, 1], [19, 19, 4], 0xe06040);
grid.fillSphere([22, 46, 6], 5, 0x40a0e0);

// Gives Node what a browser has. Dawn needs `gpu` to stay referenced while the device is in use.
const { gpu } = Object.assign(globalThis, globals, { gpu: create([]) });
const adapter = await gpu.requestAdapter();
if (adapter === null) throw new Error('No WebGPU adapter. docs/gpu.md says how to run without a GPU.');
const device = await adapter.requestDevice();
const gpuScene = new GpuScene(device, scene);

const { UNIFORM, STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
const lookout = device.createBuffer({ size: 16, usage: UNIFORM | COPY_DST });
device.queue.writeBuffer(lookout, 0, Float32Array.of(30, 32, 9));
const pixels = device.createBuffer({ size: 4 * SIDE * SIDE, usage: STORAGE | COPY_SRC });
const readable = device.createBuffer({ size: pixels.size, usage: MAP_READ | COPY_DST });

const layout = device.createBindGroupLayout({
  entries: [
    { binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'uniform' } },
    { binding: 1, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage' } },
  ],
});
const code = TRAVERSAL_WGSL + readFileSync(new URL('sight-map.wgsl', import.meta.url), 'utf8');
const pipeline = device.createComputePipeline({
  layout: device.createPipelineLayout({ bindGroupLayouts: [gpuScene.bindGroupLayout, layout] }),
  compute: {
    module: device.createShaderModule({ code }),
    constants: { mapSide: MAP_SIDE, pixelsPerVoxel: PIXELS_PER_VOXEL },
  },
});
const entries = [lookout, pixels].map((buffer, binding) => ({ binding, resource: { buffer } }));

// Each frame: sync, and only then read bindGroup.
gpuScene.sync();
const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass();
pass.setPipeline(pipeline);
pass.setBindGroup(0, gpuScene.bindGroup);
pass.setBindGroup(1, device.createBindGroup({ layout, entries }));
pass.dispatchWorkgroups(SIDE / 8, SIDE / 8);
pass.end();
encoder.copyBufferToBuffer(pixels, 0, readable, 0, pixels.size);
device.queue.submit([encoder.finish()]);

await readable.mapAsync(GPUMapMode.READ);
const data = new Uint8Array(readable.getMappedRange());
writeFileSync(process.argv[2] ?? 'sight-map.png', encode({ width: SIDE, height: SIDE, data }));
device.destroy();
