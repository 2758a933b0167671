export type { RigReadOptions } from '../animation/index.js';
export * from '../core/index.js';
export { InstancedCrowd, type InstancedCrowdOptions } from './crowd/instanced-crowd.js';
export { rigFromThree } from './rig/rig-from-three.js';
export { VoxelLayer, type VoxelLook } from './voxels/voxel-layer.js';
