// Finds the row of a band that each of four characters is in, and how far through it.
import { ONES } from '../core/vectors';
import {
  BAND_ROW_BYTES,
  BAND_TIMELINES,
  ROW_DURATION,
  ROW_PIECES,
  SEARCH_WIDTH,
  TIMELINE_COUNT,
  TIMELINE_ROWS,
  TIMELINE_TIMES,
} from './layout';

/** For each lane, the address of its row's pieces. */
export const PIECES = memory.data(16, 16);
export const FRACTIONS = memory.data(16, 16);
/** The fractions less one half. */
export const FROM_MIDDLE = memory.data(16, 16);
const HALF = memory.data<f32>([0.5]);

/** How many of the SEARCH_WIDTH times from `times` on are not after `time`. */
// @inline
function countPassed(times: usize, time: v128): usize {
  const low = i16x8.narrow_i32x4_s(f32x4.le(v128.load(times), time), f32x4.le(v128.load(times, 16), time));
  const high = i16x8.narrow_i32x4_s(f32x4.le(v128.load(times, 32), time), f32x4.le(v128.load(times, 48), time));
  return popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)));
}

/** No branch depends on the time. */
// @inline
function findRow(rig: usize, band: usize, clip: u32, time: f32): usize {
  const timeline = rig + load<u32>(rig + load<u32>(band, BAND_TIMELINES) + clip * 4);
  const times = timeline + TIMELINE_TIMES;
  let passed: usize = 0;
  for (let left = load<u32>(timeline, TIMELINE_COUNT); left > u32(SEARCH_WIDTH); ) {
    const half = left >> 1;
    passed += half & -i32(load<f32>(times + (passed + half) * 4) <= time);
    left -= half;
  }
  passed += countPassed(times + passed * 4, f32x4.splat(time));
  return rig + load<u32>(timeline, TIMELINE_ROWS) + passed * load<u32>(band, BAND_ROW_BYTES);
}

/** Fills PIECES, FRACTIONS and FROM_MIDDLE from four clips and four times. */
export function findRows(rig: usize, band: usize, clips: usize, times: usize): void {
  const a = findRow(rig, band, load<u32>(clips), load<f32>(times));
  const b = findRow(rig, band, load<u32>(clips, 4), load<f32>(times, 4));
  const c = findRow(rig, band, load<u32>(clips, 8), load<f32>(times, 8));
  const d = findRow(rig, band, load<u32>(clips, 12), load<f32>(times, 12));
  store<u32>(PIECES, a + ROW_PIECES);
  store<u32>(PIECES, b + ROW_PIECES, 4);
  store<u32>(PIECES, c + ROW_PIECES, 8);
  store<u32>(PIECES, d + ROW_PIECES, 12);
  const starts = f32x4(load<f32>(a), load<f32>(b), load<f32>(c), load<f32>(d));
  const durations = f32x4(
    load<f32>(a, ROW_DURATION),
    load<f32>(b, ROW_DURATION),
    load<f32>(c, ROW_DURATION),
    load<f32>(d, ROW_DURATION),
  );
  const fractions = f32x4.div(f32x4.sub(v128.load(times), starts), durations);
  // Only the rows that hold the ends reach past 0..1.
  const held = f32x4.pmin(v128.load(ONES), f32x4.pmax(f32x4.splat(0), fractions));
  v128.store(FRACTIONS, held);
  v128.store(FROM_MIDDLE, f32x4.sub(held, v128.load32_splat(HALF)));
}
