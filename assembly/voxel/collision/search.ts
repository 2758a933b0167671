// Finds the first contact of each body with one grid. The cells that a body sweeps are halved, the nearer half first,
// until a range is empty, out of reach or small enough to scan. A player's step is that small from the start.

import { BOX_GRID_ID, BOX_HIGH, BOX_LOW } from '../boxes/layout';
import {
  CHUNK_HEIGHT_SHIFT,
  META_MIP_COUNT,
  META_SLOT_CHUNK_IDX_OFFSET,
  META_TOTAL_SLOTS,
  META_VSID,
  SLOT_INDEX_WORDS,
} from '../layout';
import { enqueue, loadZ, narrow, sooner } from '../query/lanes';
import { holdsChunk, isSolid, isSparse, metaOf, poolIndex, slotChunkIdx, wordAt } from '../query/lookup';
import { findLines } from './askew';
import { bodyQueue, CONTACT_BOX, CONTACT_GRID, FIRST_CELL, IGNORED_ID, LAST_CELL, TIME } from './body';
import { beginContact, bestTime, isFound, meetingTime, partingTime, prepareTimes } from './contact';
import { recordContact } from './details';
import { ANCHOR, enterBody, enterGrid, HIGH, isAskew, LOW, partOf, STEP } from './frame';
import { STAGED_GRID, WANTS_COLOR, WANTS_NORMAL } from './layout';
import { colorContacts, warmColumns } from './memory';
import { SCAN_SIDE, scanDense, scanSparse } from './scan';

/** Added to a whole f64, this leaves it as an i32 in the low half. */
const TO_INTEGER = memory.data<f64>([6755399441055744, 6755399441055744], 16);
/** The sides of a chunk, as [vsid, vsid, 256, 256]. */
const CHUNK_SIDES = memory.data(16, 16);
/** The cells that `findSweptCells` found. */
const FIRST = memory.data(16, 16);
const LAST = memory.data(16, 16);
/** Times are rounded, so the cells of a part of the move get this share of it to spare. */
const TIME_PADDING: f64 = 2 ** -48;
/** So are places, which could lose the cell that is being entered. */
const PLACE_PADDING: f64 = 2 ** -50;

let meta: usize = 0;
let vsidShift: u32 = 0;

/** Two axes of the cells of a corner, kept within one cell of the grid's box. NaN gives one outside it. */
// @inline
function cellsOf(corner: v128, anchor: v128, least: v128, most: v128): v128 {
  const cells = f64x2.pmin(most, f64x2.pmax(least, f64x2.add(f64x2.floor(corner), anchor)));
  return f64x2.add(cells, v128.load(TO_INTEGER));
}

// @inline
function padded(place: v128, share: f64, isPadded: bool): v128 {
  return isPadded ? f64x2.add(place, f64x2.mul(f64x2.abs(place), f64x2.splat(share))) : place;
}

/** The cells of the grid's box that the body passes between two times. */
// @inline
function findSweptCells(from: f64, to: f64, isPart: bool): void {
  const one = f64x2.splat(1);
  const lowXY = v128.load(STAGED_GRID, 8 * BOX_LOW);
  const lowZ = loadZ(STAGED_GRID + 8 * BOX_LOW);
  const highXY = v128.load(STAGED_GRID, 8 * BOX_HIGH);
  const highZ = loadZ(STAGED_GRID + 8 * BOX_HIGH);
  const startXY = f64x2.mul(v128.load(STEP), f64x2.splat(from));
  const startZ = f64x2.mul(v128.load(STEP, 16), f64x2.splat(from));
  const stopXY = f64x2.mul(v128.load(STEP), f64x2.splat(to));
  const stopZ = f64x2.mul(v128.load(STEP, 16), f64x2.splat(to));
  const leastXY = padded(f64x2.add(v128.load(LOW), f64x2.pmin(startXY, stopXY)), -PLACE_PADDING, isPart);
  const leastZ = padded(f64x2.add(v128.load(LOW, 16), f64x2.pmin(startZ, stopZ)), -PLACE_PADDING, isPart);
  const mostXY = padded(f64x2.add(v128.load(HIGH), f64x2.pmax(startXY, stopXY)), PLACE_PADDING, isPart);
  const mostZ = padded(f64x2.add(v128.load(HIGH, 16), f64x2.pmax(startZ, stopZ)), PLACE_PADDING, isPart);
  const firstXY = cellsOf(leastXY, v128.load(ANCHOR), lowXY, highXY);
  const lastXY = cellsOf(mostXY, v128.load(ANCHOR), f64x2.sub(lowXY, one), f64x2.sub(highXY, one));
  v128.store(FIRST, narrow(firstXY, cellsOf(leastZ, v128.load(ANCHOR, 16), lowZ, highZ)));
  v128.store(LAST, narrow(lastXY, cellsOf(mostZ, v128.load(ANCHOR, 16), f64x2.sub(lowZ, one), f64x2.sub(highZ, one))));
}

