// The arithmetic of encoding: a block of vectors, without a branch on their form.
//
// The rule divides each component by the scale. Here one reciprocal serves all three, and the code comes out with
// 16 bits of fraction, off by far less than the last of them. So the code can differ from the rule's only where the
// fraction is 0, and such a vector is left to the scalar path, like one with a NaN or a large value.
import { LOW_SCALE_MASK, MAX_SHORT_SCALE, MIDDLE_CODE, MORE_SCALE_BIT, WORD_BYTES, ZERO_THRESHOLD } from './layout.js';

export const BLOCK_VECTORS = 256;
/** For each vector of a block, 7 wire bytes and then their count. A count of 0 asks for the scalar path. */
export const WORDS = memory.data(8 * BLOCK_VECTORS, 16);

/** Adding 2^36 leaves a value in the low 32 bits of the double, in 16.16 fixed point. The half rounds it. */
const CODE_BIAS: f64 = 68719476736.0 + MIDDLE_CODE + 0.5;
/** Adding 2^52 leaves an integer in the low bits. */
const INTEGER_BIAS: f64 = 4503599627370496.0;
const FLOATS = memory.data<f64>([1, MIDDLE_CODE, CODE_BIAS, INTEGER_BIAS, ZERO_THRESHOLD, MAX_SHORT_SCALE]);
const INTEGERS = memory.data<i32>([LOW_SCALE_MASK, MORE_SCALE_BIT, WORD_BYTES << 24, 1 << 24]);
const WIRE_ORDER = memory.data<u8>([0, 1, 5, 4, 3, 2, 6, 7, 8, 9, 13, 12, 11, 10, 14, 15], 16);

// What the first pass leaves for the second. The scale is 0 for the one-byte form.
//
//   XY_CODES             x0 x1 y0 y1 | x2 x3 y2 y3 | ...
//   Z_CODES_AND_SCALES   z0 z1 s0 s1 | z2 z3 s2 s3 | ...
const XY_CODES = memory.data(8 * BLOCK_VECTORS, 16);
const Z_CODES_AND_SCALES = memory.data(8 * BLOCK_VECTORS, 16);

// @inline
function lowHalves(a: v128, b: v128): v128 {
  return i32x4.shuffle(a, b, 0, 2, 4, 6);
}

// @inline
function fixedPoint(value: v128, factor: v128, bias: v128): v128 {
  return f64x2.add(f64x2.mul(value, factor), bias);
}

function scalePairs<Float>(input: usize, count: usize, vectorBytes: usize): void {
  const one = v128.load64_splat(FLOATS);
  const middle = v128.load64_splat(FLOATS, 8);
  const codeBias = v128.load64_splat(FLOATS, 16);
  const integerBias = v128.load64_splat(FLOATS, 24);
  const threshold = v128.load64_splat(FLOATS, 32);
  const maxScale = v128.load64_splat(FLOATS, 40);
  for (let at: usize = 0; at < 8 * count; at += 16) {
    const a = v128.load(input);
    const b = v128.load(input + vectorBytes);
    let x: v128;
    let y: v128;
    let z: v128;
    if (sizeof<Float>() === 8) {
      x = i64x2.shuffle(a, b, 0, 2);
      y = i64x2.shuffle(a, b, 1, 3);
      z = i64x2.shuffle(v128.load(input, 16), v128.load(input + vectorBytes, 16), 0, 2);
    } else {
      const xy = i32x4.shuffle(a, b, 0, 4, 1, 5);
      x = f64x2.promote_low_f32x4(xy);
      y = f64x2.promote_low_f32x4(i64x2.shuffle(xy, xy, 1, 1));
      z = f64x2.promote_low_f32x4(i32x4.shuffle(a, b, 2, 6, 3, 7));
    }
    const sizeX = f64x2.abs(x);
    const sizeY = f64x2.abs(y);
    const sizeZ = f64x2.abs(z);
    const largest = f64x2.pmax(sizeX, f64x2.pmax(sizeY, sizeZ));
    // Unlike pmax, a sum keeps a NaN.
    const short = f64x2.le(f64x2.add(sizeX, f64x2.add(sizeY, sizeZ)), maxScale);
    const scale = f64x2.ceil(f64x2.pmax(largest, one));
    const factor = f64x2.div(middle, scale);
    const scaleOrZero = v128.andnot(f64x2.add(scale, integerBias), f64x2.lt(largest, threshold));
    v128.store(at, lowHalves(fixedPoint(x, factor, codeBias), fixedPoint(y, factor, codeBias)), XY_CODES);
    // Clearing z clears its fraction, which sends the vector to the scalar path.
    v128.store(at, lowHalves(v128.and(fixedPoint(z, factor, codeBias), short), scaleOrZero), Z_CODES_AND_SCALES);
    input += 2 * vectorBytes;
  }
}

