// The passes that take a block of rays into one box: into the grid's frame, past the box test, to the first cell.

import {
  BOX_AXES,
  BOX_GRID_ID,
  BOX_HIGH,
  BOX_LOW,
  BOX_POSITION,
  BOX_TRANSFORMED,
  BOX_VOXEL_SIZE,
} from '../boxes/layout';
import { enqueue, loadZ, narrow, storeXYZ, swap } from '../query/lanes';
import { Constant, cellAt, constant } from './lanes';
import { approach } from './rays';
import {
  CELL,
  CHUNK_QUEUE,
  ENTERED,
  ENTRY_AXES,
  HIT_GRID,
  MIRROR,
  ORIGIN,
  PERIOD,
  RAY_DIRECTION,
  RAY_LENGTH,
  RAY_ORIGIN,
  RAY_REACH,
  SPEED,
  START,
  TIME,
  TIME_LIMIT,
  TIME_SCALE,
  TRAVELLED,
  WORD,
} from './record';

const NEARER: f64 = 1 - 5e-15;
const AXIS_BITS = memory.data<i32>([1, 2, 4, 4], 16);
/** The bits of x and y, in both halves of their 64-bit lanes. */
const WIDE_AXIS_BITS = memory.data<i32>([1, 1, 2, 2], 16);

// @inline
export function gridIdOf(box: usize): u32 {
  return i32x4.extract_lane(f64x2.add(v128.load64_splat(box, BOX_GRID_ID * 8), constant(Constant.Rounder)), 0);
}

/** Turns the vector at `vector` from the world's frame into the grid's, and divides it by `divisor`. */
// @inline
function turn(box: usize, vector: usize, divisor: v128): void {
  const axes = box + BOX_AXES * 8;
  const x = v128.load64_splat(vector);
  const y = v128.load64_splat(vector, 8);
  const z = loadZ(vector);
  const levelXY = f64x2.add(f64x2.mul(v128.load(axes), x), f64x2.mul(v128.load(axes, 24), y));
  const levelZ = f64x2.add(f64x2.mul(loadZ(axes), x), f64x2.mul(loadZ(axes + 24), y));
  const turnedXY = f64x2.add(levelXY, f64x2.mul(v128.load(axes, 48), z));
  const turnedZ = f64x2.add(levelZ, f64x2.mul(loadZ(axes + 48), z));
  storeXYZ(vector, f64x2.div(turnedXY, divisor), f64x2.div(turnedZ, divisor));
}

// @inline
function isNear(record: usize): bool {
  const limit = constant(Constant.NearLimit);
  const nearXY = f64x2.le(f64x2.abs(v128.load(record, ORIGIN)), limit);
  return i64x2.all_true(v128.and(nearXY, f64x2.le(f64x2.abs(loadZ(record + ORIGIN)), limit)));
}

/** A ray that stays far away misses the box. A distance travelled of NaN makes it fail the box test. */
function bringNear(box: usize, record: usize): void {
  const times = approach(record + ORIGIN, record + SPEED, box + BOX_LOW * 8, box + BOX_HIGH * 8);
  const travelled = times * load<f64>(record, RAY_LENGTH) * load<f64>(box, BOX_VOXEL_SIZE * 8);
  store<f64>(record, isNear(record) ? travelled : NaN, TRAVELLED);
}

/** Leaves each ray in the grid's frame: its origin at ORIGIN and its direction at SPEED. */
export function localize(box: usize, queue: usize, end: usize): void {
  const position = box + BOX_POSITION * 8;
  const transformed = load<f64>(box, BOX_TRANSFORMED * 8) !== 0;
  for (let entry = queue; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const originXY = f64x2.sub(v128.load(record, RAY_ORIGIN), v128.load(position));
    storeXYZ(record + ORIGIN, originXY, f64x2.sub(loadZ(record + RAY_ORIGIN), loadZ(position)));
    storeXYZ(record + SPEED, v128.load(record, RAY_DIRECTION), loadZ(record + RAY_DIRECTION));
    store<f64>(record, 0, TRAVELLED);
    if (transformed) {
      turn(box, record + ORIGIN, v128.load64_splat(box, BOX_VOXEL_SIZE * 8));
      turn(box, record + SPEED, constant(Constant.One));
    }
    if (!isNear(record)) bringNear(box, record);
  }
}

/** The size of a direction's components, with 1 for those that are zero. */
// @inline
function paceOf(direction: v128, moving: v128): v128 {
  const size = f64x2.pmax(f64x2.abs(direction), constant(Constant.SlowestPace));
  return v128.bitselect(size, constant(Constant.One), moving);
}

/** The cell of a coordinate, in the low half of each lane. */
// @inline
function cellOf(coordinate: v128): v128 {
  const outermost = constant(Constant.OutermostCell);
  const clamped = f64x2.pmax(f64x2.pmin(coordinate, outermost), f64x2.neg(outermost));
  return f64x2.add(f64x2.floor(clamped), constant(Constant.Rounder));
}

// @inline
function mirrored(coordinate: v128, falling: v128): v128 {
  return v128.xor(coordinate, v128.and(falling, constant(Constant.SignBit)));
}

/** When the ray comes between `low` and `high`; BeforeStart if its first cell is not short of them. */
// @inline
function entryTime(origin: v128, falling: v128, period: v128, low: v128, high: v128): v128 {
  const plane = v128.bitselect(high, low, falling);
  const short = v128.xor(f64x2.lt(origin, plane), falling);
  return v128.bitselect(f64x2.mul(f64x2.abs(f64x2.sub(plane, origin)), period), constant(Constant.BeforeStart), short);
}