/** A bit for each axis on which the range crosses a chunk's border. */
// @inline
function crossings(first: v128, last: v128): u32 {
  return i32x4.bitmask(i32x4.ge_u(v128.xor(first, last), v128.load(CHUNK_SIDES))) & 7;
}

// @inline
function isSmall(first: v128, last: v128): bool {
  return i32x4.all_true(i32x4.lt_u(i32x4.sub(last, first), i32x4.splat(SCAN_SIDE)));
}

/** The slot of the chunk around a cell, or -1 if that has no solid voxel. */
// @inline
function slotAround(cell: v128): i32 {
  const x = i32x4.extract_lane(cell, 0) >> vsidShift;
  const y = i32x4.extract_lane(cell, 1) >> vsidShift;
  const z = i32x4.extract_lane(cell, 2) >> CHUNK_HEIGHT_SHIFT;
  const slot = poolIndex(meta, 0, x, y, z);
  return select<i32>(slot, -1, holdsChunk(meta, slot, x, y, z));
}

function scan(first: v128, last: v128): void {
  const slot = slotAround(first);
  if (slot < 0) return;
  if (isSparse(meta)) scanSparse(meta, slot, first, last);
  else scanDense(meta, slot, first, last);
}

/** Whether a range within one chunk is known to be air: all of the chunk is, or the cell of a mip around the range. */
function isAir(first: v128, last: v128): bool {
  const differing = v128.xor(first, last);
  const x = i32x4.extract_lane(first, 0);
  const mip =
    32 - clz(i32x4.extract_lane(differing, 0) | i32x4.extract_lane(differing, 1) | i32x4.extract_lane(differing, 2));
  if (<u32>mip >= wordAt(meta, META_MIP_COUNT)) return slotAround(first) < 0;
  return isSolid(meta, mip, x, i32x4.extract_lane(first, 1), i32x4.extract_lane(first, 2)) === 0;
}

function search(wholeFirst: v128, wholeLast: v128): void {
  const time = meetingTime(wholeFirst, i32x4.add(wholeLast, i32x4.splat(1)));
  if (time < 0) return;
  findSweptCells(time - time * TIME_PADDING, sooner(partingTime, bestTime) * (1 + TIME_PADDING), true);
  const first = i32x4.max_s(wholeFirst, v128.load(FIRST));
  const last = i32x4.min_s(wholeLast, v128.load(LAST));
  if (v128.any_true(i32x4.gt_s(first, last))) return;
  const crossed = crossings(first, last);
  if (crossed === 0 && isAir(first, last)) return;
  if (crossed === 0 && isSmall(first, last)) {
    scan(first, last);
    return;
  }
  // The longest side, of those that cross a border if any does, is cut where the most bits of a coordinate change.
  v128.store(FIRST, first);
  v128.store(LAST, last);
  let axis: u32 = 0;
  let longest = -1;
  for (let each: u32 = 0; each < 3; each++) {
    const side = load<i32>(LAST + 4 * each) - load<i32>(FIRST + 4 * each);
    if (side <= longest || (crossed !== 0 && ((crossed >> each) & 1) === 0)) continue;
    axis = each;
    longest = side;
  }
  const end = load<i32>(LAST + 4 * axis);
  const cut = end & (-1 << (31 - clz(end ^ load<i32>(FIRST + 4 * axis))));
  const lanes = i32x4.eq(i32x4(0, 1, 2, 2), i32x4.splat(axis));
  const lowerLast = v128.bitselect(i32x4.splat(cut - 1), last, lanes);
  const upperFirst = v128.bitselect(i32x4.splat(cut), first, lanes);
  const isFalling = partOf(STEP, axis) < 0;
  if (isFalling) search(upperFirst, last);
  search(first, lowerLast);
  if (!isFalling) search(upperFirst, last);
}

