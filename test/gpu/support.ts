import { TRAVERSAL_WGSL } from 'kinevox/gpu';
import { readBuffer } from '../support/gpu.js';
import { expectWords } from '../voxel/reference.js';

/** A device that reports lower limits than it has, and replaces some of its methods. */
export function deviceWith(device, { bindingBytes, ...methods }) {
  const limits = bindingBytes && { maxStorageBufferBindingSize: bindingBytes, maxBufferSize: 2 * bindingBytes };
  const replaced = { ...methods, ...(limits && { limits }) };
  return new Proxy(device, {
    get: (_, key) => replaced[key] ?? (typeof device[key] === 'function' ? device[key].bind(device) : device[key]),
  });
}

export async function expectMirrored(device, gpuScene, scene) {
  for (const [name, words] of Object.entries(scene.buffers)) {
    const bindings = [gpuScene.bindings[name]].flat();
    for (const [page, { buffer, offset, size }] of bindings.entries()) {
      const part = words.subarray(page * gpuScene.pageWords, (page + 1) * gpuScene.pageWords);
      if (part.length === 0) continue;
      expectWords(new words.constructor(await readBuffer(device, buffer, offset, size)), part, `${name} ${page}`);
    }
  }
}

/**
 * Runs `main` of a shader that follows the traversal, with `inputs` from binding 1 of group 1 on. Returns the
 * `words` that it wrote to `out`.
 */
export async function runShader(device, gpuScene, code, { words, inputs = [], threads = 1, constants = {} }) {
  const out = device.createBuffer({ size: 4 * words, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const resources = [{ buffer: out }, ...inputs];
  const layout = device.createBindGroupLayout({
    entries: resources.map((_, binding) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type: binding === 0 ? 'storage' : 'read-only-storage' },
    })),
  });
  const prelude = `${TRAVERSAL_WGSL} @group(1) @binding(0) var<storage, read_write> out: array<i32>;`;
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [gpuScene.bindGroupLayout, layout] }),
    compute: { module: device.createShaderModule({ code: prelude + code }), constants },
  });
  gpuScene.sync();
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, gpuScene.bindGroup);
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  pass.setBindGroup(1, device.createBindGroup({ layout, entries }));
  pass.dispatchWorkgroups(threads);
  pass.end();
  device.queue.submit([encoder.finish()]);
  return new Int32Array(await readBuffer(device, out));
}

export function storageOf(device, array) {
  const buffer = device.createBuffer({
    size: array.byteLength,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(buffer, 0, array);
  return { buffer };
}
