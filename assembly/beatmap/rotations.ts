// The rotations of a run, four objects in the lanes. `records` lists the addresses of its objects, filled up to a
// multiple of four. Lanes past `count` are never written out.

import { highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';
import { twice } from '../core/matrices';
import { storeQuadProduct } from '../core/quads';
import { add, mul, QUAD_BYTES, storeTransposed, sub } from '../core/vectors';
import { RECORD_LOCAL_ROTATION, RUN_OBJECTS } from './layout';

/** A quad of quaternions for every four objects. */
export const ROTATIONS = memory.data(RUN_OBJECTS * 16, 16);

/** The vector in `field` of the record for one lane. */
// @inline
export function laneField(records: usize, lane: usize, field: usize): v128 {
  return v128.load(load<usize>(records + (lane << 2)) + field);
}

/** Multiplies a quad on the right. */
// @inline
export function turnQuad(quad: usize, x: v128, y: v128, z: v128, w: v128): void {
  storeQuadProduct(quad, quad, x, y, z, w);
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

/** Fills a quad for every four objects from the vector in `field` of their records. */
export function gather(quads: usize, records: usize, count: u32, field: usize): void {
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const four = records + (at >> 2);
    storeTransposed(
      quads + at,
      16,
      laneField(four, 0, field),
      laneField(four, 1, field),
      laneField(four, 2, field),
      laneField(four, 3, field),
    );
  }
}

/** Turns the vector (x, y, z) by the unit quaternion (qx, qy, qz, qw), into the first three vectors of the quad `to`. */
// @inline
export function storeTurned(to: usize, qx: v128, qy: v128, qz: v128, qw: v128, x: v128, y: v128, z: v128): void {
  // v + w t + q x t, where t = 2 (q x v).
  const tx = twice(sub(mul(qy, z), mul(qz, y)));
  const ty = twice(sub(mul(qz, x), mul(qx, z)));
  const tz = twice(sub(mul(qx, y), mul(qy, x)));
  v128.store(to, add(add(x, mul(qw, tx)), sub(mul(qy, tz), mul(qz, ty))));
  v128.store(to, add(add(y, mul(qw, ty)), sub(mul(qz, tx), mul(qx, tz))), 16);
  v128.store(to, add(add(z, mul(qw, tz)), sub(mul(qx, ty), mul(qy, tx))), 32);
}

/** Turns quads of vectors in place by ROTATIONS, or back by them if `sign` is -1. */
export function swing(vectors: usize, count: u32, sign: f32): void {
  const signs = f32x4.splat(sign);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const quad = vectors + at;
    const rotation = ROTATIONS + at;
    storeTurned(
      quad,
      v128.load(rotation),
      v128.load(rotation, 16),
      v128.load(rotation, 32),
      mul(v128.load(rotation, 48), signs),
      v128.load(quad),
      v128.load(quad, 16),
      v128.load(quad, 32),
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
