// Tries the solid voxels of a block of 4 x 4 x 4 cells. Its voxel (x, y, z) is bit z + 4 y + 16 x, so the bits rise in
// the order in which ties are settled.
import { offerCell, prepareTimes, tryCell } from './contact';
import { cornerXY, cornerZ, HIGH, isAskew, LOW, PACE } from './frame';

const STEPS = memory.data<f64>([0, 0, 1, 1, 2, 2, 3, 3], 16);
const FLIP_HIGH_LANE = memory.data<f64>([0, -0.0], 16);
const NEVER: i64 = i64.MAX_VALUE;

// @inline
function cellOf(corner: v128, bit: i32): v128 {
  return i32x4.add(corner, i32x4(bit >> 4, (bit >> 2) & 3, bit & 3, bit & 3));
}

/** [when the body enters layer `at / 16` of an axis, minus when it leaves it] */
// @inline
function spanOf(at: i32, planes: v128, faces: v128, paces: v128): v128 {
  return f64x2.mul(f64x2.sub(f64x2.add(planes, v128.load(at, STEPS)), faces), paces);
}

// @inline
function firstLanes(a: v128, b: v128): v128 {
  return i64x2.shuffle(a, b, 0, 2);
}

// @inline
function secondLanes(a: v128, b: v128): v128 {
  return i64x2.shuffle(a, b, 1, 3);
}

/**
 * The times of `enterTime`, with no branch but the loop's. Each axis has a vector of each of these:
 *
 *   planes   [the one by which the body enters the first layer, the one by which it leaves]
 *   faces    [the body's leading one, its trailing one]
 *   paces    [pace, -pace], so that one maximum gives the last entry and the first exit
 */
function trySquareBlock(corner: v128, solid: u64): void {
  const one = v128.load(STEPS, 16);
  const flip = v128.load(FLIP_HIGH_LANE);
  const paceXY = v128.load(PACE);
  const paceZ = v128.load(PACE, 16);
  const isFallingXY = f64x2.lt(paceXY, f64x2.splat(0));
  const isFallingZ = f64x2.lt(paceZ, f64x2.splat(0));
  const nearXY = f64x2.add(cornerXY(corner), v128.and(one, isFallingXY));
  const farXY = f64x2.add(cornerXY(corner), v128.andnot(one, isFallingXY));
  const leadingXY = v128.bitselect(v128.load(LOW), v128.load(HIGH), isFallingXY);
  const trailingXY = v128.bitselect(v128.load(HIGH), v128.load(LOW), isFallingXY);
  const isUpperZ = v128.xor(isFallingZ, i64x2.shr_s(flip, 63));
  const planesX = firstLanes(nearXY, farXY);
  const planesY = secondLanes(nearXY, farXY);
  const planesZ = f64x2.add(cornerZ(corner), v128.and(one, isUpperZ));
  const facesX = firstLanes(leadingXY, trailingXY);
  const facesY = secondLanes(leadingXY, trailingXY);
  const facesZ = v128.bitselect(v128.load(LOW, 16), v128.load(HIGH, 16), isUpperZ);
  const pacesX = v128.xor(firstLanes(paceXY, paceXY), flip);
  const pacesY = v128.xor(secondLanes(paceXY, paceXY), flip);
  const pacesZ = v128.xor(paceZ, flip);
  // Times that are not negative compare as their bits do.
  let best = NEVER;
  let bestBit = 0;
  for (let bits = solid; bits !== 0; bits &= bits - 1) {
    const bit = <i32>ctz(bits);
    const column = f64x2.pmax(
      spanOf(bit & 48, planesX, facesX, pacesX),
      spanOf((bit & 12) << 2, planesY, facesY, pacesY),
    );
    const span = f64x2.pmax(column, spanOf((bit & 3) << 4, planesZ, facesZ, pacesZ));
    const enter = max<i64>(i64x2.extract_lane(span, 0), 0);
    const leave = i64x2.extract_lane(span, 1) ^ i64.MIN_VALUE;
    const isFirst = enter < min<i64>(leave, best);
    bestBit = select<i32>(bit, bestBit, isFirst);
    best = select<i64>(enter, best, isFirst);
  }
  if (best !== NEVER) offerCell(cellOf(corner, bestBit), reinterpret<f64>(best));
}

function tryAskewBlock(corner: v128, solid: u64): void {
  for (let bits = solid; bits !== 0; bits &= bits - 1) tryCell(cellOf(corner, <i32>ctz(bits)));
}

// @inline
export function tryBlock(corner: v128, solid: u64): void {
  prepareTimes();
  if (isAskew) tryAskewBlock(corner, solid);
  else trySquareBlock(corner, solid);
}
