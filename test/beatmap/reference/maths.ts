// Column-major 4 x 4 matrices in f64. The reference works with these alone, where the kernel works with quaternions.
import { dot, quaternionOf } from '../../points/reference.js';

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function product(...matrices) {
  return matrices.reduce((a, b) =>
    IDENTITY.map((_, at) => {
      const [row, column] = [at & 3, at & 12];
      return a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3];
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
