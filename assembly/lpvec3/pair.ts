// The arithmetic of decoding: two short vectors a step, without a branch. The vector units are the bottleneck, so
// all that depends on a vector's form comes from tables, by way of the integer units.
import { LOW_SCALE_MASK, MAX_CODE, MIDDLE_CODE, MORE_SCALE_BIT } from './layout.js';

// 1 / 16383 in two parts. The product of a code and the first is exact, so the sum of both products rounds as the
// division does, for every code.
const RECIPROCAL_HIGH: f64 = 16385.0 / 268435456.0;
const RECIPROCAL_LOW: f64 = 1.0 / 268435456.0 / MIDDLE_CODE;
const RECIPROCALS = memory.data<f64>([RECIPROCAL_HIGH, RECIPROCAL_LOW]);

// The scale for the low 3 bits of the first byte and for the seventh byte, whether or not that belongs to the vector.
const SCALE_COUNT = 8 * 256;
const SCALES_F64 = memory.data(SCALE_COUNT * 8, 16);
const SCALES_F32 = memory.data(SCALE_COUNT * 4, 16);
// What centres a code, by the first byte. It is 0 for the one-byte form, so that whatever bytes follow that form
// give a positive number, which times the scale of 0 is +0.
const CENTRES_F64 = memory.data(256 * 8, 16);
const CENTRES_F32 = memory.data(256 * 4, 16);

for (let index = 1; index < SCALE_COUNT; index++) {
  const markers = index >> 8;
  const scale = (markers & LOW_SCALE_MASK) + (markers & MORE_SCALE_BIT) * (index & 0xff);
  store<f64>(8 * index, scale, SCALES_F64);
  store<f32>(4 * index, f32(scale), SCALES_F32);
  if (index > 0xff) continue;
  store<f64>(8 * index, 1, CENTRES_F64);
  store<f32>(4 * index, f32(MIDDLE_CODE), CENTRES_F32);
}

// @inline
function scaleIndex(at: usize, firstByte: usize): usize {
  return ((firstByte & 7) << 8) + usize(load<u8>(at, 6));
}

// Each lane gets the wire bytes that hold one code, which a multiplication moves to the top:
//
//   lane         x         y         z       unused
//   wire bytes   0 1 5     5 4 3     3 2
//   code bits    3..17     2..16     1..15
// @inline
function codesAt(at: usize): v128 {
  const bytes = i8x16.swizzle(v128.load(at), i8x16(0, 1, 5, -1, 5, 4, 3, -1, 3, 2, -1, -1, -1, -1, -1, -1));
  const codes = i32x4.shr_u(i32x4.mul(bytes, i32x4(1 << 14, 1 << 15, 1 << 16, 0)), 17);
  return i32x4.min_s(codes, i32x4(MAX_CODE, MAX_CODE, MAX_CODE, 0));
}

/** (code / 16383 - centre) * scale, for the two low lanes of `codes`. */
// @inline
function doubles(codes: v128, centres: v128, scales: v128, high: v128, low: v128): v128 {
  const wide = f64x2.convert_low_i32x4_s(codes);
  return f64x2.mul(f64x2.sub(f64x2.add(f64x2.mul(wide, high), f64x2.mul(wide, low)), centres), scales);
}

// @inline
function storeDoubles(first: usize, second: usize, out: usize, step: usize): void {
  const high = v128.load64_splat(RECIPROCALS);
  const low = v128.load64_splat(RECIPROCALS, 8);
  const a = codesAt(first);
  const b = codesAt(second);
  const byteA = usize(load<u8>(first));
  const byteB = usize(load<u8>(second));
  const centreA = v128.load64_splat(byteA << 3, CENTRES_F64);
  const centreB = v128.load64_splat(byteB << 3, CENTRES_F64);
  const scaleA = v128.load64_splat(scaleIndex(first, byteA) << 3, SCALES_F64);
  const scaleB = v128.load64_splat(scaleIndex(second, byteB) << 3, SCALES_F64);
  const centres = i64x2.shuffle(centreA, centreB, 0, 3);
  const zz = doubles(i32x4.shuffle(a, b, 2, 6, 3, 7), centres, i64x2.shuffle(scaleA, scaleB, 0, 3), high, low);
  v128.store(out, doubles(a, centreA, scaleA, high, low));
  v128.store64_lane(out, zz, 0, 16);
  v128.store(out + step, doubles(b, centreB, scaleB, high, low));
  v128.store64_lane(out + step, zz, 1, 16);
}

/** The product has at most 23 bits, so only the division rounds, and gives the nearest f32 to the f64 result. */
// @inline
function singles(at: usize, divisor: v128): v128 {
  const firstByte = usize(load<u8>(at));
  const centred = f32x4.sub(f32x4.convert_i32x4_s(codesAt(at)), v128.load32_splat(firstByte << 2, CENTRES_F32));
  return f32x4.div(f32x4.mul(centred, v128.load32_splat(scaleIndex(at, firstByte) << 2, SCALES_F32)), divisor);
}

// @inline
function storeSingles(first: usize, second: usize, out: usize, step: usize): void {
  // Every centre but the first is 16383.
  const divisor = v128.load32_splat(CENTRES_F32, 4);
  const last = singles(second, divisor);
  v128.store(out, singles(first, divisor));
  v128.store64_lane(out + step, last, 0);
  v128.store32_lane(out + step, last, 2, 8);
}

/**
 * Decodes the vectors of 1, 6 or 7 bytes at `first` and `second`. They are stored `step` bytes apart, and where that
 * leaves room for a fourth float, it is 0.
 */
// @inline
export function decodePair<Float>(first: usize, second: usize, out: usize, step: usize): void {
  if (sizeof<Float>() === 8) storeDoubles(first, second, out, step);
  else storeSingles(first, second, out, step);
  if (step === 3 * sizeof<Float>()) return;
  store<Float>(out, 0 as Float, 3 * sizeof<Float>());
  store<Float>(out, 0 as Float, 7 * sizeof<Float>());
}
