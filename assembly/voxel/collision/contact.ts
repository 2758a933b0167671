// The first contact of the body with the grid that is being searched. Of voxels that are met at the same time, the
// one with the least x, then y, then z counts, so the order of the search makes no difference.
import { loadZ, storeXYZ } from '../march/lanes';
import { askewEnterTime, askewLeaveTime, castShadows, inWorld, lastLine } from './askew';
import {
  CONTACT_CELL,
  CONTACT_FACE,
  CONTACT_NORMAL,
  DISTANCE,
  MOVE,
  MOVE_SQUARED,
  SKIN_HIGH,
  SKIN_LOW,
  TIME,
} from './body';
import { cornerXY, cornerZ, enterTime, findPace, HIGH, isAskew, LOW, leaveTime, PACE, partOf, STEP } from './frame';
import { later, sooner } from './spans';

const CELL = memory.data(16, 16);
const ENTER_TIMES = memory.data(32, 16);
const DIRECTION = memory.data(32, 16);
const ONES = memory.data<i32>([1, 1, 1, 1], 16);
/** The skin of a flat body grows with its coordinates, so it needs room for that of the place where it stops. */
const FLAT_SHARE: f64 = 1 - 2 ** -40;

/** No later contact counts. */
export let bestTime: f64 = 0;
export let isFound = false;
/** When the body leaves the cells that `meetingTime` last found it to meet. */
export let partingTime: f64 = 0;
let body: usize = 0;
let isTimed = false;

// @inline
export function beginContact(record: usize): void {
  body = record;
  bestTime = load<f64>(record, TIME);
  isFound = false;
  isTimed = false;
}

/** Before any call of `meetingTime` or `tryCell`. */
// @inline
export function prepareTimes(): void {
  if (isTimed) return;
  isTimed = true;
  findPace();
  if (isAskew) castShadows(body);
}

// @inline
function precedesFound(cell: v128): bool {
  const differs = i32x4.bitmask(i32x4.ne(cell, v128.load(CELL)));
  return (i32x4.bitmask(i32x4.lt_s(cell, v128.load(CELL))) & differs & -differs) !== 0;
}

/** When the body meets the cells from `first` up to `end`. -1 if none of them can be its first contact. */
// @inline
export function meetingTime(first: v128, end: v128): f64 {
  let time = later(enterTime(first, end), 0);
  partingTime = leaveTime;
  if (isAskew && time < partingTime && time <= bestTime) {
    time = later(time, askewEnterTime(first, end));
    partingTime = sooner(partingTime, askewLeaveTime);
  }
  const isFirst = u32(time < bestTime) | (u32(time === bestTime) & (u32(!isFound) | u32(precedesFound(first))));
  return select<f64>(time, -1, u32(time < partingTime) & isFirst);
}

/** `cell` is a solid one, as [x, y, z, z]. */
// @inline
export function tryCell(cell: v128): void {
  const time = meetingTime(cell, i32x4.add(cell, v128.load(ONES)));
  if (time < 0) return;
  bestTime = time;
  isFound = true;
  v128.store(CELL, cell);
}

/** Sets DIRECTION to the line on which the shadows met last, pointing against the move. Ties go to z, then y. */
// @inline
function findDirection(cell: v128): void {
  const end = i32x4.add(cell, v128.load(ONES));
  const nearXY = f64x2.mul(f64x2.sub(cornerXY(cell), v128.load(HIGH)), v128.load(PACE));
  const nearZ = f64x2.mul(f64x2.sub(cornerZ(cell), v128.load(HIGH, 16)), v128.load(PACE, 16));
  const farXY = f64x2.mul(f64x2.sub(cornerXY(end), v128.load(LOW)), v128.load(PACE));
  const farZ = f64x2.mul(f64x2.sub(cornerZ(end), v128.load(LOW, 16)), v128.load(PACE, 16));
  storeXYZ(ENTER_TIMES, f64x2.pmin(nearXY, farXY), f64x2.pmin(nearZ, farZ));
  const axis = largestPart(ENTER_TIMES);
  if (isAskew && askewEnterTime(cell, end) > partOf(ENTER_TIMES, axis)) {
    let speed: f64 = 0;
    for (let along: u32 = 0; along < 3; along++) speed += partOf(lastLine, along) * partOf(STEP, along);
    const sign = f64x2.splat(copysign<f64>(1, -speed));
    storeXYZ(DIRECTION, f64x2.mul(v128.load(lastLine), sign), f64x2.mul(loadZ(lastLine), sign));
    return;
  }
  storeXYZ(DIRECTION, f64x2.splat(0), f64x2.splat(0));
  store<f64>(DIRECTION + 8 * axis, copysign<f64>(1, -partOf(STEP, axis)));
}

// @inline
function largestPart(vector: usize): u32 {
  const axis = u32(partOf(vector, 1) >= partOf(vector, 0));
  return select<u32>(2, axis, partOf(vector, 2) >= partOf(vector, axis));
}

/** The way to where the body itself touches, which is a skin before its core does. It never rounds into the voxel. */
// @inline
function touchingDistance(): f32 {
  let speed: f64 = 0;
  let skin: f64 = 0;
  let thickness: f64 = 0;
  let share: f64 = 1;
  for (let axis: u32 = 0; axis < 3; axis++) {
    const normal = partOf(body + CONTACT_NORMAL, axis);
    const low = -partOf(body + SKIN_LOW, axis);
    let ahead = select<f64>(partOf(body + SKIN_HIGH, axis), low, normal < 0);
    // A flat body on a plane belongs to the higher side, so it stops short of a voxel there.
    if (ahead < low / 2) {
      ahead = low;
      share = FLAT_SHARE;
    }
    speed -= normal * partOf(body + MOVE, axis);
    skin += abs(normal) * ahead;
    thickness += abs(normal) * low;
  }
  const length = sqrt(load<f64>(body, MOVE_SQUARED));
  const distance = sooner(bestTime - skin / speed, 1) * length * share;
  // Within a quarter of the skin, the distance is 0 or the f32 that it was meant to be.
  const slack = (thickness / speed / 4) * length;
  if (!(distance > slack)) return 0;
  const rounded = <f32>distance;
  return reinterpret<f32>(reinterpret<u32>(rounded) - u32(rounded > distance + slack));
}

/** Writes the contact that was found into the body's record, but for its colour. */
// @inline
export function recordContact(id: i32, needsDetails: bool): void {
  const cell = v128.load(CELL);
  store<f64>(body, bestTime, TIME);
  v128.store(body, i32x4.replace_lane(cell, 3, id), CONTACT_CELL);
  if (!needsDetails) return;
  store<u32>(body, 0, CONTACT_FACE);
  if (bestTime === 0) {
    storeXYZ(body + CONTACT_NORMAL, f64x2.splat(0), f64x2.splat(0));
    store<f32>(body, 0, DISTANCE);
    return;
  }
  findDirection(cell);
  for (let axis: u32 = 0; axis < 3; axis++) store<f64>(body + 8 * axis, inWorld(DIRECTION, axis), CONTACT_NORMAL);
  storeXYZ(ENTER_TIMES, f64x2.abs(v128.load(DIRECTION)), f64x2.abs(loadZ(DIRECTION)));
  const face = largestPart(ENTER_TIMES);
  store<i8>(body + face, select<i32>(1, -1, partOf(DIRECTION, face) > 0), CONTACT_FACE);
  store<f32>(body, touchingDistance(), DISTANCE);
}