//   low    bits 0..31 of the word:   y (14 bits) | x | markers
//   high   length | scale / 4 | z | y (top bit)
function packWords(count: usize): bool {
  const lowScaleMask = v128.load32_splat(INTEGERS);
  const moreBit = v128.load32_splat(INTEGERS, 4);
  const wordLength = v128.load32_splat(INTEGERS, 8);
  const oneByte = v128.load32_splat(INTEGERS, 12);
  const order = v128.load(WIRE_ORDER);
  let anyUnsure = i32x4.splat(0);
  for (let at: usize = 0; at < 8 * count; at += 32) {
    const xyA = v128.load(at, XY_CODES);
    const xyB = v128.load(at, XY_CODES + 16);
    const restA = v128.load(at, Z_CODES_AND_SCALES);
    const restB = v128.load(at, Z_CODES_AND_SCALES + 16);
    const x = i64x2.shuffle(xyA, xyB, 0, 2);
    const y = i64x2.shuffle(xyA, xyB, 1, 3);
    const z = i64x2.shuffle(restA, restB, 0, 2);
    const scale = i64x2.shuffle(restA, restB, 1, 3);
    const unsure = i32x4.eq(i32x4.shl(i16x8.min_u(x, i16x8.min_u(y, z)), 16), i32x4.splat(0));
    const zero = i32x4.eq(scale, i32x4.splat(0));
    const more = i32x4.gt_s(scale, lowScaleMask);
    const markers = v128.or(v128.and(scale, lowScaleMask), v128.and(more, moreBit));
    const xy = v128.or(i32x4.shl(i32x4.shr_u(x, 16), 3), i32x4.shl(i32x4.shr_u(y, 16), 18));
    const yz = v128.or(i32x4.shr_u(y, 30), i32x4.shl(i32x4.shr_u(z, 16), 1));
    const length = v128.bitselect(oneByte, i32x4.add(wordLength, v128.and(more, oneByte)), zero);
    const low = v128.andnot(v128.or(xy, markers), zero);
    const high = v128.andnot(v128.or(v128.or(yz, length), i32x4.shl(i32x4.shr_u(scale, 2), 16)), unsure);
    v128.store(at, i8x16.swizzle(i32x4.shuffle(low, high, 0, 4, 1, 5), order), WORDS);
    v128.store(at, i8x16.swizzle(i32x4.shuffle(low, high, 2, 6, 3, 7), order), WORDS + 16);
    anyUnsure = v128.or(anyUnsure, unsure);
  }
  return !v128.any_true(anyUnsure);
}

/**
 * Fills WORDS for `count` vectors, BLOCK_VECTORS at most. Returns true only if none asks for the scalar path.
 * Two short passes keep their constants in registers.
 */
export function quantizeBlock(input: usize, count: usize, floatBytes: usize, stride: usize): bool {
  if (floatBytes === 8) scalePairs<f64>(input, count, 8 * stride);
  else scalePairs<f32>(input, count, 4 * stride);
  return packWords(count);
}
