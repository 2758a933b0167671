// Makes the record of a brick. `readLeaves` takes its masks; the caller then lists the colours of its textured voxels
// at COLORS, by leaf and bit, and calls `writeRecord`.
import { chooseWidth, paletteSize, sampledMean, writeFields } from './fields';
import {
  BRICK_COLOR,
  BRICK_FORMAT,
  BRICK_LEAVES,
  BRICK_MIXED,
  BRICK_SHIFT,
  BRICK_SIZE,
  FORMAT_FIELDS_SHIFT,
  FORMAT_STARTS_SHIFT,
  PAINT_ALL,
  PAINT_SOME,
} from './layout';
import { columnsToLeaves } from './leaves';
import { childBit, sectorAt } from './nodes';
import { MAX_DATA_WORDS, RECORD_HEAD_WORDS, RECORDED, RECORDS_BYTES, STACK_BRICKS } from './scratch';

export const SOLID_LEAVES = memory.data(8 * 64, 16);
export const TEXTURED_LEAVES = memory.data(8 * 64, 16);
export const COLORS = memory.data(4 * (4096 + 4), 16);
/** The records of a stack, and what writing them may overwrite after them. */
const MAX_STACK_BYTES = 4 * STACK_BRICKS * (RECORD_HEAD_WORDS + MAX_DATA_WORDS) + 16;

let records: usize = 0;
let recordsEnd: usize = 0;
let recordCount: u32 = 0;

export function beginRecords(scratch: usize): void {
  records = scratch;
  recordsEnd = scratch;
  recordCount = 0;
}

// @inline
export function hasRoomForStack(): bool {
  return recordsEnd + MAX_STACK_BYTES <= records + RECORDS_BYTES;
}

export function reportRecords(): void {
  store<u32>(RECORDED, <u32>(recordsEnd - records) >> 2);
  store<u32>(RECORDED, recordCount, 4);
}

/** The mask of the leaves that equal `pattern`. */
// @inline
function leavesEqualTo(leaves: usize, pattern: v128): u64 {
  let mask: u64 = 0;
  for (let leaf: u32 = 0; leaf < 64; leaf += 8) {
    const at = leaves + 8 * leaf;
    const low = i16x8.narrow_i32x4_s(i64x2.eq(v128.load(at), pattern), i64x2.eq(v128.load(at, 16), pattern));
    const high = i16x8.narrow_i32x4_s(i64x2.eq(v128.load(at, 32), pattern), i64x2.eq(v128.load(at, 48), pattern));
    mask |= (<u64>i16x8.bitmask(i16x8.narrow_i32x4_s(low, high))) << leaf;
  }
  return mask;
}

/** Takes the brick's bits in the first column of each bitmap. Returns the mask of painted leaves. */
export function readLeaves(solid: usize, textured: usize, rowBytes: u32): u64 {
  columnsToLeaves(solid, rowBytes, SOLID_LEAVES);
  columnsToLeaves(textured, rowBytes, TEXTURED_LEAVES);
  return ~leavesEqualTo(TEXTURED_LEAVES, i64x2.splat(0));
}

/** Starts a record with a node of zeros, and returns the node. (x, y, z) is a voxel of the brick. */
// @inline
export function startRecord(record: usize, vsid: u32, x: u32, y: u32, z: u32): usize {
  // A sector takes 16 bytes, so its place in a table at address 0 is 16 times its number.
  store<u32>(record, 4 * <u32>sectorAt(0, vsid, x, y, z) + childBit(x, y, z, BRICK_SHIFT));
  v128.store(record, i64x2.splat(0), 4);
  v128.store(record, i64x2.splat(0), 20);
  return record + 4;
}

function addNode(vsid: u32, x: u32, y: u32, z: u32): usize {
  const node = startRecord(recordsEnd, vsid, x, y, z);
  recordsEnd += 4 * RECORD_HEAD_WORDS;
  recordCount++;
  return node;
}

/** The record of a brick that is solid throughout and has no colour. */
export function writeBareRecord(vsid: u32, x: u32, y: u32, z: u32): void {
  store<u64>(addNode(vsid, x, y, z), ~(<u64>0), 4 * BRICK_LEAVES);
}

// @inline
function copyMasks(leaves: usize, which: u64, to: usize): usize {
  let at = to;
  for (let bits = which; bits !== 0; bits &= bits - 1, at += 8) store<u64>(at, load<u64>(leaves + 8 * <u32>ctz(bits)));
  return at;
}

// @inline
function isAllTextured(): bool {
  let differing = i64x2.splat(0);
  for (let at: u32 = 0; at < 8 * 64; at += 16) {
    differing = v128.or(differing, v128.xor(v128.load(at, SOLID_LEAVES), v128.load(at, TEXTURED_LEAVES)));
  }
  return !v128.any_true(differing);
}

// @inline
function writeStarts(painted: u64, starts: usize): usize {
  let at = starts;
  for (let bits = painted, start: u32 = 0; bits !== 0; bits &= bits - 1, at += 2) {
    store<u32>(at, start);
    start += <u32>popcnt(load<u64>(8 * <u32>ctz(bits), TEXTURED_LEAVES));
  }
  return (at + 2) & ~3;
}

export function writeRecord(vsid: u32, x: u32, y: u32, z: u32, painted: u64, colorCount: u32): void {
  const node = addNode(vsid, x, y, z);
  const data = recordsEnd;
  const leaves = ~leavesEqualTo(SOLID_LEAVES, i64x2.splat(0));
  const mixed = leaves & ~leavesEqualTo(SOLID_LEAVES, i64x2.splat(-1));
  store<u64>(node, leaves, 4 * BRICK_LEAVES);
  store<u64>(node, mixed, 4 * BRICK_MIXED);
  let end = copyMasks(SOLID_LEAVES, mixed, data);
  if (painted !== 0) {
    const paint = isAllTextured() ? PAINT_ALL : PAINT_SOME;
    if (paint === PAINT_SOME) {
      store<u64>(end, painted);
      end = copyMasks(TEXTURED_LEAVES, painted, end + 8);
    }
    const width = chooseWidth(COLORS, colorCount);
    let format = paint | width;
    if (width > 0) {
      const fields = writeStarts(painted, end) + 4 * paletteSize;
      format |=
        ((<u32>(end - data) >> 2) << FORMAT_STARTS_SHIFT) | ((<u32>(fields - data) >> 2) << FORMAT_FIELDS_SHIFT);
      end = writeFields(COLORS, colorCount, width, fields);
    }
    store<u32>(node, format, 4 * BRICK_FORMAT);
    store<u32>(node, sampledMean(COLORS, colorCount), 4 * BRICK_COLOR);
  }
  store<u32>(node, <u32>(end - data) >> 2, 4 * BRICK_SIZE);
  recordsEnd = end;
}
