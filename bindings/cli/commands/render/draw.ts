import { encode } from 'fast-png';
import { GpuScene, gpuSceneSize, KinevoxError } from '../../../gpu/index.js';
import type { Picture, PictureOptions, PictureSize, VoxelScene } from '../../../voxel/index.js';
import { findGpu, NO_ADAPTER_ADVICE } from '../../webgpu/adapter.js';
import { adapterName } from '../../webgpu/adapter-name.js';

export type Backend = 'auto' | 'webgpu' | 'wasm';

export interface Drawing {
  png: Uint8Array;
  /** Which back end drew it and, if that was not the first choice, why. */
  drawnBy: string;
}

function drawing({ width, height, pixels }: Picture, drawnBy: string): Drawing {
  return { png: encode({ width, height, data: pixels }), drawnBy };
}

/** Returns the reason instead where there is no adapter, the scene is too large for it, or its device fails. */
async function drawOnGpu(scene: VoxelScene, options: PictureOptions & PictureSize): Promise<Drawing | string> {
  const adapter = await (await findGpu())?.requestAdapter();
  if (!adapter) return NO_ADAPTER_ADVICE;
  const { maxStorageBufferBindingSize, maxBufferSize } = adapter.limits;
  const requiredLimits = { maxStorageBufferBindingSize, maxBufferSize };
  const { refusal } = gpuSceneSize(scene, requiredLimits);
  if (refusal !== undefined) return refusal;
  const device = await adapter.requestDevice({ requiredLimits }).catch((error: Error) => error);
  if (device instanceof Error) return `the adapter gave no device: ${device.message}`;
  try {
    return drawing(await new GpuScene(device, scene).readPicture(options), `WebGPU on ${adapterName(adapter.info)}`);
  } catch (error) {
    if (!(error instanceof KinevoxError)) throw error;
    return error.code === 'device-lost' ? 'the GPU stopped while drawing' : error.message;
  } finally {
    device.destroy();
  }
}

export async function draw(
  scene: VoxelScene,
  options: PictureOptions & PictureSize,
  backend: Backend,
): Promise<Drawing> {
  if (backend === 'wasm') return drawing(scene.render(options), 'the WASM marcher');
  const outcome = await drawOnGpu(scene, options);
  if (typeof outcome !== 'string') return outcome;
  if (backend === 'webgpu') throw new Error(outcome);
  return drawing(scene.render(options), `the WASM marcher (${outcome})`);
}
