// Shuffles that are one instruction each. Eight of them turn four records into four fields:
//
//   a0 a1 a2 a3   lowPairs(a, b)  = a0 b0 a1 b1   lowHalves  of the low pairs  = a0 b0 c0 d0
//   b0 b1 b2 b3   lowPairs(c, d)  = c0 d0 c1 d1   highHalves of the low pairs  = a1 b1 c1 d1
//   c0 c1 c2 c3   highPairs(a, b) = a2 b2 a3 b3   lowHalves  of the high pairs = a2 b2 c2 d2
//   d0 d1 d2 d3   highPairs(c, d) = c2 d2 c3 d3   highHalves of the high pairs = a3 b3 c3 d3

// @inline
export function lowPairs(a: v128, b: v128): v128 {
  return v128.shuffle<u32>(a, b, 0, 4, 1, 5);
}

// @inline
export function highPairs(a: v128, b: v128): v128 {
  return v128.shuffle<u32>(a, b, 2, 6, 3, 7);
}

// @inline
export function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<u64>(a, b, 0, 2);
}

// @inline
export function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<u64>(a, b, 1, 3);
}

// The rows of a transposed block, one by one. Where all four are taken, they share the eight shuffles.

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

/** a + b * c */
// @inline
export function addProduct(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(a, f32x4.mul(b, c));
}
