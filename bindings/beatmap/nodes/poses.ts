// Unity's transforms, one at a time in f64. The twin of assembly/beatmap/nodes.ts.
import { conjugate, multiplyQuaternions, rotated } from '../../points/rotation.js';
import { NO_ROTATION, type Transform } from '../load/model.js';

type Vector = readonly number[];

/** A transform relative to its parent. */
export interface LocalPose {
  readonly position: Vector;
  readonly rotation: Vector;
  readonly scale: Vector;
}

/** A transform in the world. Undefined stands for the world itself. */
export interface Frame {
  readonly pose: LocalPose;
  readonly parent: Frame | undefined;
  readonly worldRotation: Vector;
}

export const REST_POSE: LocalPose = { position: [0, 0, 0], rotation: NO_ROTATION, scale: [1, 1, 1] };
const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export function frameOf(pose: LocalPose, parent: Frame | undefined): Frame {
  return { pose, parent, worldRotation: multiplyQuaternions(parent?.worldRotation ?? NO_ROTATION, pose.rotation) };
}

/** `weight` is 1 for a point and 0 for a direction. */
function toWorld(frame: Frame | undefined, local: Vector, weight: number): Vector {
  let vector = local;
  for (let level = frame; level !== undefined; level = level.parent) {
    const { position, rotation, scale } = level.pose;
    const scaled = vector.map((value, axis) => value * scale[axis]);
    vector = rotated(rotation, scaled).map((value, axis) => value + weight * position[axis]);
  }
  return vector;
}

/** As in Unity, an axis of no size gives 0. */
function toLocal(frame: Frame | undefined, world: Vector, weight: number): Vector {
  const poses: LocalPose[] = [];
  for (let level = frame; level !== undefined; level = level.parent) poses.push(level.pose);
  return poses.reduceRight((vector, { position, rotation, scale }) => {
    const moved = vector.map((value, axis) => value - weight * position[axis]);
    return rotated(conjugate(rotation), moved).map((value, axis) => (scale[axis] === 0 ? 0 : value / scale[axis]));
  }, world);
}

function localRotationIn(parent: Frame | undefined, worldRotation: Vector): Vector {
  return multiplyQuaternions(conjugate(parent?.worldRotation ?? NO_ROTATION), worldRotation);
}

/** `pose` once `values` are written to it under `parent`. A local value wins over one in world space. */
export function written(pose: LocalPose, values: Transform, parent: Frame | undefined): LocalPose {
  const { position, rotation } = values;
  return {
    position: values.localPosition ?? (position ? toLocal(parent, position, 1) : pose.position),
    rotation: values.localRotation ?? (rotation ? localRotationIn(parent, rotation) : pose.rotation),
    scale: values.scale ?? pose.scale,
  };
}

/** The pose under `parent` that leaves `frame` where it is in the world, but for any shear. */
export function kept(frame: Frame, parent: Frame | undefined): LocalPose {
  const rotation = localRotationIn(parent, frame.worldRotation);
  return {
    position: toLocal(parent, toWorld(frame, REST_POSE.position, 1), 1),
    rotation,
    scale: AXES.map((unit, axis) => rotated(conjugate(rotation), toLocal(parent, toWorld(frame, unit, 0), 0))[axis]),
  };
}

/** The four columns of a pose's matrix. */
export function matrixOf({ position, rotation, scale }: LocalPose): number[][] {
  const axes = AXES.map((unit, axis) => [...rotated(rotation, unit).map((value) => value * scale[axis]), 0]);
  return [...axes, [...position, 1]];
}
