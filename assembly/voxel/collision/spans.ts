// When a moving interval overlaps one that stands still, for two axes at a time.
import { swap } from '../query/lanes';

/** In place of 1 / 0: large enough to put any gap out of reach, and 0 times it is no NaN. */
const SLOWEST = memory.data<f64>([1e300, 1e300, -1e300, -1e300, 1, 1], 16);

/** Time per distance. Adding 0 turns -0 into 0, so a point that stands on a plane belongs to the cell above it. */
// @inline
export function paceOf(move: v128): v128 {
  const pace = f64x2.div(v128.load(SLOWEST, 32), f64x2.add(move, f64x2.splat(0)));
  return f64x2.pmax(f64x2.pmin(pace, v128.load(SLOWEST)), v128.load(SLOWEST, 16));
}

/** The largest of [x, y] and [z, z]. */
// @inline
export function largest(xy: v128, z: v128): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.pmax(xy, swap(xy)), z), 0);
}

// @inline
export function smallest(xy: v128, z: v128): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.pmin(xy, swap(xy)), z), 0);
}
