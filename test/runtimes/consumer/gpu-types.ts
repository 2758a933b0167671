import { GpuScene } from 'kinevox/gpu';
import { VoxelScene } from 'kinevox/voxel';
import { floats, instances, occupancy, samples } from './types.js';

export function upload(device: GPUDevice, buffer: GPUBuffer): number {
  for (const array of [floats, samples, instances, occupancy]) device.queue.writeBuffer(buffer, 0, array);
  return new GpuScene(device, new VoxelScene()).sync();
}
