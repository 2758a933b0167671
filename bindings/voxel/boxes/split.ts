// Divides a run of leaves in two, for a tree that is built from the top.
import { areaOf, doubledCenter } from './nodes.js';

/** Moves the leaves so that none before `middle` lies higher along `axis` than any from there on. */
function selectMedian(bounds: Float64Array, leaves: Int32Array, first: number, end: number, axis: number): number {
  const middle = (first + end) >> 1;
  for (let left = first, right = end - 1; left < right; ) {
    const pivot = doubledCenter(bounds, leaves[middle], axis);
    let up = left;
    let down = right;
    while (up <= down) {
      while (doubledCenter(bounds, leaves[up], axis) < pivot) up++;
      while (doubledCenter(bounds, leaves[down], axis) > pivot) down--;
      if (up > down) break;
      const leaf = leaves[up];
      leaves[up++] = leaves[down];
      leaves[down--] = leaf;
    }
    if (down < middle) left = up;
    if (middle < up) right = down;
  }
  return middle;
}

/** Splits at the median, along the axis on which the centers are furthest apart. Returns where the second part starts. */
export function splitInHalves(bounds: Float64Array, leaves: Int32Array, first: number, end: number): number {
  let widestAxis = 0;
  let widest = 0;
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = first; at < end; at++) {
      const center = doubledCenter(bounds, leaves[at], axis);
      if (center < low) low = center;
      if (center > high) high = center;
    }
    if (high - low > widest) {
      widestAxis = axis;
      widest = high - low;
    }
  }
  return selectMedian(bounds, leaves, first, end, widestAxis);
}

/** A box with this many times the mean area, such as a terrain under a crowd, would widen every branch above it. */
const GIANT_AREA = 16;

/** Moves the giants to the front, and returns their number, which is less than that of the leaves. */
export function splitOffGiants(bounds: Float64Array, leaves: Int32Array): number {
  let total = 0;
  for (const leaf of leaves) total += areaOf(bounds, leaf);
  let giants = 0;
  for (const [at, leaf] of leaves.entries()) {
    if (!(areaOf(bounds, leaf) > (GIANT_AREA * total) / leaves.length)) continue;
    leaves[at] = leaves[giants];
    leaves[giants++] = leaf;
  }
  return giants;
}
