export * from '../core/index.js';
export { type PackOptions, packChunk } from './chunks/pack-chunk.js';
export type { MovedBoxes, MoveOptions, OwnedMovedBoxes } from './collision/move-boxes.js';
export type { OwnedSweepHits, SweepHits } from './collision/queries.js';
export * from './files/index.js';
export { Grid, type VisitOptions } from './grid.js';
export { type Camera, type FrameOptions, frameBox, type PictureSize, pixelRay } from './march/camera.js';
export { createHits, type Hits, type OwnedHits } from './march/hits.js';
export type {
  DebugView,
  Fog,
  MatrixPictureOptions,
  Picture,
  PictureOptions,
  PointLight,
  Sky,
  Sun,
} from './march/picture.js';
export type { Vector } from './march/vector.js';
export type { Material } from './materials/material.js';
export { GridInstance } from './placement/instance.js';
export type { LayerOptions } from './placement/layers.js';
export type { PoseChange, PoseSamples } from './placement/poses.js';
export type { WorldBounds } from './placement/world-bounds.js';
export * from './saving/index.js';
export { VoxelScene } from './scene.js';
export { GRID_STATIC_META_BYTES, readGridStaticMeta, writeGridStaticMeta } from './storage/meta.js';
export { type PoolSize, poolSize } from './storage/pool-size.js';
export { ChunkStreamer } from './streaming/chunk-streamer.js';
export type { ChunkSource, StreamFailure, StreamOptions, StreamUpdate } from './streaming/types.js';
export type {
  Chunk,
  GridPose,
  GridStaticMeta,
  OwnedChunk,
  PoolOptions,
  SceneBuffers,
  Storage,
  Triple,
} from './types.js';
