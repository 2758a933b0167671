// A quad is four quaternions in four vectors: their x, then their y, z and w.
import { add, mul, sub } from './vectors';

/** Stores `quad` times the quad (x, y, z, w) at `to`, which may be `quad` itself. */
// @inline
export function storeQuadProduct(to: usize, quad: usize, x: v128, y: v128, z: v128, w: v128): void {
  const qx = v128.load(quad);
  const qy = v128.load(quad, 16);
  const qz = v128.load(quad, 32);
  const qw = v128.load(quad, 48);
  v128.store(to, add(add(mul(qw, x), mul(qx, w)), sub(mul(qy, z), mul(qz, y))));
  v128.store(to, add(add(mul(qw, y), mul(qy, w)), sub(mul(qz, x), mul(qx, z))), 16);
  v128.store(to, add(add(mul(qw, z), mul(qz, w)), sub(mul(qx, y), mul(qy, x))), 32);
  v128.store(to, sub(sub(mul(qw, w), mul(qx, x)), add(mul(qy, y), mul(qz, z))), 48);
}
