// Where the objects of a run are in their lanes, four objects in the lanes of a vector.
import { highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';
import { twice } from '../core/matrices';
import { add, mul, ONES, QUAD_BYTES, sub } from '../core/vectors';
import { sine } from './angles';
import { METRES_PER_LANE, OFFSET_POSITION, RECORD_FLIGHT, RUN_OBJECTS } from './layout';
import { EXIT_DISTANCES, FLIGHT_TIMES, FLOOR_DISTANCES, PHASES } from './progress';
import { laneField } from './rotations';
import { trackValue } from './terms';

/** A quad for every four objects: x, y and z, then the z that they had at the hit if that is past. */
export const POSITIONS = memory.data(RUN_OBJECTS * 16, 16);
/** RECORD_JUMP, in quads. */
export const JUMPS = memory.data(RUN_OBJECTS * 16, 16);
const JUMP_SHIFT = 0;
export const JUMP_DROP = 16;
const JUMP_HOP = 32;
export const JUMP_TURN = 48;

export const LANE = memory.data<f32>([f32(METRES_PER_LANE)]);
export const PI = memory.data<f32>([f32(Math.PI)]);

// @inline
function offsetFlight(four: usize, lane: usize, kept: v128, offsets: usize, trackOffset: v128, metres: v128): v128 {
  const offset = add(v128.load(offsets + (lane << 4)), trackOffset);
  return add(v128.and(laneField(four, lane, RECORD_FLIGHT), kept), mul(offset, metres));
}

/** The flight along z counts only if `isFlying`. `offsets` has a vector for each object, in lanes. */
export function findPositions(records: usize, count: u32, progress: usize, offsets: usize, isFlying: bool): void {
  const trackOffset = trackValue(OFFSET_POSITION);
  const metres = v128.load32_splat(LANE);
  const flying = i32x4.splat(-i32(isFlying));
  // x, y, z, speed. Offsets have 0 in their last lane, so the speed passes through the sum.
  const kept = lowHalves(i32x4.splat(-1), flying);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const four = records + (at >> 2);
    const a = offsetFlight(four, 0, kept, offsets + at, trackOffset, metres);
    const b = offsetFlight(four, 1, kept, offsets + at, trackOffset, metres);
    const c = offsetFlight(four, 2, kept, offsets + at, trackOffset, metres);
    const d = offsetFlight(four, 3, kept, offsets + at, trackOffset, metres);
    const lowAB = lowPairs(a, b);
    const lowCD = lowPairs(c, d);
    const highAB = highPairs(a, b);
    const highCD = highPairs(c, d);
    const z = lowHalves(highAB, highCD);
    const speed = highHalves(highAB, highCD);
    const column = progress + (at >> 2);
    const time = v128.load(column, FLIGHT_TIMES);
    const rush = sub(v128.load(column, FLOOR_DISTANCES), v128.and(v128.load(column, EXIT_DISTANCES), flying));
    v128.store(POSITIONS + at, lowHalves(lowAB, lowCD));
    v128.store(POSITIONS + at, highHalves(lowAB, lowCD), 16);
    v128.store(POSITIONS + at, add(sub(z, mul(speed, time)), rush), 32);
    v128.store(POSITIONS + at, sub(z, mul(speed, f32x4.pmin(time, f32x4.splat(0)))), 48);
  }
}

/** The sine of `share` half turns, for shares from 0 to 1. */
// @inline
export function halfTurnSine(share: v128, ones: v128): v128 {
  return sine(mul(f32x4.pmin(share, sub(ones, share)), v128.load32_splat(PI)));
}

/** Adds the jump: the parabola and, in its first quarter, the slide out of the other column with its hop. */
export function addJumps(count: u32, progress: usize): void {
  const ones = v128.load(ONES);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const doublePhase = twice(v128.load(progress + (at >> 2), PHASES));
    const flip = f32x4.pmin(f32x4.pmax(twice(doublePhase), f32x4.splat(0)), ones);
    const rest = sub(ones, flip);
    // What easeInOutQuad has still to cover.
    const shift = v128.bitselect(sub(ones, twice(mul(flip, flip))), twice(mul(rest, rest)), f32x4.lt(flip, rest));
    const hop = halfTurnSine(flip, ones);
    const fromPeak = sub(ones, doublePhase);
    const drop = mul(v128.load(JUMPS + at, JUMP_DROP), mul(fromPeak, fromPeak));
    const rise = add(drop, mul(v128.load(JUMPS + at, JUMP_HOP), mul(hop, hop)));
    v128.store(POSITIONS + at, add(v128.load(POSITIONS + at), mul(v128.load(JUMPS + at, JUMP_SHIFT), shift)));
    v128.store(POSITIONS + at, add(v128.load(POSITIONS + at, 16), rise), 16);
  }
}
