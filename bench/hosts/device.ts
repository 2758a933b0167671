import { adapterName } from '../../bindings/cli/webgpu/adapter-name.js';
import type { Environment } from '../harness/case.js';

export async function openDevice(gpu: GPU | undefined): ReturnType<Environment['device']> {
  const adapter = await gpu?.requestAdapter();
  if (!adapter) return undefined;
  const requiredFeatures: GPUFeatureName[] = adapter.features.has('timestamp-query') ? ['timestamp-query'] : [];
  return { device: await adapter.requestDevice({ requiredFeatures }), name: adapterName(adapter.info) };
}
