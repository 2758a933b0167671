// Blends the samples of a previous path into those of the current one, a vector per object.

import { highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';
import { add, mul, ONES, sub } from '../core/vectors';
import { CHORD_BLEND_DOT } from '../points/layout';
import { RUN_OBJECTS } from './layout';

/** acos(x) = sqrt(1 - x) times this polynomial, highest power first (Abramowitz and Stegun 4.4.46). */
const ACOS_TERMS = memory.data<f32>([
  -0.0012624911, 0.0066700901, -0.0170881256, 0.030891881, -0.0501743046, 0.0889789874, -0.2145988016, 1.570796305,
]);
/** sin(x) / x by powers of x squared: the Taylor series, good to the 2.2 radians that an overshooting easing reaches. */
const SINE_TERMS = memory.data<f32>([
  -7.6471637e-13, 1.6059044e-10, -2.5052108e-8, 2.7557319e-6, -1.984127e-4, 8.3333333e-3, -1.6666667e-1, 1,
]);

const FROM_WEIGHTS = memory.data(RUN_OBJECTS * 4, 16);
const TO_WEIGHTS = memory.data(RUN_OBJECTS * 4, 16);

// @inline
function polynomial(terms: usize, x: v128): v128 {
  const square = mul(x, x);
  const high = add(mul(pair(terms, x), square), pair(terms + 8, x));
  const low = add(mul(pair(terms + 16, x), square), pair(terms + 24, x));
  return add(mul(high, mul(square, square)), low);
}

// @inline
function pair(terms: usize, x: v128): v128 {
  return add(mul(v128.load32_splat(terms), x), v128.load32_splat(terms, 4));
}

// @inline
function sine(x: v128): v128 {
  return mul(x, polynomial(SINE_TERMS, mul(x, x)));
}

// @inline
function product(from: usize, to: usize, at: usize): v128 {
  return mul(v128.load(from + at), v128.load(to + at));
}

export function blendValues(from: usize, to: usize, count: u32, weight: f32): void {
  const weights = f32x4.splat(weight);
  for (let at: usize = 0; at < count << 4; at += 16) {
    const start = v128.load(from + at);
    v128.store(to + at, add(start, mul(sub(v128.load(to + at), start), weights)));
  }
}

export function blendRotations(from: usize, to: usize, count: u32, weight: f32): void {
  const toShare = f32x4.splat(weight);
  const fromShare = f32x4.splat(1 - weight);
  const threshold = f32x4.splat(f32(CHORD_BLEND_DOT));
  const ones = v128.load(ONES);
  // Four objects in the lanes. Both of Unity's blends are a weighted sum made unit; only the weights differ.
  for (let at: usize = 0; at < count << 4; at += 64) {
    const a = product(from, to, at);
    const b = product(from, to, at + 16);
    const c = product(from, to, at + 32);
    const d = product(from, to, at + 48);
    const pairsAB = add(lowPairs(a, b), highPairs(a, b));
    const pairsCD = add(lowPairs(c, d), highPairs(c, d));
    const signedDot = add(lowHalves(pairsAB, pairsCD), highHalves(pairsAB, pairsCD));
    const dot = f32x4.abs(signedDot);
    const isArc = f32x4.lt(dot, threshold);
    const angle = mul(f32x4.sqrt(sub(ones, dot)), polynomial(ACOS_TERMS, dot));
    const fromWeight = v128.bitselect(sine(mul(angle, fromShare)), fromShare, isArc);
    const toWeight = v128.bitselect(sine(mul(angle, toShare)), toShare, isArc);
    const cross = mul(mul(fromWeight, toWeight), add(dot, dot));
    const length = f32x4.sqrt(add(add(mul(fromWeight, fromWeight), mul(toWeight, toWeight)), cross));
    const sign = v128.xor(signedDot, dot);
    v128.store(FROM_WEIGHTS + (at >> 2), f32x4.div(fromWeight, length));
    v128.store(TO_WEIGHTS + (at >> 2), v128.xor(f32x4.div(toWeight, length), sign));
  }
  for (let at: usize = 0; at < count << 4; at += 16) {
    const start = mul(v128.load(from + at), v128.load32_splat(FROM_WEIGHTS + (at >> 2)));
    v128.store(to + at, add(start, mul(v128.load(to + at), v128.load32_splat(TO_WEIGHTS + (at >> 2)))));
  }
}
