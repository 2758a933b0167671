// Turns a pose of four characters into their world matrices, and those into skinning matrices. All are affine, so
// their last rows are neither stored nor multiplied.
import { highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';
import { diagonal, rowByColumn, skewMinus, skewPlus } from '../core/matrices';
import { add, mul, ONES, QUAD_BYTES } from '../core/vectors';
import {
  NO_JOINT,
  STEP_BYTES,
  STEP_INVERSE_BIND,
  STEP_JOINT,
  STEP_PARENT,
  STEP_ROTATION,
  STEP_SCALE,
  STEP_TRANSLATION,
  STEP_WORLD,
  WORLD_BYTES,
} from './layout';

/** world = parent * translation * rotation * scale */
// @inline
function findWorld(world: usize, parent: usize, translation: usize, rotation: usize, scale: usize): void {
  const x = v128.load(rotation);
  const y = v128.load(rotation, 16);
  const z = v128.load(rotation, 32);
  const w = v128.load(rotation, 48);
  const ones = v128.load(ONES);
  const xx = diagonal(ones, y, z);
  const xy = skewPlus(x, y, z, w);
  const xz = skewMinus(x, z, y, w);
  const yx = skewMinus(x, y, z, w);
  const yy = diagonal(ones, x, z);
  const yz = skewPlus(y, z, x, w);
  const zx = skewPlus(x, z, y, w);
  const zy = skewMinus(y, z, x, w);
  const zz = diagonal(ones, x, y);
  for (let row: usize = 0; row < usize(WORLD_BYTES); row += QUAD_BYTES) {
    const a = v128.load(parent + row);
    const b = v128.load(parent + row, 16);
    const c = v128.load(parent + row, 32);
    v128.store(world + row, mul(rowByColumn(a, b, c, xx, xy, xz), v128.load(scale)));
    v128.store(world + row, mul(rowByColumn(a, b, c, yx, yy, yz), v128.load(scale, 16)), 16);
    v128.store(world + row, mul(rowByColumn(a, b, c, zx, zy, zz), v128.load(scale, 32)), 32);
    const moved = rowByColumn(a, b, c, v128.load(translation), v128.load(translation, 16), v128.load(translation, 32));
    v128.store(world + row, add(moved, v128.load(parent + row, 48)), 48);
  }
}

// @inline
function worldRow(row: usize, x: v128, y: v128, z: v128): v128 {
  return rowByColumn(v128.load(row), v128.load(row, 16), v128.load(row, 32), x, y, z);
}

/** Writes one column of world * inverse bind to the matrices a to d. */
// @inline
function storeColumn(a: usize, b: usize, c: usize, d: usize, column: usize, world: usize, step: usize): void {
  const bind = step + STEP_INVERSE_BIND + column * 12;
  const bindX = v128.load32_splat(bind);
  const bindY = v128.load32_splat(bind, 4);
  const bindZ = v128.load32_splat(bind, 8);
  let x = worldRow(world, bindX, bindY, bindZ);
  let y = worldRow(world + QUAD_BYTES, bindX, bindY, bindZ);
  let z = worldRow(world + 2 * QUAD_BYTES, bindX, bindY, bindZ);
  let w = f32x4.splat(0);
  if (column === 3) {
    x = add(x, v128.load(world, 48));
    y = add(y, v128.load(world, QUAD_BYTES + 48));
    z = add(z, v128.load(world, 2 * QUAD_BYTES + 48));
    w = v128.load(ONES);
  }
  v128.store(a + column * 16, lowHalves(lowPairs(x, y), lowPairs(z, w)));
  v128.store(b + column * 16, highHalves(lowPairs(x, y), lowPairs(z, w)));
  v128.store(c + column * 16, lowHalves(highPairs(x, y), highPairs(z, w)));
  v128.store(d + column * 16, highHalves(highPairs(x, y), highPairs(z, w)));
}

/** Takes the steps from `first` to `end`, and writes the matrices of four characters from the addresses a to d on. */
export function takeSteps(rig: usize, first: usize, end: usize, a: usize, b: usize, c: usize, d: usize): void {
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
    if (joint === NO_JOINT) continue;
    storeColumn(a + joint, b + joint, c + joint, d + joint, 0, world, step);
    storeColumn(a + joint, b + joint, c + joint, d + joint, 1, world, step);
    storeColumn(a + joint, b + joint, c + joint, d + joint, 2, world, step);
    storeColumn(a + joint, b + joint, c + joint, d + joint, 3, world, step);
  }
}
