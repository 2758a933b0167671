// Turns a pose of four characters into their world matrices, and those into skinning matrices. All are affine, so
// their last rows are neither stored nor multiplied.
//
// Rows and columns are written out: V8 would keep a loop's counter and stack check, and only a literal offset folds
// into an address.

import { firstLanes, fourthLanes, secondLanes, thirdLanes } from '../core/lanes';
import { diagonal, rowByColumn, skewMinus, skewPlus } from '../core/matrices';
import { add, mul, ONES, QUAD_BYTES } from '../core/vectors';
import {
  FIXED_MATRIX,
  STEP_BYTES,
  STEP_JOINT,
  STEP_MATRIX,
  STEP_PARENT,
  STEP_ROTATION,
  STEP_SCALE,
  STEP_TRANSLATION,
  STEP_WORLD,
  WORLD_BYTES,
} from './layout';

// @inline
function rowByQuad(a: v128, b: v128, c: v128, quad: usize): v128 {
  return rowByColumn(a, b, c, v128.load(quad), v128.load(quad, 16), v128.load(quad, 32));
}

/** world = parent * translation * rotation * scale, a row at a time. `xy` is the y of the node's own x axis. */
// @inline
function findWorld(world: usize, parent: usize, translation: usize, rotation: usize, scale: usize): void {
  const x = v128.load(rotation);
  const y = v128.load(rotation, 16);
  const z = v128.load(rotation, 32);
  const w = v128.load(rotation, 48);
  const ones = v128.load(ONES);
  const scaleX = v128.load(scale);
  const scaleY = v128.load(scale, 16);
  const scaleZ = v128.load(scale, 32);
  const xx = mul(diagonal(ones, y, z), scaleX);
  const xy = mul(skewPlus(x, y, z, w), scaleX);
  const xz = mul(skewMinus(x, z, y, w), scaleX);
  const yx = mul(skewMinus(x, y, z, w), scaleY);
  const yy = mul(diagonal(ones, x, z), scaleY);
  const yz = mul(skewPlus(y, z, x, w), scaleY);
  const zx = mul(skewPlus(x, z, y, w), scaleZ);
  const zy = mul(skewMinus(y, z, x, w), scaleZ);
  const zz = mul(diagonal(ones, x, y), scaleZ);

  let a = v128.load(parent);
  let b = v128.load(parent, 16);
  let c = v128.load(parent, 32);
  v128.store(world, rowByColumn(a, b, c, xx, xy, xz));
  v128.store(world, rowByColumn(a, b, c, yx, yy, yz), 16);
  v128.store(world, rowByColumn(a, b, c, zx, zy, zz), 32);
  v128.store(world, add(rowByQuad(a, b, c, translation), v128.load(parent, 48)), 48);

  a = v128.load(parent, 64);
  b = v128.load(parent, 80);
  c = v128.load(parent, 96);
  v128.store(world, rowByColumn(a, b, c, xx, xy, xz), 64);
  v128.store(world, rowByColumn(a, b, c, yx, yy, yz), 80);
  v128.store(world, rowByColumn(a, b, c, zx, zy, zz), 96);
  v128.store(world, add(rowByQuad(a, b, c, translation), v128.load(parent, 112)), 112);

  a = v128.load(parent, 128);
  b = v128.load(parent, 144);
  c = v128.load(parent, 160);
  v128.store(world, rowByColumn(a, b, c, xx, xy, xz), 128);
  v128.store(world, rowByColumn(a, b, c, yx, yy, yz), 144);
  v128.store(world, rowByColumn(a, b, c, zx, zy, zz), 160);
  v128.store(world, add(rowByQuad(a, b, c, translation), v128.load(parent, 176)), 176);
}

/** world = world * matrix */
// @inline
function multiplyWorld(world: usize, matrix: usize): void {
  for (let row = world; row < world + WORLD_BYTES; row += QUAD_BYTES) {
    const a = v128.load(row);
    const b = v128.load(row, 16);
    const c = v128.load(row, 32);
    v128.store(row, rowByQuad(a, b, c, matrix));
    v128.store(row, rowByQuad(a, b, c, matrix + 48), 16);
    v128.store(row, rowByQuad(a, b, c, matrix + 96), 32);
    v128.store(row, add(rowByQuad(a, b, c, matrix + 144), v128.load(row, 48)), 48);
  }
}

