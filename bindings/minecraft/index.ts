export * from '../core/index.js';
export { type ChunkBlocks, type ReadBlocksOptions, readBlocks } from './blocks/read-blocks.js';
export type { ReplayCameraOptions } from './replay/camera.js';
export { type OpenReplayOptions, openReplay } from './replay/open-replay.js';
export type { Replay, ReplayEntities } from './replay/replay.js';
export type { BlockColors } from './tables/looks.js';
export { MinecraftWorld, type WorldOptions } from './world/world.js';
