// Inclusive boxes of voxels or of chunks.

import type { Triple } from '../types.js';
import { formatTriple } from './arguments.js';

export interface Bounds {
  readonly min: Triple;
  readonly max: Triple;
}

/** The empty box from which `include` starts. */
export function nowhere(): Bounds {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

/** Widens a box to hold a point. */
export function include({ min, max }: Bounds, x: number, y: number, z: number): void {
  if (x < min[0]) min[0] = x;
  if (y < min[1]) min[1] = y;
  if (z < min[2]) min[2] = z;
  if (x > max[0]) max[0] = x;
  if (y > max[1]) max[1] = y;
  if (z > max[2]) max[2] = z;
}

export function isEmpty({ min, max }: Bounds): boolean {
  return min[0] > max[0] || min[1] > max[1] || min[2] > max[2];
}

export function contains({ min, max }: Bounds, cell: Triple): boolean {
  return cell.every((value, axis) => value >= min[axis] && value <= max[axis]);
}

export function isSameCell(a: Triple, b: Triple): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
}

export function forEachCell({ min, max }: Bounds, visit: (cell: Triple) => void): void {
  for (let z = min[2]; z <= max[2]; z++) {
    for (let y = min[1]; y <= max[1]; y++) for (let x = min[0]; x <= max[0]; x++) visit([x, y, z]);
  }
}

export function expectOrdered(minName: string, maxName: string, box: Bounds): void {
  if (!isEmpty(box)) return;
  const [min, max] = [formatTriple(box.min), formatTriple(box.max)];
  throw new RangeError(`${minName} must not exceed ${maxName} on any axis, got ${min} and ${max}`);
}
