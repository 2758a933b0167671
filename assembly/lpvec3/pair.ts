// The arithmetic of decoding: two short vectors a step, without a branch.
// Constants are loaded from tables, because V8 builds a v128 literal from several instructions each time.
import { LOW_SCALE_MASK, MAX_CODE, MIDDLE_CODE, MORE_SCALE_BIT } from './layout.js';

/** Scale 0 with three middle codes: read in place of the one-byte form, it gives +0 three times. */
export const ZERO_VECTOR = memory.data<u8>([0xf8, 0xff, 0x7f, 0xfe, 0xff, 0xfe]);

// Each lane gets the wire bytes that hold one code, which a multiplication moves to the top:
//
//   lane         x         y         z       unused
//   wire bytes   0 1 5     5 4 3     3 2
//   code bits    3..17     2..16     1..15
const CODE_BYTES = memory.data<i8>([0, 1, 5, -1, 5, 4, 3, -1, 3, 2, -1, -1, -1, -1, -1, -1], 16);
const CODE_TO_TOP = memory.data<i32>([1 << 14, 1 << 15, 1 << 16, 0], 16);
const MAX_CODES = memory.data<i32>([MAX_CODE, MAX_CODE, MAX_CODE, 0], 16);
const MIDDLE_CODES = memory.data<i32>([MIDDLE_CODE, MIDDLE_CODE, MIDDLE_CODE, 0], 16);
const DIVISOR = memory.data<f32>([f32(MIDDLE_CODE)]);

// 1 / 16383 in two parts. The product of a code and the first is exact, so the sum of both products rounds as the
// division does, for every code.
const RECIPROCAL_HIGH: f64 = 16385.0 / 268435456.0;
const RECIPROCAL_LOW: f64 = 1.0 / 268435456.0 / MIDDLE_CODE;
const UNIT_TERMS = memory.data<f64>([RECIPROCAL_HIGH, RECIPROCAL_HIGH, RECIPROCAL_LOW, RECIPROCAL_LOW, 1, 1], 16);

// The scale for the low 3 bits of the first byte and for the seventh byte, whether or not that belongs to the vector.
const SCALE_COUNT = 8 * 256;
const SCALES_F64 = memory.data(SCALE_COUNT * 8, 16);
const SCALES_F32 = memory.data(SCALE_COUNT * 4, 16);

for (let index = 0; index < SCALE_COUNT; index++) {
  const markers = index >> 8;
  const scale = (markers & LOW_SCALE_MASK) + (markers & MORE_SCALE_BIT) * (index & 0xff);
  store<f64>(SCALES_F64 + 8 * index, scale);
  store<f32>(SCALES_F32 + 4 * index, f32(scale));
}

// @inline
function scaleOffset<Float>(at: usize): usize {
  return (usize(load<u8>(at)) & 7) * (256 * sizeof<Float>()) + usize(load<u8>(at, 6)) * sizeof<Float>();
}

// @inline
function codesAt(at: usize, order: v128, toTop: v128, cap: v128): v128 {
  return i32x4.min_s(i32x4.shr_u(i32x4.mul(i8x16.swizzle(v128.load(at), order), toTop), 17), cap);
}

/** code / 16383 - 1, for the two low lanes. */
// @inline
function units(codes: v128, high: v128, low: v128, one: v128): v128 {
  const wide = f64x2.convert_low_i32x4_s(codes);
  return f64x2.sub(f64x2.add(f64x2.mul(wide, high), f64x2.mul(wide, low)), one);
}

// @inline
function storeDoubles(first: usize, second: usize, a: v128, b: v128, out: usize, padded: bool): void {
  const high = v128.load(UNIT_TERMS);
  const low = v128.load(UNIT_TERMS, 16);
  const one = v128.load(UNIT_TERMS, 32);
  const scaleA = v128.load64_splat(scaleOffset<f64>(first), SCALES_F64);
  const scaleB = v128.load64_splat(scaleOffset<f64>(second), SCALES_F64);
  const xyB = f64x2.mul(units(b, high, low, one), scaleB);
  const zz = f64x2.mul(units(i32x4.shuffle(a, b, 2, 6, 3, 7), high, low, one), i64x2.shuffle(scaleA, scaleB, 0, 2));
  v128.store(out, f64x2.mul(units(a, high, low, one), scaleA));
  v128.store64_lane(out, zz, 0, 16);
  if (padded) {
    store<u64>(out, 0, 24);
    v128.store(out, xyB, 32);
    v128.store64_lane(out, zz, 1, 48);
    store<u64>(out, 0, 56);
  } else {
    v128.store(out, xyB, 24);
    v128.store64_lane(out, zz, 1, 40);
  }
}

/** The product has at most 23 bits, so only the division rounds, and gives the nearest f32 to the f64 result. */
// @inline
function singles(at: usize, codes: v128, middle: v128, divisor: v128): v128 {
  const scale = v128.load32_splat(scaleOffset<f32>(at), SCALES_F32);
  return f32x4.div(f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(codes, middle)), scale), divisor);
}

// @inline
function storeSingles(first: usize, second: usize, a: v128, b: v128, out: usize, padded: bool): void {
  const middle = v128.load(MIDDLE_CODES);
  const divisor = v128.load32_splat(DIVISOR);
  const last = singles(second, b, middle, divisor);
  v128.store(out, singles(first, a, middle, divisor));
  if (padded) {
    v128.store(out, last, 16);
  } else {
    v128.store64_lane(out, last, 0, 12);
    v128.store32_lane(out, last, 2, 20);
  }
}

/** Decodes the vectors of 6 or 7 bytes at `first` and `second`. `padded` follows each with a zero. */
// @inline
export function decodePair<Float>(first: usize, second: usize, out: usize, padded: bool): void {
  const order = v128.load(CODE_BYTES);
  const toTop = v128.load(CODE_TO_TOP);
  const cap = v128.load(MAX_CODES);
  const a = codesAt(first, order, toTop, cap);
  const b = codesAt(second, order, toTop, cap);
  if (sizeof<Float>() === 8) storeDoubles(first, second, a, b, out, padded);
  else storeSingles(first, second, a, b, out, padded);
}
