// The grid that is being searched, and one body as that grid sees it: in voxels, along the grid's axes, and measured
// from the voxel corner nearest to the world's origin, so that rounding is no worse than in the world.

import { BOX_AXES, BOX_NUMBERS, BOX_POSITION, BOX_VOXEL_SIZE } from '../boxes/layout';
import { COORDINATE_LIMIT } from '../layout';
import { loadZ, spreadZ, storeXYZ } from '../query/lanes';
import { CORE_HIGH, CORE_LOW, MOVE } from './body';
import { STAGED_GRID } from './layout';
import { largest, paceOf, smallest } from './spans';

/** That corner, in the grid and in the world. Each vector is [x, y], [z, z]. */
export const ANCHOR = memory.data(32, 16);
export const WORLD_ANCHOR = memory.data(32, 16);
/** The box around the core, its move, and the time that it takes for a voxel. */
export const LOW = memory.data(32, 16);
export const HIGH = memory.data(32, 16);
export const STEP = memory.data(32, 16);
export const PACE = memory.data(32, 16);

// Only this file writes these. Others read them in every test of a cell.
/** Whether the grid's axes are askew to the world's, and whether they are the world's and of its length. */
export let isAskew = false;
export let isPlain = false;
/** When the box around the core leaves the cells that `enterTime` was last asked about. */
export let leaveTime: f64 = 0;

/** Component `along` of the world's axis `axis`, in the grid. */
// @inline
export function axisPart(axis: u32, along: u32): f64 {
  return load<f64>(STAGED_GRID + 8 * (3 * axis + along), 8 * BOX_AXES);
}

// @inline
export function voxelSize(): f64 {
  return load<f64>(STAGED_GRID, 8 * BOX_VOXEL_SIZE);
}

// @inline
export function partOf(vector: usize, axis: u32): f64 {
  return load<f64>(vector + 8 * axis);
}

/** Stages the box at an address. */
export function enterGrid(box: usize): void {
  memory.copy(STAGED_GRID, box, 8 * BOX_NUMBERS);
  const position = STAGED_GRID + 8 * BOX_POSITION;
  isAskew = false;
  isPlain = voxelSize() === 1;
  for (let along: u32 = 0; along < 3; along++) {
    let origin: f64 = 0;
    for (let axis: u32 = 0; axis < 3; axis++) {
      const part = axisPart(axis, along);
      origin -= part * partOf(position, axis);
      isAskew = isAskew || part !== nearest(part);
      isPlain = isPlain && part === f64(axis === along);
    }
    store<f64>(
      ANCHOR + 8 * along,
      max<f64>(min<f64>(nearest(origin / voxelSize()), COORDINATE_LIMIT), -COORDINATE_LIMIT),
    );
  }
  store<f64>(ANCHOR, partOf(ANCHOR, 2), 24);
  for (let axis: u32 = 0; axis < 3; axis++) {
    let offset: f64 = 0;
    for (let along: u32 = 0; along < 3; along++) offset += axisPart(axis, along) * partOf(ANCHOR, along);
    store<f64>(WORLD_ANCHOR + 8 * axis, partOf(position, axis) + offset * voxelSize());
  }
}

/** Sets two lanes of the body's vectors, from byte `at` on, for a grid that is turned or scaled. */
function turnLanes(body: usize, at: usize): void {
  let low = f64x2.splat(0);
  let high = low;
  let step = low;
  for (let axis: u32 = 0; axis < 3; axis++) {
    const row = STAGED_GRID + 8 * (BOX_AXES + 3 * axis);
    const parts = at === 0 ? v128.load(row) : loadZ(row);
    const anchor = partOf(WORLD_ANCHOR, axis);
    const first = f64x2.mul(parts, f64x2.splat(partOf(body + CORE_LOW, axis) - anchor));
    const second = f64x2.mul(parts, f64x2.splat(partOf(body + CORE_HIGH, axis) - anchor));
    low = f64x2.add(low, f64x2.pmin(first, second));
    high = f64x2.add(high, f64x2.pmax(first, second));
    step = f64x2.add(step, f64x2.mul(parts, f64x2.splat(partOf(body + MOVE, axis))));
  }
  const size = f64x2.splat(voxelSize());
  v128.store(LOW + at, f64x2.div(low, size));
  v128.store(HIGH + at, f64x2.div(high, size));
  v128.store(STEP + at, f64x2.div(step, size));
}

// @inline
export function enterBody(body: usize): void {
  if (isPlain) {
    v128.store(LOW, f64x2.sub(v128.load(body, CORE_LOW), v128.load(WORLD_ANCHOR)));
    v128.store(LOW, f64x2.sub(loadZ(body + CORE_LOW), loadZ(WORLD_ANCHOR)), 16);
    v128.store(HIGH, f64x2.sub(v128.load(body, CORE_HIGH), v128.load(WORLD_ANCHOR)));
    v128.store(HIGH, f64x2.sub(loadZ(body + CORE_HIGH), loadZ(WORLD_ANCHOR)), 16);
    v128.store(STEP, v128.load(body, MOVE));
    v128.store(STEP, loadZ(body + MOVE), 16);
  } else {
    turnLanes(body, 0);
    turnLanes(body, 16);
  }
}

/** Most bodies come near no solid voxel, and are spared these divisions. */
// @inline
export function findPace(): void {
  v128.store(PACE, paceOf(v128.load(STEP)));
  v128.store(PACE, paceOf(v128.load(STEP, 16)), 16);
}

/** The x and y of a cell's corner [x, y, z, z], from the anchor. So the next for z. */
// @inline
export function cornerXY(corner: v128): v128 {
  return f64x2.sub(f64x2.convert_low_i32x4_s(corner), v128.load(ANCHOR));
}

// @inline
export function cornerZ(corner: v128): v128 {
  return f64x2.sub(f64x2.convert_low_i32x4_s(spreadZ(corner)), v128.load(ANCHOR, 16));
}

/** When the box around the core comes to overlap the cells from `first` up to `end` on all three axes. */
// @inline
export function enterTime(first: v128, end: v128): f64 {
  const nearXY = f64x2.mul(f64x2.sub(cornerXY(first), v128.load(HIGH)), v128.load(PACE));
  const nearZ = f64x2.mul(f64x2.sub(cornerZ(first), v128.load(HIGH, 16)), v128.load(PACE, 16));
  const farXY = f64x2.mul(f64x2.sub(cornerXY(end), v128.load(LOW)), v128.load(PACE));
  const farZ = f64x2.mul(f64x2.sub(cornerZ(end), v128.load(LOW, 16)), v128.load(PACE, 16));
  leaveTime = smallest(f64x2.pmax(nearXY, farXY), f64x2.pmax(nearZ, farZ));
  return largest(f64x2.pmin(nearXY, farXY), f64x2.pmin(nearZ, farZ));
}

/** The middle of the core in the grid, as a vector of f64 at `to`. */
export function storeMiddle(to: usize): void {
  const half = f64x2.splat(0.5);
  const xy = f64x2.mul(f64x2.add(v128.load(LOW), v128.load(HIGH)), half);
  storeXYZ(to, xy, f64x2.mul(f64x2.add(v128.load(LOW, 16), v128.load(HIGH, 16)), half));
}
