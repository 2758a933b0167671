// A figure of 19 joints, in metres. It stands on y = 0, faces +z, and has its left at +x.
import { mat4, vec3 } from 'wgpu-matrix';

export type Point = [x: number, y: number, z: number];
export type Side = 'left' | 'right';
type Limb = 'Shoulder' | 'Elbow' | 'Wrist' | 'Hip' | 'Knee' | 'Ankle' | 'Toe';
export type JointName = 'hips' | 'spine' | 'chest' | 'neck' | 'head' | `${Side}${Limb}`;
type Joint = [name: JointName, parent: JointName | undefined, place: Point];

/** Each side with the sign of its x. */
export const SIDES: [Side, number][] = [
  ['left', 1],
  ['right', -1],
];
export const HIPS_HEIGHT = 0.95;
export const [THIGH, SHIN] = [0.42, 0.4];

const JOINTS: Joint[] = [
  ['hips', undefined, [0, HIPS_HEIGHT, 0]],
  ['spine', 'hips', [0, 1.08, 0]],
  ['chest', 'spine', [0, 1.26, 0]],
  ['neck', 'chest', [0, 1.46, 0]],
  ['head', 'neck', [0, 1.54, 0]],
  ...SIDES.flatMap(([side, x]): Joint[] => [
    [`${side}Shoulder`, 'chest', [0.21 * x, 1.39, 0]],
    [`${side}Elbow`, `${side}Shoulder`, [0.24 * x, 1.12, 0]],
    [`${side}Wrist`, `${side}Elbow`, [0.25 * x, 0.88, 0]],
    [`${side}Hip`, 'hips', [0.09 * x, 0.08 + SHIN + THIGH, 0]],
    [`${side}Knee`, `${side}Hip`, [0.09 * x, 0.08 + SHIN, 0]],
    [`${side}Ankle`, `${side}Knee`, [0.09 * x, 0.08, 0]],
    [`${side}Toe`, `${side}Ankle`, [0.09 * x, 0.03, 0.12]],
  ]),
];

export const JOINT_NAMES = JOINTS.map(([name]) => name);

/** The skeleton's part of the options of a `Rig`. */
export function restPose() {
  const parents = Int32Array.from(JOINTS, ([, parent]) => (parent ? JOINT_NAMES.indexOf(parent) : -1));
  const forEachJoint = (numbers: (place: Point, parentPlace: Point) => Iterable<number>) =>
    Float32Array.from(JOINTS.flatMap(([, , place], at) => [...numbers(place, JOINTS[parents[at]]?.[2] ?? [0, 0, 0])]));
  return {
    parents,
    translations: forEachJoint((place, parentPlace) => vec3.subtract(place, parentPlace)),
    rotations: forEachJoint(() => [0, 0, 0, 1]),
    scales: forEachJoint(() => [1, 1, 1]),
    inverseBindMatrices: forEachJoint((place) => mat4.translation(vec3.negate(place))),
  };
}
