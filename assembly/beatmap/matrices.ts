// Turns the rotations and positions of a run into matrices without scale, four objects in the lanes.

import { highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';
import { add, mul, ONES, QUAD_BYTES, storeTransposed, sub } from '../core/vectors';
import { METRES_PER_LANE, RECORD_FLIGHT, RUN_OBJECTS } from './layout';
import { laneField, ROTATIONS } from './rotations';

export const MATRIX_BYTES = 64;
/** A column-major matrix for each object. */
export const MATRICES = memory.data(RUN_OBJECTS * MATRIX_BYTES, 16);

/** A quad of positions for every four objects, before they are swung by the world rotation. */
const POSITIONS = memory.data(RUN_OBJECTS * 16, 16);

const LANE = memory.data<f32>([f32(METRES_PER_LANE)]);

// @inline
function parentRow(row: usize, x: v128, y: v128, z: v128): v128 {
  return add(
    add(mul(v128.load32_splat(row), x), mul(v128.load32_splat(row, 16), y)),
    mul(v128.load32_splat(row, 32), z),
  );
}

/** Stores one of the first three columns of four matrices. `parent` is the address of a matrix, or 0. */
// @inline
function storeAxis(to: usize, parent: usize, x: v128, y: v128, z: v128): void {
  const zero = f32x4.splat(0);
  if (parent === 0) storeTransposed(to, MATRIX_BYTES, x, y, z, zero);
  else
    storeTransposed(
      to,
      MATRIX_BYTES,
      parentRow(parent, x, y, z),
      parentRow(parent + 4, x, y, z),
      parentRow(parent + 8, x, y, z),
      zero,
    );
}

// @inline
function storeOrigin(to: usize, parent: usize, x: v128, y: v128, z: v128): void {
  if (parent === 0) {
    storeTransposed(to, MATRIX_BYTES, x, y, z, v128.load(ONES));
    return;
  }
  const worldX = add(parentRow(parent, x, y, z), v128.load32_splat(parent, 48));
  const worldY = add(parentRow(parent + 4, x, y, z), v128.load32_splat(parent, 52));
  const worldZ = add(parentRow(parent + 8, x, y, z), v128.load32_splat(parent, 56));
  storeTransposed(to, MATRIX_BYTES, worldX, worldY, worldZ, v128.load(ONES));
}

/** The flight along z counts only if `isFlying`. The offsets of the paths and of the tracks are in lanes. */
export function findPositions(
  records: usize,
  count: u32,
  lives: usize,
  offsets: usize,
  trackOffsetAddress: usize,
  isFlying: bool,
): void {
  const trackOffset = v128.load(trackOffsetAddress);
  const lane = v128.load32_splat(LANE);
  // x, y, z at spawn, travel. Offsets have 0 in their last lane, so the travel passes through the sum.
  const kept = isFlying ? i32x4(-1, -1, -1, -1) : i32x4(-1, -1, 0, 0);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const four = records + (at >> 2);
    const a = offsetFlight(v128.and(laneField(four, 0, RECORD_FLIGHT), kept), offsets + at, trackOffset, lane);
    const b = offsetFlight(v128.and(laneField(four, 1, RECORD_FLIGHT), kept), offsets + at + 16, trackOffset, lane);
    const c = offsetFlight(v128.and(laneField(four, 2, RECORD_FLIGHT), kept), offsets + at + 32, trackOffset, lane);
    const d = offsetFlight(v128.and(laneField(four, 3, RECORD_FLIGHT), kept), offsets + at + 48, trackOffset, lane);
    const lowAB = lowPairs(a, b);
    const lowCD = lowPairs(c, d);
    const highAB = highPairs(a, b);
    const highCD = highPairs(c, d);
    const travelled = mul(highHalves(highAB, highCD), v128.load(lives + (at >> 2)));
    v128.store(POSITIONS + at, lowHalves(lowAB, lowCD));
    v128.store(POSITIONS + at, highHalves(lowAB, lowCD), 16);
    v128.store(POSITIONS + at, add(lowHalves(highAB, highCD), travelled), 32);
  }
}

// @inline
function offsetFlight(flight: v128, pathOffset: usize, trackOffset: v128, lane: v128): v128 {
  return add(flight, mul(add(v128.load(pathOffset), trackOffset), lane));
}

/** Writes the last column from the positions, while ROTATIONS holds the world rotations. */
export function writeOrigins(count: u32, parent: usize): void {
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const x = v128.load(POSITIONS + at);
    const y = v128.load(POSITIONS + at, 16);
    const z = v128.load(POSITIONS + at, 32);
    const qx = v128.load(ROTATIONS + at);
    const qy = v128.load(ROTATIONS + at, 16);
    const qz = v128.load(ROTATIONS + at, 32);
    const qw = v128.load(ROTATIONS + at, 48);
    // v + w t + q x t, where t = 2 (q x v).
    const tx = twice(sub(mul(qy, z), mul(qz, y)));
    const ty = twice(sub(mul(qz, x), mul(qx, z)));
    const tz = twice(sub(mul(qx, y), mul(qy, x)));
    const swungX = add(add(x, mul(qw, tx)), sub(mul(qy, tz), mul(qz, ty)));
    const swungY = add(add(y, mul(qw, ty)), sub(mul(qz, tx), mul(qx, tz)));
    const swungZ = add(add(z, mul(qw, tz)), sub(mul(qx, ty), mul(qy, tx)));
    storeOrigin(MATRICES + 48 + (at << 2), parent, swungX, swungY, swungZ);
  }
}

// @inline
function twice(a: v128): v128 {
  return add(a, a);
}

/** Writes the first three columns, once ROTATIONS holds the whole orientations. */
export function writeAxes(count: u32, parent: usize): void {
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const x = v128.load(ROTATIONS + at);
    const y = v128.load(ROTATIONS + at, 16);
    const z = v128.load(ROTATIONS + at, 32);
    const w = v128.load(ROTATIONS + at, 48);
    const x2 = twice(x);
    const y2 = twice(y);
    const z2 = twice(z);
    const xx = mul(x, x2);
    const yy = mul(y, y2);
    const zz = mul(z, z2);
    const xy = mul(x, y2);
    const xz = mul(x, z2);
    const yz = mul(y, z2);
    const wx = mul(w, x2);
    const wy = mul(w, y2);
    const wz = mul(w, z2);
    const ones = v128.load(ONES);
    const to = MATRICES + (at << 2);
    storeAxis(to, parent, sub(ones, add(yy, zz)), add(xy, wz), sub(xz, wy));
    storeAxis(to + 16, parent, sub(xy, wz), sub(ones, add(xx, zz)), add(yz, wx));
    storeAxis(to + 32, parent, add(xz, wy), sub(yz, wx), sub(ones, add(xx, yy)));
  }
}
