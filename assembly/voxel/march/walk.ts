// Walks the queued rays through one box. A step is a long chain of dependent work and ends in a choice that no branch
// predictor can guess, so each pass does one kind of step for all rays that need it and sorts them into queues
// without a branch:
//
//   findChunks --> probe --> a hit
//      |   ^       ^   |
//      |   |       |   v
//      |   +------ advance
//      v              ^
//   climbPyramid -----+
//
// In a sparse grid, a search of the whole sector takes the place of the probe.
import {
  CHUNK_HEIGHT_SHIFT,
  META_CHUNK_OCC_LEVELS,
  META_CHUNK_OCC_MIP_OFF,
  META_MIP_COUNT,
  META_VSID,
} from '../layout';
import { enqueue, loadZ, spreadZ, swap } from '../query/lanes';
import { bitmapsOf, holdsChunk, isSparse, poolIndex, pyramidBit, wordAt } from '../query/lookup';
import { cellAt } from './lanes';
import {
  CHUNK_LEVEL,
  CHUNK_ROW,
  CORNERS,
  describeLevels,
  LEVELS,
  ONES,
  ROW_FENCE,
  ROW_PARENT_MASK,
  ROW_SHIFT,
  ROW_SIZE_MASK,
  ROW_SOLID,
  ROW_STRIDE_X,
  ROW_STRIDE_Y,
} from './levels';
import {
  ADVANCE_QUEUE,
  BITMAPS,
  CELL,
  CHUNK_QUEUE,
  EMPTY_QUEUE,
  ENTERED,
  LEVEL,
  LOCAL,
  MIRROR,
  ORIGIN,
  PERIOD,
  PROBE_QUEUE,
  SLOT,
  START,
  STEPS,
  TIME,
  TIME_LIMIT,
  WORD,
} from './record';
import { preparePaths } from './sparse/paths';
import { searchExactly, searchForView } from './sparse/search';
import { aimSearches } from './sparse/start';

let chunkEnd: usize = 0;
let probeEnd: usize = 0;
let advanceEnd: usize = 0;

/** Drops walks that have left the box or their reach, and sorts the rest by their chunk. Returns EMPTY_QUEUE's end. */
function findChunks(meta: usize): usize {
  const shift = ctz<u32>(wordAt(meta, META_VSID));
  const end = chunkEnd;
  let probing = probeEnd;
  let empty = EMPTY_QUEUE;
  for (let entry = CHUNK_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const voxel = v128.xor(v128.load(record, CELL), v128.load(record, MIRROR));
    const outside = v128.or(i32x4.lt_s(voxel, v128.load(CORNERS)), i32x4.gt_s(voxel, v128.load(CORNERS, 16)));
    const alive = u32(!v128.any_true(outside)) & u32(load<f64>(record, TIME) <= load<f64>(record, TIME_LIMIT));
    const x = i32x4.extract_lane(voxel, 0) >> shift;
    const y = i32x4.extract_lane(voxel, 1) >> shift;
    const z = i32x4.extract_lane(voxel, 2) >> CHUNK_HEIGHT_SHIFT;
    const slot = poolIndex(meta, 0, x, y, z);
    const resident = holdsChunk(meta, slot, x, y, z);
    v128.store(record, v128.and(voxel, v128.load(CHUNK_ROW, ROW_SIZE_MASK)), LOCAL);
    store<u32>(record, wordAt(meta, META_MIP_COUNT) - 1, LEVEL);
    store<usize>(record, bitmapsOf(meta, slot), BITMAPS);
    store<u32>(record, slot, SLOT);
    store<u32>(record, 0, WORD);
    probing = enqueue(probing, record, alive & resident);
    empty = enqueue(empty, record, alive & ~resident);
  }
  chunkEnd = CHUNK_QUEUE;
  probeEnd = probing;
  return empty;
}

