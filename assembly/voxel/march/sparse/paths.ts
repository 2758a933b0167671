// Which of a node's 4 x 4 x 4 children a ray may pass through, as a mask, without a step.
//
// Seen along each axis, the ray is a line through 4 x 4 cells, and it meets a child only if all three lines do. For the
// axes (u, v) = (x, y), (y, z) and (z, x), a line's slope is pace.v / (pace.u + pace.v), and a point's offset from it is
//
//   (point.u - ray.u) * slope - (point.v - ray.v) * (1 - slope)
//
// The line meets a cell whose center has an offset of at most half a cell. So the slope and the offset of the node's
// center say which cells it meets, and a table has them for every bin of the two. It errs only towards more cells.
// Rays are mirrored to rise, so the children on a ray come in the order of their bits.
import { BINS_PER_CELL, OFFSET_BINS, OUTERMOST_BIN, PATH_COUNT, SLOPE_BINS } from '../layout';

/** Room for the rounding of an offset, in cells. */
const MARGIN: f32 = 1 / 64;
/** Adding this rounds to an integer, which is then the low bits of the sum. */
const ROUNDER: f32 = 8388608;

const PATHS = memory.data(8 * PATH_COUNT, 64);
/** For each bit, its child as [x, y, z, z]. */
const CHILDREN = memory.data(64 * 16, 16);
/** For each bit, its child's center from the node's, in bins of the child's own cells:  [x, y, z, z], [y, z, x, x] */
const CENTERS = memory.data(64 * 32, 32);
/** For each way of mirroring, three swizzles: what a low nibble becomes, what a high one does, and the order of bytes. */
const MIRRORS = memory.data(64 * 64, 64);

/** Filled with the other tables. */
const CONSTANTS = memory.data(9 * 16, 16);

enum Constant {
  Four = 0,
  LastBin = 16,
  FirstBin = 32,
  SlopeBins = 48,
  LastSlopeBin = 64,
  FirstRows = 80,
  OffsetBins = 96,
  MiddleOfRow = 112,
  /** Gives a ray along an axis some slope in the view from that axis, where any will do. */
  LeastPace = 128,
}

const NIBBLES = memory.data<u32>([0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f], 16);

// @inline
function constant(name: Constant): v128 {
  return v128.load(CONSTANTS + name);
}

/** A child's x, y or z. */
// @inline
function coordinateOf(bit: u32, axis: u32): u32 {
  return (bit >> (2 * ((axis + 1) % 3))) & 3;
}

/**
 * Adds one cell of a view to the paths of the lines that may meet it, for one bin of slopes. An offset is linear in the
 * slope, so the bin's two ends bound it.
 */
function addCell(row: u32, i: u32, j: u32, children: u64): void {
  const reach: f32 = 0.5 + 0.5 / <f32>BINS_PER_CELL + MARGIN;
  const perBin = (<f32>i + <f32>j - 3) / <f32>SLOPE_BINS;
  const slopeBin: u32 = row % SLOPE_BINS;
  const centered = <f32>j - 1.5 - perBin * <f32>slopeBin;
  const first = <i32>ceil<f32>((min(centered, centered - perBin) - reach) * <f32>BINS_PER_CELL);
  const last = <i32>floor<f32>((max(centered, centered - perBin) + reach) * <f32>BINS_PER_CELL);
  for (let bin = first; bin <= last; bin++) {
    const path = PATHS + 8 * (row * OFFSET_BINS + OUTERMOST_BIN + bin);
    store<u64>(path, load<u64>(path) | children);
  }
}

function describeView(u: u32): void {
  for (let cell: u32 = 0; cell < 16; cell++) {
    let children: u64 = 0;
    for (let bit: u32 = 0; bit < 64; bit++) {
      children |= (<u64>(coordinateOf(bit, u) + 4 * coordinateOf(bit, u + 1) === cell)) << bit;
    }
    for (let bin: u32 = 0; bin < <u32>SLOPE_BINS; bin++) addCell(u * SLOPE_BINS + bin, cell & 3, cell >> 2, children);
  }
}

function describeBit(bit: u32): void {
  for (let lane: u32 = 0; lane < 4; lane++) {
    const axis = min<u32>(lane, 2);
    store<u32>(CHILDREN + 16 * bit + 4 * lane, coordinateOf(bit, axis));
    for (let turn: u32 = 0; turn < 2; turn++) {
      const center = (<f32>coordinateOf(bit, axis + turn) - 1.5) * 4 * <f32>BINS_PER_CELL;
      store<f32>(CENTERS + 32 * bit + 16 * turn + 4 * lane, center);
    }
  }
}

/** Mirroring takes bit b to b ^ `flip`. The low three bits of `flip` act within a byte. */
function describeMirror(flip: u32): void {
  for (let nibble: u32 = 0; nibble < 16; nibble++) {
    let byte: u32 = 0;
    for (let bit: u32 = 0; bit < 4; bit++) byte |= ((nibble >> bit) & 1) << (bit ^ (flip & 7));
    store<u8>(MIRRORS + 64 * flip + nibble, byte);
    store<u8>(MIRRORS + 64 * flip + nibble, (byte << 4) | (byte >> 4), 16);
    store<u8>(MIRRORS + 64 * flip + nibble, nibble ^ (flip >> 3), 32);
  }
}

