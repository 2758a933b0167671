// Takes a block of rays into their records, and their hits out again.
import { RGB_MASK } from '../layout';
import { loadZ, storeThree, storeXYZ, swap } from '../query/lanes';
import { Constant, constant } from './lanes';
import { PACKED_RAY_FLOATS, RAY_NUMBERS } from './layout';
import {
  HIT_CELL,
  HIT_COLOR,
  HIT_DISTANCE,
  HIT_GRID,
  HIT_NORMAL,
  RAY_DIRECTION,
  RAY_LENGTH,
  RAY_ORIGIN,
  RAY_REACH,
  recordAt,
  STEPS,
} from './record';

const EXPONENT_BITS: u64 = 0x7ff0000000000000;
/** A hit at exactly the max distance counts, although its distance is rounded a few times. */
export const REACH_SLACK: f64 = 1 + 1e-15;
/** Stops short of the box by more than the error of the entry. */
const APPROACH_SHARE: f64 = 1 - 1e-9;
/** Each round leaves a billionth of the way, so this many cover the range of f64. */
const APPROACH_ROUNDS = 40;
/** Within this many lengths of its direction from the box, a ray stays as it was given. */
const APPROACH_GAP: f64 = 256;
const MISS = memory.data<i32>([0, 0, 0, -1], 16);

/** Begins a ray as a miss. It stays one if its direction is zero, if it is not finite, or if `maxDistance` < 0. */
// @inline
export function startRay(
  record: usize,
  originXY: v128,
  originZ: v128,
  aimXY: v128,
  aimZ: v128,
  maxDistance: f64,
): void {
  const sizeXY = f64x2.abs(aimXY);
  const largest = f64x2.extract_lane(f64x2.pmax(f64x2.pmax(sizeXY, swap(sizeXY)), f64x2.abs(aimZ)), 0);
  // The power of two that brings the largest component to between 2 and 4.
  const exponent = max<u64>(reinterpret<u64>(largest), reinterpret<u64>(f64.MIN_NORMAL_VALUE)) & EXPONENT_BITS;
  const scale = i64x2.splat(EXPONENT_BITS - exponent);
  const directionXY = f64x2.mul(aimXY, scale);
  const directionZ = f64x2.mul(aimZ, scale);
  const squareXY = f64x2.mul(directionXY, directionXY);
  const square = f64x2.add(f64x2.add(squareXY, swap(squareXY)), f64x2.mul(directionZ, directionZ));
  const length = sqrt<f64>(f64x2.extract_lane(square, 0));
  const never = constant(Constant.Never);
  const finite = i64x2.all_true(v128.and(f64x2.lt(f64x2.abs(originXY), never), f64x2.lt(f64x2.abs(originZ), never)));
  const valid = u32(finite) & u32(length > 0) & u32(maxDistance >= 0);
  storeXYZ(record + RAY_ORIGIN, originXY, originZ);
  storeXYZ(record + RAY_DIRECTION, directionXY, directionZ);
  store<f64>(record, select<f64>(maxDistance * REACH_SLACK, -1, valid), RAY_REACH);
  store<f64>(record, length, RAY_LENGTH);
  v128.store(record, v128.load(MISS), HIT_CELL);
  v128.store(record, i32x4.splat(0), HIT_NORMAL);
  store<f64>(record, Infinity, HIT_DISTANCE);
  store<u32>(record, 0, STEPS);
}

export function loadRaysF64(rays: usize, count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const ray = rays + index * (RAY_NUMBERS * 8);
    const record = recordAt(index);
    startRay(record, v128.load(ray), loadZ(ray), v128.load(ray, 32), loadZ(ray + 32), load<f64>(ray, 24));
  }
}

// @inline
function promote(pair: v128): v128 {
  return f64x2.promote_low_f32x4(pair);
}

export function loadRaysF32(rays: usize, count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const ray = rays + index * (RAY_NUMBERS * 4);
    startRay(
      recordAt(index),
      promote(v128.load(ray)),
      promote(v128.load32_splat(ray, 8)),
      promote(v128.load(ray, 16)),
      promote(v128.load32_splat(ray, 24)),
      load<f32>(ray, 12),
    );
  }
}

export function storeHits(count: u32, grid: usize, t: usize, cell: usize, normal: usize, color: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    store<i32>(grid + index * 4, load<i32>(record, HIT_GRID));
    store<f32>(t + index * 4, <f32>load<f64>(record, HIT_DISTANCE));
    storeThree(cell + index * 12, v128.load(record, HIT_CELL));
    storeThree(normal + index * 12, v128.load(record, HIT_NORMAL));
    store<u32>(color + index * 4, load<u32>(record, HIT_COLOR) & RGB_MASK);
  }
}

/**
 * Moves a distant `origin` towards the box from `low` to `high`, by a whole number of times `direction`, which keeps
 * round numbers exact. Returns that number. All four are addresses of three f64.
 */
export function approach(origin: usize, direction: usize, low: usize, high: usize): f64 {
  let total: f64 = 0;
  for (let round = 0; round < APPROACH_ROUNDS; round++) {
    let entry: f64 = 0;
    for (let axis: usize = 0; axis < 24; axis += 8) {
      const pace = load<f64>(direction + axis);
      if (pace !== 0) entry = max(entry, (load<f64>((pace > 0 ? low : high) + axis) - load<f64>(origin + axis)) / pace);
    }
    if (!(entry > APPROACH_GAP)) break;
    const times = floor(min(entry, f64.MAX_VALUE) * APPROACH_SHARE);
    for (let axis: usize = 0; axis < 24; axis += 8) {
      store<f64>(origin + axis, load<f64>(origin + axis) + load<f64>(direction + axis) * times);
    }
    total += times;
  }
  return total;
}

/** The largest distance that the shader is given, well inside the range of f32. */
const PACKED_LIMIT: f64 = 1e30;

/**
 * Writes the loaded rays for the GPU. Each is first brought near the scene, whose low and high corner in the world
 * are at `bounds`. Its origin is then split in two f32, a whole number and the rest.
 */
export function packRays(count: u32, bounds: usize, layers: u32, out: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const packed = out + index * (PACKED_RAY_FLOATS * 4);
    const times = approach(record + RAY_ORIGIN, record + RAY_DIRECTION, bounds, bounds + 24);
    const travelled = times * load<f64>(record, RAY_LENGTH);
    for (let axis: usize = 0; axis < 3; axis++) {
      const origin = load<f64>(record + axis * 8, RAY_ORIGIN);
      const whole = <f32>nearest(origin);
      store<f32>(packed + axis * 4, whole);
      store<f32>(packed + axis * 4, <f32>(origin - whole), 16);
      store<f32>(packed + axis * 4, <f32>load<f64>(record + axis * 8, RAY_DIRECTION), 32);
    }
    const left = load<f64>(record, RAY_REACH) - travelled;
    store<f32>(packed, <f32>min(travelled, f32.MAX_VALUE), 12);
    store<f32>(packed, <f32>(left >= 0 ? min(left, PACKED_LIMIT) : -1), 28);
    store<u32>(packed, layers, 44);
  }
}
