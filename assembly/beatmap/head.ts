// The player's head: notes look at it, and all that flies follows it along its lane.

import { thirdLanes } from '../core/lanes';
import { diagonal, rowByColumn, skewMinus, skewPlus } from '../core/matrices';
import { add, mul, ONES, QUAD_BYTES, splatX, splatY, splatZ, sub } from '../core/vectors';
import { HALF } from '../points/block';
import { POSITIONS } from './flight';
import { follow, image } from './image';
import {
  HEADER_EYE_HEIGHT,
  HEADER_HAS_HEAD,
  HEADER_HEAD,
  HEADER_HEAD_NODE,
  HEADER_LEAN,
  HEADER_ROOT_NODE,
  NODE_MATRIX,
  NONE,
  RECORD_HIT,
} from './layout';
import { IDENTITY } from './nodes';
import { FLIGHT_TIMES } from './progress';
import { laneField, ROTATIONS } from './rotations';

// @inline
function matrixOf(nodeField: usize): usize {
  return load<i32>(image + nodeField) === NONE ? IDENTITY : follow(image, nodeField) + NODE_MATRIX;
}

/** The determinant of three columns. */
function volume(a: v128, b: v128, c: v128): f32 {
  const crossX = sub(mul(splatY(b), splatZ(c)), mul(splatZ(b), splatY(c)));
  const crossY = sub(mul(splatZ(b), splatX(c)), mul(splatX(b), splatZ(c)));
  const crossZ = sub(mul(splatX(b), splatY(c)), mul(splatY(b), splatX(c)));
  return f32x4.extract_lane(rowByColumn(splatX(a), splatY(a), splatZ(a), crossX, crossY, crossZ), 0);
}

/** Takes the head in world space, once the root's node is placed. Objects do not follow the root itself. */
export function placeHead(x: f32, y: f32, z: f32): void {
  const head = f32x4(x, y, z, 1);
  const root = matrixOf(HEADER_ROOT_NODE);
  const right = v128.load(root);
  const up = v128.load(root, 16);
  const back = v128.load(root, 32);
  const offset = sub(head, v128.load(root, 48));
  // Cramer's rule, since a parent may scale and shear the root. One of no size leaves no room to lean.
  const whole = volume(right, up, back);
  const parts = f32x4(volume(offset, up, back), volume(right, offset, back), volume(right, up, offset), 0);
  v128.store(image, head, HEADER_HEAD);
  v128.store(image, whole === 0 ? f32x4.splat(0) : f32x4.div(parts, f32x4.splat(whole)), HEADER_LEAN);
}

// @inline
export function hasHead(): bool {
  return load<bool>(image, HEADER_HAS_HEAD);
}

/** In world space: the caller's head, or else that of a player who stands still. */
// @inline
export function eyePosition(): v128 {
  if (hasHead()) return v128.load(image, HEADER_HEAD);
  const head = matrixOf(HEADER_HEAD_NODE);
  return add(v128.load(head, 48), mul(v128.load(head, 16), v128.load32_splat(image, HEADER_EYE_HEIGHT)));
}

/** How far the head leans along the lanes that a quad of quaternions turns. */
// @inline
function leanAlong(quad: usize, lean: v128): v128 {
  const x = v128.load(quad);
  const y = v128.load(quad, 16);
  const z = v128.load(quad, 32);
  const w = v128.load(quad, 48);
  const ones = v128.load(ONES);
  return rowByColumn(
    skewPlus(x, z, y, w),
    skewMinus(y, z, x, w),
    diagonal(ones, x, y),
    splatX(lean),
    splatY(lean),
    splatZ(lean),
  );
}

/**
 * Moves POSITIONS along z by a share of the lean, while ROTATIONS holds the world rotations. At the phase p that share
 * is min(1, 2p) (1 - p) + p. With u = min(2p - 1, 0), the time since the hit in half jumps, it is 1 + u (1 - u) / 2.
 */
export function followHead(records: usize, count: u32, progress: usize, isSwung: bool): void {
  const ones = v128.load(ONES);
  const lean = v128.load(image, HEADER_LEAN);
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    // Each record starts with | hit: f64 | half jump | duration |.
    const four = records + (at >> 2);
    const halfJump = thirdLanes(
      laneField(four, 0, RECORD_HIT),
      laneField(four, 1, RECORD_HIT),
      laneField(four, 2, RECORD_HIT),
      laneField(four, 3, RECORD_HIT),
    );
    const u = f32x4.pmin(f32x4.div(v128.load(progress + (at >> 2), FLIGHT_TIMES), halfJump), f32x4.splat(0));
    const share = add(ones, mul(mul(u, sub(ones, u)), v128.load32_splat(HALF)));
    const gain = mul(share, isSwung ? leanAlong(ROTATIONS + at, lean) : splatZ(lean));
    v128.store(POSITIONS + at, add(v128.load(POSITIONS + at, 32), gain), 32);
    v128.store(POSITIONS + at, add(v128.load(POSITIONS + at, 48), gain), 48);
  }
}
