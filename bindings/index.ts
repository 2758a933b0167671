export * from './animation/index.js';
export * from './beatmap/index.js';
export * from './lpvec3/index.js';
export * from './packets/index.js';
export * from './points/index.js';
export * from './voxel/index.js';
