// Loaded before each sample of the docs.
import { deepStrictEqual } from 'node:assert';

// Typed arrays and class instances are compared by their content.
const plain = (value) =>
  value === undefined
    ? undefined
    : JSON.parse(JSON.stringify(value, (_, item) => (ArrayBuffer.isView(item) ? [...item] : item)));

globalThis.expectSame = (actual, expected) => deepStrictEqual(plain(actual), plain(expected));

if (process.env.SAMPLE_NEEDS_GPU) {
  const { findGpu } = await import('../../bindings/cli/webgpu/adapter.ts');
  const gpu = await findGpu();
  // Dawn only prints validation errors, and keeps the process alive while a device is.
  const devices = [];
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    const device = await requestDevice.apply(this, args);
    device.pushErrorScope('validation');
    devices.push(device);
    return device;
  };
  globalThis.finishGpu = async () => {
    for (const device of devices) deepStrictEqual((await device.popErrorScope())?.message, undefined);
    process.exit();
  };
  Object.defineProperty(globalThis, 'navigator', { value: { gpu } });
}
