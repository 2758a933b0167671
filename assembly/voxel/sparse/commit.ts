// Puts records into the tree of a chunk. What fits its old place is written there, and the rest to fresh words, so a
// small edit changes few. The new nodes wait in the scratch, after the records, until all data is placed:
//
//   | a mask of new bricks for each sector | a node for each brick of the chunk |
import {
  BRICK_DATA,
  BRICK_LEAVES,
  BRICK_SIZE,
  BRICK_WORDS,
  SECTOR_BRICKS,
  SECTOR_CHILDREN,
  SECTOR_STRIDE,
  SECTOR_WORDS,
} from './layout';
import { brickOf, dataRoom, hasBit, sectorCount, storedBricks } from './nodes';
import { CHANGED_RANGES, COMMITTED, RECORD_HEAD_WORDS, RECORDS_BYTES } from './scratch';

const NODE_BYTES = 4 * BRICK_WORDS;
/** The nodes of one sector, and after them its own. */
const MERGED = memory.data(64 * NODE_BYTES + 4 * SECTOR_WORDS, 16);
const NEW_SECTOR = MERGED + 64 * NODE_BYTES;

let words: usize = 0;
let table: usize = 0;
let sectors: u32 = 0;
let records: usize = 0;
let newMasks: usize = 0;
let newNodes: usize = 0;

let nextFree: u32 = 0;
let abandoned: u32 = 0;
let rangesEnd: usize = 0;

/** `tableWord` points to the chunk's sectors, and `freeWord` to enough fresh words. */
export function beginCommit(wordsAt: usize, tableWord: u32, vsid: u32, freeWord: u32, scratch: usize): void {
  words = wordsAt;
  table = wordsAt + 4 * tableWord;
  sectors = sectorCount(vsid);
  records = scratch;
  newMasks = scratch + RECORDS_BYTES;
  newNodes = newMasks + 8 * sectors;
  memory.fill(newMasks, 0, 8 * sectors);
  nextFree = freeWord;
  abandoned = 0;
}

/** Copies `count` words over older ones, and lists the range in which they differ. */
function overwrite(word: u32, source: usize, count: u32): void {
  const target = words + 4 * word;
  let first: u32 = 0;
  let end = count;
  while (first < end && load<u32>(target + 4 * first) === load<u32>(source + 4 * first)) first++;
  while (first < end && load<u32>(target + 4 * end - 4) === load<u32>(source + 4 * end - 4)) end--;
  if (first === end) return;
  memory.copy(target + 4 * first, source + 4 * first, 4 * (end - first));
  store<u32>(rangesEnd, word + first);
  store<u32>(rangesEnd, word + end, 4);
  rangesEnd += 8;
}

/** Copies `count` words to the start of `room` fresh ones, and returns the pointer to them. */
// @inline
function append(source: usize, count: u32, room: u32): u32 {
  memory.copy(words + 4 * nextFree, source, 4 * count);
  nextFree += room;
  return nextFree - room;
}

/** Data that has changed its size is likely to again. `mostFreshWords` in the bindings allows for this. */
// @inline
function roomToGrow(size: u32): u32 {
  return size + (size >> 3) + BRICK_WORDS;
}

function placeData(node: usize, old: usize): void {
  const size = load<u32>(node, 4 * BRICK_SIZE);
  const oldRoom: u32 = old === 0 ? 0 : dataRoom(old);
  let room = oldRoom;
  if (size > 0 && size <= oldRoom && oldRoom <= 2 * roomToGrow(size)) {
    store<u32>(node, load<u32>(old, 4 * BRICK_DATA), 4 * BRICK_DATA);
    overwrite(load<u32>(old, 4 * BRICK_DATA), node + NODE_BYTES, size);
  } else {
    abandoned += oldRoom;
    room = size > 0 && old !== 0 ? roomToGrow(size) : size;
    if (size > 0) store<u32>(node, append(node + NODE_BYTES, size, room), 4 * BRICK_DATA);
  }
  store<u16>(node, room, 4 * BRICK_SIZE + 2);
}

// @inline
function copyNode(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
}

/** Places the data of the `count` words of records in the scratch. Returns the number of CHANGED_RANGES. */
export function placeRecords(count: u32): u32 {
  rangesEnd = CHANGED_RANGES;
  for (let record = records; record < records + 4 * count; ) {
    const key = load<u32>(record);
    const node = record + 4;
    record += 4 * (RECORD_HEAD_WORDS + load<u32>(node, 4 * BRICK_SIZE));
    placeData(node, brickOf(words, table + (key >> 6) * (4 * SECTOR_WORDS), key & 63));
    copyNode(newNodes + key * NODE_BYTES, node);
    store<u64>(newMasks + 8 * (key >> 6), load<u64>(newMasks + 8 * (key >> 6)) | ((<u64>1) << key));
  }
  return <u32>(rangesEnd - CHANGED_RANGES) >> 3;
}

/** Bricks with data have pointers of their own, so only those without can be equal. */
function areAlike(end: usize): bool {
  let differing = i32x4.splat(0);
  for (let node = MERGED + NODE_BYTES; node < end; node += NODE_BYTES) {
    const low = v128.xor(v128.load(node), v128.load(MERGED));
    differing = v128.or(differing, v128.or(low, v128.xor(v128.load(node, 16), v128.load(MERGED, 16))));
  }
  return !v128.any_true(differing);
}

function mergeSector(index: u32, fresh: u64): void {
  const sector = table + index * (4 * SECTOR_WORDS);
  let bricks: u64 = 0;
  let end = MERGED;
  for (let bits = fresh | load<u64>(sector, 4 * SECTOR_BRICKS); bits !== 0; bits &= bits - 1) {
    const bit = <u32>ctz(bits);
    const node = hasBit(fresh, bit) ? newNodes + (64 * index + bit) * NODE_BYTES : brickOf(words, sector, bit);
    if (load<u64>(node, 4 * BRICK_LEAVES) === 0) continue;
    copyNode(end, node);
    end += NODE_BYTES;
    bricks |= (<u64>1) << bit;
  }
  store<u64>(NEW_SECTOR, bricks, 4 * SECTOR_BRICKS);
  store<u32>(NEW_SECTOR, areAlike(end) ? 0 : BRICK_WORDS, 4 * SECTOR_STRIDE);
  const size = storedBricks(NEW_SECTOR) * BRICK_WORDS;
  const oldSize = storedBricks(sector) * BRICK_WORDS;
  let children = size === 0 ? 0 : load<u32>(sector, 4 * SECTOR_CHILDREN);
  if (size > oldSize) children = append(MERGED, size, size);
  else overwrite(children, MERGED, size);
  abandoned += size > oldSize ? oldSize : oldSize - size;
  store<u32>(NEW_SECTOR, children, 4 * SECTOR_CHILDREN);
  overwrite(<u32>(sector - words) >> 2, NEW_SECTOR, SECTOR_WORDS);
}

/** Links the new nodes into their sectors, and fills COMMITTED. Returns the number of CHANGED_RANGES. */
export function endCommit(): u32 {
  rangesEnd = CHANGED_RANGES;
  for (let index: u32 = 0; index < sectors; index++) {
    if (load<u64>(newMasks + 8 * index) !== 0) mergeSector(index, load<u64>(newMasks + 8 * index));
  }
  store<u32>(COMMITTED, nextFree);
  store<u32>(COMMITTED, abandoned, 4);
  return <u32>(rangesEnd - CHANGED_RANGES) >> 3;
}
