// Searches the sector that each ray is in. A node takes one step: its mask, cut down to the children on the ray, is
// what is left to try there. As in walk.ts, a pass does one kind of step for all rays that need it:
//
//   openSectors --> openBricks --> openLeaves --> tryCells --> a hit
//
// After each, a ray goes to the deepest pass that has something left for it, or else on to the next sector. Paths may
// hold a child too many, but tryCells is exact, so the hits are those of single steps.
import { META_MIP_COUNT, META_VSID } from '../../layout';
import { occupancy, sectorsOf, wordAt } from '../../query/lookup';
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
import { ONES, SECTOR_LEVEL } from '../levels';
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
  FLIP,
  LEAVES_LEFT,
  LEVEL,
  LOCAL,
  ROWS,
  SECTOR,
  SECTOR_CORNER,
  SECTOR_OFFSETS,
  SLOPES,
  SLOT,
  TIME,
  TIME_LIMIT,
  WORD,
} from '../record';
import { passesThrough } from './exact';
import { childCorner, childOffsets, loadMirrored, pathThrough } from './paths';
import {
  BRICK_QUEUE,
  CELL_QUEUE,
  endOf,
  LEAF_QUEUE,
  Route,
  routeInBrick,
  routeInSector,
  send,
  setEnd,
  takeQueue,
} from './routes';
import { cellInSector, placeInSector, sectorOffsets } from './start';
import { takeStep, useLod } from './step';

const ALL_SOLID = memory.data<i64>([-1]);

/** To the cells if it has any left, and otherwise by `route`. */
// @inline
function sendOn(record: usize, route: Route): void {
  send(record, select<Route>(Route.Cells, route, load<u64>(record, CELLS_LEFT) !== 0));
}

// @inline
function openSectors(meta: usize, queue: usize, end: usize, forView: bool): void {
  const vsid = wordAt(meta, META_VSID);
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
    const inSector = cellInSector(record);
    const corner = i32x4.sub(v128.load(record, CELL), inSector);
    const offsets = sectorOffsets(record, corner);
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
    if (forView) {
      store<u64>(record, 0, LEAVES_LEFT);
      sendOn(record, routeInSector(record));
    } else {
      send(record, routeInSector(record));
    }
  }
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
  const end = takeQueue(Route.Bricks, BRICK_QUEUE);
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
    if (forView) sendOn(record, routeInBrick(record));
    else send(record, routeInBrick(record));
  }
}

// @inline
function openLeaves(forView: bool): void {
  const end = takeQueue(Route.Leaves, LEAF_QUEUE);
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
    sendOn(record, routeInBrick(record));
  }
}

function tryCells(): void {
  const end = takeQueue(Route.Cells, CELL_QUEUE);
  for (let entry = CELL_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const mip = load<u32>(record, CELLS_MIP);
    // A cell of an odd mip is tried by its eighths, of which the first on the ray is entered when the cell is.
    const shift = mip & ~1;
    const low = childCorner(v128.load(record, CELLS_CORNER), takeFirst(record, CELLS_LEFT), shift);
    v128.store(record, low, CANDIDATE);
    if (passesThrough(record, low, i32x4.add(low, i32x4.shl(v128.load(ONES), shift)))) {
      if (load<f64>(record, TIME) <= load<f64>(record, TIME_LIMIT)) store<u32>(record, mip, LEVEL);
      else send(record, Route.Onwards);
    } else {
      sendOn(record, routeInBrick(record));
    }
  }
}

// @inline
function search(meta: usize, queue: usize, end: usize, leaving: usize, forView: bool): usize {
  setEnd(Route.Onwards, leaving);
  setEnd(Route.Bricks, BRICK_QUEUE);
  setEnd(Route.Leaves, LEAF_QUEUE);
  setEnd(Route.Cells, CELL_QUEUE);
  openSectors(meta, queue, end, forView);
  while (
    endOf(Route.Bricks) !== BRICK_QUEUE ||
    endOf(Route.Leaves) !== LEAF_QUEUE ||
    endOf(Route.Cells) !== CELL_QUEUE
  ) {
    openBricks(forView);
    openLeaves(forView);
    tryCells();
  }
  return endOf(Route.Onwards);
}

/**
 * Searches the sectors of the queued rays. A hit ends its walk, with its mip at LEVEL and its cell at CANDIDATE. The
 * other rays are added to the queue that ends at `leaving`, whose new end is returned.
 */
export function searchExactly(meta: usize, queue: usize, end: usize, leaving: usize): usize {
  return search(meta, queue, end, leaving, false);
}

/** The same, but it counts steps and uses LOD. */
export function searchForView(meta: usize, queue: usize, end: usize, leaving: usize, cells: i32): usize {
  useLod(cells, wordAt(meta, META_MIP_COUNT));
  return search(meta, queue, end, leaving, true);
}
