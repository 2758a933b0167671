// Applies runs to a sparse chunk, a stack at a time, and makes records of the bricks that they touch. The open stack
// lies in the scratch, after the records:
//
//   | solid columns | textured columns | a colour for each voxel: by 4 x 4 columns, then by leaf along z, then by bit |
//
// Only the bricks that a run touches or borrows from are unpacked.
import { applyRun, firstZOf, kindOf, lastZOf } from '../editing/apply-run';
import { RUN_EXPOSE, RUN_WORDS } from '../editing/layout';
import { lenderOf } from '../storage/borrowing';
import { findBricks, foundBrick, unpackBrick } from './decode';
import {
  beginRecords,
  COLORS,
  hasRoomForStack,
  readLeaves,
  reportRecords,
  TEXTURED_LEAVES,
  writeRecord,
} from './encode';
import { BRICK_SHIFT, BRICK_SIDE } from './layout';
import { COLUMN_BYTES } from './leaves';
import { brickColumn } from './lookup';
import { fieldColor, paintedLeaves, texturedVoxels } from './nodes';
import { RECORDS_BYTES, STACK_BRICKS, STACK_COLUMNS } from './scratch';

const ROW_BYTES = BRICK_SIDE * COLUMN_BYTES;
const BITMAP_BYTES = STACK_COLUMNS * COLUMN_BYTES;
const LEAF_BYTES = 4 * 64;
const PILLAR_BYTES = 64 * LEAF_BYTES;
const NO_STACK = -1;

let words: usize = 0;
let table: usize = 0;
let vsid: u32 = 0;
let scratch: usize = 0;
let solid: usize = 0;
let colors: usize = 0;

let stack = NO_STACK;
let left: u32 = 0;
let front: u32 = 0;
/** A bit for each brick of the stack. */
let touched: u32 = 0;
let unpacked: u32 = 0;

/** `tableAt` is 0 for a chunk of air. */
export function beginSparseEdit(wordsAt: usize, tableAt: usize, side: u32, scratchAt: usize): void {
  words = wordsAt;
  table = tableAt;
  vsid = side;
  scratch = scratchAt;
  solid = scratchAt + RECORDS_BYTES;
  colors = solid + 2 * BITMAP_BYTES;
  stack = NO_STACK;
  touched = 0;
}

// @inline
function leafColors(level: u32, leaf: u32): usize {
  return colors + (leaf >> 2) * PILLAR_BYTES + (4 * level + (leaf & 3)) * LEAF_BYTES;
}

function unpack(level: i32): void {
  const brick = foundBrick(level);
  unpackBrick(words, brick, solid + 2 * level, solid + BITMAP_BYTES + 2 * level, ROW_BYTES);
  let field: u32 = 0;
  for (let leaves = brick === 0 ? <u64>0 : paintedLeaves(words, brick); leaves !== 0; leaves &= leaves - 1) {
    const entries = leafColors(level, <u32>ctz(leaves));
    for (let bits = texturedVoxels(words, brick, <u32>ctz(leaves)); bits !== 0; bits &= bits - 1, field++) {
      store<u32>(entries + 4 * <u32>ctz(bits), fieldColor(words, brick, field));
    }
  }
  unpacked |= 1 << level;
}

/** Gives a column the textured voxels of the bricks that are still packed, so that its others can borrow from them. */
function completeColumn(textured: usize, x: u32, y: u32): void {
  for (let level = 0; level < STACK_BRICKS; level++) {
    if ((unpacked >> level) & 1) continue;
    const bits = brickColumn(words, foundBrick(level), x, y, false);
    store<u16>(textured + 2 * level, bits);
    // A run works on whole words, and drops textured bits that are not solid.
    store<u16>(textured - BITMAP_BYTES + 2 * level, bits);
  }
}

function listColors(level: u32, painted: u64): u32 {
  let out = COLORS;
  for (let leaves = painted; leaves !== 0; leaves &= leaves - 1) {
    const entries = leafColors(level, <u32>ctz(leaves));
    let bits = load<u64>(TEXTURED_LEAVES + 8 * <u32>ctz(leaves));
    if (~bits === 0) {
      for (let at = entries; at < entries + LEAF_BYTES; at += 16, out += 16) v128.store(out, v128.load(at));
    } else {
      for (; bits !== 0; bits &= bits - 1, out += 4) store<u32>(out, load<u32>(entries + 4 * <u32>ctz(bits)));
    }
  }
  return <u32>(out - COLORS) >> 2;
}

function closeStack(): void {
  for (; touched !== 0; touched &= touched - 1) {
    const level = ctz(touched);
    const painted = readLeaves(solid + 2 * level, solid + BITMAP_BYTES + 2 * level, ROW_BYTES);
    writeRecord(vsid, left, front, level * BRICK_SIDE, painted, listColors(level, painted));
  }
}

function openStack(number: i32): void {
  const across = max<u32>(vsid >> BRICK_SHIFT, 1);
  stack = number;
  left = (number % across) * BRICK_SIDE;
  front = (number / across) * BRICK_SIDE;
  unpacked = 0;
  findBricks(words, table, vsid, left, front);
}

// @inline
function applyInStack(run: usize): void {
  const column: u32 = load<u8>(run);
  const textured = solid + BITMAP_BYTES + column * COLUMN_BYTES;
  const levels = ((<u32>2) << (lastZOf(run) >> BRICK_SHIFT)) - ((<u32>1) << (firstZOf(run) >> BRICK_SHIFT));
  const x = column & (BRICK_SIDE - 1);
  const y = column >> BRICK_SHIFT;
  while (levels & ~unpacked) unpack(ctz(levels & ~unpacked));
  touched |= levels;
  if (kindOf(run) === RUN_EXPOSE) {
    completeColumn(textured, x, y);
    // The later voxels of a run borrow from the same voxel as its first, or from one in the run.
    const lender = lenderOf(textured, firstZOf(run));
    if (lender >= 0 && ((unpacked >> (lender >> BRICK_SHIFT)) & 1) === 0) unpack(lender >> BRICK_SHIFT);
  }
  const entries = colors + ((x >> 2) + (y & 12)) * PILLAR_BYTES + 16 * ((x & 3) + 4 * (y & 3));
  applyRun(textured, textured - BITMAP_BYTES, run, entries, LEAF_BYTES);
}

/** Takes sorted runs until the records are full, and returns how many. A call without any closes the last stack. */
export function editStacks(runs: usize, count: u32): u32 {
  beginRecords(scratch);
  if (count === 0) closeStack();
  let taken: u32 = 0;
  for (; taken < count; taken++) {
    const run = runs + taken * (4 * RUN_WORDS);
    if (load<i32>(run) >> 8 !== stack) {
      if (!hasRoomForStack()) break;
      closeStack();
      openStack(load<i32>(run) >> 8);
    }
    applyInStack(run);
  }
  reportRecords();
  return taken;
}
