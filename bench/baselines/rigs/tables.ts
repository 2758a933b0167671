// Tables for the JavaScript poser. It takes only what the benchmark's rigs have: LINEAR and STEP channels, joints that
// follow their parents, and still nodes only above the joints.
import type { Clip, RigChannel } from 'kinevox/animation';
import { mat4, quatd } from 'wgpu-matrix';
import type { SkinnedRig } from '../../inputs/rigs.js';

/** Translation and its change, scale and its change, the quaternion half way and its velocity, and its square. */
export const PIECE_NUMBERS = 21;
/** An affine matrix, as four columns of three. */
export const AFFINE_NUMBERS = 12;

type Path = 'translation' | 'scale' | 'rotation';
type Keys = Pick<RigChannel, 'times' | 'values' | 'interpolation'>;

const affine = (matrix: Float32Array) => matrix.filter((_, i) => i % 4 < 3);

function stillWorld(rig: SkinnedRig, node: number): Float32Array {
  if (node < 0) return mat4.identity();
  const local = mat4.scale(mat4.fromQuat(rig.rotations.subarray(4 * node)), rig.scales.subarray(3 * node));
  local.set(rig.translations.subarray(3 * node, 3 * node + 3), 12);
  return mat4.multiply(stillWorld(rig, rig.parents[node]), local);
}

/** The value that a clip gives where it has no channel. */
function valueWithout(rig: SkinnedRig, { additive }: Clip, node: number, path: Path): Float32Array {
  if (path === 'rotation') return additive ? Float32Array.of(0, 0, 0, 1) : rig.rotations.slice(4 * node, 4 * node + 4);
  return additive
    ? new Float32Array(3)
    : (path === 'scale' ? rig.scales : rig.translations).slice(3 * node, 3 * node + 3);
}

function keysOf(rig: SkinnedRig, clip: Clip, node: number, path: Path): Keys {
  const found = clip.channels.find((channel) => channel.node === node && channel.path === path);
  return found ?? { times: Float32Array.of(0), values: valueWithout(rig, clip, node, path) };
}

/** The values at two times, between which there is no key. */
function endsOf({ times, values, interpolation }: Keys, start: number, end: number): number[][] {
  const width = values.length / times.length;
  const valueAt = (key: number) => {
    const value = values.subarray(key * width, (key + 1) * width);
    return Array.from(width === 4 ? quatd.normalize(value) : value);
  };
  const key = times.filter((time) => time <= start).length - 1;
  const from = valueAt(Math.max(key, 0));
  if (key < 0 || key === times.length - 1 || interpolation === 'STEP') return [from, from];
  const to = valueAt(key + 1);
  return [start, end].map((time) => {
    const share = (time - times[key]) / (times[key + 1] - times[key]);
    return width === 4
      ? Array.from(quatd.slerp(from, to, share))
      : from.map((value, i) => value + share * (to[i] - value));
  });
}

const lineOf = ([from, to]: number[][]) => [...from, ...from.map((value, i) => to[i] - value)];

function arcOf([from, to]: number[][]): number[] {
  const sign = quatd.dot(from, to) < 0 ? -1 : 1;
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

/** Whether some clip changes a node's translation or scale. */
function hasMovingVectors(rig: SkinnedRig, node: number): boolean {
  return rig.clips.some((clip) =>
    (['translation', 'scale'] as const).some((path) => {
      const without = valueWithout(rig, clip, node, path);
      return keysOf(rig, clip, node, path).values.some((value, i) => value !== without[i % 3]);
    }),
  );
}

export function tablesFor(rig: SkinnedRig) {
  const joints = Array.from(rig.joints);
  const keyTimes: number[] = [];
  const pieces: number[] = [];
  const firstKeys = [0];
  for (const clip of rig.clips) {
    const times = [...new Set([0, ...clip.channels.flatMap((channel) => [...channel.times])])].sort((a, b) => a - b);
    const keyed = joints.map((node) =>
      (['translation', 'scale', 'rotation'] as const).map((path) => keysOf(rig, clip, node, path)),
    );
    for (const [key, time] of times.entries()) {
      keyTimes.push(time);
      // A looped time is below the last key, so that key's pieces only fill the row.
      const ends = (keys: Keys) => endsOf(keys, time, times[key + 1] ?? time);
      for (const [move, scale, turn] of keyed)
        pieces.push(...lineOf(ends(move)), ...lineOf(ends(scale)), ...arcOf(ends(turn)));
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
    blendsVectors: Uint8Array.from(joints, (node) => Number(hasMovingVectors(rig, node))),
    isAdditive: Uint8Array.from(rig.clips, ({ additive }) => Number(additive === true)),
    worlds,
    parents,
  };
}
