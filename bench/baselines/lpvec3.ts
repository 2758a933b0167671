// LpVec3 in plain JavaScript, with the kernels' tricks: no branch on the common forms, and no division.
// Each function is short enough for V8 to inline. Buffers need 8 spare bytes at their end.
import { LpVec3 } from 'kinevox/lpvec3';

type Floats = Float64Array | Float32Array;

const ZERO_THRESHOLD = 1 / 32766;
/** code / 16383 - 1, by code. */
const UNITS = Float64Array.from({ length: 32768 }, (_, code) => Math.min(code, 32766) / 16383 - 1);
/** By scale: from a component to its code in 16.16 fixed point. */
const FACTORS = Float64Array.from({ length: 512 }, (_, scale) => (16383 * 65536) / Math.max(scale, 1));
/** The middle code, a half to round it, and a half to round the fraction. */
const CODE_BIAS = 16383.5 * 65536 + 0.5;

function readLong(view: DataView, start: number, out: Floats, index: number): number {
  const low = view.getUint16(start, true);
  const high = view.getInt32(start + 2);
  let at = start + 6;
  let highScale = 0;
  for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) {
    byte = view.getUint8(at++);
    highScale |= (byte & 0x7f) << shift;
  }
  const scale = (low & 3) + 4 * (highScale >>> 0);
  out[index] = UNITS[((low >> 3) | (high << 13)) & 0x7fff] * scale;
  out[index + 1] = UNITS[(high >> 2) & 0x7fff] * scale;
  out[index + 2] = UNITS[high >>> 17] * scale;
  return at;
}

/** Returns the offset after the vector. */
export function readVector(view: DataView, at: number, out: Floats, index: number): number {
  const low = view.getUint16(at, true);
  const first = low & 0xff;
  const more = (first << 29) >> 31;
  const highScale = view.getUint8(at + 6) & more;
  if (highScale > 0x7f) return readLong(view, at, out, index);
  const isLong = -first >> 31;
  // The one-byte form takes the largest code, which times its scale of 0 is +0.
  const high = view.getInt32(at + 2) | ~isLong;
  const scale = (first & 3) | (highScale << 2);
  out[index] = UNITS[((low >> 3) | (high << 13)) & 0x7fff] * scale;
  out[index + 1] = UNITS[(high >> 2) & 0x7fff] * scale;
  out[index + 2] = UNITS[high >>> 17] * scale;
  return (at + 1 + (isLong & (5 - more))) | 0;
}

/** Returns the number of vectors. */
export function decodeAll(view: DataView, start: number, end: number, out: Floats): number {
  let index = 0;
  for (let at = start; at < end; index += 3) at = readVector(view, at, out, index);
  return index / 3;
}

const rare = new LpVec3();
const GAME_RULES = { rules: 'game' } as const;
const rareBytes = new Uint8Array(11);

function writeExactly(xyz: Floats, index: number, view: DataView, at: number): number {
  rare.x = xyz[index];
  rare.y = xyz[index + 1];
  rare.z = xyz[index + 2];
  const size = rare.encodeInto(rareBytes, 0, GAME_RULES);
  for (let i = 0; i < size; i++) view.setUint8(at + i, rareBytes[i]);
  return at + size;
}

/** Math.max on doubles compiles to branches. */
function larger(a: number, b: number): number {
  return a - ((a - b) & ((a - b) >> 31));
}

/** 0 for the one-byte form, and -1 for a large value or a NaN. */
function shortScale(x: number, y: number, z: number): number {
  if (!(x + y + z <= 511)) return -1;
  const isLong = +(x >= ZERO_THRESHOLD) | +(y >= ZERO_THRESHOLD) | +(z >= ZERO_THRESHOLD);
  return larger(Math.ceil(x) | 0, larger(Math.ceil(y) | 0, Math.ceil(z) | 0)) & -isLong;
}

function writeCodes(x: number, y: number, z: number, scale: number, view: DataView, at: number): number {
  const more = (3 - scale) >> 31;
  const isLong = -scale >> 31;
  view.setUint16(at, ((x << 3) | (more & 4) | (scale & 3)) & isLong, true);
  view.setInt32(at + 2, (x >> 13) | (y << 2) | (z << 17));
  view.setUint8(at + 6, scale >> 2);
  return (at + 1 + (isLong & (5 - more))) | 0;
}

/** Returns the offset after the vector. */
export function writeVector(xyz: Floats, index: number, view: DataView, at: number): number {
  const scale = shortScale(Math.abs(xyz[index]), Math.abs(xyz[index + 1]), Math.abs(xyz[index + 2]));
  const factor = FACTORS[scale & 511];
  const x = (xyz[index] * factor + CODE_BIAS) | 0;
  const y = (xyz[index + 1] * factor + CODE_BIAS) | 0;
  const z = (xyz[index + 2] * factor + CODE_BIAS) | 0;
  // Where a fraction is 0, the reciprocal may have rounded the other way.
  if (scale < 0 || x << 16 === 0 || y << 16 === 0 || z << 16 === 0) return writeExactly(xyz, index, view, at);
  return writeCodes(x >> 16, y >> 16, z >> 16, scale, view, at);
}

/** Returns the number of bytes. */
export function encodeAll(xyz: Floats, view: DataView): number {
  let at = 0;
  for (let index = 0; index < xyz.length; index += 3) at = writeVector(xyz, index, view, at);
  return at;
}
