// What the objects of a group share in a frame: their parent, and the combined values of their tracks.

import { add, mul, ONES } from '../core/vectors';
import { multiplyQuaternions } from '../points/quaternion';
import { isSet, updateChannel } from './channels';
import { follow } from './image';
import {
  CHANNEL_CURVE,
  CHANNEL_VALUE,
  DEFINITE_POSITION,
  GROUP_NODE_AT_SPAWN,
  GROUP_OWN_TERMS,
  GROUP_PARENT,
  GROUP_PARENT_TERMS,
  GROUP_PATH_TERMS,
  GROUP_TERMS_END,
  GROUP_TIME_TERMS,
  GROUP_VALUE_TERMS,
  LOCAL_ROTATION,
  NONE,
  OFFSET_POSITION,
  PROPERTY_COUNT,
  TERM_BYTES,
  TERM_CHANNEL,
  TERM_PROPERTY,
  WORLD_ROTATION,
} from './layout';
import { requestNode } from './nodes';

/** A vector for each property, filled by `combineTrackValues`. */
export const TRACK_VALUES = memory.data(PROPERTY_COUNT * 16, 16);

// @inline
export function isRotation(property: u32): bool {
  return property === WORLD_ROTATION || property === LOCAL_ROTATION;
}

/** Updates every channel that the group reads, and picks its parent. */
export function updateGroup(group: usize): void {
  const terms = follow(group, GROUP_PARENT_TERMS);
  for (let term = terms, end = follow(group, GROUP_OWN_TERMS); term < end; term += TERM_BYTES) {
    updateChannel(follow(term, TERM_CHANNEL));
  }
  // An object spawns under the parent of its last track that has one. Each later parent takes it over.
  const atSpawn = load<i32>(group, GROUP_NODE_AT_SPAWN);
  let parent = NONE;
  for (let term = terms, end = follow(group, GROUP_TIME_TERMS); term < end; term += TERM_BYTES) {
    const node = load<i32>(follow(term, TERM_CHANNEL), CHANNEL_CURVE);
    if (node > parent || (node !== NONE && parent <= atSpawn)) parent = node;
  }
  store<i32>(group, parent, GROUP_PARENT);
  if (parent !== NONE) requestNode(parent);
}

/** The first of the group's `time` channels that is set, or 0. */
// @inline
export function findTimeChannel(group: usize): usize {
  for (let term = follow(group, GROUP_TIME_TERMS); term < follow(group, GROUP_VALUE_TERMS); term += TERM_BYTES) {
    if (isSet(follow(term, TERM_CHANNEL))) return follow(term, TERM_CHANNEL);
  }
  return 0;
}

export function hasDefinitePosition(group: usize): bool {
  const ownTerms = follow(group, GROUP_OWN_TERMS);
  for (let term = follow(group, GROUP_PATH_TERMS); term < follow(group, GROUP_TERMS_END); term += TERM_BYTES) {
    if (load<u32>(term, TERM_PROPERTY) !== DEFINITE_POSITION) continue;
    if (term >= ownTerms || isSet(follow(term, TERM_CHANNEL))) return true;
  }
  return false;
}

/**
 * Fills TRACK_VALUES, and returns a bit for each property that is set. An unset rotation must be skipped; any
 * other unset property is neutral.
 */
// @inline
export function combineTrackValues(group: usize): u32 {
  const ones = v128.load(ONES);
  for (let at = 0; at < PROPERTY_COUNT * 16; at += 16) v128.store(TRACK_VALUES + at, ones);
  v128.store(TRACK_VALUES, f32x4.splat(0), OFFSET_POSITION * 16);
  let setBits: u32 = 0;
  for (let term = follow(group, GROUP_VALUE_TERMS); term < follow(group, GROUP_PATH_TERMS); term += TERM_BYTES) {
    const channel = follow(term, TERM_CHANNEL);
    if (!isSet(channel)) continue;
    const property = load<u32>(term, TERM_PROPERTY);
    const slot = TRACK_VALUES + (property << 4);
    const value = v128.load(channel, CHANNEL_VALUE);
    v128.store(slot, setBits & (1 << property) ? combine(property, v128.load(slot), value) : value);
    setBits |= 1 << property;
  }
  return setBits;
}

// @inline
export function combine(property: u32, first: v128, second: v128): v128 {
  if (isRotation(property)) return multiplyQuaternions(first, second);
  return property === OFFSET_POSITION ? add(first, second) : mul(first, second);
}
