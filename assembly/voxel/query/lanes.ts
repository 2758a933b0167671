// Vectors and queues, as rays and bodies use them. A vector of f64 is [x, y] and, 16 bytes on, z.

/** The z of a vector of f64, in both lanes. */
// @inline
export function loadZ(vector: usize): v128 {
  return v128.load64_splat(vector, 16);
}

// @inline
export function storeXYZ(vector: usize, xy: v128, z: v128): void {
  v128.store(vector, xy);
  v128.store64_lane(vector, z, 0, 16);
}

/** Three 32-bit lanes, and nothing past them. */
// @inline
export function storeThree(address: usize, lanes: v128): void {
  v128.store64_lane(address, lanes, 0);
  v128.store32_lane(address, lanes, 2, 8);
}

// @inline
export function swap(pair: v128): v128 {
  return v128.shuffle<i32>(pair, pair, 2, 3, 0, 1);
}

/** The low halves of 64-bit lanes:  [x, y], [z, z] -> [x, y, z, z] */
// @inline
export function narrow(xy: v128, z: v128): v128 {
  return v128.shuffle<i32>(xy, z, 0, 2, 4, 6);
}

/** [x, y, z, _] -> [z, z, z, z] */
// @inline
export function spreadZ(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 2, 2, 2, 2);
}

/** [x, y], [z, z] as f64 -> [x, y, z, z] as f32 */
// @inline
export function demote(xy: v128, z: v128): v128 {
  return v128.shuffle<i64>(f32x4.demote_f64x2_zero(xy), f32x4.demote_f64x2_zero(z), 0, 2);
}

/** Appends `record` if `keep` is 1, without a branch. Returns the new end of the queue. */
// @inline
export function enqueue(end: usize, record: usize, keep: u32): usize {
  store<usize>(end, record);
  return end + (keep << 2);
}

/** `Math.max` and `Math.min` would spend their time on NaN and -0. These give `a` if either is NaN. */
// @inline
export function later(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
}

// @inline
export function sooner(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.splat(a), f64x2.splat(b)), 0);
}
