// Moves one body from contact to contact, in any scene: among several grids, on askew ones, and at any size and speed.
import { later, sooner } from '../../../query/lanes';
import { partOf } from '../../frame';
import { MIN, NO_ID, numbersOf, PLACE_SKIN, positionOf, STANDING_SKINS, STEP_SLACK, WANTED_MOVE } from '../job';
import { GROUNDS, JOB_STEP_HEIGHT, JOB_UP, NORMALS, STUCK } from '../layout';
import {
  beginProbes,
  contactId,
  contactTime,
  enterContact,
  faceAgainst,
  magnitudeAt,
  meets,
  NORMAL,
  overlaps,
  skinAlong,
  thickestSkinAt,
} from './probe';
import { pushAlong, pushOut } from './push';
import { beginMove, deflect, facingOf, LEAST_GROUND_RISE, NOISE, riseOf, useUp } from './surfaces';
import { addScaled, axisOf, copy, dot, lengthOf, scale, setPart, VECTOR_BYTES, ZERO } from './vectors';

/** A body ends its move at this contact. Each stair is one. */
const MOST_CONTACTS = 32;
/** A step is looked for so many skins behind the face that stopped the body. */
const PAST_FACE_SKINS: f64 = 16;
/** Of the way to the edge of a step whose face leans back, to be well on it. */
const PAST_EDGE: f64 = 1.25;

const PLACE = memory.data(VECTOR_BYTES, 8);
const REST = memory.data(VECTOR_BYTES, 8);
const SURFACE = memory.data(VECTOR_BYTES, 8);
const FACING = memory.data(VECTOR_BYTES, 8);
const TRIAL = memory.data(VECTOR_BYTES, 8);
const WAY = memory.data(VECTOR_BYTES, 8);
const TREAD = memory.data(VECTOR_BYTES, 8);

enum Outcome {
  Free,
  Contact,
  Stuck,
}

/** Sweeps the body from its place, which is first freed if need be. */
function sweep(move: usize): Outcome {
  for (let attempt = 0; attempt < 2; attempt++) {
    if (!meets(PLACE, move)) return Outcome.Free;
    if (contactTime() > 0) return Outcome.Contact;
    if (attempt === 0 && !pushOut(PLACE)) break;
  }
  return Outcome.Stuck;
}

/** Takes the body to where it touches the contact of a move. Returns the share of the move that this takes. */
function touch(move: usize): f64 {
  copy(SURFACE, NORMAL);
  const speed = -dot(move, SURFACE);
  const gap = contactTime() * speed - skinAlong(SURFACE);
  const share = gap > 0 ? gap / speed : 0;
  addScaled(PLACE, PLACE, move, share);
  const axis = axisOf(SURFACE);
  if (axis < 0) {
    // Rounding would use the skin up over many moves.
    addScaled(PLACE, PLACE, SURFACE, later(0, -gap));
    return share;
  }
  enterContact();
  setPart(PLACE, axis, faceAgainst(axis, partOf(SURFACE, axis) > 0));
  return share;
}

/**
 * Lifts the body onto what it has met, by no more than it must and than `limit`. Returns the height, and stores the
 * ground. Returns 0 if there is no room, or no ground up there.
 */
function stepUp(index: u32, limit: f64): f64 {
  const level = facingOf(FACING, SURFACE);
  if (level === 0) return 0;
  const lean = later(0, riseOf(SURFACE)) / level;
  const skin = thickestSkinAt(PLACE);
  const depth = limit * lean + PAST_FACE_SKINS * skin;
  addScaled(TRIAL, PLACE, FACING, -depth);
  // A corner that is met exactly lies beside the body as well as ahead of it.
  if (!overlaps(TRIAL, 1) && facingOf(WAY, REST) > 0) addScaled(TRIAL, TRIAL, WAY, PAST_FACE_SKINS * skin);
  const height = pushAlong(TRIAL, JOB_UP, limit + STANDING_SKINS * skin, 1);
  if (height <= 0) return 0;
  scale(WAY, JOB_UP, -2 * STANDING_SKINS * skin);
  if (!meets(TRIAL, WAY) || riseOf(NORMAL) < LEAST_GROUND_RISE) return 0;
  const ground = contactId();
  copy(TREAD, NORMAL);

  scale(WAY, JOB_UP, height);
  if (meets(PLACE, WAY)) return 0;
  const forward = sooner(PAST_EDGE * height, limit) * lean;
  const axis = axisOf(JOB_UP);
  const top = partOf(TRIAL, max(axis, 0));
  addScaled(TRIAL, PLACE, WAY, 1);
  if (axis >= 0) setPart(TRIAL, axis, top);
  scale(WAY, FACING, -forward);
  if (forward > 0 && meets(TRIAL, WAY)) return 0;
  addScaled(PLACE, TRIAL, WAY, 1);
  addScaled(REST, REST, FACING, sooner(forward, later(0, -dot(REST, FACING))));
  copy(SURFACE, TREAD);
  store<i32>(GROUNDS + 4 * index, ground);
  beginMove(REST);
  return height;
}

