import type { Crowd, Layer, RigChannel, RigOptions } from 'kinevox/animation';
import { seededRandom } from '../harness/random.js';

export type SkinnedRig = RigOptions & Required<Pick<RigOptions, 'joints' | 'inverseBindMatrices'>>;

/** Two still nodes, then the hips, a spine with a head and two arms, and two legs. */
const PARENTS = [-1, 0, 1, 2, 3, 4, 5, 4, 7, 8, 4, 10, 11, 2, 13, 14, 15, 2, 17, 18, 19];
const FIRST_JOINT = 2;
const KEYS = 49;
const KEYS_PER_SECOND = 24;
export const FRAMES_PER_SECOND = 60;

/** Of Cesium Man's shape: 19 joints, each with all three channels, and 49 keys that they share. */
export function generatedRig(): SkinnedRig {
  const random = seededRandom(19);
  const around = (middle: number, reach: number) => middle + reach * (2 * random() - 1);
  const times = Float32Array.from({ length: KEYS }, (_, key) => key / KEYS_PER_SECOND);
  const sway = (node: number, path: RigChannel['path'], middle: number[], reach: number): RigChannel => {
    const phases = middle.map(() => around(0, Math.PI));
    const values = Array.from(times).flatMap((time) => {
      const value = middle.map((part, i) => part + reach * Math.sin(Math.PI * time + phases[i]));
      return path === 'rotation' ? value.map((part) => part / Math.hypot(...value)) : value;
    });
    return { node, path, times, values: Float32Array.from(values) };
  };
  const joints = Int32Array.from(PARENTS.keys()).slice(FIRST_JOINT);
  const clip = () => ({
    channels: Array.from(joints).flatMap((node) => [
      sway(node, 'translation', [around(0, 0.1), 0.2, around(0, 0.1)], 0.01),
      sway(node, 'rotation', [around(0, 0.3), around(0, 0.3), around(0, 0.3), 1], 0.25),
      sway(node, 'scale', [1, 1, 1], 0.01),
    ]),
  });
  return {
    parents: Int32Array.from(PARENTS),
    translations: new Float32Array(3 * PARENTS.length),
    rotations: Float32Array.from(PARENTS.flatMap(() => [0.6, 0, 0, 0.8])),
    scales: new Float32Array(3 * PARENTS.length).fill(1),
    joints,
    inverseBindMatrices: Float32Array.from({ length: 16 * joints.length }, (_, i) =>
      i % 4 < 3 ? around(0, 1) : Number(i % 16 === 15),
    ),
    clips: [clip(), clip()],
  };
}

export interface Arrays {
  u32(length: number): Uint32Array;
  f32(length: number): Float32Array;
}

export const ORDINARY_ARRAYS: Arrays = {
  u32: (length) => new Uint32Array(length),
  f32: (length) => new Float32Array(length),
};

export const layersOf = ({ blend = [] }: Crowd): Layer[] => [blend].flat();

/** Frames that follow each other, as a game's do. Each character has a clip, a start and a pace of its own. */
export function crowdFrames(count: number, frames: number, isBlended: boolean, arrays: Arrays): Crowd[] {
  return Array.from({ length: frames }, (_, frame) => {
    const random = seededRandom(count);
    const time = () => 60 * random() + ((0.8 + 0.4 * random()) * frame) / FRAMES_PER_SECOND;
    const crowd = { clips: arrays.u32(count), times: arrays.f32(count), loop: true };
    const blend = isBlended
      ? { clips: arrays.u32(count), times: arrays.f32(count), weights: arrays.f32(count) }
      : undefined;
    for (let i = 0; i < count; i++) {
      crowd.clips[i] = Number(random() < 0.5);
      crowd.times[i] = time();
      if (blend === undefined) continue;
      blend.clips[i] = 1 - crowd.clips[i];
      blend.times[i] = time();
      blend.weights[i] = 0.05 + 0.9 * random();
    }
    return { ...crowd, blend };
  });
}