function storeConstants(): void {
  v128.store(CONSTANTS + Constant.Four, f32x4.splat(4));
  v128.store(CONSTANTS + Constant.LastBin, f32x4.splat(<f32>OUTERMOST_BIN));
  v128.store(CONSTANTS + Constant.FirstBin, f32x4.splat(-(<f32>OUTERMOST_BIN)));
  v128.store(CONSTANTS + Constant.SlopeBins, f32x4.splat(<f32>SLOPE_BINS));
  v128.store(CONSTANTS + Constant.LastSlopeBin, f32x4.splat(<f32>SLOPE_BINS - 1));
  v128.store(CONSTANTS + Constant.FirstRows, f32x4(0, <f32>SLOPE_BINS, 2 * <f32>SLOPE_BINS, 0));
  v128.store(CONSTANTS + Constant.OffsetBins, f32x4.splat(<f32>OFFSET_BINS));
  v128.store(CONSTANTS + Constant.MiddleOfRow, f32x4.splat(ROUNDER + <f32>OUTERMOST_BIN));
  v128.store(CONSTANTS + Constant.LeastPace, f32x4.splat(1e-20));
}

/** Fills the tables on first use, and returns the address of the paths: a u64 for each view, slope and offset. */
export function preparePaths(): usize {
  if (load<u8>(MIRRORS + 1) !== 0) return PATHS;
  for (let axis: u32 = 0; axis < 3; axis++) describeView(axis);
  for (let bit: u32 = 0; bit < 64; bit++) {
    describeBit(bit);
    describeMirror(bit);
  }
  storeConstants();
  return PATHS;
}

/** [x, y, z, _] -> [y, z, x, x] */
// @inline
function nextAxes(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 1, 2, 0, 0);
}

/** The slopes of the three lines of a ray whose components add up to about 1. */
// @inline
export function slopesOf(pace: v128): v128 {
  const nonzero = f32x4.add(pace, constant(Constant.LeastPace));
  return f32x4.div(nextAxes(nonzero), f32x4.add(nonzero, nextAxes(nonzero)));
}

/** What to add to offsets to find their paths in the low bits. */
// @inline
export function rowsOf(slopes: v128): v128 {
  const bins = f32x4.pmin(
    f32x4.floor(f32x4.mul(slopes, constant(Constant.SlopeBins))),
    constant(Constant.LastSlopeBin),
  );
  const rows = f32x4.mul(f32x4.add(bins, constant(Constant.FirstRows)), constant(Constant.OffsetBins));
  return f32x4.add(rows, constant(Constant.MiddleOfRow));
}

// @inline
function offsetsAlong(u: v128, v: v128, slopes: v128): v128 {
  return f32x4.sub(f32x4.mul(f32x4.add(u, v), slopes), v);
}

/** The offsets of a point that lies `away` from some point of the ray. */
// @inline
export function offsetsOf(away: v128, slopes: v128): v128 {
  return offsetsAlong(away, nextAxes(away), slopes);
}

/** The offsets of a child's center, from those of its parent's. Each counts in bins of the node's own cells. */
// @inline
export function childOffsets(offsets: v128, slopes: v128, bit: u32): v128 {
  const away = offsetsAlong(v128.load(bit << 5, CENTERS), v128.load(bit << 5, CENTERS + 16), slopes);
  return f32x4.add(f32x4.mul(offsets, constant(Constant.Four)), away);
}

// @inline
export function pathThrough(offsets: v128, rows: v128): u64 {
  const bins = f32x4.add(
    f32x4.pmax(f32x4.pmin(offsets, constant(Constant.LastBin)), constant(Constant.FirstBin)),
    rows,
  );
  return (
    load<u64>(i16x8.extract_lane_u(bins, 0) << 3, PATHS) &
    load<u64>(i16x8.extract_lane_u(bins, 2) << 3, PATHS) &
    load<u64>(i16x8.extract_lane_u(bins, 4) << 3, PATHS)
  );
}

/** The first voxel of a child whose side is `1 << shift`. */
// @inline
export function childCorner(corner: v128, bit: u32, shift: u32): v128 {
  return i32x4.add(corner, i32x4.shl(v128.load(bit << 4, CHILDREN), shift));
}

/** The mask at `address`, as a ray sees it that has each bit b at b ^ `flip`. */
// @inline
export function loadMirrored(address: usize, flip: u32): u64 {
  const bytes = i8x16.swizzle(v128.load64_zero(address), v128.load(flip << 6, MIRRORS + 32));
  const nibbles = v128.load(NIBBLES);
  const low = i8x16.swizzle(v128.load(flip << 6, MIRRORS), v128.and(bytes, nibbles));
  const high = i8x16.swizzle(v128.load(flip << 6, MIRRORS + 16), v128.and(i16x8.shr_u(bytes, 4), nibbles));
  return i64x2.extract_lane(v128.or(low, high), 0);
}
