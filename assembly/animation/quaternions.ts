// Quaternions, four at a time in a quad, and one at a time in a vector.
import { add, mul, splatY, splatZ, sub } from '../core/vectors';

/** Stores the quad a * b at `to`, which may be either of them. */
// @inline
export function multiplyQuads(to: usize, a: usize, b: usize): void {
  const ax = v128.load(a);
  const ay = v128.load(a, 16);
  const az = v128.load(a, 32);
  const aw = v128.load(a, 48);
  const bx = v128.load(b);
  const by = v128.load(b, 16);
  const bz = v128.load(b, 32);
  const bw = v128.load(b, 48);
  v128.store(to, add(add(mul(aw, bx), mul(ax, bw)), sub(mul(ay, bz), mul(az, by))));
  v128.store(to, add(add(mul(aw, by), mul(ay, bw)), sub(mul(az, bx), mul(ax, bz))), 16);
  v128.store(to, add(add(mul(aw, bz), mul(az, bw)), sub(mul(ax, by), mul(ay, bx))), 32);
  v128.store(to, sub(sub(mul(aw, bw), mul(ax, bx)), add(mul(ay, by), mul(az, bz))), 48);
}

// @inline
export function dot(a: v128, b: v128): f32 {
  const products = mul(a, b);
  return f32x4.extract_lane(add(add(products, splatY(products)), add(splatZ(products), splatW(products))), 0);
}

// @inline
export function splatW(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 3, 3, 3, 3);
}

// @inline
export function normalise(q: v128): v128 {
  return f32x4.div(q, f32x4.splat(sqrt<f32>(dot(q, q))));
}
