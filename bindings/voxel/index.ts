export * from '../core/index.js';
export { type Camera, type FrameOptions, frameBox, type PictureSize, pixelRay } from './march/camera.js';
export type { DebugView, Fog, Picture, PictureOptions, Sky, Sun } from './march/picture.js';
export type { Vector } from './march/vector.js';
