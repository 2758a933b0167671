import { finiteTriple } from '../geometry/arguments.js';
import type { Triple } from '../types.js';

/** x, y and z, in a plain or a typed array. */
export type Vector = ArrayLike<number>;

/** @internal */
export function readDirection(name: string, value: Vector): Triple {
  const direction = unit(finiteTriple(name, value));
  if (direction === undefined) throw new RangeError(`${name} must be a direction, got 0, 0, 0`);
  return direction;
}

/** Undefined for a vector without a direction. @internal */
export function unit([x, y, z]: Triple): Triple | undefined {
  const length = Math.hypot(x, y, z);
  return length > 0 && length < Infinity ? [x / length, y / length, z / length] : undefined;
}

/** @internal */
export function dot(a: Triple, b: Triple): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** @internal */
export function cross(a: Triple, b: Triple): Triple {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** The sum of the vectors, each times its weight. @internal */
export function weightedSum(...terms: [weight: number, vector: Triple][]): Triple {
  const along = (axis: number) => terms.reduce((sum, [weight, vector]) => sum + weight * vector[axis], 0);
  return [along(0), along(1), along(2)];
}
