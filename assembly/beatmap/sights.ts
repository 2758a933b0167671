// The line from the player's head to each note of a run, in the frame of the note's lane.
import { firstLanes, secondLanes, thirdLanes } from '../core/lanes';
import { twice } from '../core/matrices';
import { add, mul, ONES, QUAD_BYTES, splatX, splatY, splatZ, sub } from '../core/vectors';
import { JUMP_DROP, JUMPS, LANE, POSITIONS } from './flight';
import { eyePosition } from './head';
import { NODE_MATRIX, NODE_WORLD_ROTATION, RUN_OBJECTS } from './layout';
import { parentRow } from './matrices';
import { PHASES } from './progress';
import { ROTATIONS, storeTurned, swing } from './rotations';

/** A quad for every four notes. */
export const SIGHTS = memory.data(RUN_OBJECTS * 16, 16);
const EYES = memory.data(QUAD_BYTES, 16);

/** Starts with the notes' places in their lanes, or with those at the hit once that is past. */
export function loadSights(count: u32, progress: usize, isFlying: bool): void {
  const flying = i32x4.splat(-i32(isFlying));
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const past = f32x4.pmax(sub(twice(v128.load(progress + (at >> 2), PHASES)), v128.load(ONES)), f32x4.splat(0));
    const fall = v128.and(mul(v128.load(JUMPS + at, JUMP_DROP), mul(past, past)), flying);
    v128.store(SIGHTS + at, v128.load(POSITIONS + at));
    v128.store(SIGHTS + at, sub(v128.load(POSITIONS + at, 16), fall), 16);
    v128.store(SIGHTS + at, v128.load(POSITIONS + at, 48), 32);
  }
}

/** Takes the paths' present `offsets` out again, and puts in those at the hit. */
export function rewindPaths(count: u32, offsets: usize, offsetsAtHit: usize): void {
  const metres = v128.load32_splat(LANE);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const a = sub(v128.load(offsetsAtHit + at), v128.load(offsets + at));
    const b = sub(v128.load(offsetsAtHit + at, 16), v128.load(offsets + at, 16));
    const c = sub(v128.load(offsetsAtHit + at, 32), v128.load(offsets + at, 32));
    const d = sub(v128.load(offsetsAtHit + at, 48), v128.load(offsets + at, 48));
    const quad = SIGHTS + at;
    v128.store(quad, add(v128.load(quad), mul(firstLanes(a, b, c, d), metres)));
    v128.store(quad, add(v128.load(quad, 16), mul(secondLanes(a, b, c, d), metres)), 16);
    v128.store(quad, add(v128.load(quad, 32), mul(thirdLanes(a, b, c, d), metres)), 32);
  }
}

/** Makes the places relative to the eye, while ROTATIONS holds the world rotations. `parent` is a node, or 0. */
export function subtractEye(count: u32, parent: usize, isSwung: bool): void {
  const eye = eyePosition();
  if (parent !== 0) {
    // A parent may scale, so the way leads through world space.
    if (isSwung) swing(SIGHTS, count, 1);
    passThroughParent(count, parent, eye);
    if (isSwung) swing(SIGHTS, count, -1);
    return;
  }
  v128.store(EYES, splatX(eye));
  v128.store(EYES, splatY(eye), 16);
  v128.store(EYES, splatZ(eye), 32);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    if (isSwung) {
      const q = ROTATIONS + at;
      const back = f32x4.neg(v128.load(q, 48));
      storeTurned(EYES, v128.load(q), v128.load(q, 16), v128.load(q, 32), back, splatX(eye), splatY(eye), splatZ(eye));
    }
    const quad = SIGHTS + at;
    v128.store(quad, sub(v128.load(quad), v128.load(EYES)));
    v128.store(quad, sub(v128.load(quad, 16), v128.load(EYES, 16)), 16);
    v128.store(quad, sub(v128.load(quad, 32), v128.load(EYES, 32)), 32);
  }
}

function passThroughParent(count: u32, parent: usize, eye: v128): void {
  const matrix = parent + NODE_MATRIX;
  const rotation = v128.load(parent, NODE_WORLD_ROTATION);
  const back = f32x4.neg(v128.load32_splat(parent, NODE_WORLD_ROTATION + 12));
  const origin = sub(v128.load(matrix, 48), eye);
  for (let quad = SIGHTS; quad < SIGHTS + (count << 4); quad += QUAD_BYTES) {
    const x = v128.load(quad);
    const y = v128.load(quad, 16);
    const z = v128.load(quad, 32);
    const worldX = add(parentRow(matrix, x, y, z), splatX(origin));
    const worldY = add(parentRow(matrix + 4, x, y, z), splatY(origin));
    const worldZ = add(parentRow(matrix + 8, x, y, z), splatZ(origin));
    storeTurned(quad, splatX(rotation), splatY(rotation), splatZ(rotation), back, worldX, worldY, worldZ);
  }
}
