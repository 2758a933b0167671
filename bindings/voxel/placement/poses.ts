// Checks and stores the poses of grids and instances.
import { expectArray, expectFinite, expectObject, expectPositive, mustBe } from '../../core/arguments.js';
import { finiteNumbers, finiteTriple } from '../geometry/arguments.js';
import type { GridPose, Triple } from '../types.js';

/** Voxels placed in the world: a grid itself, or an instance of it. @internal */
export interface Placement {
  readonly id: number;
  readonly pose: GridPose;
  readonly layers: number;
}

/** The parts of a pose to change. Arrays may be typed ones. */
export interface PoseChange {
  position?: ArrayLike<number>;
  /** A quaternion x, y, z, w of any length above 0. */
  rotation?: ArrayLike<number>;
  voxelSize?: number;
}

/** Poses for a list of grids, with four numbers for each grid in each array, as `Curves.sample` returns them. */
export interface PoseSamples {
  /** x, y, z, unused. */
  positions?: Float32Array | Float64Array;
  /** Quaternions x, y, z, w. */
  rotations?: Float32Array | Float64Array;
  /** The size, then three unused numbers. */
  voxelSizes?: Float32Array | Float64Array;
}

const SAMPLE_FLOATS = 4;
/** More than normalising leaves of error in the squared length. */
const UNIT_TOLERANCE = 1e-15;

/** @internal */
export function restingPose(): GridPose {
  return { position: [0, 0, 0], rotation: [0, 0, 0, 1], voxelSize: 1 };
}

/** @internal */
export function copyPose({ position, rotation, voxelSize }: GridPose): GridPose {
  return { position: [...position], rotation: [...rotation], voxelSize };
}

function largestComponent(values: ArrayLike<number>, at: number): number {
  return Math.max(Math.abs(values[at]), Math.abs(values[at + 1]), Math.abs(values[at + 2]), Math.abs(values[at + 3]));
}

function zeroRotation(name: string): RangeError {
  return new RangeError(`${name} must be a quaternion of a length above 0, got four zeros`);
}

function squaredLength(rotation: GridPose['rotation']): number {
  return rotation[0] ** 2 + rotation[1] ** 2 + rotation[2] ** 2 + rotation[3] ** 2;
}

function storeRotation({ rotation }: GridPose, values: ArrayLike<number>, at: number): void {
  for (let part = 0; part < 4; part++) rotation[part] = values[at + part];
  // A pose that is read and set again keeps every bit.
  if (Math.abs(squaredLength(rotation) - 1) <= UNIT_TOLERANCE) return;
  // Scaled first, so that the squares neither overflow nor vanish.
  const largest = largestComponent(values, at);
  for (let part = 0; part < 4; part++) rotation[part] /= largest;
  const length = Math.sqrt(squaredLength(rotation));
  for (let part = 0; part < 4; part++) rotation[part] /= length;
}

function storePosition({ position }: GridPose, values: ArrayLike<number>, at: number): void {
  for (let axis = 0; axis < 3; axis++) position[axis] = values[at + axis];
}

export function changePose(pose: GridPose, change: PoseChange): void {
  expectObject('pose', change);
  const { voxelSize = pose.voxelSize } = change;
  const position = change.position === undefined ? undefined : finiteTriple('position', change.position);
  const rotation = change.rotation === undefined ? undefined : finiteNumbers('rotation', change.rotation, 4);
  if (rotation !== undefined && largestComponent(rotation, 0) === 0) throw zeroRotation('rotation');
  expectPositive('voxelSize', voxelSize);
  if (position !== undefined) storePosition(pose, position, 0);
  if (rotation !== undefined) storeRotation(pose, rotation, 0);
  pose.voxelSize = voxelSize;
}

function expectSamples(
  name: string,
  values: Float32Array | Float64Array | undefined,
  count: number,
  used: number,
): void {
  if (values === undefined) return;
  expectArray(name, values, 'Float32Array', 'Float64Array');
  const length = count * SAMPLE_FLOATS;
  if (values.length < length) throw new RangeError(mustBe(`${name}.length`, `at least ${length}`, values.length));
  for (let at = 0; at < length; at++) {
    if (at % SAMPLE_FLOATS < used && !Number.isFinite(values[at])) expectFinite(`${name}[${at}]`, values[at]);
  }
}

/** Checks all samples before it stores any. @internal */
export function changePoses(placements: readonly Placement[], samples: PoseSamples): void {
  expectObject('samples', samples);
  const { positions, rotations, voxelSizes } = samples;
  expectSamples('positions', positions, placements.length, 3);
  expectSamples('rotations', rotations, placements.length, 4);
  expectSamples('voxelSizes', voxelSizes, placements.length, 1);
  for (let at = 0; at < placements.length * SAMPLE_FLOATS; at += SAMPLE_FLOATS) {
    if (rotations && largestComponent(rotations, at) === 0) throw zeroRotation(`rotations[${at}] to [${at + 3}]`);
    if (voxelSizes && voxelSizes[at] <= 0) expectPositive(`voxelSizes[${at}]`, voxelSizes[at]);
  }
  for (let index = 0, at = 0; index < placements.length; index++, at += SAMPLE_FLOATS) {
    const { pose } = placements[index];
    if (positions) storePosition(pose, positions, at);
    if (rotations) storeRotation(pose, rotations, at);
    if (voxelSizes) pose.voxelSize = voxelSizes[at];
  }
}

/** Turns `vector` by a unit quaternion, or by its inverse if `sign` is -1. */
function rotate([qx, qy, qz, qw]: GridPose['rotation'], [x, y, z]: number[], sign: number): Triple {
  const w = sign * qw;
  const [tx, ty, tz] = [2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)];
  return [x + w * tx + qy * tz - qz * ty, y + w * ty + qz * tx - qx * tz, z + w * tz + qx * ty - qy * tx];
}

export function worldToGrid({ position, rotation, voxelSize }: GridPose, point: Triple): Triple {
  const scaled = point.map((value, axis) => (value - position[axis]) / voxelSize);
  return rotate(rotation, scaled, -1);
}

export function gridToWorld({ position, rotation, voxelSize }: GridPose, point: Triple): Triple {
  return rotate(rotation, point, 1).map((value, axis) => position[axis] + value * voxelSize) as Triple;
}
