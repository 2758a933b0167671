// A body is a run of voxels of one colour along a ray. A ray that is to pass one starts just inside it, and steps to
// its end before the walk begins. Each grid does so for itself, so what other grids have within the body is still hit.
import { PASS_GLASS, PASS_GLOW } from '../layout';
import {
  CELL,
  CHUNK_QUEUE,
  ENTERED,
  HIT_GRID,
  HIT_NORMAL,
  LAST_PASSED,
  MIRROR,
  ORIGIN,
  PERIOD,
  TIME,
  TIME_LIMIT,
} from '../record';
import { colorAt, emissionOf, hasMaterials, materialOf, NO_COLOR, opacityOf } from './materials';

const AXIS_OF_LANE = memory.data<i32>([0, 1, 2, 2], 16);

/** LAST_PASSED for the ray that goes on from a hit. One that starts in the glass of several grids meets each in turn. */
// @inline
export function lastPassedAfter(record: usize): u32 {
  const startedInside = !v128.any_true(i32x4.replace_lane(v128.load(record, HIT_NORMAL), 3, 0));
  return startedInside ? load<u32>(record, HIT_GRID) : u32.MAX_VALUE;
}

// @inline
function colorOfCell(record: usize, meta: usize): u32 {
  return colorAt(meta, 0, v128.xor(v128.load(record, CELL), v128.load(record, MIRROR)));
}

// @inline
function exitTime(record: usize, axis: usize): f64 {
  const plane = <f64>(load<i32>(record + 4 * axis, CELL) + 1);
  return (plane - load<f64>(record + 8 * axis, ORIGIN)) * load<f64>(record + 8 * axis, PERIOD);
}

/** Ties step z, then y, then x. */
function stepOnce(record: usize): void {
  const x = exitTime(record, 0);
  const y = exitTime(record, 1);
  const z = exitTime(record, 2);
  const entered = i32x4.eq(v128.load(AXIS_OF_LANE), i32x4.splat(x < y && x < z ? 0 : y < z ? 1 : 2));
  v128.store(record, i32x4.sub(v128.load(record, CELL), entered), CELL);
  v128.store(record, entered, ENTERED);
  store<f64>(record, min(min(x, y), z), TIME);
}

/** For the walks of CHUNK_QUEUE, which are at their first cell in the box. */
export function passBodies(meta: usize, metaIndex: u32, id: u32, end: usize, passedKinds: i32): void {
  if (!hasMaterials(metaIndex)) return;
  for (let entry = CHUNK_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const startsOutside = v128.any_true(v128.load(record, ENTERED));
    const color = startsOutside ? NO_COLOR : colorOfCell(record, meta);
    if (color === NO_COLOR) continue;
    const material = materialOf(metaIndex, color);
    const isMetGlass = opacityOf(material) < 1 && id <= load<u32>(record, LAST_PASSED);
    const kinds = (isMetGlass ? PASS_GLASS : 0) | (emissionOf(material) > 0 ? PASS_GLOW : 0);
    if ((kinds & passedKinds) === 0) continue;
    do stepOnce(record);
    while (load<f64>(record, TIME) <= load<f64>(record, TIME_LIMIT) && colorOfCell(record, meta) === color);
  }
}
