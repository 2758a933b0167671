// Small vector helpers. A "quad" is one quantity of four objects, a vector per component: xxxx yyyy zzzz wwww.
import { firstLanes, fourthLanes, highHalves, highPairs, lowHalves, lowPairs, secondLanes, thirdLanes } from './lanes';

export const QUAD_BYTES = 64;

export const NO_ROTATION = memory.data<f32>([0, 0, 0, 1], 16);
export const ONES = memory.data<f32>([1, 1, 1, 1], 16);
const CONJUGATE_SIGNS = memory.data<f32>([-1, -1, -1, 1], 16);

// @inline
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

// @inline
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

// @inline
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

// @inline
export function splatX(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 0, 0, 0, 0);
}

// @inline
export function splatY(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 1, 1, 1);
}

// @inline
export function splatZ(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 2, 2, 2, 2);
}

/** Stores the transpose of the rows a to d, with `stride` bytes from one row to the next. */
// @inline
export function storeTransposed(to: usize, stride: usize, a: v128, b: v128, c: v128, d: v128): void {
  const lowAB = lowPairs(a, b);
  const lowCD = lowPairs(c, d);
  const highAB = highPairs(a, b);
  const highCD = highPairs(c, d);
  v128.store(to, lowHalves(lowAB, lowCD));
  v128.store(to + stride, highHalves(lowAB, lowCD));
  v128.store(to + 2 * stride, lowHalves(highAB, highCD));
  v128.store(to + 3 * stride, highHalves(highAB, highCD));
}

/** `storeTransposed` into one quad, where the offsets fold into the addresses. */
// @inline
export function storeQuad(to: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(to, firstLanes(a, b, c, d));
  v128.store(to, secondLanes(a, b, c, d), 16);
  v128.store(to, thirdLanes(a, b, c, d), 32);
  v128.store(to, fourthLanes(a, b, c, d), 48);
}

// @inline
export function conjugate(rotation: v128): v128 {
  return mul(rotation, v128.load(CONJUGATE_SIGNS));
}
