// Takes the caller's boxes in, finds those that come near a node of the tree, and hands the contacts out.
import { NODE_HIGH, NODE_LOW } from '../boxes/layout';
import { enqueue, loadZ, storeThree, storeXYZ, swap } from '../query/lanes';
import {
  bodyAt,
  bodyQueue,
  CONTACT_CELL,
  CONTACT_COLOR,
  CONTACT_FACE,
  CONTACT_GRID,
  CONTACT_NORMAL,
  CORE_HIGH,
  CORE_LOW,
  DISTANCE,
  IGNORED_ID,
  MOVE,
  MOVE_SQUARED,
  NO_CONTACT,
  SKIN_HIGH,
  SKIN_LOW,
  TIME,
} from './body';
import { MAX_MAGNITUDE, SWEEP_NUMBERS } from './layout';
import { largest, paceOf, smallest } from './spans';

/** The skin is 2^-32 of a side, and 2^-42 of the largest coordinate, which is a thousand times its rounding. */
const SKIN_SHARES = memory.data<f64>([2 ** -32, 2 ** -32, 2 ** -42, 2 ** -42], 16);
/** So that a point at the origin has a skin too. */
export const LEAST_MAGNITUDE: f64 = 2 ** -100;
/** A part of a move below this share of the skin is what rounding has left of a slide. */
const NOISE_SHARE = memory.data<f64>([2 ** -10, 2 ** -10], 16);
const NO_GRID: i32 = -1;

/** Numbers `index` and `index + 1` of an array of f64, or of f32. */
// @inline
function pairAt(input: usize, index: u32, isDouble: bool): v128 {
  return isDouble ? v128.load(input + 8 * index) : f64x2.promote_low_f32x4(v128.load64_zero(input + 4 * index));
}

// @inline
function twiceAt(input: usize, index: u32, isDouble: bool): v128 {
  return isDouble
    ? v128.load64_splat(input + 8 * index)
    : f64x2.promote_low_f32x4(v128.load32_splat(input + 4 * index));
}

// @inline
function firstBadBody(input: usize, count: u32, width: u32, isDouble: bool): i32 {
  const limit = f64x2.splat(MAX_MAGNITUDE);
  const least = f64x2.neg(limit);
  for (let index: u32 = 0, box = input; index < count; index++, box += width * (isDouble ? 8 : 4)) {
    // Each row is [x, y] and [y, z]. A box without a move has its max there again.
    const minXY = pairAt(box, 0, isDouble);
    const minYZ = pairAt(box, 1, isDouble);
    const maxXY = pairAt(box, 3, isDouble);
    const maxYZ = pairAt(box, 4, isDouble);
    const moveXY = pairAt(box, width - 3, isDouble);
    const moveYZ = pairAt(box, width - 2, isDouble);
    const isOrdered = v128.and(f64x2.le(minXY, maxXY), f64x2.le(minYZ, maxYZ));
    const isWithin = v128.and(f64x2.le(least, f64x2.pmin(minXY, minYZ)), f64x2.le(f64x2.pmax(maxXY, maxYZ), limit));
    const isShort = v128.and(f64x2.le(f64x2.abs(moveXY), limit), f64x2.le(f64x2.abs(moveYZ), limit));
    if (!i64x2.all_true(v128.and(v128.and(isOrdered, isWithin), isShort))) return index;
  }
  return -1;
}

/** The first box with a min above its max, or a number that is NaN or too large. -1 if there is none. */
export function findBadBody(input: usize, count: u32, width: u32, isDouble: bool): i32 {
  return isDouble ? firstBadBody(input, count, width, true) : firstBadBody(input, count, width, false);
}

/**
 * Steps shorter than the skin, as those of a speed that dies down against a wall, would use it up one by one and leave
 * the core at the wall, where any rounding puts it inside. So they are searched as steps of two skins.
 */
// @inline
function atLeastTwoSkins(move: v128, skin: v128): v128 {
  const size = f64x2.abs(move);
  const isMeant = f64x2.gt(size, f64x2.mul(skin, v128.load(NOISE_SHARE)));
  return v128.or(f64x2.pmax(size, v128.and(f64x2.add(skin, skin), isMeant)), v128.xor(move, size));
}

/** Shrinks a box by its skin. */
// @inline
export function storeCore(body: usize, minXY: v128, minZ: v128, maxXY: v128, maxZ: v128): void {
  const magnitude = largest(f64x2.pmax(f64x2.neg(minXY), maxXY), f64x2.pmax(f64x2.neg(minZ), maxZ));
  const rounding = f64x2.mul(f64x2.splat(magnitude + LEAST_MAGNITUDE), v128.load(SKIN_SHARES, 16));
  const lowXY = f64x2.add(minXY, f64x2.add(rounding, f64x2.mul(f64x2.sub(maxXY, minXY), v128.load(SKIN_SHARES))));
  const lowZ = f64x2.add(minZ, f64x2.add(rounding, f64x2.mul(f64x2.sub(maxZ, minZ), v128.load(SKIN_SHARES))));
  // A flat body keeps a flat core, just above its plane, so it cannot slip between two voxels.
  const highXY = f64x2.pmax(f64x2.sub(maxXY, f64x2.sub(lowXY, minXY)), lowXY);
  const highZ = f64x2.pmax(f64x2.sub(maxZ, f64x2.sub(lowZ, minZ)), lowZ);
  storeXYZ(body + CORE_LOW, lowXY, lowZ);
  storeXYZ(body + CORE_HIGH, highXY, highZ);
  storeXYZ(body + SKIN_LOW, f64x2.sub(minXY, lowXY), f64x2.sub(minZ, lowZ));
  storeXYZ(body + SKIN_HIGH, f64x2.sub(maxXY, highXY), f64x2.sub(maxZ, highZ));
}

