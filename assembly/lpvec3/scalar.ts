// One vector at a time, in every form. The SIMD paths leave to this what is rare.
import { fault, readVarInt, take, writeVarInt } from './cursor';
import {
  CODE_MASK,
  LOW_SCALE_MASK,
  MAX_CODE,
  MAX_SCALE,
  MIDDLE_CODE,
  MORE_SCALE_BIT,
  WORD_BYTES,
  ZERO_THRESHOLD,
} from './layout.js';

// @inline
export function loadFloat(at: usize, index: usize, floatBytes: usize): f64 {
  return floatBytes === 4 ? f64(load<f32>(at + 4 * index)) : load<f64>(at + 8 * index);
}

function storeFloat(at: usize, index: usize, floatBytes: usize, value: f64): void {
  if (floatBytes === 4) store<f32>(at + 4 * index, f32(value));
  else store<f64>(at + 8 * index, value);
}

/** Decodes the vector at the cursor into `stride` floats. After a fault nothing is stored. */
export function readVector(out: usize, floatBytes: usize, stride: usize): void {
  const at = take(1);
  const first = u32(load<u8>(at));
  let scale = f64(first & LOW_SCALE_MASK);
  if (first !== 0) take(WORD_BYTES - 1);
  if (first & MORE_SCALE_BIT) scale += 4 * f64(readVarInt());
  if (fault) return;
  let codes = ((u64(bswap<u32>(load<u32>(at, 2))) << 16) | u64(load<u16>(at))) >> 3;
  for (let axis: usize = 0; axis < stride; axis++) {
    const code = min<u32>(u32(codes) & CODE_MASK, MAX_CODE);
    storeFloat(out, axis, floatBytes, first === 0 || axis === 3 ? 0 : (f64(code) / MIDDLE_CODE - 1) * scale);
    codes >>= 15;
  }
}

/** The 'game' rules for one component. */
export function sanitize(value: f64): f64 {
  return isNaN(value) ? 0 : max(-MAX_SCALE, min(value, MAX_SCALE));
}

function codeOf(value: f64, scale: f64): u64 {
  return u64(i32((value / scale + 1) * MIDDLE_CODE + 0.5));
}

/** Encodes the vector at `input`. Returns the address after it, or 0 if the strict rules refuse it. */
export function writeVector(at: usize, input: usize, floatBytes: usize, strict: bool): usize {
  let x = loadFloat(input, 0, floatBytes);
  let y = loadFloat(input, 1, floatBytes);
  let z = loadFloat(input, 2, floatBytes);
  let largest = max(abs(x), max(abs(y), abs(z)));
  if (!(largest <= MAX_SCALE)) {
    if (strict && !isNaN(largest)) return 0;
    x = sanitize(x);
    y = sanitize(y);
    z = sanitize(z);
    largest = strict ? 0 : max(abs(x), max(abs(y), abs(z)));
  }
  if (largest < ZERO_THRESHOLD) {
    store<u8>(at, 0);
    return at + 1;
  }
  const scale = ceil(largest);
  const highScale = u32(i64(scale) >> 2);
  const markers = (i64(scale) & LOW_SCALE_MASK) | (highScale ? MORE_SCALE_BIT : 0);
  const word = markers | (codeOf(x, scale) << 3) | (codeOf(y, scale) << 18) | (codeOf(z, scale) << 33);
  store<u16>(at, u16(word));
  store<u32>(at, bswap<u32>(u32(word >> 16)), 2);
  return highScale ? writeVarInt(at + WORD_BYTES, highScale) : at + WORD_BYTES;
}
