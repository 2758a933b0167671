// The first contact of the body with the grid that is being searched. Of voxels that are met at the same time, the
// one with the least x, then y, then z counts, so the order of the search makes no difference.

import { later, sooner } from '../query/lanes';
import { askewEnterTime, askewLeaveTime, castShadows } from './askew';
import { TIME } from './body';
import { enterTime, findPace, isAskew, leaveTime } from './frame';

/** The voxel that was found. */
export const CELL = memory.data(16, 16);
export const ONES = memory.data<i32>([1, 1, 1, 1], 16);

// Only this file writes these. The search reads them in every test of a cell.
/** No later contact counts. */
export let bestTime: f64 = 0;
export let isFound = false;
/** When the body leaves the cells that `meetingTime` last found it to meet. */
export let partingTime: f64 = 0;
let body: usize = 0;
let isTimed = false;

// @inline
export function beginContact(record: usize): void {
  body = record;
  bestTime = load<f64>(record, TIME);
  isFound = false;
  isTimed = false;
}

/** Before any call of `meetingTime` or `tryCell`. */
// @inline
export function prepareTimes(): void {
  if (isTimed) return;
  isTimed = true;
  findPace();
  if (isAskew) castShadows(body);
}

// @inline
function precedesFound(cell: v128): bool {
  const differs = i32x4.bitmask(i32x4.ne(cell, v128.load(CELL)));
  return (i32x4.bitmask(i32x4.lt_s(cell, v128.load(CELL))) & differs & -differs) !== 0;
}

// @inline
function isFirst(cell: v128, time: f64): u32 {
  return u32(time < bestTime) | (u32(time === bestTime) & (u32(!isFound) | u32(precedesFound(cell))));
}

/** When the body meets the cells from `first` up to `end`. -1 if none of them can be its first contact. */
// @inline
export function meetingTime(first: v128, end: v128): f64 {
  let time = later(enterTime(first, end), 0);
  partingTime = leaveTime;
  if (isAskew && time < partingTime && time <= bestTime) {
    time = later(time, askewEnterTime(first, end));
    partingTime = sooner(partingTime, askewLeaveTime);
  }
  return select<f64>(time, -1, u32(time < partingTime) & isFirst(first, time));
}

// @inline
function keepCell(cell: v128, time: f64): void {
  bestTime = time;
  isFound = true;
  v128.store(CELL, cell);
}

/** For a solid cell that the body is known to meet at `time`. */
// @inline
export function offerCell(cell: v128, time: f64): void {
  if (isFirst(cell, time)) keepCell(cell, time);
}

/** `cell` is a solid one, as [x, y, z, z]. */
// @inline
export function tryCell(cell: v128): void {
  const time = meetingTime(cell, i32x4.add(cell, v128.load(ONES)));
  if (time >= 0) keepCell(cell, time);
}
