import type { Arena } from '../../core/arena.js';
import type { Keyframes } from '../tracks/keyframes.js';

/** The keys of one property of one node, as in a glTF animation channel with its sampler. */
export interface RigChannel extends Keyframes {
  node: number;
  path: 'translation' | 'rotation' | 'scale' | 'weights';
}

export interface RigClip {
  /** What a clip has no channel for keeps its rest value. */
  channels: readonly RigChannel[];
}

/** A skeleton and its clips. All of it is read once, by the constructor. */
export interface RigOptions {
  /** The parent of each node, or -1 for a root. Nodes may come in any order. */
  parents: Int32Array;
  /** The rest pose: 3 numbers a node. */
  translations: Float32Array;
  /** The rest pose: a quaternion x, y, z, w for each node. */
  rotations: Float32Array;
  /** The rest pose: 3 numbers a node. */
  scales: Float32Array;
  /** By node, the morph weights at rest. The default is zeros. */
  weights?: readonly (Float32Array | undefined)[];
  /** The node of each matrix that `pose` gives. The default is every node. */
  joints?: Int32Array;
  /** 16 numbers a joint, column-major. The default is the identity. */
  inverseBindMatrices?: Float32Array;
  clips: readonly RigClip[];
  /** Where the rig lives. It then works in place on this arena's arrays, and throws once it is reset. */
  arena?: Arena;
}

/** A second clip for each character, and how much of it to take. */
export interface CrowdBlend {
  clips: Uint32Array;
  times: Float32Array;
  /** 0 is the first clip alone and 1 this one alone. Weights beyond them count as 0 and 1. */
  weights: Float32Array;
}

/** What each character plays. */
export interface Crowd {
  clips: Uint32Array;
  times: Float32Array;
  /** Takes each time modulo its clip's duration. By default the ends hold. */
  loop?: boolean;
  /** Blends each node's own transform: a lerp, and for rotations a slerp the short way. */
  blend?: CrowdBlend;
}
