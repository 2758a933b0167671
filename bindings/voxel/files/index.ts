export type { LoadOptions } from './allowance.js';
export type { VoxelBounds } from './content.js';
export { type SplitOptions, VoxelModel } from './model.js';
export type { ModelOptions, ModelPlan } from './plan.js';
export { readVox, readVoxelModel, readVxl } from './read.js';
export { type VoxOptions, writeVox } from './write-vox.js';