/** When the ray leaves them. NaN, which fails every test, if it runs along `high`. */
// @inline
function exitTime(origin: v128, falling: v128, period: v128, low: v128, high: v128): v128 {
  return f64x2.mul(mirrored(f64x2.sub(v128.bitselect(low, high, falling), origin), falling), period);
}

/** A grid that is newer than the one hit so far must be nearer by more than rounding, so the older wins a tie. */
// @inline
function reachIn(id: u32, record: usize): f64 {
  const reach = load<f64>(record, RAY_REACH);
  // Without a hit the grid is -1, which is the largest u32.
  if (id <= load<u32>(record, HIT_GRID)) return reach;
  return reach > 0 ? reach * NEARER : -1;
}

/** Sets up each walk, and queues those that meet the box within their reach. Returns the end of CHUNK_QUEUE. */
export function clip(box: usize, queue: usize, end: usize): usize {
  const low = box + BOX_LOW * 8;
  const high = box + BOX_HIGH * 8;
  const id = gridIdOf(box);
  const zero = i32x4.splat(0);
  let queued = CHUNK_QUEUE;
  for (let entry = queue; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const directionXY = v128.load(record, SPEED);
    const directionZ = loadZ(record + SPEED);
    const movingXY = f64x2.ne(directionXY, zero);
    const movingZ = f64x2.ne(directionZ, zero);
    const fallingXY = f64x2.lt(directionXY, zero);
    const fallingZ = f64x2.lt(directionZ, zero);
    const paceXY = paceOf(directionXY, movingXY);
    const paceZ = paceOf(directionZ, movingZ);

    // The period of an axis is the product of the other two paces:  [y * z, x * z] and x * y.
    const levelProduct = f64x2.mul(paceXY, swap(paceXY));
    const perProduct = f64x2.div(constant(Constant.One), f64x2.mul(levelProduct, paceZ));
    const periodXY = v128.bitselect(f64x2.mul(swap(paceXY), paceZ), constant(Constant.Never), movingXY);
    const periodZ = v128.bitselect(levelProduct, constant(Constant.Never), movingZ);
    storeXYZ(record + PERIOD, periodXY, periodZ);
    const speedXY = v128.and(f64x2.mul(paceXY, perProduct), movingXY);
    storeXYZ(record + SPEED, speedXY, v128.and(f64x2.mul(paceZ, perProduct), movingZ));
    const scale =
      load<f64>(record, RAY_LENGTH) * load<f64>(box, BOX_VOXEL_SIZE * 8) * f64x2.extract_lane(perProduct, 0);
    const limit = (reachIn(id, record) - load<f64>(record, TRAVELLED)) / scale;
    store<u32>(record, 0, WORD);
    store<f64>(record, scale, TIME_SCALE);

    const originXY = v128.load(record, ORIGIN);
    const originZ = loadZ(record + ORIGIN);
    const mirror = narrow(fallingXY, fallingZ);
    v128.store(record, mirror, MIRROR);
    v128.store(record, v128.xor(narrow(cellOf(originXY), cellOf(originZ)), mirror), START);
    storeXYZ(record + ORIGIN, mirrored(originXY, fallingXY), mirrored(originZ, fallingZ));

    const entryXY = entryTime(originXY, fallingXY, periodXY, v128.load(low), v128.load(high));
    const entryZ = entryTime(originZ, fallingZ, periodZ, loadZ(low), loadZ(high));
    const latest = f64x2.pmax(f64x2.pmax(entryXY, swap(entryXY)), entryZ);
    const crossing = f64x2.pmax(latest, zero);
    v128.store64_lane(record, latest, 0, TIME);
    store<i32>(record, i32x4.bitmask(narrow(f64x2.eq(entryXY, crossing), f64x2.eq(entryZ, crossing))), ENTRY_AXES);

    const exitXY = exitTime(originXY, fallingXY, periodXY, v128.load(low), v128.load(high));
    const exitZ = exitTime(originZ, fallingZ, periodZ, loadZ(low), loadZ(high));
    const exit = f64x2.pmin(f64x2.pmin(exitXY, swap(exitXY)), exitZ);
    v128.store64_lane(record, f64x2.pmin(f64x2.splat(limit), exit), 0, TIME_LIMIT);
    const meets = v128.and(f64x2.le(crossing, exitXY), f64x2.le(crossing, exitZ));
    queued = enqueue(queued, record, u32(i64x2.all_true(v128.and(meets, f64x2.le(crossing, f64x2.splat(limit))))));
  }
  return queued;
}

/** Notes which of the ENTRY_AXES lets a ray in: of tied planes, the last to be crossed. Returns its bit in all lanes. */
// @inline
export function noteEntered(record: usize): v128 {
  const axes = load<i32>(record, ENTRY_AXES);
  const axisBit = i32x4.splat(axes & -axes);
  v128.store(record, i32x4.eq(axisBit, v128.load(AXIS_BITS)), ENTERED);
  return axisBit;
}

/** The cell that a walk has come to at its TIME, when it crosses the axis of `axisBit`. */
// @inline
export function cellEntered(record: usize, axisBit: v128): v128 {
  const waiting = i32x4.gt_s(axisBit, v128.load(WIDE_AXIS_BITS));
  return cellAt(record, v128.load(record, START), v128.load64_splat(record, TIME), waiting);
}

/** Takes the queued walks to their first cell in the box. */
export function enter(end: usize): void {
  for (let entry = CHUNK_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    v128.store(record, cellEntered(record, noteEntered(record)), CELL);
  }
}
