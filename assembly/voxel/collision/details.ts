// What a sweep reports of its contact: the normal, the face, and the way to where the body itself touches.
import { loadZ, narrow, sooner, storeXYZ } from '../query/lanes';
import { askewEnterTime, inWorld, lastLine } from './askew';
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
import { bestTime, CELL, ONES } from './contact';
import { cornerXY, cornerZ, HIGH, isAskew, isPlain, LOW, PACE, partOf, STEP } from './frame';
import { largest } from './spans';

const DIRECTION = memory.data(32, 16);
/** The skin of a flat body grows with its coordinates, so it needs room for that of the place where it stops. */
const FLAT_SHARE: f64 = 1 - 2 ** -40;

/** The value that `largestAxis` last found. */
let largestValue: f64 = 0;

/** Ties go to z, then y. */
// @inline
function largestAxis(xy: v128, z: v128): u32 {
  largestValue = largest(xy, z);
  const most = f64x2.splat(largestValue);
  return 31 - clz((i32x4.bitmask(narrow(f64x2.eq(xy, most), f64x2.eq(z, most))) & 7) | 1);
}

/** The axis of the grid on which the body comes to overlap the cell last. */
// @inline
function lastAxis(cell: v128): u32 {
  const end = i32x4.add(cell, v128.load(ONES));
  const nearXY = f64x2.mul(f64x2.sub(cornerXY(cell), v128.load(HIGH)), v128.load(PACE));
  const nearZ = f64x2.mul(f64x2.sub(cornerZ(cell), v128.load(HIGH, 16)), v128.load(PACE, 16));
  const farXY = f64x2.mul(f64x2.sub(cornerXY(end), v128.load(LOW)), v128.load(PACE));
  const farZ = f64x2.mul(f64x2.sub(cornerZ(end), v128.load(LOW, 16)), v128.load(PACE, 16));
  return largestAxis(f64x2.pmin(nearXY, farXY), f64x2.pmin(nearZ, farZ));
}

/**
 * The body touches a skin before its core does, and the distance never rounds into the voxel. `speed`, `skin` and
 * `thickness` are measured along the normal.
 */
// @inline
function storeDistance(body: usize, speed: f64, skin: f64, thickness: f64, share: f64): void {
  const length = sqrt(load<f64>(body, MOVE_SQUARED));
  const distance = sooner(bestTime - skin / speed, 1) * length * share;
  // Within a quarter of the skin, the distance is 0 or the f32 that it was meant to be.
  const slack = (thickness / speed) * 0.25 * length;
  const rounded = <f32>distance;
  store<u32>(body, (reinterpret<u32>(rounded) - u32(rounded > distance + slack)) & -u32(distance > slack), DISTANCE);
}

/** A flat body on a plane belongs to the higher side, so it stops short of a voxel there. */
// @inline
function isFlat(skinAhead: f64, thickness: f64): bool {
  return skinAhead < thickness / 2;
}

/** In a grid that is neither turned nor scaled, the normal is one of the world's axes. */
// @inline
function describePlain(body: usize, axis: u32): void {
  const move = partOf(body + MOVE, axis);
  const isRising = i32(move > 0);
  store<f64>(body + 8 * axis, copysign<f64>(1, -move), CONTACT_NORMAL);
  store<i8>(body + axis, 1 - 2 * isRising, CONTACT_FACE);
  const thickness = -partOf(body + SKIN_LOW, axis);
  const ahead = partOf(body + SKIN_LOW + isRising * (SKIN_HIGH - SKIN_LOW), axis) * copysign<f64>(1, move);
  if (isFlat(ahead, thickness)) storeDistance(body, abs(move), thickness, thickness, FLAT_SHARE);
  else storeDistance(body, abs(move), ahead, thickness, 1);
}

/** Sets DIRECTION to the line on which the shadows met last, pointing against the move. */
// @inline
function findDirection(cell: v128, lastEntered: u32): void {
  if (isAskew && askewEnterTime(cell, i32x4.add(cell, v128.load(ONES))) > largestValue) {
    let speed: f64 = 0;
    for (let along: u32 = 0; along < 3; along++) speed += partOf(lastLine, along) * partOf(STEP, along);
    const sign = f64x2.splat(copysign<f64>(1, -speed));
    storeXYZ(DIRECTION, f64x2.mul(v128.load(lastLine), sign), f64x2.mul(loadZ(lastLine), sign));
    return;
  }
  storeXYZ(DIRECTION, f64x2.splat(0), f64x2.splat(0));
  store<f64>(DIRECTION + 8 * lastEntered, copysign<f64>(1, -partOf(STEP, lastEntered)));
}

function describePosed(body: usize, lastEntered: u32): void {
  findDirection(v128.load(CELL), lastEntered);
  const face = largestAxis(f64x2.abs(v128.load(DIRECTION)), f64x2.abs(loadZ(DIRECTION)));
  store<i8>(body + face, select<i32>(1, -1, partOf(DIRECTION, face) > 0), CONTACT_FACE);
  let speed: f64 = 0;
  let skin: f64 = 0;
  let thickness: f64 = 0;
  let share: f64 = 1;
  for (let axis: u32 = 0; axis < 3; axis++) {
    const normal = inWorld(DIRECTION, axis);
    store<f64>(body + 8 * axis, normal, CONTACT_NORMAL);
    const low = -partOf(body + SKIN_LOW, axis);
    let ahead = select<f64>(partOf(body + SKIN_HIGH, axis), low, normal < 0);
    if (isFlat(ahead, low)) {
      ahead = low;
      share = FLAT_SHARE;
    }
    speed -= normal * partOf(body + MOVE, axis);
    skin += abs(normal) * ahead;
    thickness += abs(normal) * low;
  }
  storeDistance(body, speed, skin, thickness, share);
}

/** Writes the contact that was found into the body's record, but for its colour. */
// @inline
export function recordContact(body: usize, id: i32, needsDetails: bool): void {
  const cell = v128.load(CELL);
  store<f64>(body, bestTime, TIME);
  v128.store(body, i32x4.replace_lane(cell, 3, id), CONTACT_CELL);
  if (!needsDetails) return;
  store<u32>(body, 0, CONTACT_FACE);
  storeXYZ(body + CONTACT_NORMAL, f64x2.splat(0), f64x2.splat(0));
  if (bestTime === 0) store<f32>(body, 0, DISTANCE);
  else if (isPlain) describePlain(body, lastAxis(cell));
  else describePosed(body, lastAxis(cell));
}
