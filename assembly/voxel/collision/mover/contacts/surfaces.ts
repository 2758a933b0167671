// What is left of a move after a contact.
import { later } from '../../../query/lanes';
import { JOB_UP } from '../layout';
import { addScaled, copy, cross, dot, lengthOf, normalize, scale, VECTOR_BYTES, ZERO } from './vectors';

/** A surface is ground if its normal has this much of up, which is a slope of a little over 45 degrees. */
export const LEAST_GROUND_RISE: f64 = 0.7;
/** Rounding leaves less than this share of a vector in a direction that it has no part in. */
export const NOISE: f64 = 1e-12;

/** The normals of the last two contacts, the later first. Zero where there is none. */
const EARLIER = memory.data(2 * VECTOR_BYTES, 8);
/** What is left of the level move that the body wanted. A steep slope adds to a move's, by turning a fall aside. */
const WALK = memory.data(VECTOR_BYTES, 8);
const BEFORE = memory.data(VECTOR_BYTES, 8);
const LEVEL = memory.data(VECTOR_BYTES, 8);
const CREASE = memory.data(VECTOR_BYTES, 8);

/** Begins a move that has met no surface yet. */
export function beginMove(move: usize): void {
  copy(EARLIER, ZERO);
  copy(EARLIER + VECTOR_BYTES, ZERO);
  addScaled(WALK, move, JOB_UP, -riseOf(move));
}

/** Leaves what remains of a move after a share of it is made. */
export function useUp(move: usize, share: f64): void {
  scale(move, move, 1 - share);
  scale(WALK, WALK, 1 - share);
}

// @inline
export function riseOf(vector: usize): f64 {
  return dot(vector, JOB_UP);
}

/** Sets `to` to the level direction in which a surface faces. Returns how much of the normal that is, or 0. */
export function facingOf(to: usize, normal: usize): f64 {
  addScaled(to, normal, JOB_UP, -riseOf(normal));
  return normalize(to, 1e-6);
}

function isSteepSlope(normal: usize): bool {
  const rise = riseOf(normal);
  return rise > NOISE && rise < LEAST_GROUND_RISE;
}

function takeAway(move: usize, normal: usize): void {
  addScaled(move, move, normal, later(0, -dot(move, normal)));
}

/** Ground keeps the level part of a move, so nobody slips on it. A steeper slope is never climbed. */
function turnAlong(move: usize, normal: usize): void {
  const rise = riseOf(normal);
  if (rise >= LEAST_GROUND_RISE) {
    addScaled(move, move, JOB_UP, -dot(move, normal) / rise);
    return;
  }
  if (rise > NOISE && facingOf(LEVEL, normal) > 0) takeAway(move, LEVEL);
  takeAway(move, normal);
}

function goesInto(move: usize, normal: usize): bool {
  return dot(move, normal) < -NOISE * lengthOf(BEFORE);
}

/** Between two surfaces, a move follows the line in which they meet. Returns whether they hold up a falling body. */
function followCrease(move: usize, normal: usize, other: usize, third: usize): bool {
  const fall = -riseOf(BEFORE);
  const canHold = fall > 0 && later(riseOf(normal), riseOf(other)) > NOISE;
  cross(CREASE, normal, other);
  if (normalize(CREASE, 1e-9) === 0) {
    copy(move, ZERO);
    return canHold;
  }
  const slope = riseOf(CREASE);
  const isWalkable = 1 - slope * slope >= LEAST_GROUND_RISE * LEAST_GROUND_RISE;
  const isHeld = canHold && isWalkable;
  scale(move, CREASE, dot(isHeld ? WALK : BEFORE, CREASE));
  const climbs = !isWalkable && riseOf(move) > later(0, -fall);
  if (climbs) scale(move, CREASE, -fall * slope);
  if (!goesInto(move, third)) return isHeld;
  copy(move, ZERO);
  return canHold;
}

/** Turns a move that has met a surface, so that it goes into none that it has met. Returns whether it is on ground. */
export function deflect(move: usize, normal: usize): bool {
  const last = EARLIER;
  const previous = EARLIER + VECTOR_BYTES;
  const isGround = riseOf(normal) >= LEAST_GROUND_RISE;
  // Sliding ends at the foot of a slope.
  if (isGround && (isSteepSlope(last) || isSteepSlope(previous))) addScaled(move, WALK, JOB_UP, riseOf(move));
  copy(BEFORE, move);
  turnAlong(move, normal);
  let isHeld = false;
  if (goesInto(move, last)) isHeld = followCrease(move, normal, last, previous);
  else if (goesInto(move, previous)) isHeld = followCrease(move, normal, previous, last);
  copy(previous, last);
  copy(last, normal);
  return isHeld || isGround;
}
