import type { Arena } from '../../core/arena.js';
import type { Keyframes } from '../tracks/keyframes.js';

/** The keys of one property of one node, as in a glTF animation channel with its sampler. */
export interface RigChannel extends Keyframes {
  node: number;
  path: 'translation' | 'rotation' | 'scale' | 'weights';
  /** With the path `weights`: the one morph weight that the keys are for. By default they are for all of them. */
  index?: number;
}

/** One animation, such as a walk. */
export interface Clip {
  /** What a clip has no channel for keeps its rest value. */
  channels: readonly RigChannel[];
  /** Where the clip ends, or starts again. The default is its last key time. */
  duration?: number;
  /** Whether this clip loops, whatever the crowd says. */
  loop?: boolean;
  /**
   * The keys are differences, as three.js's `makeClipAdditive` makes them, and add to the layers below, or as a first
   * clip to the rest pose. Where the clip has no channel, it changes nothing.
   */
  additive?: boolean;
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
  /** By node, a fixed matrix between its parent and its own transform: 16 numbers, column-major. It may shear. */
  matrices?: readonly (Float32Array | undefined)[];
  /** The node of each matrix that `pose` gives. A node may come several times. The default is every node. */
  joints?: Int32Array;
  /** 16 numbers a joint, column-major. The default is the identity. */
  inverseBindMatrices?: Float32Array;
  clips: readonly Clip[];
  /** Where the rig lives. It then works in place on this arena's arrays, and throws once it is reset. */
  arena?: Arena;
}

/** One more clip for each character, and how much of it to take. */
export interface Layer {
  clips: Uint32Array;
  times: Float32Array;
  /** 0 leaves the pose so far, and 1 takes all of this clip. Weights beyond them count as 0 and 1. */
  weights: Float32Array;
  /** For each node, a number from 0 to 1 that multiplies the weights. `Rig.subtreeMask` makes one. */
  mask?: Float32Array;
}

/** A rotation on top of the clips, such as that of a head which looks at something. */
export interface Turn {
  node: number;
  /** A quaternion x, y, z, w for each character. The node's rotation becomes its own times this one. */
  rotations: Float32Array;
}

/** What each character plays. */
export interface Crowd {
  clips: Uint32Array;
  times: Float32Array;
  /** Takes each time modulo its clip's duration, unless the clip has a `loop` of its own. By default the ends hold. */
  loop?: boolean;
  /** Up to 16 layers. Each is blended over the result so far: a lerp, and for rotations a slerp the short way. */
  blend?: Layer | readonly Layer[];
  /** Up to 64 turns, applied in order after the layers. */
  turns?: readonly Turn[];
  /** For each character, the parent of its roots: 16 numbers, column-major, as three.js's `InstancedMesh` holds them. */
  placements?: Float32Array;
}
