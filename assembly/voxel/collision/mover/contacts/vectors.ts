// Vectors of three f64, by their addresses.
import { loadZ, storeXYZ } from '../../../query/lanes';
import { partOf } from '../../frame';

export const VECTOR_BYTES = 24;
export const ZERO = memory.data(VECTOR_BYTES, 8);

// @inline
export function setPart(vector: usize, axis: u32, value: f64): void {
  store<f64>(vector + 8 * axis, value);
}

export function copy(to: usize, from: usize): void {
  storeXYZ(to, v128.load(from), loadZ(from));
}

export function dot(a: usize, b: usize): f64 {
  return partOf(a, 0) * partOf(b, 0) + partOf(a, 1) * partOf(b, 1) + partOf(a, 2) * partOf(b, 2);
}

// @inline
export function lengthOf(vector: usize): f64 {
  return sqrt(dot(vector, vector));
}

/** to = a + b * factor */
export function addScaled(to: usize, a: usize, b: usize, factor: f64): void {
  const both = f64x2.splat(factor);
  storeXYZ(to, f64x2.add(v128.load(a), f64x2.mul(v128.load(b), both)), f64x2.add(loadZ(a), f64x2.mul(loadZ(b), both)));
}

// @inline
export function scale(to: usize, vector: usize, factor: f64): void {
  addScaled(to, ZERO, vector, factor);
}

/** Gives a vector the length 1, unless it is shorter than `least`. Returns its old length, or then 0. */
export function normalize(vector: usize, least: f64): f64 {
  const length = lengthOf(vector);
  if (length < least) return 0;
  for (let axis: u32 = 0; axis < 3; axis++) setPart(vector, axis, partOf(vector, axis) / length);
  return length;
}

/** `to` is neither of the others. */
export function cross(to: usize, a: usize, b: usize): void {
  for (let axis: u32 = 0; axis < 3; axis++) {
    const next = (axis + 1) % 3;
    const last = (axis + 2) % 3;
    setPart(to, axis, partOf(a, next) * partOf(b, last) - partOf(a, last) * partOf(b, next));
  }
}

/** The world's axis that a direction lies along, or -1. */
export function axisOf(direction: usize): i32 {
  for (let axis = 0; axis < 3; axis++) {
    if (abs(partOf(direction, (axis + 1) % 3)) + abs(partOf(direction, (axis + 2) % 3)) < 1e-15) return axis;
  }
  return -1;
}
