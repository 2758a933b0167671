// Big-endian numbers and vectors, as packets hold them. A vector in memory is three f64.
import { I16_STEPS } from '../layout.js';

export const VECTOR_BYTES = 24;
export const STEPS_BYTES = 6;
export const TOP_BITS: u32 = 0x80808080;

const SWAP_DOUBLES = memory.data<u8>([7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8], 16);
const SHORTS_TO_TOPS = memory.data<i8>([-1, -1, 1, 0, -1, -1, 3, 2, -1, -1, 5, 4, -1, -1, -1, -1], 16);
const STEPS_PER_BLOCK = memory.data<f64>([I16_STEPS, I16_STEPS], 16);

// @inline
export function floatAt(at: usize): f32 {
  return reinterpret<f32>(bswap<u32>(load<u32>(at)));
}

// @inline
export function copyVector(from: usize, to: usize): void {
  v128.store(to, v128.load(from));
  store<u64>(to, load<u64>(from, 16), 16);
}

// @inline
export function decodeDoubles(at: usize, vector: usize): void {
  const swap = v128.load(SWAP_DOUBLES);
  v128.store(vector, i8x16.swizzle(v128.load(at), swap));
  v128.store64_lane(vector, i8x16.swizzle(v128.load64_zero(at, 16), swap), 0, 16);
}

/** Three i16 as the i32 lanes x, y, z, 0. */
// @inline
export function shortsAt(at: usize): v128 {
  return i32x4.shr_s(i8x16.swizzle(v128.load(at), v128.load(SHORTS_TO_TOPS)), 16);
}

/** The i32 lanes 2 and 3 as f64. */
// @inline
export function convertHigh(lanes: v128): v128 {
  return f64x2.convert_low_i32x4_s(i64x2.shuffle(lanes, lanes, 1, 1));
}

/** The velocity that came before LpVec3. */
// @inline
export function decodeSteps(at: usize, vector: usize): void {
  const steps = shortsAt(at);
  const divisor = v128.load(STEPS_PER_BLOCK);
  v128.store(vector, f64x2.div(f64x2.convert_low_i32x4_s(steps), divisor));
  v128.store64_lane(vector, f64x2.div(convertHigh(steps), divisor), 0, 16);
}