/** Finds the largest empty block of chunks around each walk. A clear bit covers every block that shares it. */
function climbPyramid(meta: usize, end: usize): void {
  const shift = ctz<u32>(wordAt(meta, META_VSID));
  const levels = wordAt(meta, META_CHUNK_OCC_LEVELS);
  for (let entry = EMPTY_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const x = (load<i32>(record, CELL) ^ load<i32>(record, MIRROR)) >> shift;
    const y = (load<i32>(record, CELL + 4) ^ load<i32>(record, MIRROR + 4)) >> shift;
    const z = (load<i32>(record, CELL + 8) ^ load<i32>(record, MIRROR + 8)) >> CHUNK_HEIGHT_SHIFT;
    // A clear bit has only clear bits below it, so their count is the level.
    let emptyLevels: u32 = 0;
    for (let level: u32 = 1; level <= levels; level++) {
      const index = poolIndex(meta, level, x >> level, y >> level, z >> level);
      emptyLevels += pyramidBit(wordAt(meta, META_CHUNK_OCC_MIP_OFF + level - 1), index) ^ 1;
    }
    store<u32>(record, CHUNK_LEVEL + emptyLevels, LEVEL);
    store<i32>(record, -1, WORD);
    store<u32>(record, load<u32>(record, STEPS) + 1, STEPS);
    advanceEnd = enqueue(advanceEnd, record, 1);
  }
}

/** Reads each walk's cell. An empty one is advanced past; a solid one is a hit or is looked at one mip finer. */
// @inline
function probe(forView: bool, lodCells: i32): void {
  const end = probeEnd;
  let probing = PROBE_QUEUE;
  let advancing = advanceEnd;
  for (let entry = PROBE_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const level = load<u32>(record, LEVEL);
    const row = level << ROW_SHIFT;
    const z = load<u32>(record, LOCAL + 8) >> level;
    const column =
      (load<u32>(record, LOCAL) >> level) * load<u32>(row, LEVELS + ROW_STRIDE_X) +
      (load<u32>(record, LOCAL + 4) >> level) * load<u32>(row, LEVELS + ROW_STRIDE_Y);
    const word = wordAt(load<usize>(record, BITMAPS) + load<u32>(row, LEVELS + ROW_SOLID) + column, z >> 5);
    const solid = (word >> z) & 1;
    let coarse = u32(level !== 0);
    if (forView) {
      const cells = i32x4.sub(
        i32x4.shr_s(v128.load(record, CELL), level),
        i32x4.shr_s(v128.load(record, START), level),
      );
      coarse &= u32(!v128.any_true(i32x4.ge_s(cells, i32x4.splat(lodCells))));
      store<u32>(record, load<u32>(record, STEPS) + 1, STEPS);
    }
    const descends = solid & coarse;
    store<u32>(record, word, WORD);
    store<u32>(record, level - descends, LEVEL);
    probing = enqueue(probing, record, descends);
    advancing = enqueue(advancing, record, solid ^ 1);
  }
  probeEnd = probing;
  advanceEnd = advancing;
}

function probeExact(): void {
  probe(false, 0);
}

function probeForView(lodCells: i32): void {
  probe(true, lodCells);
}

function searchSectors(meta: usize, forView: bool, lodCells: i32): void {
  if (forView) advanceEnd = searchForView(meta, PROBE_QUEUE, probeEnd, advanceEnd, lodCells);
  else advanceEnd = searchExactly(meta, PROBE_QUEUE, probeEnd, advanceEnd);
  probeEnd = PROBE_QUEUE;
}

/** How many more cells are empty in the walk's direction along z, as far as the probed word tells. */
// @inline
function emptyRun(record: usize, level: u32): u32 {
  const z = load<u32>(record, LOCAL + 8) >> level;
  const free = ~(load<u32>(record, WORD) | load<u32>(level << ROW_SHIFT, LEVELS + ROW_FENCE));
  // Shifts count modulo 32, so ~z is 31 - z. The zeros shifted in end the run at the word's edge.
  const rising = ctz<u32>(~((free >> z) >> 1));
  const falling = clz<u32>(~((free << ~z) << 1));
  return select<u32>(falling, rising, load<i32>(record, MIRROR + 8));
}

