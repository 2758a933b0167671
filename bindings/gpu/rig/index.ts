export { type GpuPoseOptions, GpuRig } from './gpu-rig.js';
