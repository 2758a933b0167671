// Builds bricks from a strip of a Chunk, and reads a strip back. A strip is 16 rows of both bitmaps, each padded with
// air to at least 16 columns, and their colours. `front` is the y of its first row.
import { countColumn } from '../storage/color-offsets';
import { findBricks, foundBrick, unpackBitmaps } from './decode';
import {
  beginRecords,
  COLORS,
  hasRoomForStack,
  readLeaves,
  reportRecords,
  TEXTURED_LEAVES,
  writeBareRecord,
  writeRecord,
} from './encode';
import { BRICK_SIDE } from './layout';
import { COLUMN_BYTES } from './leaves';
import { fieldColor, paintedLeaves, texturedVoxels } from './nodes';
import { CURSORS, STACK_BRICKS } from './scratch';

/** By bit of a leaf: the bytes from the cursor of the leaf's first column to that of the bit's. */
const CURSOR_STEPS = memory.data(4 * 64, 16);

// @inline
function stripWidth(vsid: u32): u32 {
  return max<u32>(vsid, BRICK_SIDE);
}

/** Points each column's cursor to its first colour. Returns the number of colours, or -1 if one is not solid. */
export function countStrip(solid: usize, textured: usize, colors: usize, vsid: u32): i32 {
  const width = stripWidth(vsid);
  for (let bit: u32 = 0; bit < 64; bit++)
    store<u32>(4 * bit, 4 * (((bit >> 2) & 3) + (bit >> 4) * width), CURSOR_STEPS);
  let next = colors;
  let strays = i32x4.splat(0);
  const end = width * (4 * BRICK_SIDE);
  for (let cursor: u32 = 0, column = textured, mask = solid; cursor < end; cursor += 4, column += 32, mask += 32) {
    store<usize>(cursor, next, CURSORS);
    next += 4 * countColumn(column, COLUMN_BYTES);
    const low = v128.andnot(v128.load(column), v128.load(mask));
    strays = v128.or(strays, v128.or(low, v128.andnot(v128.load(column, 16), v128.load(mask, 16))));
  }
  return v128.any_true(strays) ? -1 : <i32>(next - colors) >> 2;
}

/** The place among CURSORS of the first column of a leaf, in the stack that starts at column `left`. */
// @inline
function cursorsOf(left: u32, leaf: u32, width: u32): usize {
  return 4 * (left + (leaf & 12) + (leaf >> 4) * 4 * width);
}

/** The address of the next colour in the column of a leaf's lowest bit. Bits and bricks come in the order of z. */
// @inline
function takeColor(cursors: usize, bits: u64): usize {
  const cursor = cursors + load<u32>(4 * <u32>ctz(bits), CURSOR_STEPS);
  const color = load<usize>(cursor, CURSORS);
  store<usize>(cursor, color + 4, CURSORS);
  return color;
}

function gatherColors(left: u32, width: u32, painted: u64): u32 {
  let out: u32 = 0;
  for (let leaves = painted; leaves !== 0; leaves &= leaves - 1) {
    const leaf = <u32>ctz(leaves);
    const cursors = cursorsOf(left, leaf, width);
    for (let bits = load<u64>(8 * leaf, TEXTURED_LEAVES); bits !== 0; bits &= bits - 1, out += 4) {
      store<u32>(out, load<u32>(takeColor(cursors, bits)), COLORS);
    }
  }
  return out >> 2;
}

/** A bit for each of the 16 lanes of two vectors that is not zero. */
// @inline
function nonZeroLanes(low: v128, high: v128): u32 {
  const zero = i32x4.splat(0);
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.eq(low, zero), i16x8.eq(high, zero))) ^ 0xffff;
}

/** A bit for each brick of a stack that has a solid voxel, and 16 bits up one for each that has air or a colour. */
function surveyStack(solid: usize, textured: usize, rowBytes: u32): u32 {
  let anyLow = i32x4.splat(0);
  let anyHigh = anyLow;
  let bareLow = i32x4.splat(-1);
  let bareHigh = bareLow;
  for (let row: u32 = 0; row < rowBytes * BRICK_SIDE; row += rowBytes) {
    const end = solid + row + BRICK_SIDE * COLUMN_BYTES;
    for (let column = solid + row, paint = textured + row; column < end; column += 64, paint += 64) {
      const low = v128.load(column);
      const high = v128.load(column, 16);
      const nextLow = v128.load(column, 32);
      const nextHigh = v128.load(column, 48);
      anyLow = v128.or(anyLow, v128.or(low, nextLow));
      anyHigh = v128.or(anyHigh, v128.or(high, nextHigh));
      bareLow = v128.and(bareLow, v128.andnot(v128.and(low, nextLow), v128.or(v128.load(paint), v128.load(paint, 32))));
      bareHigh = v128.and(
        bareHigh,
        v128.andnot(v128.and(high, nextHigh), v128.or(v128.load(paint, 16), v128.load(paint, 48))),
      );
    }
  }
  return nonZeroLanes(anyLow, anyHigh) | (nonZeroLanes(v128.not(bareLow), v128.not(bareHigh)) << STACK_BRICKS);
}

/**
 * Makes the records of a counted strip, from column `first` on. Returns the column to go on from once they are taken
 * away, which is `vsid` or more at the end.
 */
export function buildStrip(solid: usize, textured: usize, vsid: u32, front: u32, first: u32, scratch: usize): u32 {
  const width = stripWidth(vsid);
  const rowBytes = width * COLUMN_BYTES;
  let left = first;
  for (beginRecords(scratch); left < vsid && hasRoomForStack(); left += BRICK_SIDE) {
    const start = left * COLUMN_BYTES;
    const survey = surveyStack(solid + start, textured + start, rowBytes);
    for (let levels = survey & 0xffff; levels !== 0; levels &= levels - 1) {
      const level = ctz(levels);
      if (((survey >> (STACK_BRICKS + level)) & 1) === 0) {
        writeBareRecord(vsid, left, front, level * BRICK_SIDE);
      } else {
        const painted = readLeaves(solid + start + 2 * level, textured + start + 2 * level, rowBytes);
        writeRecord(vsid, left, front, level * BRICK_SIDE, painted, gatherColors(left, width, painted));
      }
    }
  }
  reportRecords();
  return left;
}

/** Fills a strip from the chunk at `table`, and returns the number of its colours. */
export function readStrip(
  words: usize,
  table: usize,
  vsid: u32,
  front: u32,
  solid: usize,
  textured: usize,
  colors: usize,
): i32 {
  const width = stripWidth(vsid);
  for (let left: u32 = 0; left < vsid; left += BRICK_SIDE) {
    findBricks(words, table, vsid, left, front);
    unpackBitmaps(words, solid + left * COLUMN_BYTES, textured + left * COLUMN_BYTES, width * COLUMN_BYTES);
  }
  const count = countStrip(solid, textured, colors, vsid);
  for (let left: u32 = 0; left < vsid; left += BRICK_SIDE) {
    findBricks(words, table, vsid, left, front);
    for (let level = 0; level < STACK_BRICKS; level++) {
      const brick = foundBrick(level);
      let field: u32 = 0;
      for (let leaves = brick === 0 ? <u64>0 : paintedLeaves(words, brick); leaves !== 0; leaves &= leaves - 1) {
        const cursors = cursorsOf(left, <u32>ctz(leaves), width);
        for (let bits = texturedVoxels(words, brick, <u32>ctz(leaves)); bits !== 0; bits &= bits - 1, field++) {
          store<u32>(takeColor(cursors, bits), fieldColor(words, brick, field));
        }
      }
    }
  }
  return count;
}
