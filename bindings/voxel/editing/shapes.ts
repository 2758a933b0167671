// Checks the shapes that edits fill and clear.
import { COORDINATE_LIMIT } from '../../../assembly/voxel/layout.js';
import { expectFinite, mustBe } from '../../core/arguments.js';
import { finiteTriple, integerTriple } from '../geometry/arguments.js';
import { type Bounds, expectOrdered } from '../geometry/bounds.js';
import type { Triple } from '../types.js';

/** A box, or the sphere in it. Its bounds are tight. Without any voxel, they are empty. */
export interface Shape extends Bounds {
  readonly sphere?: { center: Triple; radius: number };
}

export function checkedBox(min: unknown, max: unknown): Shape {
  const box = { min: integerTriple('min', min), max: integerTriple('max', max) };
  expectOrdered('min', 'max', box);
  return box;
}

/** Half the chord that passes a sphere's centre at two distances, or -Infinity for a miss. */
function halfChord(radius: number, u: number, v: number): number {
  const squared = radius * radius - u * u - v * v;
  return squared < 0 ? -Infinity : Math.sqrt(squared);
}

export function checkedSphere(point: unknown, radius: unknown): Shape {
  const center = finiteTriple('center', point);
  expectFinite('radius', radius, 0);
  const reach = Math.max(...center.map(Math.abs)) + radius;
  if (reach >= COORDINATE_LIMIT) {
    throw new RangeError(mustBe('the largest coordinate of center, plus radius,', `below ${COORDINATE_LIMIT}`, reach));
  }
  // Along each axis the sphere reaches furthest in the row of voxels nearest to its centre.
  const [x, y, z] = center.map((value) => value - Math.round(value));
  const reaches = [halfChord(radius, y, z), halfChord(radius, x, z), halfChord(radius, x, y)];
  return {
    min: center.map((value, axis) => Math.ceil(value - reaches[axis])) as Triple,
    max: center.map((value, axis) => Math.floor(value + reaches[axis])) as Triple,
    sphere: { center, radius },
  };
}

/** Whether a shape has a voxel in a box. It rounds as the kernel that plans the shape does. */
export function meetsBox(shape: Shape, { min, max }: Bounds): boolean {
  if (min.some((low, axis) => low > shape.max[axis] || max[axis] < shape.min[axis])) return false;
  if (shape.sphere === undefined) return true;
  const { center, radius } = shape.sphere;
  const [u, v] = [0, 1].map(
    (axis) => Math.min(Math.max(Math.round(center[axis]), min[axis]), max[axis]) - center[axis],
  );
  const reach = halfChord(radius, u, v);
  return Math.max(Math.ceil(center[2] - reach), min[2]) <= Math.min(Math.floor(center[2] + reach), max[2]);
}
