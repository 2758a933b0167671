// The client's arithmetic on one entity. A vector is worked on as the lanes x y, and then z.
import { convertHigh, copyVector, floatAt } from '../reading/wire';
import {
  ENTITY_BASE,
  ENTITY_GRID,
  ENTITY_HEAD_YAW,
  ENTITY_ID,
  ENTITY_ON_GROUND,
  ENTITY_PITCH,
  ENTITY_POSITION,
  ENTITY_TYPE,
  ENTITY_VELOCITY,
  ENTITY_YAW,
} from './layout.js';

export const DEGREES_PER_STEP: f32 = 360.0 / 256.0;
const GRID_STEPS: f64 = 4096;
const GRID_UNITS = memory.data<f64>([1.0 / 4096.0, 1.0 / 4096.0], 16);
const UNKNOWN_TYPE = -1;

export function clearEntity(entity: usize, id: i32): void {
  for (let at: usize = 0; at < usize(ENTITY_YAW); at += 8) store<f64>(entity + at, NaN);
  v128.store(entity, f32x4(NaN, NaN, NaN, 0), ENTITY_YAW);
  store<i32>(entity, id, ENTITY_ID);
  store<i32>(entity, UNKNOWN_TYPE, ENTITY_TYPE);
}

export function stop(entity: usize): void {
  for (let at: usize = 0; at < 24; at += 8) store<f64>(entity + at, 0, ENTITY_VELOCITY);
}

/** Halves go up, as in Java's Math.round. Adding a half first would be wrong just below one. */
// @inline
function roundToGrid(blocks: v128): v128 {
  const steps = f64x2.mul(blocks, f64x2.splat(GRID_STEPS));
  const above = f64x2.ceil(steps);
  const isTooHigh = f64x2.gt(f64x2.sub(above, f64x2.splat(0.5)), steps);
  return f64x2.sub(above, v128.and(isTooHigh, f64x2.splat(1)));
}

/** Makes the position the base of later moves. */
// @inline
export function rebase(entity: usize): void {
  copyVector(entity + ENTITY_POSITION, entity + ENTITY_BASE);
  v128.store(entity, roundToGrid(v128.load(entity, ENTITY_POSITION)), ENTITY_GRID);
  v128.store64_lane(entity, roundToGrid(v128.load64_zero(entity, ENTITY_POSITION + 16)), 0, ENTITY_GRID + 16);
}

/** An axis whose delta is 0 keeps its base bit for bit, off the grid too. */
// @inline
function nextBase(base: v128, grid: v128, delta: v128): v128 {
  return v128.bitselect(base, f64x2.mul(grid, v128.load(GRID_UNITS)), f64x2.eq(delta, f64x2.splat(0)));
}

/** Adds the i32 lanes x, y, z to the base. Where the mask `isMove` is set, the position follows. */
// @inline
export function advance(entity: usize, deltas: v128, isMove: v128): void {
  const deltaXY = f64x2.convert_low_i32x4_s(deltas);
  const gridXY = f64x2.add(v128.load(entity, ENTITY_GRID), deltaXY);
  const baseXY = nextBase(v128.load(entity, ENTITY_BASE), gridXY, deltaXY);
  v128.store(entity, gridXY, ENTITY_GRID);
  v128.store(entity, baseXY, ENTITY_BASE);
  v128.store(entity, v128.bitselect(baseXY, v128.load(entity, ENTITY_POSITION), isMove), ENTITY_POSITION);
  const deltaZ = convertHigh(deltas);
  const gridZ = f64x2.add(v128.load64_zero(entity, ENTITY_GRID + 16), deltaZ);
  const baseZ = nextBase(v128.load64_zero(entity, ENTITY_BASE + 16), gridZ, deltaZ);
  const positionZ = v128.bitselect(baseZ, v128.load64_zero(entity, ENTITY_POSITION + 16), isMove);
  v128.store64_lane(entity, gridZ, 0, ENTITY_GRID + 16);
  v128.store64_lane(entity, baseZ, 0, ENTITY_BASE + 16);
  v128.store64_lane(entity, positionZ, 0, ENTITY_POSITION + 16);
}

// @inline
export function degreesAt(at: usize): f32 {
  return f32(load<i8>(at)) * DEGREES_PER_STEP;
}

/** From a byte each of yaw and pitch. */
export function turnCoarsely(entity: usize, at: usize): void {
  store<f32>(entity, degreesAt(at), ENTITY_YAW);
  store<f32>(entity, degreesAt(at + 1), ENTITY_PITCH);
}

/** From an f32 each of yaw and pitch. */
export function turn(entity: usize, at: usize): void {
  store<f32>(entity, floatAt(at), ENTITY_YAW);
  store<f32>(entity, floatAt(at + 4), ENTITY_PITCH);
}

/** The same, with the ground byte after them. One store, since the next load of the angles takes all four lanes. */
// @inline
export function turnAndLand(entity: usize, at: usize): void {
  const look = f32x4(floatAt(at), floatAt(at + 4), load<f32>(entity, ENTITY_HEAD_YAW), f32(load<u8>(at, 8)));
  v128.store(entity, look, ENTITY_YAW);
}

// @inline
export function setOnGround(entity: usize, bits: u32): void {
  store<u32>(entity, bits, ENTITY_ON_GROUND);
}
