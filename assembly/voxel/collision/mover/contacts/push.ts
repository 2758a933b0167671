// Frees a body from the voxels that it overlaps, by the shortest way. A push is at most half a side of the body on each
// axis, so the body's old and new places overlap, and it cannot come out behind a wall.
import { later } from '../../../query/lanes';
import { partOf } from '../../frame';
import { JOB_UP } from '../layout';
import { clearOf, enterContact, overlaps, SIDES } from './probe';
import { addScaled, copy, dot, lengthOf, setPart, VECTOR_BYTES, ZERO } from './vectors';

/** Less than a sweep's skin, so that whatever a sweep starts in is found. */
const PUSH_SKINS: f64 = 0.5;
/** A flat body may be pushed by this share of a voxel. */
const LEAST_REACH: f64 = 2 ** -10;
/** The places that one search tries. A body that is smaller than two voxels each way has fewer. */
const MOST_PLACES = 256;
const MOST_DEPTH = 24;

// The way out of a voxel in each of six directions, for each depth of the search: a place, and its squared distance.
const EXIT_COST = VECTOR_BYTES;
const EXIT_BYTES = 32;
const EXITS = memory.data(MOST_DEPTH * 6 * EXIT_BYTES, 16);
const START = memory.data(VECTOR_BYTES, 8);
const BEST = memory.data(EXIT_BYTES, 8);
const PUSH = memory.data(VECTOR_BYTES, 8);
const DIRECTION = memory.data(VECTOR_BYTES, 8);
const FROM = memory.data(VECTOR_BYTES, 8);

/** Moves a place in a direction until the body is free. Returns how far, or -1 if that is more than `limit`. */
export function pushAlong(place: usize, direction: usize, limit: f64, skins: f64): f64 {
  copy(FROM, place);
  let distance: f64 = 0;
  for (let tried = 0; tried < MOST_PLACES && distance <= limit; tried++) {
    if (!overlaps(place, skins)) return distance;
    enterContact();
    clearOf(place, place, direction);
    addScaled(PUSH, place, FROM, -1);
    distance = dot(PUSH, direction);
  }
  return -1;
}

/** The squared length of the push to a place. Infinity if it is too long on some axis. */
function costOf(place: usize, leastReach: f64): f64 {
  addScaled(PUSH, place, START, -1);
  for (let axis: u32 = 0; axis < 3; axis++) {
    if (!(abs(partOf(PUSH, axis)) <= later(0.5 * partOf(SIDES, axis), leastReach))) return Infinity;
  }
  return dot(PUSH, PUSH);
}

/** Lists the ways out of the voxel that the body overlaps. None goes back on an axis, so the search ends. */
function listExits(exits: usize, place: usize): void {
  const leastReach = LEAST_REACH * enterContact();
  for (let way: u32 = 0; way < 6; way++) {
    const exit = exits + way * EXIT_BYTES;
    const axis = way >> 1;
    const sign: f64 = way & 1 ? -1 : 1;
    store<f64>(exit, Infinity, EXIT_COST);
    if ((partOf(place, axis) - partOf(START, axis)) * sign < 0) continue;
    copy(DIRECTION, ZERO);
    setPart(DIRECTION, axis, sign);
    clearOf(exit, place, DIRECTION);
    store<f64>(exit, costOf(exit, leastReach), EXIT_COST);
  }
}

// @inline
function costAt(exit: usize): f64 {
  return load<f64>(exit, EXIT_COST);
}

/** Tries the cheapest exits first, for as long as they can beat the best. Returns how many places are left to try. */
function search(place: usize, cost: f64, depth: i32, left: i32): i32 {
  left--;
  if (!overlaps(place, PUSH_SKINS)) {
    copy(BEST, place);
    store<f64>(BEST, cost, EXIT_COST);
    return left;
  }
  if (depth === MOST_DEPTH) return left;
  const exits = EXITS + depth * 6 * EXIT_BYTES;
  listExits(exits, place);
  while (left > 0) {
    let cheapest = BEST;
    for (let exit = exits; exit < exits + 6 * EXIT_BYTES; exit += EXIT_BYTES) {
      if (costAt(exit) < costAt(cheapest)) cheapest = exit;
    }
    if (cheapest === BEST) break;
    left = search(cheapest, costAt(cheapest), depth + 1, left);
    store<f64>(cheapest, Infinity, EXIT_COST);
  }
  return left;
}

/** Moves a place to the nearest at which the body is free. Returns false, and leaves it, if there is none in reach. */
export function pushOut(place: usize): bool {
  copy(START, place);
  store<f64>(BEST, Infinity, EXIT_COST);
  if (search(START, 0, 0, MOST_PLACES) <= 0) {
    // A large body has too many places to try. Most often it has sunk into a floor.
    const cost = pushAlong(place, JOB_UP, lengthOf(SIDES), PUSH_SKINS) < 0 ? Infinity : costOf(place, 0);
    if (cost < costAt(BEST)) return true;
  }
  const isFree = costAt(BEST) < Infinity;
  copy(place, isFree ? BEST : START);
  return isFree;
}
