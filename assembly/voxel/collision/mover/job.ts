// The bodies of a block by their index, and the measures on which both ways of moving them agree.
import { STAGED_BODIES, SWEEP_NUMBERS } from '../layout';
import { IGNORED_IDS, JOB_IGNORES, POSITIONS } from './layout';

// A body's numbers, as byte offsets.
export const MIN = 0;
export const MAX = 24;
export const WANTED_MOVE = 48;

export const NO_ID: i32 = -1;
/**
 * The mover's skin, as shares of a side and of a coordinate. It is a quarter of a query's, so that no rounding makes
 * `overlapBoxes` find a body inside a voxel where the mover has left it.
 */
export const SIDE_SKIN: f64 = 2 ** -34;
export const PLACE_SKIN: f64 = 2 ** -44;
/** A body stands on a floor that is within so many skins of its core. */
export const STANDING_SKINS: f64 = 4;
/** A step may be higher than the caller's limit by this share of it, since 0.3 / 0.1 is less than 3. */
export const STEP_SLACK: f64 = 1 + 2 ** -20;

// @inline
export function numbersOf(index: u32): usize {
  return STAGED_BODIES + index * (8 * SWEEP_NUMBERS);
}

// @inline
export function positionOf(index: u32): usize {
  return POSITIONS + 24 * index;
}

// @inline
export function ignoredBy(index: u32): i32 {
  return load<i32>(JOB_IGNORES) === 0 ? NO_ID : load<i32>(IGNORED_IDS + 4 * index);
}
