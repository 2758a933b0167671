// Puts the body that is being moved somewhere, and asks the scene what it meets there. A place is a min corner.
import { later, loadZ } from '../../../query/lanes';
import { findLines } from '../../askew';
import { clearContact, LEAST_MAGNITUDE } from '../../bodies';
import {
  CONTACT_BOX,
  CONTACT_CELL,
  CONTACT_GRID,
  CONTACT_NORMAL,
  CORE_HIGH,
  CORE_LOW,
  IGNORED_ID,
  MOVE,
  TIME,
} from '../../body';
import { beginContact, meetingTime, ONES, partingTime, prepareTimes } from '../../contact';
import { ANCHOR, axisPart, enterBody, enterGrid, isAskew, partOf, voxelSize, WORLD_ANCHOR } from '../../frame';
import { BODIES, BODY_QUEUES, WANTS_NORMAL, WANTS_VOXEL } from '../../layout';
import { largest } from '../../spans';
import { collideTree } from '../../tree-walk';
import { ignoredBy, MAX, MIN, NO_ID, numbersOf, PLACE_SKIN, SIDE_SKIN } from '../job';
import { JOB_LAYERS, JOB_TREE } from '../layout';
import { addScaled, axisOf, copy, setPart, VECTOR_BYTES, ZERO } from './vectors';

const BODY: usize = BODIES;
/** In the world, of length 1. This and all else about a contact holds until the next probe. */
export const NORMAL: usize = BODY + CONTACT_NORMAL;
/** A flat body gets sides of so many skins, which puts the flat core that a query gives it well within its own. */
const LEAST_SIDE_SKINS: f64 = 64;

const GIVEN_SIDES = memory.data(VECTOR_BYTES, 8);
/** Of the last probe. */
export const SIDES = memory.data(VECTOR_BYTES, 8);
const SKIN = memory.data(VECTOR_BYTES, 8);

export function beginProbes(index: u32): void {
  addScaled(GIVEN_SIDES, numbersOf(index) + MAX, numbersOf(index) + MIN, -1);
  store<i32>(BODY, ignoredBy(index), IGNORED_ID);
  store<usize>(BODY_QUEUES, BODY);
}

/** The largest coordinate of the body at a place. */
export function magnitudeAt(place: usize): f64 {
  const xy = f64x2.pmax(f64x2.neg(v128.load(place)), f64x2.add(v128.load(place), v128.load(GIVEN_SIDES)));
  return largest(xy, f64x2.pmax(f64x2.neg(loadZ(place)), f64x2.add(loadZ(place), loadZ(GIVEN_SIDES))));
}

function measureAt(place: usize): void {
  const rounding = (magnitudeAt(place) + LEAST_MAGNITUDE) * PLACE_SKIN;
  for (let axis: u32 = 0; axis < 3; axis++) {
    setPart(SIDES, axis, later(partOf(GIVEN_SIDES, axis), LEAST_SIDE_SKINS * rounding));
    setPart(SKIN, axis, rounding + partOf(SIDES, axis) * SIDE_SKIN);
  }
}

export function thickestSkinAt(place: usize): f64 {
  measureAt(place);
  return largest(v128.load(SKIN), loadZ(SKIN));
}

/** How much further than its core the body reaches in a direction. */
export function skinAlong(direction: usize): f64 {
  let skin: f64 = 0;
  for (let axis: u32 = 0; axis < 3; axis++) skin += abs(partOf(direction, axis)) * partOf(SKIN, axis);
  return skin;
}

function search(place: usize, move: usize, skins: f64, wanted: i32): bool {
  measureAt(place);
  addScaled(BODY + CORE_LOW, place, SKIN, skins);
  addScaled(BODY + CORE_HIGH, place, SIDES, 1);
  addScaled(BODY + CORE_HIGH, BODY + CORE_HIGH, SKIN, -skins);
  copy(BODY + MOVE, move);
  clearContact(BODY);
  collideTree(load<usize>(JOB_TREE), load<i32>(JOB_LAYERS), 1, wanted);
  return contactId() !== NO_ID;
}

/** Whether the body meets a voxel on a move. */
export function meets(place: usize, move: usize): bool {
  return search(place, move, 1, WANTS_NORMAL);
}

/** Whether a voxel reaches more than so many skins into the body. */
export function overlaps(place: usize, skins: f64): bool {
  return search(place, ZERO, skins, WANTS_VOXEL);
}

// @inline
export function contactId(): i32 {
  return load<i32>(BODY, CONTACT_GRID);
}

/** The share of the move at which the core meets the voxel. 0 for a body that starts inside it, and has no normal. */
// @inline
export function contactTime(): f64 {
  return load<f64>(BODY, TIME);
}

/** Before `faceAgainst` and `clearOf`. Returns the size of the voxel that was met. */
export function enterContact(): f64 {
  enterGrid(load<usize>(BODY, CONTACT_BOX));
  return voxelSize();
}

/** The coordinate at which the body just touches the voxel that was met, from the higher or the lower side of an axis. */
export function faceAgainst(axis: u32, isHigher: bool): f64 {
  let offset: f64 = 0;
  for (let along: u32 = 0; along < 3; along++) {
    const part = axisPart(axis, along);
    const corner = load<i32>(BODY + 4 * along, CONTACT_CELL) + i32(part > 0 === isHigher);
    offset += part * (corner - partOf(ANCHOR, along));
  }
  const plane = partOf(WORLD_ANCHOR, axis) + offset * voxelSize();
  return isHigher ? plane : plane - partOf(SIDES, axis);
}

/** Sets `to` to the nearest place in a direction from that of `overlaps` at which the body is clear of the voxel. */
export function clearOf(to: usize, place: usize, direction: usize): void {
  const axis = axisOf(direction);
  if (axis >= 0 && !isAskew) {
    copy(to, place);
    setPart(to, axis, faceAgainst(axis, partOf(direction, axis) > 0));
    return;
  }
  if (isAskew) findLines();
  copy(BODY + MOVE, direction);
  enterBody(BODY);
  beginContact(BODY);
  prepareTimes();
  const cell = v128.shuffle<i32>(v128.load(BODY, CONTACT_CELL), v128.load(BODY, CONTACT_CELL), 0, 1, 2, 2);
  meetingTime(cell, i32x4.add(cell, v128.load(ONES)));
  addScaled(to, place, direction, later(0, partingTime) + largest(v128.load(SKIN), loadZ(SKIN)));
}
