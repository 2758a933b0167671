// The arithmetic of decoding: four short vectors in the lanes, without a branch.
// Constants are loaded from tables, because V8 builds a v128 literal from several instructions each time.
import { highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';
import { CODE_MASK, LOW_SCALE_MASK, MAX_CODE, MIDDLE_CODE } from './layout.js';

// The 8 bytes at a vector's start become two words:
//
//   word         low                          high
//   wire bytes   0 1 5 6                      5 4 3 2
//   bits         markers 0..2, x 3..17,       y 2..16, z 17..31
//                scale / 4 24..31
const WORD_ORDER = memory.data<u8>([0, 1, 5, 6, 5, 4, 3, 2, 8, 9, 13, 14, 13, 12, 11, 10], 16);
const INTEGERS = memory.data<i32>([CODE_MASK, MAX_CODE, LOW_SCALE_MASK]);
const SINGLES = memory.data<f32>([f32(MIDDLE_CODE)]);

// 1 / 16383 in two parts. The product of a code and the first is exact, so the sum of both products rounds as the
// division does, for every code.
const RECIPROCAL_HIGH: f64 = 16385.0 / 268435456.0;
const RECIPROCAL_LOW: f64 = 1.0 / 268435456.0 / MIDDLE_CODE;
const DOUBLES = memory.data<f64>([RECIPROCAL_HIGH, RECIPROCAL_LOW, 1]);

/** (code / 16383 - 1) * scale, for the two low lanes of `codes`. */
// @inline
function doubles(codes: v128, scales: v128, high: v128, low: v128, one: v128): v128 {
  const wide = f64x2.convert_low_i32x4_s(codes);
  return f64x2.mul(f64x2.sub(f64x2.add(f64x2.mul(wide, high), f64x2.mul(wide, low)), one), scales);
}

/** Stores the two vectors of the low lanes. */
// @inline
function storeDoubles(xCodes: v128, yCodes: v128, zCodes: v128, scales: v128, out: usize, step: usize): void {
  const high = v128.load64_splat(DOUBLES);
  const low = v128.load64_splat(DOUBLES, 8);
  const one = v128.load64_splat(DOUBLES, 16);
  const wideScales = f64x2.convert_low_i32x4_s(scales);
  const x = doubles(xCodes, wideScales, high, low, one);
  const y = doubles(yCodes, wideScales, high, low, one);
  const z = doubles(zCodes, wideScales, high, low, one);
  v128.store(out, lowHalves(x, y));
  v128.store64_lane(out, z, 0, 16);
  v128.store(out + step, highHalves(x, y));
  v128.store64_lane(out + step, z, 1, 16);
}

/** The product has at most 23 bits, so only the division rounds, and gives the nearest f32 to the f64 result. */
// @inline
function singles(codes: v128, scales: v128, middle: v128): v128 {
  return f32x4.div(f32x4.mul(f32x4.sub(f32x4.convert_i32x4_s(codes), middle), scales), middle);
}

// @inline
function storeSingles(xCodes: v128, yCodes: v128, zCodes: v128, scales: v128, out: usize, step: usize): void {
  const middle = v128.load32_splat(SINGLES);
  const floatScales = f32x4.convert_i32x4_s(scales);
  const x = singles(xCodes, floatScales, middle);
  const y = singles(yCodes, floatScales, middle);
  const z = singles(zCodes, floatScales, middle);
  const xy01 = lowPairs(x, y);
  const xy23 = highPairs(x, y);
  const z01 = lowPairs(z, z);
  const z23 = highPairs(z, z);
  // Each of these also covers the first float of the next vector, or the padding.
  v128.store(out, lowHalves(xy01, z01));
  v128.store(out + step, highHalves(xy01, z01));
  v128.store(out + 2 * step, lowHalves(xy23, z23));
  v128.store64_lane(out + 3 * step, xy23, 1);
  v128.store32_lane(out + 3 * step, z, 3, 8);
}

/**
 * Decodes four vectors of 1, 6 or 7 bytes. `first` and `second` each hold the 8 bytes at the starts of two.
 * They are stored `step` bytes apart, and where that leaves room for a fourth float, it is 0.
 */
// @inline
export function decodeFour<Float>(first: v128, second: v128, out: usize, step: usize): void {
  const order = v128.load(WORD_ORDER);
  const codeMask = v128.load32_splat(INTEGERS);
  const cap = v128.load32_splat(INTEGERS, 4);
  const front = i8x16.swizzle(first, order);
  const back = i8x16.swizzle(second, order);
  const low = i32x4.shuffle(front, back, 0, 2, 4, 6);
  // The one-byte form takes the largest codes, which times its scale of 0 are +0.
  const isZero = i32x4.eq(i32x4.shl(low, 24), i32x4.splat(0));
  const high = v128.or(i32x4.shuffle(front, back, 1, 3, 5, 7), isZero);
  const x = i32x4.min_u(v128.or(v128.and(i32x4.shr_u(low, 3), codeMask), isZero), cap);
  const y = i32x4.min_u(v128.and(i32x4.shr_u(high, 2), codeMask), cap);
  const z = i32x4.min_u(i32x4.shr_u(high, 17), cap);
  const hasMore = i32x4.shr_s(i32x4.shl(low, 29), 31);
  const highScales = v128.and(i32x4.shl(i32x4.shr_u(low, 24), 2), hasMore);
  const scales = v128.or(highScales, v128.and(low, v128.load32_splat(INTEGERS, 8)));
  if (sizeof<Float>() === 4) {
    storeSingles(x, y, z, scales, out, step);
  } else {
    storeDoubles(x, y, z, scales, out, step);
    storeDoubles(highHalves(x, x), highHalves(y, y), highHalves(z, z), highHalves(scales, scales), out + 2 * step, step);
  }
  if (step === 3 * sizeof<Float>()) return;
  store<Float>(out, 0 as Float, 3 * sizeof<Float>());
  store<Float>(out, 0 as Float, 7 * sizeof<Float>());
  store<Float>(out, 0 as Float, 11 * sizeof<Float>());
  store<Float>(out, 0 as Float, 15 * sizeof<Float>());
}