/** A small pool may hold chunks that lie far apart. Then there are fewer slots to look at than places for chunks. */
function searchLarge(first: v128, last: v128): void {
  const sides = v128.load(CHUNK_SIDES);
  const chunks = f32x4.div(f32x4.convert_i32x4_s(i32x4.sub(last, first)), f32x4.convert_i32x4_s(sides));
  const slots = wordAt(meta, META_TOTAL_SLOTS);
  const places =
    (f32x4.extract_lane(chunks, 0) + 1) * (f32x4.extract_lane(chunks, 1) + 1) * (f32x4.extract_lane(chunks, 2) + 1);
  prepareTimes();
  if (places <= 8 * <f32>slots) {
    search(first, last);
    return;
  }
  for (let slot: u32 = 0; slot < slots; slot++) {
    const entry = slotChunkIdx + 4 * (wordAt(meta, META_SLOT_CHUNK_IDX_OFFSET) + slot * SLOT_INDEX_WORDS);
    if (load<i32>(entry) === i32.MIN_VALUE) continue;
    const corner = i32x4.mul(i32x4.replace_lane(v128.load(entry), 3, load<i32>(entry, 8)), sides);
    const from = i32x4.max_s(first, corner);
    const to = i32x4.min_s(last, i32x4.add(corner, i32x4.sub(sides, i32x4.splat(1))));
    if (!v128.any_true(i32x4.gt_s(from, to))) search(from, to);
  }
}

/** Queues at `near` the bodies that sweep any cell of the grid's box. Returns the end of that queue. */
function findRanges(queue: usize, end: usize, near: usize, id: i32): usize {
  for (; queue < end; queue += 4) {
    const body = load<usize>(queue);
    enterBody(body);
    findSweptCells(0, 1, false);
    v128.store(body, v128.load(FIRST), FIRST_CELL);
    v128.store(body, v128.load(LAST), LAST_CELL);
    const sweepsAny = u32(!v128.any_true(i32x4.gt_s(v128.load(FIRST), v128.load(LAST))));
    near = enqueue(near, body, sweepsAny & u32(load<i32>(body, IGNORED_ID) !== id));
  }
  return near;
}

/** Leaves in the queue the bodies whose first contact is with this grid. Returns its new end. */
function findContacts(queue: usize, end: usize, box: usize, id: i32, needsDetails: bool): usize {
  let touching = queue;
  for (; queue < end; queue += 4) {
    const body = load<usize>(queue);
    const first = v128.load(body, FIRST_CELL);
    const last = v128.load(body, LAST_CELL);
    enterBody(body);
    beginContact(body);
    if (crossings(first, last) === 0 && isSmall(first, last)) scan(first, last);
    else searchLarge(first, last);
    if (isFound && (bestTime < load<f64>(body, TIME) || <u32>id < load<u32>(body, CONTACT_GRID))) {
      recordContact(body, id, needsDetails);
      store<usize>(body, box, CONTACT_BOX);
      touching = enqueue(touching, body, 1);
    }
  }
  return touching;
}

/**
 * Takes the bodies of a queue to the box at an address. Of contacts at the same time, that with the lower id counts.
 * Most of the time would go in waiting for memory, so what misses the cache is done in short loops of its own.
 */
export function collideBodies(box: usize, depth: u32, count: u32, wanted: i32): void {
  enterGrid(box);
  meta = metaOf(STAGED_GRID);
  const vsid = wordAt(meta, META_VSID);
  vsidShift = ctz(vsid);
  v128.store(CHUNK_SIDES, i32x4(vsid, vsid, 1 << CHUNK_HEIGHT_SHIFT, 1 << CHUNK_HEIGHT_SHIFT));
  if (isAskew) findLines();
  const id = <i32>load<f64>(STAGED_GRID, 8 * BOX_GRID_ID);
  const near = bodyQueue(depth + 1);
  const nearEnd = findRanges(bodyQueue(depth), bodyQueue(depth) + 4 * count, near, id);
  if (!isSparse(meta)) warmColumns(meta, near, nearEnd);
  const touchingEnd = findContacts(near, nearEnd, box, id, wanted >= WANTS_NORMAL);
  if (wanted >= WANTS_COLOR) colorContacts(meta, near, touchingEnd);
}
