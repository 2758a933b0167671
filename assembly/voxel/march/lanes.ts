// Vector helpers of the marcher. Constants come from a table, since V8 builds literals from integer registers.
import { COORDINATE_LIMIT } from '../layout';
import { loadZ, narrow } from '../query/lanes';
import { ORIGIN, PERIOD, SPEED } from './record';

/** Adding this rounds to an integer, which is then the low 32 bits of the sum. */
const ROUNDER: f64 = 6755399441055744;
/** A smaller component of a direction counts as this, 2^-200, so that a product of three cannot vanish. */
const SLOWEST_PACE: f64 = 6.223015277861142e-61;
/** The time of a walk that starts inside its box: before any plane is crossed, even one through the origin. */
const BEFORE_START: f64 = -1e-300;
/** Up to 2^32 voxels away, rounding moves a position by far less than half a voxel. */
const NEAR_LIMIT: f64 = 4294967296;
const OUTERMOST_CELL: f64 = <f64>COORDINATE_LIMIT + 1;

// biome-ignore format: one vector a line
const TABLE = memory.data<f64>([
  ROUNDER, ROUNDER,
  1, 1,
  Infinity, Infinity,
  -0.0, -0.0,
  SLOWEST_PACE, SLOWEST_PACE,
  BEFORE_START, BEFORE_START,
  NEAR_LIMIT, NEAR_LIMIT,
  OUTERMOST_CELL, OUTERMOST_CELL,
], 16);

export enum Constant {
  Rounder = 0,
  One = 16,
  Never = 32,
  SignBit = 48,
  SlowestPace = 64,
  BeforeStart = 80,
  NearLimit = 96,
  OutermostCell = 112,
}

// @inline
export function constant(name: Constant): v128 {
  return v128.load(TABLE + name);
}

/**
 * The cell that single steps from `cell` reach at `time`. Rounding the position gives the one plane on each axis that
 * is in doubt, and that plane's own crossing time settles it.
 *
 * Ties step z, then y, then x, so the axes after the one being crossed still wait: `waiting` is -1 in their lanes of
 * [x, y]. Added to the bits of `time`, it gives the double before, which turns <= into <.
 */
// @inline
export function cellAt(record: usize, cell: v128, time: v128, waiting: v128): v128 {
  const rounder = constant(Constant.Rounder);
  const originXY = v128.load(record, ORIGIN);
  const planeXY = f64x2.add(f64x2.add(originXY, f64x2.mul(v128.load(record, SPEED), time)), rounder);
  const timeXY = f64x2.mul(f64x2.sub(f64x2.sub(planeXY, rounder), originXY), v128.load(record, PERIOD));
  const originZ = loadZ(record + ORIGIN);
  const planeZ = f64x2.add(f64x2.add(originZ, f64x2.mul(loadZ(record + SPEED), time)), rounder);
  const timeZ = f64x2.mul(f64x2.sub(f64x2.sub(planeZ, rounder), originZ), loadZ(record + PERIOD));
  const crossed = narrow(f64x2.le(timeXY, i64x2.add(time, waiting)), f64x2.le(timeZ, time));
  return i32x4.max_s(cell, i32x4.add(narrow(planeXY, planeZ), v128.not(crossed)));
}
