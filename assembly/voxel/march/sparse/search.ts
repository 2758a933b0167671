// Searches the sector that each ray is in. A node takes one step: its mask, cut down to the children on the ray, is
// what is left to try there. As in walk.ts, a pass does one kind of step for all rays that need it:
//
//   openSectors --> openBricks --> openLeaves --> tryCells --> a hit
//
// After each, a ray goes to the deepest pass that has something left for it, or else on to the next sector. Paths may
// hold a child too many, but tryCells is exact, so the hits are those of single steps.
import { META_MIP_COUNT, META_VSID } from '../../layout';
import {
  BRICK_LEAVES,
  BRICK_MIXED,
  BRICK_SHIFT,
  LEAF_SHIFT,
  SECTOR_BRICKS,
  SECTOR_CHILDREN,
  SECTOR_STRIDE,
} from '../../sparse/layout';
import { dataOf, hasBit, rankOf, sectorAt } from '../../sparse/nodes';
import { Constant, constant, demote, loadZ, narrow, spreadZ, swap } from '../lanes';
import { BINS_PER_CELL, QUEUE_BYTES } from '../layout';
import { SECTOR_LEVEL } from '../levels';
import { occupancy, sectorsOf, wordAt } from '../lookup';
import {
  BEHIND_IN_BRICK,
  BEHIND_IN_SECTOR,
  BRICK,
  BRICK_CORNER,
  BRICK_OFFSETS,
  BRICKS_LEFT,
  CANDIDATE,
  CELL,
  CELLS_CORNER,
  CELLS_LEFT,
  CELLS_MIP,
  ENTRY_AXES,
  enqueue,
  FLIP,
  LEAVES_LEFT,
  LEVEL,
  LOCAL,
  MIRROR,
  ORIGIN,
  PERIOD,
  ROWS,
  SECTOR,
  SECTOR_CORNER,
  SECTOR_OFFSETS,
  SLOPES,
  SLOT,
  SPEED,
  START,
  STEPS,
  TIME,
  TIME_LIMIT,
  WORD,
} from '../record';
import { childCorner, childOffsets, loadMirrored, offsetsOf, pathThrough, rowsOf, slopesOf } from './paths';

const BRICK_QUEUE = memory.data(QUEUE_BYTES);
const LEAF_QUEUE = memory.data(QUEUE_BYTES);
const CELL_QUEUE = memory.data(QUEUE_BYTES);

const ALL_SOLID = memory.data<i64>([-1]);
const ONES = memory.data<i32>([1, 1, 1, 1], 16);
const SECTOR_MASK = memory.data<i32>([63, 63, 63, 63], 16);
const HALF_SECTOR = memory.data<f32>([32, 32, 32, 32], 16);
const SECTOR_BINS: f32 = <f32>BINS_PER_CELL / <f32>(1 << BRICK_SHIFT);
/** Where the three pairs of bits of a coordinate go in a place. */
const OUTER_PAIRS = memory.data<i32>([0x3003, 0x3003, 0x3003, 0], 16);
const MIDDLE_PAIR = memory.data<i32>([0xc0, 0xc0, 0xc0, 0], 16);
/** For each set of falling axes, the bits of a child's number that mirroring flips. */
const FLIPS = memory.data<u8>([0, 12, 48, 60, 3, 15, 51, 63]);

let brickEnd: usize = 0;
let leafEnd: usize = 0;
let cellEnd: usize = 0;
let leavingEnd: usize = 0;
let lodCells: i32 = 0;
let mipCount: u32 = 0;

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
function placeInSector(voxel: v128): u32 {
  const outer = v128.and(v128.or(voxel, i32x4.shl(voxel, 8)), v128.load(OUTER_PAIRS));
  const spread = v128.or(outer, v128.and(i32x4.shl(voxel, 4), v128.load(MIDDLE_PAIR)));
  return (i32x4.extract_lane(spread, 0) << 2) | (i32x4.extract_lane(spread, 1) << 4) | i32x4.extract_lane(spread, 2);
}

/** Makes each block of 2 x 2 x 2 bits solid if one of them is. */
// @inline
function coarsened(mask: u64): u64 {
  let any = mask | (mask >> 1);
  any |= any >> 4;
  any |= any >> 16;
  return (any & 0x0000050500000505) * 0x00330033;
}