/** Takes each walk out of the empty block that it is in, and one mip up if it has come to another parent. */
// @inline
function advance(sparse: bool): void {
  const end = advanceEnd;
  let probing = probeEnd;
  let leaving = chunkEnd;
  for (let entry = ADVANCE_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const level = load<u32>(record, LEVEL);
    const row = level << ROW_SHIFT;
    const cell = v128.load(record, CELL);
    let stride = v128.load(ONES);
    if (!sparse) stride = i32x4.replace_lane(stride, 2, (emptyRun(record, level) << level) + 1);
    const exit = i32x4.add(v128.or(cell, v128.load(row, LEVELS + ROW_SIZE_MASK)), stride);

    const planeXY = f64x2.convert_low_i32x4_s(exit);
    const planeZ = f64x2.convert_low_i32x4_s(spreadZ(exit));
    const timeXY = f64x2.mul(f64x2.sub(planeXY, v128.load(record, ORIGIN)), v128.load(record, PERIOD));
    const timeZ = f64x2.mul(f64x2.sub(planeZ, loadZ(record + ORIGIN)), loadZ(record + PERIOD));
    const timeYX = swap(timeXY);
    const time = f64x2.pmin(f64x2.pmin(timeXY, timeYX), timeZ);
    // x waits if y or z is crossed now, and y waits if z is:  [min(y, z), z] == time
    const rivals = v128.shuffle<i64>(f64x2.pmin(timeYX, timeZ), timeZ, 0, 2);
    const next = cellAt(record, cell, time, f64x2.eq(rivals, time));

    const chunkMask = v128.load(CHUNK_ROW, ROW_SIZE_MASK);
    const changed = v128.xor(cell, next);
    const spent = f64x2.gt(time, v128.load64_splat(record, TIME_LIMIT));
    const leaves = u32(v128.any_true(v128.or(v128.andnot(changed, chunkMask), spent)));
    v128.store(record, next, CELL);
    v128.store(record, v128.and(v128.xor(next, v128.load(record, MIRROR)), chunkMask), LOCAL);
    v128.store(record, i32x4.eq(next, exit), ENTERED);
    v128.store64_lane(record, time, 0, TIME);
    if (!sparse) {
      const climbs = v128.any_true(v128.and(changed, v128.load(row, LEVELS + ROW_PARENT_MASK)));
      store<u32>(record, level + u32(climbs), LEVEL);
    }
    leaving = enqueue(leaving, record, leaves);
    probing = enqueue(probing, record, leaves ^ 1);
  }
  advanceEnd = ADVANCE_QUEUE;
  probeEnd = probing;
  chunkEnd = leaving;
}

function advanceInDense(): void {
  advance(false);
}

function advanceInSparse(): void {
  advance(true);
}

/**
 * Walks the rays of CHUNK_QUEUE until each has hit or left. For a view, a solid cell that lies `lodCells` of its own
 * size from the start is a hit.
 */
export function walk(box: usize, meta: usize, queued: usize, forView: bool, lodCells: i32): void {
  describeLevels(box, meta);
  const sparse = isSparse(meta);
  if (sparse) {
    preparePaths();
    aimSearches(CHUNK_QUEUE, queued);
  }
  chunkEnd = queued;
  probeEnd = PROBE_QUEUE;
  advanceEnd = ADVANCE_QUEUE;
  while (chunkEnd !== CHUNK_QUEUE) {
    climbPyramid(meta, findChunks(meta));
    // Rays wait at the edge of their chunk until they are the majority, which keeps the passes few and long.
    do {
      if (sparse) searchSectors(meta, forView, lodCells);
      else if (forView) probeForView(lodCells);
      else probeExact();
      if (sparse) advanceInSparse();
      else advanceInDense();
    } while (probeEnd - PROBE_QUEUE > chunkEnd - CHUNK_QUEUE);
  }
}
