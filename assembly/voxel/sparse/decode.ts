// Unpacks the stack of a sparse chunk whose first column is (x, y). `table` is 0 for a chunk of air.
import { SOLID_LEAVES, TEXTURED_LEAVES } from './encode';
import { BRICK_LEAVES, BRICK_MIXED, BRICK_SIDE, PAINT_ALL, PAINT_SOME } from './layout';
import { COLUMN_BYTES, leavesToColumns } from './leaves';
import { brickAt, paintOf, solidVoxels, texturedVoxels } from './nodes';
import { STACK_BRICKS } from './scratch';

/** The address of each brick of the stack, or 0. */
const BRICKS = memory.data(4 * STACK_BRICKS, 16);
/** A solid and a textured column, with the bricks that are the same in all columns. */
const COMMON = memory.data(2 * COLUMN_BYTES, 16);

export function findBricks(words: usize, table: usize, vsid: u32, x: u32, y: u32): void {
  for (let level = 0; level < STACK_BRICKS; level++) {
    store<usize>(BRICKS + 4 * level, table === 0 ? 0 : brickAt(words, table, vsid, x, y, level * BRICK_SIDE));
  }
}

// @inline
export function foundBrick(level: i32): usize {
  return load<usize>(BRICKS + 4 * level);
}

// @inline
function isFull(brick: usize): bool {
  return brick !== 0 && (~load<u64>(brick, 4 * BRICK_LEAVES) | load<u64>(brick, 4 * BRICK_MIXED)) === 0;
}

function fillColumns(columns: usize, rowBytes: u32, column: usize): void {
  const low = v128.load(column);
  const high = v128.load(column, 16);
  for (let row = columns; row < columns + BRICK_SIDE * rowBytes; row += rowBytes) {
    for (let at = row; at < row + BRICK_SIDE * COLUMN_BYTES; at += COLUMN_BYTES) {
      v128.store(at, low);
      v128.store(at, high, 16);
    }
  }
}

/** Writes a brick, or air for 0, to its 16 bits in each column of both bitmaps. */
export function unpackBrick(words: usize, brick: usize, solid: usize, textured: usize, rowBytes: u32): void {
  memory.fill(SOLID_LEAVES, 0, 8 * 64);
  memory.fill(TEXTURED_LEAVES, 0, 8 * 64);
  for (let leaves = brick === 0 ? <u64>0 : load<u64>(brick, 4 * BRICK_LEAVES); leaves !== 0; leaves &= leaves - 1) {
    const leaf = <u32>ctz(leaves);
    store<u64>(SOLID_LEAVES + 8 * leaf, solidVoxels(words, brick, leaf));
    store<u64>(TEXTURED_LEAVES + 8 * leaf, texturedVoxels(words, brick, leaf));
  }
  leavesToColumns(SOLID_LEAVES, solid, rowBytes);
  leavesToColumns(TEXTURED_LEAVES, textured, rowBytes);
}

/** Writes both bitmaps of the bricks that were found, given the address of the stack's first column in each. */
export function unpackBitmaps(words: usize, solid: usize, textured: usize, rowBytes: u32): void {
  for (let level = 0; level < STACK_BRICKS; level++) {
    const brick = foundBrick(level);
    store<u16>(COMMON + 2 * level, -i32(isFull(brick)));
    store<u16>(COMMON + 2 * level, -i32(isFull(brick) && paintOf(brick) === PAINT_ALL), COLUMN_BYTES);
  }
  fillColumns(solid, rowBytes, COMMON);
  fillColumns(textured, rowBytes, COMMON + COLUMN_BYTES);
  for (let level = 0; level < STACK_BRICKS; level++) {
    const brick = foundBrick(level);
    if (brick === 0 || (isFull(brick) && paintOf(brick) !== PAINT_SOME)) continue;
    unpackBrick(words, brick, solid + 2 * level, textured + 2 * level, rowBytes);
  }
}
