import { MATRIX_BYTES } from '../../../assembly/animation/layout.js';
import { MAX_MAGNITUDE } from '../../../assembly/animation/tolerances.js';
import { expectInteger, mustBe } from '../../core/arguments.js';
import { compileRig } from './compile/compile.js';
import { runCrowd } from './run.js';
import { subtreeMask } from './subtree-mask.js';
import { type RigTables, tablesByRig } from './tables.js';
import type { Crowd, RigOptions } from './types.js';

/** A constant, since V8 may allocate a negated or an absolute fraction. */
const MIN_SECONDS = -MAX_MAGNITUDE;

/**
 * A skeleton with its clips, which poses a whole crowd in one call. Values follow the glTF 2.0 specification.
 *
 * @example
 * const rig = new Rig({ parents, translations, rotations, scales, joints, inverseBindMatrices, clips });
 * device.queue.writeBuffer(skins, 0, rig.pose({ clips: playing, times, loop: true }, out));
 */
export class Rig {
  /** Each clip's `duration`, or else its last key time, or 0 for a clip without channels. */
  readonly durations: Float32Array<ArrayBuffer>;
  /** The matrices that `pose` gives for each character. */
  readonly jointCount: number;
  /** The length of a layer's mask. */
  readonly nodeCount: number;
  /** By node, the numbers that `morphWeights` gives for each character. */
  readonly morphCounts: Uint32Array<ArrayBuffer>;
  readonly #tables: RigTables;

  /**
   * @throws KinevoxError for bad data. The message names the clip, channel and key, or the node or joint, and `path`
   * the number at fault.
   */
  constructor(options: RigOptions) {
    const tables = compileRig(options);
    this.#tables = tables;
    this.durations = tables.durations;
    this.jointCount = (4 * tables.matrices.floats) / MATRIX_BYTES;
    this.nodeCount = tables.parents.length;
    this.morphCounts = Uint32Array.from(tables.morphs, (morph) => morph?.floats ?? 0);
    tablesByRig.set(this, tables);
  }

  /**
   * For each character and then each joint, its world matrix times its inverse bind matrix: 16 floats, column-major.
   * Returns the filled part of `out`.
   * @throws RangeError, before anything is written, for a clip out of range, a time or weight that is not finite, a bad
   * mask, turn or placement, an array of the wrong length, or an `out` that is too small or overlaps one of them.
   */
  pose(crowd: Crowd, out?: undefined): Float32Array<ArrayBuffer>;
  pose<Buffer extends ArrayBufferLike>(crowd: Crowd, out?: Float32Array<Buffer>): Float32Array<Buffer>;
  pose(crowd: Crowd, out?: Float32Array): Float32Array {
    return runCrowd(this.#tables, this.#tables.matrices, crowd, out);
  }

  /**
   * For each character, the `morphCounts[node]` morph weights of `node`. Returns the filled part of `out`.
   * @throws RangeError if the node has no morph weights, and as `pose` does.
   */
  morphWeights(crowd: Crowd, node: number, out?: undefined): Float32Array<ArrayBuffer>;
  morphWeights<Buffer extends ArrayBufferLike>(
    crowd: Crowd,
    node: number,
    out?: Float32Array<Buffer>,
  ): Float32Array<Buffer>;
  morphWeights(crowd: Crowd, node: number, out?: Float32Array): Float32Array {
    const { morphs } = this.#tables;
    expectInteger('node', node, 0, morphs.length - 1);
    const morph = morphs[node];
    if (morph === undefined) {
      throw new RangeError(`node must have morph weights, at rest or in a clip, got ${node}, which has none`);
    }
    return runCrowd(this.#tables, morph, crowd, out);
  }

  /**
   * How far each character's `node` moves and turns from the crowd's times until `seconds` later, across loops and
   * layers: a translation x, y, z and a quaternion x, y, z, w, 7 floats a character. Both are relative to the character,
   * and the turn is about the node, not the model's origin. Returns the filled part of `out`.
   * @param seconds For all characters, or for each. They may be negative.
   * @throws RangeError if the node is no joint and has none below it, and as `pose` does.
   */
  rootMotion(crowd: Crowd, seconds: number | Float32Array, node: number, out?: undefined): Float32Array<ArrayBuffer>;
  rootMotion<Buffer extends ArrayBufferLike>(
    crowd: Crowd,
    seconds: number | Float32Array,
    node: number,
    out?: Float32Array<Buffer>,
  ): Float32Array<Buffer>;
  rootMotion(crowd: Crowd, seconds: number | Float32Array, node: number, out?: Float32Array): Float32Array {
    if (typeof seconds !== 'number' && typeof seconds !== 'object') {
      throw new TypeError(mustBe('seconds', 'a number or a Float32Array', seconds));
    }
    if (typeof seconds === 'number' && !(seconds >= MIN_SECONDS && seconds <= MAX_MAGNITUDE)) {
      throw new RangeError(mustBe('seconds', 'from -1e18 to 1e18', seconds));
    }
    expectInteger('node', node, 0, this.nodeCount - 1);
    const motion = this.#tables.motions[node];
    if (motion === undefined) throw new RangeError(mustBe('node', 'a joint, or have one below it', node));
    return runCrowd(this.#tables, motion, crowd, out, seconds);
  }

  /** A layer's mask for `node` and all nodes below it, such as the upper body: 1 for those, and 0 for the others. */
  subtreeMask(node: number): Float32Array<ArrayBuffer> {
    expectInteger('node', node, 0, this.nodeCount - 1);
    return subtreeMask(this.#tables.parents, node);
  }
}