/** Writes world * inverse bind to the four matrices a to d, a column at a time. */
// @inline
function storeSkin(a: usize, b: usize, c: usize, d: usize, world: usize, step: usize): void {
  const xx = v128.load(world);
  const yx = v128.load(world, 16);
  const zx = v128.load(world, 32);
  const xy = v128.load(world, 64);
  const yy = v128.load(world, 80);
  const zy = v128.load(world, 96);
  const xz = v128.load(world, 128);
  const yz = v128.load(world, 144);
  const zz = v128.load(world, 160);
  const zeros = f32x4.splat(0);

  let i = v128.load(step, STEP_MATRIX);
  let j = v128.load(step, STEP_MATRIX + 16);
  let k = v128.load(step, STEP_MATRIX + 32);
  let x = rowByColumn(xx, yx, zx, i, j, k);
  let y = rowByColumn(xy, yy, zy, i, j, k);
  let z = rowByColumn(xz, yz, zz, i, j, k);
  v128.store(a, firstLanes(x, y, z, zeros));
  v128.store(b, secondLanes(x, y, z, zeros));
  v128.store(c, thirdLanes(x, y, z, zeros));
  v128.store(d, fourthLanes(x, y, z, zeros));

  i = v128.load(step, STEP_MATRIX + 48);
  j = v128.load(step, STEP_MATRIX + 64);
  k = v128.load(step, STEP_MATRIX + 80);
  x = rowByColumn(xx, yx, zx, i, j, k);
  y = rowByColumn(xy, yy, zy, i, j, k);
  z = rowByColumn(xz, yz, zz, i, j, k);
  v128.store(a, firstLanes(x, y, z, zeros), 16);
  v128.store(b, secondLanes(x, y, z, zeros), 16);
  v128.store(c, thirdLanes(x, y, z, zeros), 16);
  v128.store(d, fourthLanes(x, y, z, zeros), 16);

  i = v128.load(step, STEP_MATRIX + 96);
  j = v128.load(step, STEP_MATRIX + 112);
  k = v128.load(step, STEP_MATRIX + 128);
  x = rowByColumn(xx, yx, zx, i, j, k);
  y = rowByColumn(xy, yy, zy, i, j, k);
  z = rowByColumn(xz, yz, zz, i, j, k);
  v128.store(a, firstLanes(x, y, z, zeros), 32);
  v128.store(b, secondLanes(x, y, z, zeros), 32);
  v128.store(c, thirdLanes(x, y, z, zeros), 32);
  v128.store(d, fourthLanes(x, y, z, zeros), 32);

  i = v128.load(step, STEP_MATRIX + 144);
  j = v128.load(step, STEP_MATRIX + 160);
  k = v128.load(step, STEP_MATRIX + 176);
  x = add(rowByColumn(xx, yx, zx, i, j, k), v128.load(world, 48));
  y = add(rowByColumn(xy, yy, zy, i, j, k), v128.load(world, 112));
  z = add(rowByColumn(xz, yz, zz, i, j, k), v128.load(world, 176));
  const ones = v128.load(ONES);
  v128.store(a, firstLanes(x, y, z, ones), 48);
  v128.store(b, secondLanes(x, y, z, ones), 48);
  v128.store(c, thirdLanes(x, y, z, ones), 48);
  v128.store(d, fourthLanes(x, y, z, ones), 48);
}

/**
 * Takes the steps from `first` to `end`, and writes the matrices of up to four characters, `stride` bytes each, from
 * `out` on. `left` counts these characters and those that follow them there.
 */
export function takeSteps(rig: usize, first: usize, end: usize, out: usize, stride: u32, left: u32): void {
  const b = out + min(1, left - 1) * stride;
  const c = out + min(2, left - 1) * stride;
  const d = out + min(3, left - 1) * stride;
  for (let step = first; step < end; step += STEP_BYTES) {
    const world = rig + load<u32>(step, STEP_WORLD);
    findWorld(
      world,
      rig + load<u32>(step, STEP_PARENT),
      rig + load<u32>(step, STEP_TRANSLATION),
      rig + load<u32>(step, STEP_ROTATION),
      rig + load<u32>(step, STEP_SCALE),
    );
    const joint = load<i32>(step, STEP_JOINT);
    if (joint >= 0) storeSkin(out + joint, b + joint, c + joint, d + joint, world, step);
    else if (joint === FIXED_MATRIX) multiplyWorld(world, step + STEP_MATRIX);
  }
}
