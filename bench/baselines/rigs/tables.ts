// Tables for the JavaScript poser. It takes only what the benchmark's rigs have: LINEAR channels for all three
// properties of every joint, one list of key times a clip that starts at 0, and still nodes only above the joints.
import type { RigChannel } from 'kinevox/animation';
import { mat4 } from 'wgpu-matrix';
import type { SkinnedRig } from '../../inputs/rigs.js';

/** Translation and its change, scale and its change, the quaternion half way and its velocity, and its square. */
export const PIECE_NUMBERS = 21;
/** An affine matrix, as four columns of three. */
export const AFFINE_NUMBERS = 12;

const affine = (matrix: Float32Array) => matrix.filter((_, i) => i % 4 < 3);

function stillWorld(rig: SkinnedRig, node: number): Float32Array {
  if (node < 0) return mat4.identity();
  const local = mat4.scale(mat4.fromQuat(rig.rotations.subarray(4 * node)), rig.scales.subarray(3 * node));
  local.set(rig.translations.subarray(3 * node, 3 * node + 3), 12);
  return mat4.multiply(stillWorld(rig, rig.parents[node]), local);
}

function lineOf({ values }: RigChannel, key: number): number[] {
  const from = Array.from(values.subarray(3 * key, 3 * key + 3));
  return [...from, ...from.map((value, i) => values[3 * key + 3 + i] - value)];
}

function arcOf({ values }: RigChannel, key: number): number[] {
  const from = Array.from(values.subarray(4 * key, 4 * key + 4));
  const to = values.subarray(4 * key + 4);
  const sign = from.reduce((dot, value, i) => dot + value * to[i], 0) < 0 ? -1 : 1;
  const sum = from.map((value, i) => sign * to[i] + value);
  const chord = from.map((value, i) => sign * to[i] - value);
  const [sumLength, chordLength] = [Math.hypot(...sum), Math.hypot(...chord)];
  const angle = 2 * Math.atan2(chordLength, sumLength);
  return [
    ...sum.map((part) => part / sumLength),
    ...chord.map((part) => (angle * part) / (chordLength || 1)),
    angle ** 2,
  ];
}

export function tablesFor(rig: SkinnedRig) {
  const joints = Array.from(rig.joints);
  const keyTimes: number[] = [];
  const pieces: number[] = [];
  const firstKeys = [0];
  for (const { channels } of rig.clips) {
    const { times } = channels[0];
    const channelOf = (node: number, path: string) => {
      const found = channels.find((channel) => channel.node === node && channel.path === path);
      if (found?.times.join() !== times.join()) throw new Error(`The ${path} of node ${node} has other key times`);
      return found;
    };
    const keyed = joints.map((node) => ['translation', 'scale', 'rotation'].map((path) => channelOf(node, path)));
    for (const [key, time] of times.entries()) {
      keyTimes.push(time);
      // A looped time is below the last key, so that key's pieces only fill the row.
      const from = Math.min(key, times.length - 2);
      for (const [move, scale, turn] of keyed)
        pieces.push(...lineOf(move, from), ...lineOf(scale, from), ...arcOf(turn, from));
    }
    firstKeys.push(keyTimes.length);
  }
  // A world matrix for each joint, then one for what lies above each.
  const worlds = new Float64Array(2 * joints.length * AFFINE_NUMBERS);
  const parents = Int32Array.from(joints, (node, joint) => {
    const parent = joints.indexOf(rig.parents[node]);
    if (parent > joint) throw new Error(`Joint ${joint} comes before its parent`);
    if (parent >= 0) return parent * AFFINE_NUMBERS;
    worlds.set(affine(stillWorld(rig, rig.parents[node])), (joints.length + joint) * AFFINE_NUMBERS);
    return (joints.length + joint) * AFFINE_NUMBERS;
  });
  return {
    keyTimes: Float64Array.from(keyTimes),
    firstKeys: Int32Array.from(firstKeys),
    pieces: Float64Array.from(pieces),
    binds: Float64Array.from(affine(rig.inverseBindMatrices)),
    worlds,
    parents,
  };
}
