export * from '../core/index.js';
export { Curves } from '../points/curves.js';
export { type RigReadOptions, rigFromGltf } from './gltf/rig-from-gltf.js';
export { Rig } from './rig/rig.js';
export type { Clip, Crowd, Layer, RigChannel, RigOptions, Turn } from './rig/types.js';
export { compileTracks, type TrackOptions, type TrackSource } from './tracks/compile-tracks.js';
export type { Keyframes } from './tracks/keyframes.js';