/** An axis on which nothing has stopped the body ends at the very sum that a patch gives, not at that of its parts. */
function finish(numbers: usize): void {
  addScaled(PLACE, PLACE, REST, 1);
  addScaled(TRIAL, numbers + MIN, numbers + WANTED_MOVE, 1);
  const rounding = (magnitudeAt(PLACE) * PLACE_SKIN) / 4;
  for (let axis: u32 = 0; axis < 3; axis++) {
    const isUnstopped = partOf(REST, axis) !== 0 && abs(partOf(PLACE, axis) - partOf(TRIAL, axis)) < rounding;
    if (isUnstopped) setPart(PLACE, axis, partOf(TRIAL, axis));
  }
}

function slide(index: u32): void {
  let stepLeft = load<f64>(JOB_STEP_HEIGHT) * STEP_SLACK;
  for (let contacts = 0; contacts < MOST_CONTACTS && dot(REST, REST) > 0; contacts++) {
    const outcome = sweep(REST);
    if (outcome === Outcome.Free) finish(numbersOf(index));
    if (outcome === Outcome.Stuck && contacts === 0) store<u8>(STUCK + index, 1);
    if (outcome !== Outcome.Contact) return;
    const id = contactId();
    useUp(REST, touch(REST));
    const mayStep = stepLeft > 0 && load<i32>(GROUNDS + 4 * index) !== NO_ID && riseOf(SURFACE) < LEAST_GROUND_RISE;
    const height = mayStep ? stepUp(index, stepLeft) : 0;
    stepLeft -= height;
    if (height === 0 && deflect(REST, SURFACE)) store<i32>(GROUNDS + 4 * index, id);
  }
}

/** A body that does not rise stands on the ground that it touches, before anything else can stop it. */
function stand(index: u32): void {
  if (riseOf(REST) > NOISE * lengthOf(REST)) return;
  scale(WAY, JOB_UP, -STANDING_SKINS * thickestSkinAt(PLACE));
  const outcome = sweep(WAY);
  if (outcome === Outcome.Stuck) store<u8>(STUCK + index, 1);
  if (outcome !== Outcome.Contact || riseOf(NORMAL) < LEAST_GROUND_RISE) return;
  store<i32>(GROUNDS + 4 * index, contactId());
  touch(WAY);
  if (dot(REST, SURFACE) < 0) deflect(REST, SURFACE);
}

export function slideBody(index: u32): void {
  const numbers = numbersOf(index);
  beginProbes(index);
  copy(PLACE, numbers + MIN);
  copy(REST, numbers + WANTED_MOVE);
  beginMove(REST);
  copy(SURFACE, ZERO);
  store<i32>(GROUNDS + 4 * index, NO_ID);
  stand(index);
  if (load<u8>(STUCK + index) === 0) slide(index);
  // The skin follows the coordinates, so where those have changed much, the end is looked at with its own.
  const isFarGone = 4 * lengthOf(numbers + WANTED_MOVE) > magnitudeAt(numbers + MIN);
  if (isFarGone && load<u8>(STUCK + index) === 0) pushOut(PLACE);
  copy(positionOf(index), PLACE);
  for (let axis: u32 = 0; axis < 3; axis++) store<f32>(NORMALS + 12 * index + 4 * axis, <f32>partOf(SURFACE, axis) + 0);
}
