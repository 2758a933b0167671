// The rules for one vector, in f64. assembly/lpvec3/layout.ts draws the format.
import {
  CODE_MASK,
  LOW_SCALE_MASK,
  MAX_CODE,
  MAX_SCALE,
  MAX_VECTOR_BYTES,
  MIDDLE_CODE,
  MORE_SCALE_BIT,
  WORD_BYTES,
  ZERO_THRESHOLD,
} from '../../assembly/lpvec3/layout.js';
import { expectChoice, expectNumber } from '../core/arguments.js';
import { KinevoxError } from '../core/errors.js';

/**
 * What to do with values that the format cannot hold. `'strict'`: a NaN makes the whole vector zero, and a magnitude
 * over 2^34 - 1 is an error. `'game'`: a NaN component becomes 0, and magnitudes are clamped.
 */
export type Rules = 'strict' | 'game';

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export function isStrict(rules: Rules = 'strict'): boolean {
  if (rules !== 'strict' && rules !== 'game') expectChoice('rules', rules, ['strict', 'game']);
  return rules === 'strict';
}

export function expectComponents({ x, y, z }: Vector): void {
  expectNumber('x', x);
  expectNumber('y', y);
  expectNumber('z', z);
}

function malformed(code: string, problem: string, offset: number, index: number | undefined): KinevoxError {
  const place = index === undefined ? { offset } : { offset, index };
  return new KinevoxError(code, `LpVec3 ${index === undefined ? '' : `${index} `}at byte ${offset} ${problem}`, place);
}

function cut(bytes: Uint8Array, offset: number, index: number | undefined): KinevoxError {
  return malformed('truncated', `is cut off: the input ends at byte ${bytes.length}`, offset, index);
}

function component(code: number, scale: number): number {
  return (Math.min(code & CODE_MASK, MAX_CODE) / MIDDLE_CODE - 1) * scale;
}

/** Decodes into `vector` and returns the size in bytes. `index` is for errors. */
export function readVector(bytes: Uint8Array, offset: number, vector: Vector, index?: number): number {
  const first = bytes[offset];
  if (first === 0) {
    vector.x = vector.y = vector.z = 0;
    return 1;
  }
  let size = WORD_BYTES;
  if (offset + size > bytes.length) throw cut(bytes, offset, index);
  let scale = first & LOW_SCALE_MASK;
  if (first & MORE_SCALE_BIT) {
    let highScale = 0;
    for (let byte = 0x80; byte >= 0x80; size++) {
      if (offset + size >= bytes.length) throw cut(bytes, offset, index);
      if (size === MAX_VECTOR_BYTES) throw malformed('varint-too-long', 'has a scale of over 5 bytes', offset, index);
      byte = bytes[offset + size];
      highScale |= (byte & 0x7f) << (7 * (size - WORD_BYTES));
    }
    scale += 4 * (highScale >>> 0);
  }
  const high = (bytes[offset + 2] << 24) | (bytes[offset + 3] << 16) | (bytes[offset + 4] << 8) | bytes[offset + 5];
  vector.x = component((first >> 3) | (bytes[offset + 1] << 5) | (high << 13), scale);
  vector.y = component(high >> 2, scale);
  vector.z = component(high >> 17, scale);
  return size;
}

function sanitize(value: number): number {
  return Math.abs(value) <= MAX_SCALE ? value : (Math.sign(value) || 0) * MAX_SCALE;
}

/** The scale that `vector` is sent with, or 0 for the one-byte form. `index` is for errors. */
export function scaleOf({ x, y, z }: Vector, strict: boolean, index?: number): number {
  let largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  if (!(largest <= MAX_SCALE)) {
    if (strict && largest > MAX_SCALE) {
      const name = index === undefined ? 'The vector' : `Vector ${index}`;
      const message = `${name} (${x}, ${y}, ${z}) exceeds ${MAX_SCALE}, the largest LpVec3; the 'game' rules clamp it`;
      throw new KinevoxError('out-of-range', message, index === undefined ? {} : { index });
    }
    largest = strict ? 0 : Math.max(Math.abs(sanitize(x)), Math.abs(sanitize(y)), Math.abs(sanitize(z)));
  }
  return largest < ZERO_THRESHOLD ? 0 : Math.ceil(largest);
}

export function sizeForScale(scale: number): number {
  if (scale === 0) return 1;
  let size = WORD_BYTES;
  for (let highScale = (scale / 4) >>> 0; highScale > 0; highScale >>>= 7) size++;
  return size;
}

/** Small enough that V8 always inlines it. A call would allocate its arguments. */
function codeOf(value: number, scale: number): number {
  return ((value / scale + 1) * MIDDLE_CODE + 0.5) | 0;
}

/** Encodes with the result of `scaleOf`, and returns the offset after the vector. */
export function writeVector(vector: Vector, scale: number, bytes: Uint8Array, offset: number): number {
  if (scale === 0) {
    bytes[offset] = 0;
    return offset + 1;
  }
  const isSane = Math.abs(vector.x) + Math.abs(vector.y) + Math.abs(vector.z) <= MAX_SCALE;
  const x = codeOf(isSane ? vector.x : sanitize(vector.x), scale);
  const y = codeOf(isSane ? vector.y : sanitize(vector.y), scale);
  const z = codeOf(isSane ? vector.z : sanitize(vector.z), scale);
  const high = (x >> 13) | (y << 2) | (z << 17);
  let highScale = (scale / 4) >>> 0;
  bytes[offset] = (x << 3) | (highScale > 0 ? MORE_SCALE_BIT : 0) | (scale & LOW_SCALE_MASK);
  bytes[offset + 1] = x >> 5;
  bytes[offset + 2] = high >> 24;
  bytes[offset + 3] = high >> 16;
  bytes[offset + 4] = high >> 8;
  bytes[offset + 5] = high;
  let end = offset + WORD_BYTES;
  for (; highScale > 0; highScale >>>= 7) bytes[end++] = highScale > 0x7f ? highScale | 0x80 : highScale;
  return end;
}
