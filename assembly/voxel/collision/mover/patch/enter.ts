// Takes a body from the world to cells of the grid. All that decides which cells it may end in is done here, in f64.
import { demote, loadZ, narrow } from '../../../query/lanes';
import { voxelSize, WORLD_ANCHOR } from '../../frame';
import { MAX, MIN, numbersOf, PLACE_SKIN, SIDE_SKIN, STANDING_SKINS, WANTED_MOVE } from '../job';
import {
  BASE,
  BLOCKED,
  BODY_INDEX,
  DOWNWARD,
  FINAL_FIRST,
  FINAL_LAST,
  FIRST,
  GAP,
  LAST,
  MIRROR,
  SPAN,
  SPEED,
  TRAIL,
  UNIT_FIRST,
  UNIT_LAST,
} from './record';
import {
  FALLING_BELOW,
  FLIP,
  OFFSET,
  PATCH_SIDES,
  SQUARE,
  STEP_LAYERS,
  square,
  TO_GRID,
  UP_AXIS,
  UP_IS_POSITIVE,
} from './square';

// biome-ignore format: one vector a line
const NUMBERS = memory.data<f64>([
  6755399441055744, 6755399441055744,
  0.5, 0.5,
  -0.0, -0.0,
  2 * SIDE_SKIN, 2 * SIDE_SKIN,
  PLACE_SKIN, PLACE_SKIN,
  STANDING_SKINS, STANDING_SKINS,
  0, 0,
  0, 0,
], 16);
/** Adding this rounds to an integer, which is then the low 32 bits of the sum. */
const ROUNDER = 0;
const HALF = 16;
const SIGN_BIT = 32;
const SKIN_PER_HALF_SIDE = 48;
const SKIN_PER_PLACE = 64;
const STANDING = 80;
const PER_VOXEL = 96;
const HALF_PER_VOXEL = 112;

// biome-ignore format: one vector a line
const FLOATS = memory.data<f32>([
  2 ** -19, 2 ** -19, 2 ** -19, 2 ** -19,
  2 ** -12, 2 ** -12, 2 ** -12, 2 ** -12,
  2 ** 29, 2 ** 29, 2 ** 29, 2 ** 29,
], 16);
/** More than f32 gets wrong, so that a corner that is only grazed has always been left. */
const TRAIL_AHEAD = 0;
/** In voxels. A body that is flatter, or farther from the anchor, gets no patch. */
const LEAST_HALF_SIDE = 16;
const FARTHEST = 32;
const SEVENS = memory.data<i32>([7, 7, 7, 7], 16);

// @inline
function number(name: i32): v128 {
  return v128.load(NUMBERS + name);
}

/** Before `enterPatch`, for the grid that was entered last. */
export function measureVoxel(): void {
  v128.store(NUMBERS, f64x2.splat(1 / voxelSize()), PER_VOXEL);
  v128.store(NUMBERS, f64x2.splat(0.5 / voxelSize()), HALF_PER_VOXEL);
}

/** The integers nearest to [x, y], [z, z]. Places are kept half a cell short, so these are their cells. */
// @inline
function cellsOf(xy: v128, z: v128): v128 {
  return narrow(f64x2.add(xy, number(ROUNDER)), f64x2.add(z, number(ROUNDER)));
}

/** How far a place lies from the middle of its cell. */
// @inline
function fractionOf(place: v128): v128 {
  return f64x2.sub(place, f64x2.sub(f64x2.add(place, number(ROUNDER)), number(ROUNDER)));
}

// @inline
function middleOf(min: v128, max: v128, anchor: v128, isFalling: v128): v128 {
  const middle = f64x2.mul(f64x2.add(f64x2.sub(min, anchor), f64x2.sub(max, anchor)), number(HALF_PER_VOXEL));
  return f64x2.sub(v128.xor(middle, v128.and(isFalling, number(SIGN_BIT))), number(HALF));
}

// @inline
function skinOf(halfSide: v128, middle: v128): v128 {
  const ofSide = f64x2.mul(halfSide, number(SKIN_PER_HALF_SIDE));
  return f64x2.add(ofSide, f64x2.mul(f64x2.abs(middle), number(SKIN_PER_PLACE)));
}

// @inline
function inGrid(cell: v128, mirror: v128): v128 {
  return v128.xor(i32x4.add(v128.xor(cell, mirror), square(OFFSET)), square(FLIP));
}

/**
 * Fills a record, with BLOCKED as the axis on which the body touches a plane under it. Returns 1 if the whole move fits
 * a patch, and else the record means nothing.
 */
