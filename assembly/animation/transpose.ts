// The rows of a transposed 4 x 4 block, one by one. Where all four are taken, they share eight shuffles.
import { highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';

/** a0 b0 c0 d0 */
// @inline
export function firstLanes(a: v128, b: v128, c: v128, d: v128): v128 {
  return lowHalves(lowPairs(a, b), lowPairs(c, d));
}

/** a1 b1 c1 d1 */
// @inline
export function secondLanes(a: v128, b: v128, c: v128, d: v128): v128 {
  return highHalves(lowPairs(a, b), lowPairs(c, d));
}

/** a2 b2 c2 d2 */
// @inline
export function thirdLanes(a: v128, b: v128, c: v128, d: v128): v128 {
  return lowHalves(highPairs(a, b), highPairs(c, d));
}

/** a3 b3 c3 d3 */
// @inline
export function fourthLanes(a: v128, b: v128, c: v128, d: v128): v128 {
  return highHalves(highPairs(a, b), highPairs(c, d));
}

// @inline
export function storeQuad(to: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(to, firstLanes(a, b, c, d));
  v128.store(to, secondLanes(a, b, c, d), 16);
  v128.store(to, thirdLanes(a, b, c, d), 32);
  v128.store(to, fourthLanes(a, b, c, d), 48);
}
