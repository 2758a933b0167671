// How a search begins: once for each box, and once in each sector.

import { demote, loadZ, spreadZ, swap } from '../../query/lanes';
import { BRICK_SHIFT } from '../../sparse/layout';
import { Constant, constant } from '../lanes';
import { BINS_PER_CELL } from '../layout';
import { FLIP, LOCAL, MIRROR, ORIGIN, ROWS, SLOPES, SPEED, TIME } from '../record';
import { offsetsOf, rowsOf, slopesOf } from './paths';

const SECTOR_MASK = memory.data<i32>([63, 63, 63, 63], 16);
const HALF_SECTOR = memory.data<f32>([32, 32, 32, 32], 16);
const SECTOR_BINS: f32 = <f32>BINS_PER_CELL / <f32>(1 << BRICK_SHIFT);
/** Where the three pairs of bits of a coordinate go in a place. */
const OUTER_PAIRS = memory.data<i32>([0x3003, 0x3003, 0x3003, 0], 16);
const MIDDLE_PAIR = memory.data<i32>([0xc0, 0xc0, 0xc0, 0], 16);
/** For each set of falling axes, the bits of a child's number that mirroring flips. */
const FLIPS = memory.data<u8>([0, 12, 48, 60, 3, 15, 51, 63]);

/** Works out what stays the same for each queued ray all through a box. */
export function aimSearches(queue: usize, end: usize): void {
  for (let entry = queue; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const speedXY = v128.load(record, SPEED);
    const speedZ = loadZ(record + SPEED);
    const perSum = f64x2.div(constant(Constant.One), f64x2.add(f64x2.add(speedXY, swap(speedXY)), speedZ));
    const slopes = slopesOf(demote(f64x2.mul(speedXY, perSum), f64x2.mul(speedZ, perSum)));
    v128.store(record, slopes, SLOPES);
    v128.store(record, rowsOf(slopes), ROWS);
    store<u32>(record, load<u8>(i32x4.bitmask(v128.load(record, MIRROR)) & 7, FLIPS), FLIP);
  }
}

/** Bits of the brick, the leaf and the voxel, as one number that rises along a ray:  bbbbbb llllll vvvvvv */
// @inline
export function placeInSector(voxel: v128): u32 {
  const outer = v128.and(v128.or(voxel, i32x4.shl(voxel, 8)), v128.load(OUTER_PAIRS));
  const spread = v128.or(outer, v128.and(i32x4.shl(voxel, 4), v128.load(MIDDLE_PAIR)));
  return (i32x4.extract_lane(spread, 0) << 2) | (i32x4.extract_lane(spread, 1) << 4) | i32x4.extract_lane(spread, 2);
}

/** The walk's cell within its sector, mirrored. */
// @inline
export function cellInSector(record: usize): v128 {
  return v128.and(v128.xor(v128.load(record, LOCAL), v128.load(record, MIRROR)), v128.load(SECTOR_MASK));
}

/** The offsets of a sector's center. They are taken from where the ray is now, so that f32 has small numbers to hold. */
// @inline
export function sectorOffsets(record: usize, corner: v128): v128 {
  const time = v128.load64_splat(record, TIME);
  const rayXY = f64x2.add(v128.load(record, ORIGIN), f64x2.mul(v128.load(record, SPEED), time));
  const rayZ = f64x2.add(loadZ(record + ORIGIN), f64x2.mul(loadZ(record + SPEED), time));
  const toCorner = demote(
    f64x2.sub(f64x2.convert_low_i32x4_s(corner), rayXY),
    f64x2.sub(f64x2.convert_low_i32x4_s(spreadZ(corner)), rayZ),
  );
  const toCenter = f32x4.mul(f32x4.add(toCorner, v128.load(HALF_SECTOR)), f32x4.splat(SECTOR_BINS));
  return offsetsOf(toCenter, v128.load(record, SLOPES));
}
