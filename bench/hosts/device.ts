import { adapterName } from '../../bindings/cli/webgpu/adapter-name.js';
import type { Environment } from '../harness/case.js';

export async function openDevice(gpu: GPU | undefined): ReturnType<Environment['device']> {
  const adapter = await gpu?.requestAdapter();
  return adapter ? { device: await adapter.requestDevice(), name: adapterName(adapter.info) } : undefined;
}
