import { expect, test } from 'vitest';
import { findGpu, NO_ADAPTER_ADVICE } from '../../bindings/cli/webgpu/adapter.js';

/** Skips the test where something is not installed. In CI that is a failure. */
export function skipWithout(context, advice) {
  if (process.env.CI) throw new Error(advice);
  console.warn(`Skipped "${context.task.name}": ${advice}`);
  context.skip(advice);
}

/** A test on a new device with default limits. Any validation error fails it. */
export function gpuTest(name, body) {
  test(name, async (context) => {
    const gpu = await findGpu();
    if (gpu === undefined) return skipWithout(context, NO_ADAPTER_ADVICE);
    const device = await (await gpu.requestAdapter()).requestDevice();
    try {
      device.pushErrorScope('validation');
      await body(device, gpu);
      expect((await device.popErrorScope())?.message).toBeUndefined();
    } finally {
      device.destroy();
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
