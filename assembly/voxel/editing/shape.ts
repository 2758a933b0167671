// The shape that an edit fills or clears, as a record that layout.ts describes. It meets a column in at most one run.
import { I32_MAX, I32_MIN } from '../layout';
import { NO_RADIUS, SHAPE_CENTER, SHAPE_MAX, SHAPE_MIN, SHAPE_RADIUS } from './layout';

// @inline
export function minOf(shape: usize, axis: u32): i32 {
  return load<i32>(shape + 4 * axis, SHAPE_MIN);
}

// @inline
export function maxOf(shape: usize, axis: u32): i32 {
  return load<i32>(shape + 4 * axis, SHAPE_MAX);
}

// @inline
function centerOf(shape: usize, axis: u32): f64 {
  return load<f64>(shape + 8 * axis, SHAPE_CENTER);
}

// @inline
export function storeVoxelShape(shape: usize, x: i32, y: i32, z: i32): void {
  v128.store(shape, i32x4(x, y, z, 0), SHAPE_MIN);
  v128.store(shape, i32x4(x, y, z, 0), SHAPE_MAX);
  store<f64>(shape, NO_RADIUS, SHAPE_RADIUS);
}

/** A run, as one value that `firstOf` and `lastOf` take apart. */
// @inline
function runOf(firstZ: i32, lastZ: i32): v128 {
  return i32x4(firstZ, lastZ, 0, 0);
}

// @inline
export function firstOf(run: v128): i32 {
  return i32x4.extract_lane(run, 0);
}

// @inline
export function lastOf(run: v128): i32 {
  return i32x4.extract_lane(run, 1);
}

/** The shape's run in a column. Where there is none, first is I32_MAX and last I32_MIN, or last is first - 1. */
export function meetColumn(shape: usize, x: i32, y: i32): v128 {
  const radius = load<f64>(shape, SHAPE_RADIUS);
  if (radius >= 0) {
    const u = <f64>x - centerOf(shape, 0);
    const v = <f64>y - centerOf(shape, 1);
    const squared = radius * radius - u * u - v * v;
    const z = centerOf(shape, 2);
    if (squared >= 0) return runOf(<i32>ceil(z - sqrt(squared)), <i32>floor(z + sqrt(squared)));
  } else if (x >= minOf(shape, 0) && x <= maxOf(shape, 0) && y >= minOf(shape, 1) && y <= maxOf(shape, 1)) {
    return runOf(minOf(shape, 2), maxOf(shape, 2));
  }
  return runOf(I32_MAX, I32_MIN);
}
