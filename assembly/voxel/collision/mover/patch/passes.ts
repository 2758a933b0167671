// Moves bodies near one square grid, each on a bitmap of the voxels around its whole move. Every pass does one thing
// for all bodies that need it, and sorts them into queues without a branch.
import { BOX_GRID_ID } from '../../../boxes/layout';
import { enqueue, loadZ, spreadZ, storeThree, storeXYZ } from '../../../query/lanes';
import { metaOf } from '../../../query/lookup';
import { enterGrid, voxelSize, WORLD_ANCHOR } from '../../frame';
import { MAX, MIN, NO_ID, numbersOf, positionOf, WANTED_MOVE } from '../job';
import { BATCH_BODIES, GROUNDS, NORMALS, PATCH_RECORD_BYTES } from '../layout';
import { crossPlane, isUnderway } from './cross';
import { enterPatch, measureVoxel } from './enter';
import { gatherPatches } from './gather';
import {
  BASE,
  BLOCKED,
  BODY_INDEX,
  block,
  CONTACT,
  DOWNWARD,
  FINAL_LAST,
  FIRST,
  LAST,
  MIRROR,
  recordAt,
  STEPS_LEFT,
} from './record';
import { describeSquare, hasSolid, MOST_STEPS, SQUARE } from './square';

const UNDERWAY = memory.data(4 * (BATCH_BODIES + 1), 4);
const ONES = memory.data<f32>([1, 1, 1, 1], 16);

/** Stops the fall of bodies that stand on a floor. Queues those that then have a voxel near their way. */
function findFloors(end: usize): usize {
  let underway = UNDERWAY;
  for (let record = recordAt(0); record < end; record += PATCH_RECORD_BYTES) {
    const first = v128.load(record, FIRST);
    const last = v128.load(record, LAST);
    const touching = v128.load(record, BLOCKED);
    const under = i32x4.sub(last, touching);
    const hasFloor = hasSolid(record, v128.bitselect(under, first, touching), under);
    const standing = v128.and(touching, i32x4.splat(-i32(hasFloor)));
    block(record, standing, first, last);
    v128.store(record, standing, BLOCKED);
    v128.store(record, standing, CONTACT);
    store<i32>(record, load<i32>(SQUARE, MOST_STEPS), STEPS_LEFT);
    underway = enqueue(underway, record, u32(hasSolid(record, first, v128.load(record, FINAL_LAST))));
  }
  return underway;
}

/** Takes the queued bodies to their ends, but for those that start inside a voxel. Returns the end of `leftOver`. */
function crossPatches(end: usize, leftOver: usize): usize {
  let kept = UNDERWAY;
  for (let entry = UNDERWAY; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const isInside = u32(hasSolid(record, v128.load(record, FIRST), v128.load(record, LAST)));
    leftOver = enqueue(leftOver, load<u32>(record, BODY_INDEX), isInside);
    kept = enqueue(kept, record, isUnderway(record) & (isInside ^ 1));
  }
  while (kept > UNDERWAY) {
    end = kept;
    kept = UNDERWAY;
    for (let entry = UNDERWAY; entry < end; entry += 4) {
      const record = load<usize>(entry);
      crossPlane(record);
      kept = enqueue(kept, record, isUnderway(record));
    }
  }
  return leftOver;
}

/** Two axes of the min corner: on the plane that stopped the body, or else at the end of its move. */
// @inline
function endOf(min: v128, max: v128, move: v128, plane: v128, isFalling: v128, isBlocked: v128): v128 {
  const stop = f64x2.sub(plane, v128.andnot(f64x2.sub(max, min), isFalling));
  return v128.bitselect(stop, f64x2.add(min, move), isBlocked);
}

/** Masks [x, y, z, z] as [x, y] of 64 bits. */
// @inline
function widenXY(mask: v128): v128 {
  return v128.shuffle<i32>(mask, mask, 0, 0, 1, 1);
}

function storeResults(end: usize, id: i32): void {
  const size = f64x2.splat(voxelSize());
  for (let record = recordAt(0); record < end; record += PATCH_RECORD_BYTES) {
    const index = load<u32>(record, BODY_INDEX);
    const numbers = numbersOf(index);
    const mirror = v128.load(record, MIRROR);
    const blocked = v128.load(record, BLOCKED);
    // The plane after cell c is c + 1, and mirrored it is -(c + 1), which is ~c.
    const cell = i32x4.add(v128.load(record, BASE), v128.load(record, LAST));
    const plane = i32x4.sub(v128.xor(cell, mirror), v128.not(mirror));
    const planeXY = f64x2.add(v128.load(WORLD_ANCHOR), f64x2.mul(f64x2.convert_low_i32x4_s(plane), size));
    const planeZ = f64x2.add(loadZ(WORLD_ANCHOR), f64x2.mul(f64x2.convert_low_i32x4_s(spreadZ(plane)), size));
    const moveXY = v128.load(numbers, WANTED_MOVE);
    const moveZ = loadZ(numbers + WANTED_MOVE);
    storeXYZ(
      positionOf(index),
      endOf(v128.load(numbers, MIN), v128.load(numbers, MAX), moveXY, planeXY, widenXY(mirror), widenXY(blocked)),
      endOf(loadZ(numbers + MIN), loadZ(numbers + MAX), moveZ, planeZ, spreadZ(mirror), spreadZ(blocked)),
    );
    const isOnGround = v128.any_true(v128.and(blocked, v128.load(record, DOWNWARD)));
    store<i32>(GROUNDS + 4 * index, select<i32>(id, NO_ID, isOnGround));
    const againstMove = v128.or(v128.load(ONES), i32x4.shl(v128.not(mirror), 31));
    storeThree(NORMALS + 12 * index, v128.and(againstMove, v128.load(record, CONTACT)));
  }
}

/**
 * Moves a queue of bodies, by their indices, that come near no box but this one. Those that it cannot move go to the
 * queue `leftOver`, whose end it returns.
 */
export function moveOnPatches(box: usize, queue: usize, queueEnd: usize, leftOver: usize): usize {
  enterGrid(box);
  const meta = metaOf(box);
  if (!describeSquare(meta)) {
    memory.copy(leftOver, queue, queueEnd - queue);
    return leftOver + (queueEnd - queue);
  }
  measureVoxel();
  let end = recordAt(0);
  for (; queue < queueEnd; queue += 4) {
    // A branch, so that the next body need not wait for its address.
    if (enterPatch(end, load<u32>(queue))) end += PATCH_RECORD_BYTES;
    else leftOver = enqueue(leftOver, load<u32>(queue), 1);
  }
  gatherPatches(meta, end);
  leftOver = crossPatches(findFloors(end), leftOver);
  storeResults(end, <i32>load<f64>(box, 8 * BOX_GRID_ID));
  return leftOver;
}
