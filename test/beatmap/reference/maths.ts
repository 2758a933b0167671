// Column-major 4 x 4 matrices in f64. The reference works with these alone, where the kernel works with quaternions.
import { dot, quaternionOf } from '../../points/reference.js';

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function product(...matrices) {
  return matrices.reduce((a, b) =>
    a === IDENTITY || b === IDENTITY
      ? [...(a === IDENTITY ? b : a)]
      : IDENTITY.map((_, at) => {
          const [row, column] = [at & 3, at & 12];
          return (
            a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3]
          );
        }),
  );
}

export const translation = ([x, y, z]) => [...IDENTITY.slice(0, 12), x, y, z, 1];
export const scaling = ([x, y, z]) => [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1];
export const transposed = (matrix) => matrix.map((_, at) => matrix[((at & 3) << 2) | (at >> 2)]);

export function rotation([x, y, z, w]) {
  return [
    ...[1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y), 0],
    ...[2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x), 0],
    ...[2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y), 0],
    ...[0, 0, 0, 1],
  ];
}

export const euler = (angles) => rotation(quaternionOf(angles));

export function blend(kind, from, target, s) {
  const lerp = (to) => from.map((value, i) => value + (to[i] - value) * s);
  if (kind !== 'rotation') return lerp(target);
  const to = dot(from, target) < 0 ? target.map((value) => -value) : target;
  if (dot(from, to) >= 0.95) return lerp(to).map((value, _, q) => value / Math.hypot(...q));
  const angle = Math.acos(dot(from, to));
  return from.map((value, i) => (value * Math.sin((1 - s) * angle) + to[i] * Math.sin(s * angle)) / Math.sin(angle));
}

export const plus = (a, b) => a.map((value, i) => value + b[i]);
export const scaled = (vector, factor) => vector.map((value) => value * factor);
export const applied = (matrix, vector, weight = 1) =>
  product(matrix, [...Array(12).fill(0), ...vector, weight]).slice(12, 15);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const unit = (vector) => scaled(vector, 1 / Math.hypot(...vector));

const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** The quaternion that turns +z onto `direction` by the least angle. Where there is no least, it turns about y. */
export function shortestArc([x, y, z]) {
  const across = Math.hypot(x, y);
  const half = (across === 0 && z === 0 ? Math.PI / 2 : Math.atan2(across, z)) / 2;
  return [...scaled(across === 0 ? [0, 1, 0] : unit(cross([0, 0, 1], [x, y, z])), Math.sin(half)), Math.cos(half)];
}

/** The quaternion that turns by `first`, and then by `second`. */
export function composed(second, first) {
  const [a, b] = [second.slice(0, 3), first.slice(0, 3)];
  const along = a.reduce((total, value, i) => total + value * b[i], 0);
  return [...plus(plus(scaled(a, first[3]), scaled(b, second[3])), cross(a, b)), second[3] * first[3] - along];
}

/** Unity's LookRotation, as a quaternion. */
export function lookRotation(forward, up) {
  const z = unit(forward);
  const x = unit(cross(up, z));
  const y = cross(z, x);
  // Each row is the quaternion times one of its own components. The longest is the most exact.
  const rows = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  return unit(rows.sort((a, b) => Math.hypot(...b) - Math.hypot(...a))[0]);
}

/** A rotation's matrix as seen in a mirror that turns x over, if `side` is -1. */
export const mirroredTurn = (matrix, side) => product(scaling([side, 1, 1]), matrix, scaling([side, 1, 1]));
export const mirroredVector = ([x, y, z], side) => [side * x, y, z];