// @inline
function isFar(record: usize, corner: v128, mip: u32): bool {
  const cells = i32x4.sub(i32x4.shr_s(corner, mip), i32x4.shr_s(v128.load(record, START), mip));
  return mip < mipCount && v128.any_true(i32x4.ge_s(cells, i32x4.splat(lodCells)));
}

/**
 * Returns the children to open, of a node whose children have the side `1 << shift`. Where they are voxels, or far
 * enough for LOD to stop at them, there are none, and they are left as cells to try.
 */
// @inline
function takeStep(record: usize, solid: u64, path: u64, corner: v128, shift: u32, forView: bool): u64 {
  let mip = shift;
  let children = solid;
  if (forView) {
    store<u32>(record, load<u32>(record, STEPS) + 1, STEPS);
    if (isFar(record, corner, shift + 1)) {
      children = coarsened(solid);
      mip++;
    }
  }
  if (shift !== 0 && !(forView && isFar(record, corner, mip))) {
    if (forView) store<u64>(record, 0, CELLS_LEFT);
    return children & path;
  }
  store<u64>(record, children & path, CELLS_LEFT);
  v128.store(record, corner, CELLS_CORNER);
  store<u32>(record, mip, CELLS_MIP);
  return 0;
}

/** 1 if something is left to try. */
// @inline
function hasLeft(record: usize, field: i32): u32 {
  return u32(load<u64>(record + field) !== 0);
}

// @inline
function openSectors(meta: usize, queue: usize, end: usize, forView: bool): void {
  const vsid = wordAt(meta, META_VSID);
  let bricks = brickEnd;
  let leaving = leavingEnd;
  for (let entry = queue; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const table = sectorsOf(meta, load<u32>(record, SLOT));
    const sector = sectorAt(
      table,
      vsid,
      load<u32>(record, LOCAL),
      load<u32>(record, LOCAL + 4),
      load<u32>(record, LOCAL + 8),
    );
    const inSector = v128.and(v128.xor(v128.load(record, LOCAL), v128.load(record, MIRROR)), v128.load(SECTOR_MASK));
    const corner = i32x4.sub(v128.load(record, CELL), inSector);

    // From where the ray is, so that f32 has small numbers to hold.
    const time = v128.load64_splat(record, TIME);
    const rayXY = f64x2.add(v128.load(record, ORIGIN), f64x2.mul(v128.load(record, SPEED), time));
    const rayZ = f64x2.add(loadZ(record + ORIGIN), f64x2.mul(loadZ(record + SPEED), time));
    const toCorner = demote(
      f64x2.sub(f64x2.convert_low_i32x4_s(corner), rayXY),
      f64x2.sub(f64x2.convert_low_i32x4_s(spreadZ(corner)), rayZ),
    );
    const toCenter = f32x4.mul(f32x4.add(toCorner, v128.load(HALF_SECTOR)), f32x4.splat(SECTOR_BINS));
    const offsets = offsetsOf(toCenter, v128.load(record, SLOPES));
    const behind = placeInSector(inSector);
    const path = pathThrough(offsets, v128.load(record, ROWS)) & ((<u64>-1) << (behind >> 12));
    const solid = loadMirrored(sector + 4 * SECTOR_BRICKS, load<u32>(record, FLIP));
    const left = takeStep(record, solid, path, corner, BRICK_SHIFT, forView);

    store<u64>(record, left, BRICKS_LEFT);
    store<usize>(record, sector, SECTOR);
    store<u32>(record, behind, BEHIND_IN_SECTOR);
    v128.store(record, corner, SECTOR_CORNER);
    v128.store(record, offsets, SECTOR_OFFSETS);
    store<u32>(record, SECTOR_LEVEL, LEVEL);
    store<i32>(record, -1, WORD);
    if (forView && hasLeft(record, CELLS_LEFT)) {
      store<u64>(record, 0, LEAVES_LEFT);
      cellEnd = enqueue(cellEnd, record, 1);
      continue;
    }
    bricks = enqueue(bricks, record, u32(left !== 0));
    leaving = enqueue(leaving, record, u32(left === 0));
  }
  brickEnd = bricks;
  leavingEnd = leaving;
}

/** Takes the first child off what is left at `field`, and returns its bit. */
// @inline
function takeFirst(record: usize, field: i32): u32 {
  const left = load<u64>(record + field);
  store<u64>(record + field, left & (left - 1));
  return <u32>ctz<u64>(left);
}

