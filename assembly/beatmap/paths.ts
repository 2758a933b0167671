// The paths of a run: asks for their samples, and combines the answers. Both walk the group's terms in one order.
//
//   requests: | term 0: a sample per object | its previous path, while blending | term 1 | ...
import { HALF } from '../points/block';
import { blendRotations, blendValues } from './blend';
import { isSet } from './channels';
import { hasDefinitePosition } from './groups';
import { follow, image, isMirrored } from './image';
import {
  CHANNEL_CURVE,
  CHANNEL_PREVIOUS,
  CHANNEL_WEIGHT,
  COLOR,
  DEFINITE_POSITION,
  GROUP_OWN_TERMS,
  GROUP_PATH_TERMS,
  GROUP_TERMS_END,
  HEADER_REQUEST_CURVES,
  HEADER_REQUEST_TIMES,
  LOOK_POSITION,
  NONE,
  OFFSET_POSITION,
  RUN_OBJECTS,
  TERM_BYTES,
  TERM_CHANNEL,
  TERM_PROPERTY,
} from './layout';
import { COLOR_LIVES, LIVES, PHASES } from './progress';
import { combine, has, isRotation, mirror } from './terms';

/** For each property, the address of a vector per object of the run. Filled by `combinePaths`. */
const PATH_VALUES = memory.data((LOOK_POSITION + 1) * 4, 16);

const NEUTRAL_SUMS = memory.data(RUN_OBJECTS * 16, 16);
const NEUTRAL_PRODUCTS = memory.data(RUN_OBJECTS * 16, 16);
const LOOK_LIVES = memory.data(RUN_OBJECTS * 4, 16);

for (let at = 0; at < RUN_OBJECTS * 16; at += 4) store<f32>(NEUTRAL_PRODUCTS + at, 1);

// These two work on whole vectors, so they store up to three words too many.

// @inline
function fillWords(to: usize, words: v128, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, words);
}

// @inline
function copyWords(to: usize, from: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
}

// @inline
export function pathValues(property: u32): usize {
  return load<usize>(PATH_VALUES + (property << 2));
}

/** Where a property's paths are sampled, a float for each object. */
// @inline
function timesOf(property: u32, group: usize, progress: usize, bytes: usize): usize {
  if (property === LOOK_POSITION) {
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(LOOK_LIVES + at, f32x4.pmin(v128.load(progress + at, LIVES), v128.load32_splat(HALF)));
    }
    return LOOK_LIVES;
  }
  const isDefinite = property === DEFINITE_POSITION || (property === OFFSET_POSITION && hasDefinitePosition(group));
  return progress + select<usize>(COLOR_LIVES, select<usize>(PHASES, LIVES, isDefinite), property === COLOR);
}

/** Appends the requests of a run to the `requestCount` that the block has, and returns the new count. */
export function requestPaths(group: usize, records: usize, count: u32, progress: usize, requestCount: u32): u32 {
  const bytes: usize = count << 2;
  const curves = follow(image, HEADER_REQUEST_CURVES);
  const times = follow(image, HEADER_REQUEST_TIMES);
  const ownTerms = follow(group, GROUP_OWN_TERMS);
  let next: usize = requestCount << 2;
  for (
    let term = follow(group, GROUP_PATH_TERMS), end = follow(group, GROUP_TERMS_END);
    term < end;
    term += TERM_BYTES
  ) {
    const source = load<u32>(term, TERM_CHANNEL);
    if (term < ownTerms && !isSet(image + source)) continue;
    const termTimes = timesOf(load<u32>(term, TERM_PROPERTY), group, progress, bytes);
    if (term >= ownTerms) {
      const to = curves + next;
      for (let at: usize = 0; at < bytes; at += 4) store<u32>(to + at, load<u32>(load<usize>(records + at) + source));
    } else {
      const channel = image + source;
      fillWords(curves + next, v128.load32_splat(channel, CHANNEL_CURVE), bytes);
      if (load<i32>(channel, CHANNEL_PREVIOUS) !== NONE) {
        copyWords(times + next, termTimes, bytes);
        next += bytes;
        fillWords(curves + next, v128.load32_splat(channel, CHANNEL_PREVIOUS), bytes);
      }
    }
    copyWords(times + next, termTimes, bytes);
    next += bytes;
  }
  return u32(next >> 2);
}

/**
 * Fills PATH_VALUES from the run's samples, and returns a bit for each property that has a path. A definite position
 * is added to the offset. Without a path, the offset and the factors are neutral, and anything else must be skipped.
 */
export function combinePaths(group: usize, samples: usize, count: u32): u32 {
  const products = i32x4.splat(i32(NEUTRAL_PRODUCTS));
  v128.store(PATH_VALUES, products);
  v128.store(PATH_VALUES, products, 16);
  store<usize>(PATH_VALUES, NEUTRAL_SUMS, OFFSET_POSITION * 4);
  const bytes: usize = count << 4;
  const ownTerms = follow(group, GROUP_OWN_TERMS);
  let next = samples;
  let setBits: u32 = 0;
  for (
    let term = follow(group, GROUP_PATH_TERMS), end = follow(group, GROUP_TERMS_END);
    term < end;
    term += TERM_BYTES
  ) {
    const values = next;
    const property = load<u32>(term, TERM_PROPERTY);
    if (term < ownTerms) {
      const channel = follow(term, TERM_CHANNEL);
      if (!isSet(channel)) continue;
      if (load<i32>(channel, CHANNEL_PREVIOUS) !== NONE) {
        next += bytes;
        if (isRotation(property)) blendRotations(next, values, count, load<f32>(channel, CHANNEL_WEIGHT));
        else blendValues(next, values, count, load<f32>(channel, CHANNEL_WEIGHT));
      }
    }
    next += bytes;
    if (isMirrored()) mirror(values, count, property);
    const target = select<u32>(OFFSET_POSITION, property, property === DEFINITE_POSITION);
    const slot = PATH_VALUES + (target << 2);
    if (has(setBits, target)) {
      const earlier = load<usize>(slot);
      for (let at: usize = 0; at < bytes; at += 16) {
        v128.store(values + at, combine(target, v128.load(earlier + at), v128.load(values + at)));
      }
    }
    store<usize>(slot, values);
    setBits |= (1 << target) | (1 << property);
  }
  return setBits;
}
