// Plans edits of the open grid: lists of voxels a piece at a time, and shapes a chunk at a time. The runs are left at
// PLANNED, and their number at PLANNED_COUNT.
import { CHUNK_HEIGHT, CHUNK_HEIGHT_SHIFT, NEUTRAL_BRIGHTNESS } from '../layout';
import { opening, slotOf, vsid, vsidShift } from '../storage/open-grid';
import { PLAN_KEEP_COLORS, PLAN_SET, PLANNED, RUN_SET, RUN_WORDS, SHAPE_BYTES, SURVEY } from './layout';
import { ANY_SLOT, addRun, beginRuns, clearRun, endRuns, hasRoom, keepColorsAround } from './runs';
import { firstOf, lastOf, maxOf, meetColumn, minOf, storeVoxelShape } from './shape';

const NEUTRAL = NEUTRAL_BRIGHTNESS << 24;
/** A column has up to 128 solid pieces and one in each chunk beside it, and clearing a piece makes up to 13 runs. */
const MAX_COLUMN_BYTES = 130 * 13 * 4 * RUN_WORDS;

/** By the low bits of a slot: the last chunk that `listChunks` met there, and the opening in which it did. */
const MET_ENTRIES = 1024;
const MET = memory.data(16 * MET_ENTRIES, 16);
const ONE_VOXEL = memory.data(SHAPE_BYTES, 16);

/** Widens SURVEY by `count` voxels, and by their colours unless `colors` is 0. */
export function surveyVoxels(xyz: usize, colors: usize, count: u32): void {
  let least = v128.load(SURVEY);
  let greatest = v128.load(SURVEY, 12);
  let colorBits = load<u32>(SURVEY, 24);
  for (let index: u32 = 0; index < count; index++) {
    least = i32x4.min_s(least, v128.load(xyz + 12 * index));
    greatest = i32x4.max_s(greatest, v128.load(xyz + 12 * index));
    if (colors !== 0) colorBits |= load<u32>(colors + 4 * index);
  }
  // Each store overwrites the unused fourth lane of the one before.
  v128.store(SURVEY, least);
  v128.store(SURVEY, greatest, 12);
  store<u32>(SURVEY, colorBits, 24);
}

/** Lists at PLANNED the numbers of the voxels that are the first in their chunk, and a few more. Returns how many. */
export function listChunks(xyz: usize, count: u32): u32 {
  let listed: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const x = load<i32>(xyz + 12 * index);
    const y = load<i32>(xyz + 12 * index, 4);
    const z = load<i32>(xyz + 12 * index, 8);
    const entry = MET + 16 * (slotOf(x, y, z) & (MET_ENTRIES - 1));
    const chunk = i32x4(x >> vsidShift, y >> vsidShift, z >> CHUNK_HEIGHT_SHIFT, opening);
    store<u32>(PLANNED + 4 * listed, index);
    listed += u32(v128.any_true(v128.xor(chunk, v128.load(entry))));
    v128.store(entry, chunk);
  }
  return listed;
}

export function planVoxels(task: i32, xyz: usize, colors: usize, count: u32): void {
  beginRuns(ANY_SLOT);
  for (let index: u32 = 0; index < count; index++) {
    const x = load<i32>(xyz + 12 * index);
    const y = load<i32>(xyz + 12 * index, 4);
    const z = load<i32>(xyz + 12 * index, 8);
    if (task === PLAN_KEEP_COLORS) {
      keepColorsAround(x, y, z, z);
    } else if (task === PLAN_SET) {
      addRun(slotOf(x, y, z), x, y, z, z, RUN_SET, NEUTRAL | load<u32>(colors + 4 * index));
    } else {
      storeVoxelShape(ONE_VOXEL, x, y, z);
      clearRun(ONE_VOXEL, x, y, z, z);
    }
  }
  endRuns();
}

/**
 * Plans what a shape does to the chunk whose first voxel is (left, front, top): fills it with `color`, or clears it
 * if that is -1. Clearing also looks at the voxels around the chunk, which lay its own bare.
 * Starts with 0 for `resume`, and returns what to go on with once the window is emptied, or 0 at the end.
 */
export function planShape(shape: usize, left: i32, front: i32, top: i32, color: i32, resume: i32): i32 {
  const rim = i32(color < 0);
  const firstX = max(minOf(shape, 0), left - rim);
  const firstY = max(minOf(shape, 1), front - rim);
  const across = max(min(maxOf(shape, 0), left + vsid - 1 + rim) - firstX + 1, 0);
  const columns = across * max(min(maxOf(shape, 1), front + vsid - 1 + rim) - firstY + 1, 0);
  const bottom = top + CHUNK_HEIGHT - 1;
  const slot = slotOf(left, front, top);
  beginRuns(slot);
  let column = resume;
  for (; column < columns && hasRoom(MAX_COLUMN_BYTES); column++) {
    const x = firstX + (column % across);
    const y = firstY + column / across;
    const run = meetColumn(shape, x, y);
    const firstZ = firstOf(run);
    const lastZ = lastOf(run);
    if (color < 0) {
      clearRun(shape, x, y, max(firstZ, top - 1), min(lastZ, top - 1));
      clearRun(shape, x, y, max(firstZ, top), min(lastZ, bottom));
      clearRun(shape, x, y, max(firstZ, bottom + 1), min(lastZ, bottom + 1));
    } else if (max(firstZ, top) <= min(lastZ, bottom)) {
      keepColorsAround(x, y, max(firstZ, top), min(lastZ, bottom));
      addRun(slot, x, y, max(firstZ, top), min(lastZ, bottom), RUN_SET, NEUTRAL | color);
    }
  }
  endRuns();
  return column < columns ? column : 0;
}
