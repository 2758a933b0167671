import { afterAll, expect, test } from 'vitest';
import { findGpu, NO_ADAPTER_ADVICE } from '../../bindings/cli/webgpu/adapter.js';

/** Skips the test where something is not installed. In CI that is a failure. */
export function skipWithout(context, advice) {
  if (process.env.CI) throw new Error(advice);
  console.warn(`Skipped "${context.task.name}": ${advice}`);
  context.skip(advice);
}

let sharedDevice: GPUDevice | undefined;
afterAll(() => sharedDevice?.destroy());

/** A device compiles a pipeline again only when it has no equal one left, so this one lets go of none. */
function keepingPipelines(device) {
  const pipelines = new Set();
  for (const name of ['createComputePipeline', 'createRenderPipeline']) {
    const create = device[name].bind(device);
    device[name] = (descriptor) => {
      const pipeline = create(descriptor);
      pipelines.add(pipeline);
      return pipeline;
    };
  }
  return device;
}

/**
 * A test on a device with default limits. Any validation error fails it. The tests of a file share the device, since
 * compiling shaders takes far longer than running them.
 */
export function gpuTest(name, body) {
  test(name, async (context) => {
    const gpu = await findGpu();
    if (gpu === undefined) return skipWithout(context, NO_ADAPTER_ADVICE);
    sharedDevice ??= keepingPipelines(await (await gpu.requestAdapter()).requestDevice());
    sharedDevice.pushErrorScope('validation');
    try {
      await body(sharedDevice, gpu);
    } finally {
      expect.soft((await sharedDevice.popErrorScope())?.message).toBeUndefined();
    }
  });
}

/** The bytes of a buffer that has COPY_SRC usage. */
export async function readBuffer(device, buffer, offset = 0, size = buffer.size - offset) {
  const readable = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, offset, readable, 0, size);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(GPUMapMode.READ);
  const bytes = readable.getMappedRange().slice(0);
  readable.destroy();
  return bytes;
}

/** Hands `array` to `writeBuffer` as it is, and returns what arrived. */
export async function throughGpu(device, array) {
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: array.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, array);
  return new array.constructor(await readBuffer(device, buffer));
}
