// The paths of a run: asks for their samples, and combines the answers. Both walk the group's terms in one order.
//
//   requests: | term 0: a sample per object | its previous path, while blending | term 1 | ...
import { blendRotations, blendValues } from './blend';
import { isSet } from './channels';
import { combine, findTimeChannel, hasDefinitePosition, isRotation } from './groups';
import { clock, follow, image } from './image';
import {
  CHANNEL_CURVE,
  CHANNEL_PREVIOUS,
  CHANNEL_VALUE,
  CHANNEL_WEIGHT,
  COLOR,
  DEFINITE_POSITION,
  FLAG_WALLS,
  GROUP_FLAGS,
  GROUP_OWN_TERMS,
  GROUP_PATH_TERMS,
  GROUP_TERMS_END,
  HEADER_REQUEST_CURVES,
  HEADER_REQUEST_TIMES,
  NONE,
  OFFSET_POSITION,
  PROPERTY_COUNT,
  RECORD_BYTES,
  RECORD_INDEX,
  RECORD_LIFE_RATE,
  RECORD_SPAWN,
  RUN_OBJECTS,
  TERM_BYTES,
  TERM_CHANNEL,
  TERM_PROPERTY,
} from './layout';

/** For each property, the address of a vector per object of the run. Filled by `combinePaths`. */
export const PATH_VALUES = memory.data(PROPERTY_COUNT * 4, 16);

const NEUTRAL_SUMS = memory.data(RUN_OBJECTS * 16, 16);
const NEUTRAL_PRODUCTS = memory.data(RUN_OBJECTS * 16, 16);
// While a track has a `time`, which replaces the lives, colours and a wall's definite position are sampled at these.
const NATURAL_LIVES = memory.data(RUN_OBJECTS * 4, 16);
const CLAMPED_LIVES = memory.data(RUN_OBJECTS * 4, 16);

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

/**
 * Writes the life and the index of each object of a run, and appends its requests to the `requestCount` that the
 * block has. Returns the new count.
 */
export function requestPaths(
  group: usize,
  records: usize,
  count: u32,
  lives: usize,
  indices: usize,
  requestCount: u32,
): u32 {
  const bytes: usize = count << 2;
  const now = clock;
  for (let at: usize = 0; at < bytes; at += 4) {
    const record = load<usize>(records + at);
    store<f32>(lives + at, f32((now - load<f64>(record, RECORD_SPAWN)) * load<f64>(record, RECORD_LIFE_RATE)));
    store<u32>(indices + at, load<u32>(record, RECORD_INDEX));
  }

  let colorTimes = lives;
  let positionTimes = lives;
  const timeChannel = findTimeChannel(group);
  if (timeChannel !== 0) {
    // Colour belongs to Chroma, which knows nothing of Noodle's `time`.
    colorTimes = NATURAL_LIVES;
    copyWords(colorTimes, lives, bytes);
    const time = load<f32>(timeChannel, CHANNEL_VALUE);
    fillWords(lives, f32x4.splat(time), bytes);
    if (load<u32>(group, GROUP_FLAGS) & FLAG_WALLS && hasDefinitePosition(group)) {
      positionTimes = CLAMPED_LIVES;
      fillWords(positionTimes, f32x4.splat(max<f32>(0, min<f32>(time, 1))), bytes);
    }
  }

  const curves = follow(image, HEADER_REQUEST_CURVES);
  const times = follow(image, HEADER_REQUEST_TIMES);
  const ownTerms = follow(group, GROUP_OWN_TERMS);
  let next: usize = requestCount << 2;
  for (
    let term = follow(group, GROUP_PATH_TERMS), end = follow(group, GROUP_TERMS_END);
    term < end;
    term += TERM_BYTES
  ) {
    const property = load<u32>(term, TERM_PROPERTY);
    const isPosition = property === OFFSET_POSITION || property === DEFINITE_POSITION;
    const termTimes = select<usize>(colorTimes, select<usize>(positionTimes, lives, isPosition), property === COLOR);
    if (term >= ownTerms) {
      const field = ((term - ownTerms) / TERM_BYTES) * 4 + RECORD_BYTES;
      const to = curves + next;
      for (let at: usize = 0; at < bytes; at += 4) store<u32>(to + at, load<u32>(load<usize>(records + at) + field));
    } else {
      const channel = follow(term, TERM_CHANNEL);
      if (!isSet(channel)) continue;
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
 * is added to the offset. A rotation without a path must be skipped; any other property is then neutral.
 */
export function combinePaths(group: usize, samples: usize, count: u32): u32 {
  for (let at = 0; at < PROPERTY_COUNT * 4; at += 4) store<usize>(PATH_VALUES + at, NEUTRAL_PRODUCTS);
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
    const target = select<u32>(OFFSET_POSITION, property, property === DEFINITE_POSITION);
    const slot = PATH_VALUES + (target << 2);
    if (setBits & (1 << target)) {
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
