// Turns the rotations and positions of a run into matrices without scale, four objects in the lanes.
import { diagonal, rowByColumn, skewMinus, skewPlus } from '../core/matrices';
import { add, ONES, QUAD_BYTES, storeTransposed } from '../core/vectors';
import { POSITIONS } from './flight';
import { RUN_OBJECTS } from './layout';
import { ROTATIONS } from './rotations';

export const MATRIX_BYTES = 64;
/** A column-major matrix for each object. */
export const MATRICES = memory.data(RUN_OBJECTS * MATRIX_BYTES, 16);

/** The row of a matrix whose first entry is at `row`, times four vectors. */
// @inline
export function parentRow(row: usize, x: v128, y: v128, z: v128): v128 {
  return rowByColumn(v128.load32_splat(row), v128.load32_splat(row, 16), v128.load32_splat(row, 32), x, y, z);
}

/** Stores one of the first three columns of four matrices. `parent` is the address of a matrix, or 0. */
// @inline
function storeAxis(to: usize, parent: usize, x: v128, y: v128, z: v128): void {
  const zero = f32x4.splat(0);
  if (parent === 0) storeTransposed(to, MATRIX_BYTES, x, y, z, zero);
  else
    storeTransposed(
      to,
      MATRIX_BYTES,
      parentRow(parent, x, y, z),
      parentRow(parent + 4, x, y, z),
      parentRow(parent + 8, x, y, z),
      zero,
    );
}

// @inline
function storeOrigin(to: usize, parent: usize, x: v128, y: v128, z: v128): void {
  if (parent === 0) {
    storeTransposed(to, MATRIX_BYTES, x, y, z, v128.load(ONES));
    return;
  }
  const worldX = add(parentRow(parent, x, y, z), v128.load32_splat(parent, 48));
  const worldY = add(parentRow(parent + 4, x, y, z), v128.load32_splat(parent, 52));
  const worldZ = add(parentRow(parent + 8, x, y, z), v128.load32_splat(parent, 56));
  storeTransposed(to, MATRIX_BYTES, worldX, worldY, worldZ, v128.load(ONES));
}

/** Writes the last column from POSITIONS. */
export function writeOrigins(count: u32, parent: usize): void {
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const quad = POSITIONS + at;
    storeOrigin(MATRICES + 48 + (at << 2), parent, v128.load(quad), v128.load(quad, 16), v128.load(quad, 32));
  }
}

/** Writes the first three columns, once ROTATIONS holds the whole orientations. */
export function writeAxes(count: u32, parent: usize): void {
  for (let at: usize = 0; at < count << 4; at += QUAD_BYTES) {
    const x = v128.load(ROTATIONS + at);
    const y = v128.load(ROTATIONS + at, 16);
    const z = v128.load(ROTATIONS + at, 32);
    const w = v128.load(ROTATIONS + at, 48);
    const ones = v128.load(ONES);
    const to = MATRICES + (at << 2);
    storeAxis(to, parent, diagonal(ones, y, z), skewPlus(x, y, z, w), skewMinus(x, z, y, w));
    storeAxis(to + 16, parent, skewMinus(x, y, z, w), diagonal(ones, x, z), skewPlus(y, z, x, w));
    storeAxis(to + 32, parent, skewPlus(x, z, y, w), skewMinus(y, z, x, w), diagonal(ones, x, y));
  }
}

/** For objects that nothing turns: their first three columns are those of the matrix at `from`. */
export function copyAxes(count: u32, from: usize): void {
  const right = v128.load(from);
  const up = v128.load(from, 16);
  const back = v128.load(from, 32);
  for (let to = MATRICES; to < MATRICES + count * MATRIX_BYTES; to += MATRIX_BYTES) {
    v128.store(to, right);
    v128.store(to, up, 16);
    v128.store(to, back, 32);
  }
}