// @inline
export function clearContact(body: usize): void {
  store<f64>(body, NO_CONTACT, TIME);
  store<f32>(body, Infinity, DISTANCE);
  v128.store(body, i32x4(0, 0, 0, NO_GRID), CONTACT_CELL);
  v128.store(body, i32x4.splat(0), CONTACT_NORMAL);
  v128.store(body, i32x4.splat(0), CONTACT_NORMAL + 16);
}

/** Makes the records of checked boxes, and queues them all at depth 0. */
export function loadBodies(input: usize, count: u32, width: u32, isDouble: bool): void {
  const moves = i32x4.splat(-i32(width === SWEEP_NUMBERS));
  for (let index: u32 = 0, at: u32 = 0; index < count; index++, at += width) {
    const body = bodyAt(index);
    const minZ = twiceAt(input, at + 2, isDouble);
    storeCore(
      body,
      pairAt(input, at, isDouble),
      minZ,
      pairAt(input, at + 3, isDouble),
      twiceAt(input, at + 5, isDouble),
    );
    const skinXY = f64x2.neg(v128.load(body, SKIN_LOW));
    const skinZ = f64x2.neg(loadZ(body + SKIN_LOW));
    const moveXY = v128.and(pairAt(input, at + 6, isDouble), moves);
    const moveZ = v128.and(twiceAt(input, at + 8, isDouble), moves);
    storeXYZ(body + MOVE, atLeastTwoSkins(moveXY, skinXY), atLeastTwoSkins(moveZ, skinZ));
    const squares = f64x2.mul(moveXY, moveXY);
    const sum = f64x2.add(f64x2.add(squares, swap(squares)), f64x2.mul(moveZ, moveZ));
    store<f64>(body, f64x2.extract_lane(sum, 0), MOVE_SQUARED);
    store<i32>(body, NO_GRID, IGNORED_ID);
    clearContact(body);
    store<usize>(bodyQueue(0) + 4 * index, body);
  }
}

/** Queues at `depth + 1` the bodies that reach the node at an address no later than their contacts. Counts them. */
export function cullBodies(depth: u32, count: u32, node: usize): u32 {
  const lowXY = v128.load(node, NODE_LOW);
  const lowZ = loadZ(node + NODE_LOW);
  const highXY = v128.load(node, NODE_HIGH);
  const highZ = loadZ(node + NODE_HIGH);
  let kept = bodyQueue(depth + 1);
  for (let index: u32 = 0; index < count; index++) {
    const body = load<usize>(bodyQueue(depth) + 4 * index);
    const paceXY = paceOf(v128.load(body, MOVE));
    const paceZ = paceOf(loadZ(body + MOVE));
    const firstXY = f64x2.mul(f64x2.sub(lowXY, v128.load(body, CORE_HIGH)), paceXY);
    const firstZ = f64x2.mul(f64x2.sub(lowZ, loadZ(body + CORE_HIGH)), paceZ);
    const secondXY = f64x2.mul(f64x2.sub(highXY, v128.load(body, CORE_LOW)), paceXY);
    const secondZ = f64x2.mul(f64x2.sub(highZ, loadZ(body + CORE_LOW)), paceZ);
    const enter = largest(f64x2.pmin(firstXY, secondXY), f64x2.pmin(firstZ, secondZ));
    const leave = smallest(f64x2.pmax(firstXY, secondXY), f64x2.pmax(firstZ, secondZ));
    kept = enqueue(kept, body, u32(enter <= leave) & u32(leave >= 0) & u32(enter <= load<f64>(body, TIME)));
  }
  return <u32>(kept - bodyQueue(depth + 1)) >> 2;
}

export function storeContactGrids(count: u32, grid: usize): void {
  for (let index: u32 = 0; index < count; index++) store<i32>(grid + 4 * index, load<i32>(bodyAt(index), CONTACT_GRID));
}

export function storeContacts(count: u32, t: usize, cell: usize, face: usize, color: usize, normal: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const body = bodyAt(index);
    store<f32>(t + 4 * index, load<f32>(body, DISTANCE));
    storeThree(cell + 12 * index, v128.load(body, CONTACT_CELL));
    storeThree(face + 12 * index, i32x4.extend_low_i16x8_s(v128.load8x8_s(body, CONTACT_FACE)));
    store<u32>(color + 4 * index, load<u32>(body, CONTACT_COLOR));
    storeXYZ(normal + 24 * index, v128.load(body, CONTACT_NORMAL), loadZ(body + CONTACT_NORMAL));
  }
}
