// Takes back the moves of bodies that would be in a chunk that a streamer has yet to bring. It is asked after the
// move, so a body that a floor has stopped does not wait for what lies under the floor.
import { BOX_GRID_ID } from '../../boxes/layout';
import { findAxes } from '../../boxes/pose';
import { CHUNK_HEIGHT_SHIFT, COORDINATE_LIMIT, META_VSID } from '../../layout';
import { loadZ, narrow, storeThree, storeXYZ } from '../../query/lanes';
import { metaOf, poolIndex, wordAt } from '../../query/lookup';
import { hasArrived } from '../../streaming/arrivals';
import { WORLD_MAX, WORLD_MIN } from '../../streaming/layout';
import { storeCore } from '../bodies';
import { bodyAt, CORE_HIGH, CORE_LOW } from '../body';
import { ANCHOR, enterBody, enterGrid, HIGH, LOW } from '../frame';
import { ignoredBy, MAX, MIN, NO_ID, numbersOf, positionOf } from './job';
import { GROUNDS, NORMALS, STREAMED_GRID, STUCK, WAITING } from './layout';

const LIMITS = memory.data<f64>([-COORDINATE_LIMIT, -COORDINATE_LIMIT, COORDINATE_LIMIT, COORDINATE_LIMIT], 16);
/** Added to a whole f64, this leaves it as an i32 in the low half. */
const TO_INTEGER = memory.data<f64>([6755399441055744, 6755399441055744], 16);

// @inline
function cellsOf(corner: usize, lanes: usize): v128 {
  const cells = f64x2.add(f64x2.floor(v128.load(corner + lanes)), v128.load(ANCHOR + lanes));
  return f64x2.add(f64x2.pmin(v128.load(LIMITS, 16), f64x2.pmax(v128.load(LIMITS), cells)), v128.load(TO_INTEGER));
}

/** The chunk around LOW or HIGH. */
// @inline
function chunkOf(corner: usize, vsidShift: i32): v128 {
  const cell = narrow(cellsOf(corner, 0), cellsOf(corner, 16));
  return v128.shuffle<i64>(i32x4.shr_s(cell, vsidShift), i32x4.shr_s(cell, CHUNK_HEIGHT_SHIFT), 0, 3);
}

/** It ends soon however large the range is, since no more chunks have arrived than there are slots. */
// @inline
function haveAllArrived(meta: usize, arrivals: usize, first: v128, last: v128): bool {
  if ((i32x4.bitmask(i32x4.gt_s(first, last)) & 7) !== 0) return true;
  for (let z = i32x4.extract_lane(first, 2); z <= i32x4.extract_lane(last, 2); z++) {
    for (let y = i32x4.extract_lane(first, 1); y <= i32x4.extract_lane(last, 1); y++) {
      for (let x = i32x4.extract_lane(first, 0); x <= i32x4.extract_lane(last, 0); x++) {
        if (!hasArrived(arrivals, poolIndex(meta, 0, x, y, z), x, y, z)) return false;
      }
    }
  }
  return true;
}

/** Loads the box around the cores of a body at its start and at its end. */
// @inline
function loadWay(body: usize, numbers: usize, position: usize): void {
  storeCore(body, v128.load(numbers, MIN), loadZ(numbers + MIN), v128.load(numbers, MAX), loadZ(numbers + MAX));
  const zero = f64x2.splat(0);
  const wayXY = f64x2.sub(v128.load(position), v128.load(numbers, MIN));
  const wayZ = f64x2.sub(loadZ(position), loadZ(numbers + MIN));
  const lowXY = f64x2.add(v128.load(body, CORE_LOW), f64x2.pmin(wayXY, zero));
  const highXY = f64x2.add(v128.load(body, CORE_HIGH), f64x2.pmax(wayXY, zero));
  storeXYZ(body + CORE_LOW, lowXY, f64x2.add(loadZ(body + CORE_LOW), f64x2.pmin(wayZ, zero)));
  storeXYZ(body + CORE_HIGH, highXY, f64x2.add(loadZ(body + CORE_HIGH), f64x2.pmax(wayZ, zero)));
}

/** For the moved bodies of a block, and STREAMED_GRID with its table of arrivals. */
export function holdBodies(arrivals: usize, count: u32): void {
  findAxes(STREAMED_GRID);
  enterGrid(STREAMED_GRID);
  const meta = metaOf(STREAMED_GRID);
  const vsidShift = ctz(wordAt(meta, META_VSID));
  for (let index: u32 = 0; index < count; index++) {
    if (load<f64>(STREAMED_GRID, 8 * BOX_GRID_ID) === ignoredBy(index)) continue;
    const numbers = numbersOf(index);
    loadWay(bodyAt(0), numbers, positionOf(index));
    enterBody(bodyAt(0));
    const first = i32x4.max_s(chunkOf(LOW, vsidShift), v128.load(arrivals, 4 * WORLD_MIN));
    const last = i32x4.min_s(chunkOf(HIGH, vsidShift), v128.load(arrivals, 4 * WORLD_MAX));
    if (haveAllArrived(meta, arrivals, first, last)) continue;
    storeXYZ(positionOf(index), v128.load(numbers, MIN), loadZ(numbers + MIN));
    store<i32>(GROUNDS + 4 * index, NO_ID);
    storeThree(NORMALS + 12 * index, i32x4.splat(0));
    store<u8>(WAITING + index, 1);
    store<u8>(STUCK + index, 0);
  }
}
