// How far along each object of a run is. The twin of bindings/beatmap/flight/life.ts.
import { fourthLanes, lowHalves, thirdLanes } from '../core/lanes';
import { add, mul, sub } from '../core/vectors';
import { clock, image } from './image';
import {
  ARC_COLOR_SPAN,
  ARC_LIFE_SPAN,
  CHANNEL_VALUE,
  EXIT_METRES,
  FLAG_ARCS,
  FLAG_RUSHES,
  FLAG_WALLS,
  HEADER_FLOOR_SPEED,
  HEADER_MISS_TIME,
  LIFE_SPAN,
  RECORD_HIT,
  RUN_OBJECTS,
} from './layout';
import { laneField } from './rotations';

/** A block takes no further run once it has this many lanes. */
export const BLOCK_LANES = 192;
export const COLUMN_BYTES = (BLOCK_LANES + RUN_OBJECTS) * 4;

// The columns of a block, a float for each lane, as offsets from `progress`.
/** What paths are sampled at. */
export const LIVES = 0;
/** The same, but 0 on the floor: for the jump, and for a definite position. */
export const PHASES = COLUMN_BYTES;
export const COLOR_LIVES = 2 * COLUMN_BYTES;
/** The time since the hit, as the flight has it. It stands still on the floor. */
export const FLIGHT_TIMES = 3 * COLUMN_BYTES;
/** The metres still to go on the floor, and those gained by the rush at the end. */
export const FLOOR_DISTANCES = 4 * COLUMN_BYTES;
export const EXIT_DISTANCES = 5 * COLUMN_BYTES;
export const PROGRESS_BYTES = 6 * COLUMN_BYTES;

/** Keeps a wall that leaves before it could start its rush from dividing 0 by 0. */
const SHORTEST_RUSH: f32 = 1e-6;

/** Fills the columns for a run. `timeChannel` holds the `time` that replaces the lives, or is 0. */
export function measureProgress(records: usize, count: u32, flags: u32, timeChannel: usize, progress: usize): void {
  const now = f64x2.splat(clock);
  const zero = f32x4.splat(0);
  const span = f32x4.splat(flags & FLAG_ARCS ? f32(ARC_LIFE_SPAN) : f32(LIFE_SPAN));
  for (let at: usize = 0; at < count << 2; at += 16) {
    // Each record starts with | hit: f64 | half jump | duration |.
    const a = laneField(records + at, 0, RECORD_HIT);
    const b = laneField(records + at, 1, RECORD_HIT);
    const c = laneField(records + at, 2, RECORD_HIT);
    const d = laneField(records + at, 3, RECORD_HIT);
    const halfJump = thirdLanes(a, b, c, d);
    const duration = fourthLanes(a, b, c, d);
    let sinceHit = lowHalves(
      f32x4.demote_f64x2_zero(f64x2.sub(now, lowHalves(a, b))),
      f32x4.demote_f64x2_zero(f64x2.sub(now, lowHalves(c, d))),
    );
    const age = add(sinceHit, halfJump);
    const length = add(mul(span, halfJump), duration);
    const naturalLife = f32x4.div(age, length);
    let life = naturalLife;
    if (timeChannel !== 0) {
      life = v128.load32_splat(timeChannel, CHANNEL_VALUE);
      sinceHit = sub(mul(life, length), halfJump);
    }

    let phase = life;
    let colorLife = life;
    let floorDistance = zero;
    let exitDistance = zero;
    if (flags & FLAG_RUSHES) {
      const isOnFloor = f32x4.lt(age, zero);
      phase = v128.andnot(life, isOnFloor);
      sinceHit = v128.bitselect(f32x4.neg(halfJump), sinceHit, isOnFloor);
      floorDistance = v128.and(mul(f32x4.neg(age), v128.load32_splat(image, HEADER_FLOOR_SPEED)), isOnFloor);
      // A note's rush starts half way from its hit to its end, and a wall's when all of it has passed.
      let wait = f32x4.div(halfJump, span);
      colorLife = phase;
      if (flags & FLAG_WALLS) {
        wait = v128.load32_splat(image, HEADER_MISS_TIME);
        colorLife = v128.bitselect(naturalLife, life, isOnFloor);
      }
      const rushed = v128.andnot(f32x4.pmax(sub(sub(sinceHit, duration), wait), zero), isOnFloor);
      const share = f32x4.div(rushed, f32x4.pmax(sub(halfJump, wait), f32x4.splat(SHORTEST_RUSH)));
      exitDistance = mul(mul(share, share), mul(share, f32x4.splat(f32(EXIT_METRES))));
    } else if (flags & FLAG_ARCS) {
      colorLife = f32x4.div(mul(life, length), add(mul(f32x4.splat(f32(ARC_COLOR_SPAN)), halfJump), duration));
      life = f32x4.pmax(life, zero);
      phase = life;
    }
    if (flags & FLAG_WALLS) phase = f32x4.pmax(phase, zero);

    const to = progress + at;
    v128.store(to, life, LIVES);
    v128.store(to, phase, PHASES);
    v128.store(to, colorLife, COLOR_LIVES);
    v128.store(to, sinceHit, FLIGHT_TIMES);
    v128.store(to, floorDistance, FLOOR_DISTANCES);
    v128.store(to, exitDistance, EXIT_DISTANCES);
  }
}