// @inline
function openBricks(forView: bool): void {
  const end = brickEnd;
  let bricks = BRICK_QUEUE;
  let leaves = leafEnd;
  let leaving = leavingEnd;
  for (let entry = BRICK_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const bit = takeFirst(record, BRICKS_LEFT);
    const flip = load<u32>(record, FLIP);
    const sector = load<usize>(record, SECTOR);
    const rank = rankOf(load<u64>(sector, 4 * SECTOR_BRICKS), bit ^ flip);
    const brick =
      occupancy + 4 * (load<u32>(sector, 4 * SECTOR_CHILDREN) + rank * load<u32>(sector, 4 * SECTOR_STRIDE));
    const corner = childCorner(v128.load(record, SECTOR_CORNER), bit, BRICK_SHIFT);
    const offsets = childOffsets(v128.load(record, SECTOR_OFFSETS), v128.load(record, SLOPES), bit);
    const behind = max<i32>(load<i32>(record, BEHIND_IN_SECTOR) - (bit << 12), 0);
    const path = pathThrough(offsets, v128.load(record, ROWS)) & ((<u64>-1) << (behind >> 6));
    const left = takeStep(record, loadMirrored(brick + 4 * BRICK_LEAVES, flip), path, corner, LEAF_SHIFT, forView);

    store<u64>(record, left, LEAVES_LEFT);
    store<usize>(record, brick, BRICK);
    store<u32>(record, behind, BEHIND_IN_BRICK);
    v128.store(record, corner, BRICK_CORNER);
    v128.store(record, offsets, BRICK_OFFSETS);
    if (forView && hasLeft(record, CELLS_LEFT)) {
      cellEnd = enqueue(cellEnd, record, 1);
      continue;
    }
    const done = u32(left === 0);
    const goesOn = done & hasLeft(record, BRICKS_LEFT);
    leaves = enqueue(leaves, record, done ^ 1);
    bricks = enqueue(bricks, record, goesOn);
    leaving = enqueue(leaving, record, done ^ goesOn);
  }
  brickEnd = bricks;
  leafEnd = leaves;
  leavingEnd = leaving;
}

// @inline
function openLeaves(forView: bool): void {
  const end = leafEnd;
  let bricks = brickEnd;
  let leaves = LEAF_QUEUE;
  let cells = cellEnd;
  let leaving = leavingEnd;
  for (let entry = LEAF_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const bit = takeFirst(record, LEAVES_LEFT);
    const flip = load<u32>(record, FLIP);
    const brick = load<usize>(record, BRICK);
    const mixed = load<u64>(brick, 4 * BRICK_MIXED);
    const leaf = select<usize>(
      dataOf(occupancy, brick) + 8 * rankOf(mixed, bit ^ flip),
      ALL_SOLID,
      hasBit(mixed, bit ^ flip),
    );
    const corner = childCorner(v128.load(record, BRICK_CORNER), bit, LEAF_SHIFT);
    const offsets = childOffsets(v128.load(record, BRICK_OFFSETS), v128.load(record, SLOPES), bit);
    const behind = max<i32>(load<i32>(record, BEHIND_IN_BRICK) - (bit << 6), 0);
    const path = pathThrough(offsets, v128.load(record, ROWS)) & ((<u64>-1) << behind);
    takeStep(record, loadMirrored(leaf, flip), path, corner, 0, forView);

    const done = hasLeft(record, CELLS_LEFT) ^ 1;
    const staysInBrick = done & hasLeft(record, LEAVES_LEFT);
    const staysInSector = (done ^ staysInBrick) & hasLeft(record, BRICKS_LEFT);
    cells = enqueue(cells, record, done ^ 1);
    leaves = enqueue(leaves, record, staysInBrick);
    bricks = enqueue(bricks, record, staysInSector);
    leaving = enqueue(leaving, record, done ^ staysInBrick ^ staysInSector);
  }
  brickEnd = bricks;
  leafEnd = leaves;
  cellEnd = cells;
  leavingEnd = leaving;
}

/** The times at which a walk crosses three planes. */
// @inline
function timesXY(record: usize, planes: v128): v128 {
  return f64x2.mul(f64x2.sub(f64x2.convert_low_i32x4_s(planes), v128.load(record, ORIGIN)), v128.load(record, PERIOD));
}

// @inline
function timesZ(record: usize, planes: v128): v128 {
  return f64x2.mul(
    f64x2.sub(f64x2.convert_low_i32x4_s(spreadZ(planes)), loadZ(record + ORIGIN)),
    loadZ(record + PERIOD),
  );
}

