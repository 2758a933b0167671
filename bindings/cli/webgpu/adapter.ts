import { findSwiftShader } from './chromium.js';

export const NO_ADAPTER_ADVICE =
  'no WebGPU adapter: install the npm package "webgpu" and, on a machine without a GPU, Chromium (for its SwiftShader) ' +
  'and the Vulkan loader (Debian: apt install chromium libvulkan1)';

// Dawn crashes if the object that `create` returns is collected while a device is in use.
let gpu: Promise<GPU | undefined> | undefined;

async function hasAdapter(candidate: GPU): Promise<boolean> {
  return (await candidate.requestAdapter()) !== null;
}

async function search(): Promise<GPU | undefined> {
  const builtIn: GPU | undefined = globalThis.navigator?.gpu;
  if (builtIn !== undefined && (await hasAdapter(builtIn))) return builtIn;

  const dawn = await import('webgpu').catch(() => undefined);
  if (dawn === undefined) return undefined;
  Object.assign(globalThis, dawn.globals);
  const native = dawn.create([]);
  if (await hasAdapter(native)) return native;

  const swiftShader = findSwiftShader();
  if (swiftShader === undefined) return undefined;
  process.env.VK_ICD_FILENAMES = swiftShader;
  const software = dawn.create([]);
  return (await hasAdapter(software)) ? software : undefined;
}

/** The runtime's own WebGPU, else Dawn on the machine's GPU, else Dawn on Chromium's SwiftShader. */
export function findGpu(): Promise<GPU | undefined> {
  gpu ??= search();
  return gpu;
}