// @inline
export function enterPatch(record: usize, index: u32): u32 {
  const numbers = numbersOf(index);
  const moveXY = v128.load(numbers, WANTED_MOVE);
  const moveZ = loadZ(numbers + WANTED_MOVE);
  const isFallingXY = f64x2.lt(moveXY, v128.load(SQUARE, FALLING_BELOW));
  const isFallingZ = f64x2.lt(moveZ, v128.load(SQUARE, FALLING_BELOW + 16));
  const mirror = narrow(isFallingXY, isFallingZ);
  const speedXY = f64x2.mul(f64x2.abs(moveXY), number(PER_VOXEL));
  const speedZ = f64x2.mul(f64x2.abs(moveZ), number(PER_VOXEL));
  const speed = demote(speedXY, speedZ);

  const minXY = v128.load(numbers, MIN);
  const maxXY = v128.load(numbers, MAX);
  const minZ = loadZ(numbers + MIN);
  const maxZ = loadZ(numbers + MAX);
  const middleXY = middleOf(minXY, maxXY, v128.load(WORLD_ANCHOR), isFallingXY);
  const middleZ = middleOf(minZ, maxZ, loadZ(WORLD_ANCHOR), isFallingZ);
  const halfXY = f64x2.mul(f64x2.sub(maxXY, minXY), number(HALF_PER_VOXEL));
  const halfZ = f64x2.mul(f64x2.sub(maxZ, minZ), number(HALF_PER_VOXEL));
  const skinXY = skinOf(halfXY, middleXY);
  const skinZ = skinOf(halfZ, middleZ);
  const coreXY = f64x2.sub(halfXY, skinXY);
  const coreZ = f64x2.sub(halfZ, skinZ);
  const core = demote(coreXY, coreZ);
  const extent = f32x4.add(f32x4.add(f32x4.abs(demote(middleXY, middleZ)), core), speed);
  const isInRange = v128.and(
    f32x4.gt(core, v128.load(FLOATS, LEAST_HALF_SIDE)),
    f32x4.lt(extent, v128.load(FLOATS, FARTHEST)),
  );

  const trailXY = f64x2.sub(middleXY, coreXY);
  const trailZ = f64x2.sub(middleZ, coreZ);
  const leadXY = f64x2.add(middleXY, coreXY);
  const leadZ = f64x2.add(middleZ, coreZ);
  const first = cellsOf(trailXY, trailZ);
  const last = cellsOf(leadXY, leadZ);
  const finalFirst = cellsOf(f64x2.add(trailXY, speedXY), f64x2.add(trailZ, speedZ));
  const finalLast = cellsOf(f64x2.add(leadXY, speedXY), f64x2.add(leadZ, speedZ));
  const span = cellsOf(
    f64x2.sub(f64x2.add(coreXY, coreXY), number(HALF)),
    f64x2.sub(f64x2.add(coreZ, coreZ), number(HALF)),
  );
  const gapXY = f64x2.sub(number(HALF), fractionOf(leadXY));
  const gapZ = f64x2.sub(number(HALF), fractionOf(leadZ));
  const isTouching = narrow(
    f64x2.le(gapXY, f64x2.mul(skinXY, number(STANDING))),
    f64x2.le(gapZ, f64x2.mul(skinZ, number(STANDING))),
  );

  // The patch also has the layer under the feet, and those over the head that a step may need.
  const downward = v128.andnot(square(UP_AXIS), v128.xor(mirror, square(UP_IS_POSITIVE)));
  const standing = v128.and(isTouching, downward);
  const low = i32x4.sub(first, v128.and(square(STEP_LAYERS), downward));
  const high = i32x4.max_s(finalLast, i32x4.sub(last, standing));
  const base = v128.bitselect(i32x4.sub(high, v128.load(SEVENS)), low, v128.xor(mirror, square(FLIP)));
  const lowInGrid = inGrid(low, mirror);
  const highInGrid = inGrid(high, mirror);
  v128.store(record, i8x16.swizzle(i32x4.min_s(lowInGrid, highInGrid), square(TO_GRID)), UNIT_FIRST);
  v128.store(record, i8x16.swizzle(i32x4.max_s(lowInGrid, highInGrid), square(TO_GRID)), UNIT_LAST);

  const trail = f32x4.add(demote(fractionOf(trailXY), fractionOf(trailZ)), v128.load(FLOATS, TRAIL_AHEAD));
  v128.store(record, f32x4.add(trail, f32x4.convert_i32x4_s(i32x4.sub(first, base))), TRAIL);
  v128.store(record, i32x4.sub(first, base), FIRST);
  v128.store(record, i32x4.sub(last, base), LAST);
  v128.store(record, i32x4.sub(finalFirst, base), FINAL_FIRST);
  v128.store(record, i32x4.sub(finalLast, base), FINAL_LAST);
  v128.store(record, i32x4.min_s(span, i32x4.sub(last, first)), SPAN);
  v128.store(record, speed, SPEED);
  v128.store(record, demote(gapXY, gapZ), GAP);
  v128.store(record, mirror, MIRROR);
  v128.store(record, base, BASE);
  v128.store(record, standing, BLOCKED);
  v128.store(record, downward, DOWNWARD);
  store<u32>(record, index, BODY_INDEX);
  return u32(i32x4.all_true(v128.and(isInRange, i32x4.lt_s(i32x4.sub(high, low), square(PATCH_SIDES)))));
}