/**
 * Whether single steps pass through the cell from `low` up to `high`: they do if they cross the last of its near
 * planes before the first of its far ones. Leaves that moment at TIME and ENTRY_AXES.
 */
// @inline
function passesThrough(record: usize, low: v128, high: v128): u32 {
  const start = v128.load(record, START);
  const ahead = i32x4.gt_s(low, start);
  const before = constant(Constant.BeforeStart);
  const entryXY = v128.bitselect(timesXY(record, low), before, i64x2.extend_low_i32x4_s(ahead));
  const entryZ = v128.bitselect(timesZ(record, low), before, spreadZ(ahead));
  const time = f64x2.pmax(f64x2.pmax(entryXY, swap(entryXY)), entryZ);
  const axes = i32x4.bitmask(v128.and(narrow(f64x2.eq(entryXY, time), f64x2.eq(entryZ, time)), ahead));
  v128.store64_lane(record, time, 0, TIME);
  store<i32>(record, axes, ENTRY_AXES);

  const exitXY = timesXY(record, high);
  const exitZ = timesZ(record, high);
  const missed = v128.or(narrow(f64x2.lt(exitXY, time), f64x2.lt(exitZ, time)), i32x4.le_s(high, start));
  // Ties step z, then y, then x, so a far plane comes first if its axis is a higher one than the last near plane's.
  const tied = i32x4.bitmask(narrow(f64x2.eq(exitXY, time), f64x2.eq(exitZ, time))) & 7;
  return u32((i32x4.bitmask(missed) | (tied & ~(axes ^ (axes - 1)))) === 0);
}

function tryCells(): void {
  const end = cellEnd;
  let cells = CELL_QUEUE;
  for (let entry = CELL_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const mip = load<u32>(record, CELLS_MIP);
    // A cell of an odd mip is tried by its eighths, of which the first on the ray is entered when the cell is.
    const shift = mip & ~1;
    const low = childCorner(v128.load(record, CELLS_CORNER), takeFirst(record, CELLS_LEFT), shift);
    v128.store(record, low, CANDIDATE);
    if (passesThrough(record, low, i32x4.add(low, i32x4.shl(v128.load(ONES), shift)))) {
      if (load<f64>(record, TIME) <= load<f64>(record, TIME_LIMIT)) store<u32>(record, mip, LEVEL);
      else leavingEnd = enqueue(leavingEnd, record, 1);
      continue;
    }
    const done = hasLeft(record, CELLS_LEFT) ^ 1;
    const staysInBrick = done & hasLeft(record, LEAVES_LEFT);
    const staysInSector = (done ^ staysInBrick) & hasLeft(record, BRICKS_LEFT);
    cells = enqueue(cells, record, done ^ 1);
    leafEnd = enqueue(leafEnd, record, staysInBrick);
    brickEnd = enqueue(brickEnd, record, staysInSector);
    leavingEnd = enqueue(leavingEnd, record, done ^ staysInBrick ^ staysInSector);
  }
  cellEnd = cells;
}

// @inline
function search(meta: usize, queue: usize, end: usize, forView: bool): void {
  brickEnd = BRICK_QUEUE;
  leafEnd = LEAF_QUEUE;
  cellEnd = CELL_QUEUE;
  openSectors(meta, queue, end, forView);
  while (brickEnd !== BRICK_QUEUE || leafEnd !== LEAF_QUEUE || cellEnd !== CELL_QUEUE) {
    openBricks(forView);
    openLeaves(forView);
    tryCells();
  }
}

/**
 * Searches the sectors of the queued rays. A hit ends its walk, with its mip at LEVEL and its cell at CANDIDATE. The
 * other rays are added to the queue that ends at `leaving`, whose new end is returned.
 */
export function searchExactly(meta: usize, queue: usize, end: usize, leaving: usize): usize {
  leavingEnd = leaving;
  search(meta, queue, end, false);
  return leavingEnd;
}

/** The same, but it counts steps, and stops at the children of a node that lies `cells` of their size from the start. */
export function searchForView(meta: usize, queue: usize, end: usize, leaving: usize, cells: i32): usize {
  leavingEnd = leaving;
  lodCells = cells;
  mipCount = wordAt(meta, META_MIP_COUNT);
  search(meta, queue, end, true);
  return leavingEnd;
}
