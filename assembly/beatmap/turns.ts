// The rotation of a note's mesh within the note, four notes in the lanes: it turns in, and looks at the player.
import { diagonal, rowByColumn, skewMinus, skewPlus, twice } from '../core/matrices';
import { add, mul, ONES, QUAD_BYTES, sub } from '../core/vectors';
import { sine } from './angles';
import { halfTurnSine, JUMP_TURN, JUMPS } from './flight';
import { LOOK_NUDGE, LOOK_RISE, RECORD_MIDDLE_ROTATION, RECORD_SHAPE, RUN_OBJECTS } from './layout';
import { PHASES } from './progress';
import { gather } from './rotations';
import { SIGHTS } from './sights';

/** For every four notes, the nine entries of their meshes' matrices by columns, with the static scale's x and y. */
export const MESH_QUAD_BYTES = 144;
export const MESHES = memory.data((RUN_OBJECTS / 4) * MESH_QUAD_BYTES, 16);

const TURNS = memory.data(RUN_OBJECTS * 16, 16);
/** RECORD_SHAPE, in quads. */
const SHAPES = memory.data(RUN_OBJECTS * 16, 16);
const LAST_Z = 32;
const LAST_W = 48;

// The turn counts four times the phase. The first leg ends at one half, the second arrives at 1.5, and the hit is at 2.
const CONSTANTS = memory.data<f32>([0.5, f32(LOOK_RISE), f32(LOOK_NUDGE)], 16);
const HALF = 0;
const RISE = 4;
const NUDGE = 8;

// @inline
function constant(field: usize): v128 {
  return v128.load32_splat(CONSTANTS + field);
}

/** From 0 at the start of the jump to 1 at the hit, where it stays. */
// @inline
function wayToHit(progress: usize, at: usize, ones: v128): v128 {
  return f32x4.pmin(f32x4.pmax(twice(v128.load(progress + (at >> 2), PHASES)), f32x4.splat(0)), ones);
}

// @inline
function storeUnit(quad: usize, x: v128, y: v128, z: v128, w: v128): void {
  const factor = f32x4.div(v128.load(ONES), f32x4.sqrt(add(rowByColumn(x, y, z, x, y, z), mul(w, w))));
  v128.store(quad, mul(x, factor));
  v128.store(quad, mul(y, factor), 16);
  v128.store(quad, mul(z, factor), 32);
  v128.store(quad, mul(w, factor), 48);
}

/** From no rotation to the middle one, then on to the last. That second leg is short, so Unity takes its chord. */
export function turnIn(records: usize, count: u32, progress: usize): void {
  gather(TURNS, records, count, RECORD_MIDDLE_ROTATION);
  gather(SHAPES, records, count, RECORD_SHAPE);
  const ones = v128.load(ONES);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const turn = twice(wayToHit(progress, at, ones));
    const isFirst = f32x4.lt(turn, constant(HALF));
    const done = halfTurnSine(v128.bitselect(turn, mul(sub(turn, constant(HALF)), constant(HALF)), isFirst), ones);
    const angle = v128.and(v128.load(JUMPS + at, JUMP_TURN), isFirst);
    const isArc = f32x4.gt(angle, f32x4.splat(0));
    let from = sub(ones, done);
    let to = done;
    if (v128.any_true(isArc)) {
      from = v128.bitselect(sine(mul(angle, from)), from, isArc);
      to = v128.bitselect(sine(mul(angle, to)), to, isArc);
    }
    const middle = v128.bitselect(to, from, isFirst);
    const last = v128.andnot(to, isFirst);
    const quad = TURNS + at;
    storeUnit(
      quad,
      mul(v128.load(quad), middle),
      mul(v128.load(quad, 16), middle),
      add(mul(v128.load(quad, 32), middle), mul(v128.load(SHAPES + at, LAST_Z), last)),
      add(add(mul(v128.load(quad, 48), middle), mul(v128.load(SHAPES + at, LAST_W), last)), v128.and(from, isFirst)),
    );
  }
}

/**
 * Blends the turns towards the looks. A look is the last rotation, turned onto its line of sight by the shortest arc.
 * The game takes each frame's up from the frame before, and this is the nearest that needs no such memory.
 */
export function lookAtPlayer(count: u32, progress: usize): void {
  const ones = v128.load(ONES);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const sightX = add(v128.load(SIGHTS + at), constant(NUDGE));
    const sightY = mul(v128.load(SIGHTS + at, 16), constant(RISE));
    const sightZ = v128.load(SIGHTS + at, 32);
    // The arc from +z lies along (-y, x, 0, length + z). Behind the player that sum cancels, and a quotient equals it.
    const across = add(mul(sightX, sightX), mul(sightY, sightY));
    const sum = add(f32x4.sqrt(add(across, mul(sightZ, sightZ))), f32x4.abs(sightZ));
    const arcW = v128.bitselect(f32x4.div(across, sum), sum, f32x4.lt(sightZ, f32x4.splat(0)));
    const lastZ = v128.load(SHAPES + at, LAST_Z);
    const lastW = v128.load(SHAPES + at, LAST_W);
    const x = sub(mul(sightX, lastZ), mul(sightY, lastW));
    const y = add(mul(sightX, lastW), mul(sightY, lastZ));
    const z = mul(arcW, lastZ);
    const w = mul(arcW, lastW);
    const turn = TURNS + at;
    const dot = add(
      rowByColumn(x, y, z, v128.load(turn), v128.load(turn, 16), v128.load(turn, 32)),
      mul(w, v128.load(turn, 48)),
    );
    const way = wayToHit(progress, at, ones);
    const share = f32x4.div(way, f32x4.sqrt(add(across, mul(arcW, arcW))));
    const to = v128.xor(share, v128.xor(dot, f32x4.abs(dot)));
    const from = sub(ones, way);
    storeUnit(
      turn,
      add(mul(v128.load(turn), from), mul(x, to)),
      add(mul(v128.load(turn, 16), from), mul(y, to)),
      add(mul(v128.load(turn, 32), from), mul(z, to)),
      add(mul(v128.load(turn, 48), from), mul(w, to)),
    );
  }
}

export function writeMeshes(count: u32): void {
  const ones = v128.load(ONES);
  for (let at: usize = 0, to = MESHES; at < count << 4; at += QUAD_BYTES, to += MESH_QUAD_BYTES) {
    const x = v128.load(TURNS + at);
    const y = v128.load(TURNS + at, 16);
    const z = v128.load(TURNS + at, 32);
    const w = v128.load(TURNS + at, 48);
    const width = v128.load(SHAPES + at);
    const height = v128.load(SHAPES + at, 16);
    v128.store(to, mul(diagonal(ones, y, z), width));
    v128.store(to, mul(skewPlus(x, y, z, w), height), 16);
    v128.store(to, skewMinus(x, z, y, w), 32);
    v128.store(to, mul(skewMinus(x, y, z, w), width), 48);
    v128.store(to, mul(diagonal(ones, x, z), height), 64);
    v128.store(to, skewPlus(y, z, x, w), 80);
    v128.store(to, mul(skewPlus(x, z, y, w), width), 96);
    v128.store(to, mul(skewMinus(y, z, x, w), height), 112);
    v128.store(to, diagonal(ones, x, y), 128);
  }
}
