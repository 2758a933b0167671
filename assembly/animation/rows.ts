// Walks the entries of four clips in step with a sheet's sections, and finds the pieces that each character is in.
import { firstLanes, secondLanes, thirdLanes } from '../core/lanes';
import { ONES } from '../core/vectors';
import {
  ENTRY_BYTES,
  ENTRY_TIMELINE,
  SEARCH_WIDTH,
  SECTION_REST,
  SHEET_ENTRIES,
  TIMELINE_COUNT,
  TIMELINE_TIMES,
} from './layout';

/** For each lane, the address of its pieces of the current section. */
export const PIECES = memory.data(16, 16);
/** How far each lane is through its row. */
export const FRACTIONS = memory.data(16, 16);
/** The fractions less one half. */
export const FROM_MIDDLE = memory.data(16, 16);
/** For each lane, the address of its next entry. */
const ENTRIES = memory.data(16, 16);
const ROWS = memory.data(16, 16);
const HALF = memory.data<f32>([0.5]);

// @inline
export function startEntries(rig: usize, sheet: usize, clips: usize): void {
  const table = rig + load<u32>(sheet, SHEET_ENTRIES);
  store<u32>(ENTRIES, rig + load<u32>(table + load<u32>(clips) * 4));
  store<u32>(ENTRIES, rig + load<u32>(table + load<u32>(clips, 4) * 4), 4);
  store<u32>(ENTRIES, rig + load<u32>(table + load<u32>(clips, 8) * 4), 8);
  store<u32>(ENTRIES, rig + load<u32>(table + load<u32>(clips, 12) * 4), 12);
}

/** How many of the SEARCH_WIDTH times from `times` on are not after `time`. */
// @inline
function countPassed(times: usize, time: v128): usize {
  const low = i16x8.narrow_i32x4_s(f32x4.le(v128.load(times), time), f32x4.le(v128.load(times, 16), time));
  const high = i16x8.narrow_i32x4_s(f32x4.le(v128.load(times, 32), time), f32x4.le(v128.load(times, 48), time));
  return popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)));
}

/** Stores a lane's row in ROWS, and returns the address of the row's start and end. No branch depends on the time. */
// @inline
function findRow(rig: usize, lane: usize, moments: usize): usize {
  const time = load<f32>(moments + lane * 4);
  const timeline = rig + load<u32>(load<usize>(ENTRIES + lane * 4), ENTRY_TIMELINE);
  const times = timeline + TIMELINE_TIMES;
  let passed: usize = 0;
  for (let left = load<u32>(timeline, TIMELINE_COUNT); left > u32(SEARCH_WIDTH); ) {
    const half = left >> 1;
    passed += half & -i32(load<f32>(times + (passed + half) * 4) <= time);
    left -= half;
  }
  passed += countPassed(times + passed * 4, f32x4.splat(time));
  store<u32>(ROWS + lane * 4, passed);
  return times + passed * 4 - 4;
}

/**
 * At the start of a band, fills FRACTIONS and FROM_MIDDLE from four times. A clip with no entry in this band searches
 * the timeline of a later one, to no effect.
 */
export function findRows(rig: usize, times: usize): void {
  const a = findRow(rig, 0, times);
  const b = findRow(rig, 1, times);
  const c = findRow(rig, 2, times);
  const d = findRow(rig, 3, times);
  const starts = firstLanes(v128.load(a), v128.load(b), v128.load(c), v128.load(d));
  const ends = secondLanes(v128.load(a), v128.load(b), v128.load(c), v128.load(d));
  const fractions = f32x4.div(f32x4.sub(v128.load(times), starts), f32x4.sub(ends, starts));
  // The rows that hold the ends are endless. Their NaN becomes 0 here.
  const held = f32x4.pmin(v128.load(ONES), f32x4.pmax(f32x4.splat(0), fractions));
  v128.store(FRACTIONS, held);
  v128.store(FROM_MIDDLE, f32x4.sub(held, v128.load32_splat(HALF)));
}

/** Fills PIECES for the next section, which is a reference. Returns all ones in the lanes whose clip changes it. */
// @inline
export function findPieces(rig: usize, section: u32): v128 {
  const a = load<usize>(ENTRIES);
  const b = load<usize>(ENTRIES, 4);
  const c = load<usize>(ENTRIES, 8);
  const d = load<usize>(ENTRIES, 12);
  const entryA = v128.load(a);
  const entryB = v128.load(b);
  const entryC = v128.load(c);
  const entryD = v128.load(d);
  const hasEntry = i32x4.eq(firstLanes(entryA, entryB, entryC, entryD), i32x4.splat(section));
  const inRow = i32x4.mul(thirdLanes(entryA, entryB, entryC, entryD), v128.load(ROWS));
  const own = i32x4.add(secondLanes(entryA, entryB, entryC, entryD), inRow);
  const pieces = v128.bitselect(own, v128.load32_splat(rig + section, SECTION_REST), hasEntry);
  v128.store(PIECES, i32x4.add(pieces, i32x4.splat(i32(rig))));
  v128.store(ENTRIES, i32x4.add(i32x4(i32(a), i32(b), i32(c), i32(d)), v128.and(hasEntry, i32x4.splat(ENTRY_BYTES))));
  return hasEntry;
}
