// The rotations of a run, four objects in the lanes. `records` lists the addresses of its objects; lanes past `count`
// work on whatever follows there, and are never written out.

import { highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';
import { add, mul, QUAD_BYTES, storeTransposed, sub } from '../core/vectors';
import { RECORD_LOCAL_ROTATION, RECORD_WORLD_ROTATION, RUN_OBJECTS } from './layout';

/** A quad of quaternions for every four objects. */
export const ROTATIONS = memory.data(RUN_OBJECTS * 16, 16);

/** The vector in `field` of the record for one lane. */
// @inline
export function laneField(records: usize, lane: usize, field: usize): v128 {
  return v128.load(load<usize>(records + (lane << 2)) + field);
}

/** Multiplies a quad on the right. */
// @inline
function turnQuad(quad: usize, x: v128, y: v128, z: v128, w: v128): void {
  const qx = v128.load(quad);
  const qy = v128.load(quad, 16);
  const qz = v128.load(quad, 32);
  const qw = v128.load(quad, 48);
  v128.store(quad, add(add(mul(qw, x), mul(qx, w)), sub(mul(qy, z), mul(qz, y))));
  v128.store(quad, add(add(mul(qw, y), mul(qy, w)), sub(mul(qz, x), mul(qx, z))), 16);
  v128.store(quad, add(add(mul(qw, z), mul(qz, w)), sub(mul(qx, y), mul(qy, x))), 32);
  v128.store(quad, sub(sub(mul(qw, w), mul(qx, x)), add(mul(qy, y), mul(qz, z))), 48);
}

/** The same, by the quaternions of four objects, each in one vector. */
// @inline
function turnQuadByRows(quad: usize, a: v128, b: v128, c: v128, d: v128): void {
  const lowAB = lowPairs(a, b);
  const lowCD = lowPairs(c, d);
  const highAB = highPairs(a, b);
  const highCD = highPairs(c, d);
  turnQuad(
    quad,
    lowHalves(lowAB, lowCD),
    highHalves(lowAB, lowCD),
    lowHalves(highAB, highCD),
    highHalves(highAB, highCD),
  );
}

export function loadWorldRotations(records: usize, count: u32): void {
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const four = records + (at >> 2);
    const field = RECORD_WORLD_ROTATION;
    storeTransposed(
      ROTATIONS + at,
      16,
      laneField(four, 0, field),
      laneField(four, 1, field),
      laneField(four, 2, field),
      laneField(four, 3, field),
    );
  }
}

export function turnByLocalRotations(records: usize, count: u32): void {
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const four = records + (at >> 2);
    const field = RECORD_LOCAL_ROTATION;
    turnQuadByRows(
      ROTATIONS + at,
      laneField(four, 0, field),
      laneField(four, 1, field),
      laneField(four, 2, field),
      laneField(four, 3, field),
    );
  }
}

/** Turns every object by the one quaternion at `rotation`. */
export function turnAll(rotation: usize, count: u32): void {
  const x = v128.load32_splat(rotation);
  const y = v128.load32_splat(rotation, 4);
  const z = v128.load32_splat(rotation, 8);
  const w = v128.load32_splat(rotation, 12);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) turnQuad(ROTATIONS + at, x, y, z, w);
}

/** Turns each object by a quaternion of its own. */
export function turnEach(rotations: usize, count: u32): void {
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const four = rotations + at;
    turnQuadByRows(ROTATIONS + at, v128.load(four), v128.load(four, 16), v128.load(four, 32), v128.load(four, 48));
  }
}
