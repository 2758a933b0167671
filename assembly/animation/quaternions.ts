// Quaternions, four at a time in a quad, and one at a time in a vector.
import { storeQuadProduct } from '../core/quads';
import { add, mul, splatY, splatZ } from '../core/vectors';

/** Stores the quad a * b at `to`, which may be either of them. */
// @inline
export function multiplyQuads(to: usize, a: usize, b: usize): void {
  storeQuadProduct(to, a, v128.load(b), v128.load(b, 16), v128.load(b, 32), v128.load(b, 48));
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
