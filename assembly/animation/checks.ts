// Checks the values of a crowd. Each function returns the index of the first bad item, or -1.
import { MATRIX_BYTES, QUATERNION_BYTES } from './layout';
import { dot } from './quaternions';
import { LAST_ROW_TOLERANCE, MAX_MAGNITUDE, MIN_QUATERNION_LENGTH } from './tolerances';

const MAGNITUDE_BITS = 0x7fffffff;

/** The first word of `count` that exceeds `limit` once masked. */
// @inline
function findAbove(words: usize, count: u32, mask: u32, limit: u32): i32 {
  const masks = i32x4.splat(mask);
  let highest = i32x4.splat(0);
  let at = words;
  const end = words + count * 4;
  for (; at + 16 <= end; at += 16) highest = i32x4.max_u(highest, v128.and(v128.load(at), masks));
  for (; at < end; at += 4) highest = i32x4.max_u(highest, v128.and(v128.load32_splat(at), masks));
  if (!v128.any_true(i32x4.gt_u(highest, i32x4.splat(limit)))) return -1;
  let index = 0;
  while ((load<u32>(words + index * 4) & mask) <= limit) index++;
  return index;
}

export function findBadClip(clips: usize, count: u32, clipCount: u32): i32 {
  return clipCount === 0 ? 0 : findAbove(clips, count, ~0, clipCount - 1);
}

export function findNonFinite(floats: usize, count: u32): i32 {
  return findAbove(floats, count, MAGNITUDE_BITS, reinterpret<u32>(f32.MAX_VALUE));
}

/** A share lies from 0 to 1. */
export function findBadShare(shares: usize, count: i32): i32 {
  for (let index = 0; index < count; index++) {
    const share = load<f32>(shares + index * 4);
    if (!(share >= 0 && share <= 1)) return index;
  }
  return -1;
}

/** A quaternion must be one that can be normalised. */
export function findBadTurn(rotations: usize, count: i32): i32 {
  for (let index = 0; index < count; index++) {
    const rotation = v128.load(rotations + index * QUATERNION_BYTES);
    const isInRange = i32x4.all_true(f32x4.le(f32x4.abs(rotation), f32x4.splat(f32(MAX_MAGNITUDE))));
    if (!isInRange || dot(rotation, rotation) < f32(MIN_QUATERNION_LENGTH * MIN_QUATERNION_LENGTH)) return index;
  }
  return -1;
}

/** A placement must be finite, and have the last row 0, 0, 0, 1. */
export function findBadPlacement(placements: usize, count: i32): i32 {
  const limits = f32x4.replace_lane(f32x4.splat(f32.MAX_VALUE), 3, f32(LAST_ROW_TOLERANCE));
  const corner = f32x4(0, 0, 0, 1);
  for (let index = 0; index < count; index++) {
    const at = placements + index * MATRIX_BYTES;
    const x = f32x4.le(f32x4.abs(v128.load(at)), limits);
    const y = f32x4.le(f32x4.abs(v128.load(at, 16)), limits);
    const z = f32x4.le(f32x4.abs(v128.load(at, 32)), limits);
    const origin = f32x4.le(f32x4.abs(f32x4.sub(v128.load(at, 48), corner)), limits);
    if (!i32x4.all_true(v128.and(v128.and(x, y), v128.and(z, origin)))) return index;
  }
  return -1;
}
