// Combines the values of several tracks, for a group of objects or for a node.
import { add, mul, ONES } from '../core/vectors';
import { multiplyQuaternions } from '../points/quaternion';
import { isSet, updateChannel } from './channels';
import { follow, isMirrored } from './image';
import {
  CHANNEL_VALUE,
  DEFINITE_POSITION,
  LOCAL_ROTATION,
  OFFSET_POSITION,
  PROPERTY_COUNT,
  SCALE,
  TERM_BYTES,
  TERM_CHANNEL,
  TERM_PROPERTY,
  WORLD_ROTATION,
} from './layout';

/** A vector for each property, filled by `combineTrackValues`. */
export const TRACK_VALUES = memory.data(PROPERTY_COUNT * 16, 16);

export const MIRROR_VECTOR = memory.data<f32>([-1, 1, 1, 1], 16);
const MIRROR_ROTATION = memory.data<f32>([1, -1, -1, 1], 16);

// @inline
export function isRotation(property: u32): bool {
  return property === WORLD_ROTATION || property === LOCAL_ROTATION;
}

// @inline
function isPosition(property: u32): bool {
  return property === OFFSET_POSITION || property >= u32(DEFINITE_POSITION);
}

// @inline
export function has(bits: u32, property: u32): bool {
  return (bits & (1 << property)) !== 0;
}

// @inline
export function trackValue(property: u32): v128 {
  return v128.load(TRACK_VALUES + (property << 4));
}

// @inline
export function combine(property: u32, first: v128, second: v128): v128 {
  if (isRotation(property)) return multiplyQuaternions(first, second);
  return isPosition(property) ? add(first, second) : mul(first, second);
}

/** Mirrors `count` values of a position or a rotation. A scale is mirrored once, after all its terms. */
export function mirror(values: usize, count: u32, property: u32): void {
  if (property >= u32(SCALE) && !isPosition(property)) return;
  const signs = v128.load(isRotation(property) ? MIRROR_ROTATION : MIRROR_VECTOR);
  for (let at = values; at < values + (count << 4); at += 16) v128.store(at, mul(v128.load(at), signs));
}

// @inline
export function updateTerms(first: usize, end: usize): void {
  for (let term = first; term < end; term += TERM_BYTES) updateChannel(follow(term, TERM_CHANNEL));
}

/**
 * Fills TRACK_VALUES, and returns a bit for each property that is set. Where a property is unset, the offset and the
 * factors are neutral, and any other value must be skipped.
 */
export function combineTrackValues(first: usize, end: usize): u32 {
  const ones = v128.load(ONES);
  v128.store(TRACK_VALUES, f32x4.splat(0), OFFSET_POSITION * 16);
  // The scale, the colour, both dissolves and `interactable`.
  v128.store(TRACK_VALUES, ones, SCALE * 16);
  v128.store(TRACK_VALUES, ones, SCALE * 16 + 16);
  v128.store(TRACK_VALUES, ones, SCALE * 16 + 32);
  v128.store(TRACK_VALUES, ones, SCALE * 16 + 48);
  v128.store(TRACK_VALUES, ones, SCALE * 16 + 64);
  let setBits: u32 = 0;
  for (let term = first; term < end; term += TERM_BYTES) {
    const channel = follow(term, TERM_CHANNEL);
    if (!isSet(channel)) continue;
    const property = load<u32>(term, TERM_PROPERTY);
    const slot = TRACK_VALUES + (property << 4);
    const value = v128.load(channel, CHANNEL_VALUE);
    v128.store(slot, has(setBits, property) ? combine(property, v128.load(slot), value) : value);
    setBits |= 1 << property;
  }
  if (isMirrored()) {
    for (let bits = setBits; bits !== 0; bits &= bits - 1) mirror(TRACK_VALUES + (ctz(bits) << 4), 1, ctz(bits));
  }
  return setBits;
}
