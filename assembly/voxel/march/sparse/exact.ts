// The exact test of one cell, with the times and the ties of single steps.

import { loadZ, narrow, spreadZ, swap } from '../../query/lanes';
import { Constant, constant } from '../lanes';
import { ENTRY_AXES, ORIGIN, PERIOD, START, TIME } from '../record';

/** The times at which a walk crosses three planes. */
// @inline
function timesXY(record: usize, planes: v128): v128 {
  return f64x2.mul(f64x2.sub(f64x2.convert_low_i32x4_s(planes), v128.load(record, ORIGIN)), v128.load(record, PERIOD));
}

// @inline
function timesZ(record: usize, planes: v128): v128 {
  return f64x2.mul(
    f64x2.sub(f64x2.convert_low_i32x4_s(spreadZ(planes)), loadZ(record + ORIGIN)),
    loadZ(record + PERIOD),
  );
}

/**
 * Whether single steps pass through the cell from `low` up to `high`: they do if they cross the last of its near
 * planes before the first of its far ones. Leaves that moment at TIME and ENTRY_AXES.
 */
// @inline
export function passesThrough(record: usize, low: v128, high: v128): u32 {
  const start = v128.load(record, START);
  const ahead = i32x4.gt_s(low, start);
  const before = constant(Constant.BeforeStart);
  const entryXY = v128.bitselect(timesXY(record, low), before, i64x2.extend_low_i32x4_s(ahead));
  const entryZ = v128.bitselect(timesZ(record, low), before, spreadZ(ahead));
  const time = f64x2.pmax(f64x2.pmax(entryXY, swap(entryXY)), entryZ);
  const axes = i32x4.bitmask(v128.and(narrow(f64x2.eq(entryXY, time), f64x2.eq(entryZ, time)), ahead));
  v128.store64_lane(record, time, 0, TIME);
  store<i32>(record, axes, ENTRY_AXES);

  const exitXY = timesXY(record, high);
  const exitZ = timesZ(record, high);
  const missed = v128.or(narrow(f64x2.lt(exitXY, time), f64x2.lt(exitZ, time)), i32x4.le_s(high, start));
  // Ties step z, then y, then x, so a far plane comes first if its axis is a higher one than the last near plane's.
  const tied = i32x4.bitmask(narrow(f64x2.eq(exitXY, time), f64x2.eq(exitZ, time))) & 7;
  return u32((i32x4.bitmask(missed) | (tied & ~(axes ^ (axes - 1)))) === 0);
}
