import type { Crowd, Rig } from 'kinevox/animation';
import { GpuCurves, GpuRig, GpuScene } from 'kinevox/gpu';
import type { Curves } from 'kinevox/points';
import { VoxelScene } from 'kinevox/voxel';
import { floats, instances, occupancy, samples } from './types.js';

export function upload(device: GPUDevice, buffer: GPUBuffer): number {
  for (const array of [floats, samples, instances, occupancy]) device.queue.writeBuffer(buffer, 0, array);
  return new GpuScene(device, new VoxelScene()).sync();
}

export const bind = (device: GPUDevice, curves: Curves): GPUBindGroup => new GpuCurves(device, curves).bindGroup;
export const pose = (device: GPUDevice, rig: Rig, crowd: Crowd): GPUBuffer => new GpuRig(device, rig).pose(crowd);
