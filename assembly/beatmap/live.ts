// Finds the live objects and sorts them by group, touching no other object.
import { clock, follow, image } from './image';
import {
  BRANCH_BYTES,
  BRANCH_CENTRE,
  BRANCH_COUNT,
  BRANCH_EARLIER,
  BRANCH_LATER,
  GROUP_LIVE_COUNT,
  GROUP_LIVE_END,
  HEADER_LIVE_GROUPS,
  HEADER_LIVE_RECORDS,
  HEADER_TREE,
  LEAF_BYTES,
  LEAF_GROUP,
  LEAF_KEY,
  LEAF_RECORD,
  NONE,
} from './layout';

/** Each level of the tree at least halves the objects. */
const MAX_DEPTH = 32;
/** The first and the end address of the live leaves of each branch visited. */
const SPANS = memory.data(MAX_DEPTH * 8, 8);

/** The first of `count` leaves whose key is above `limit`, or also at it if `isStrict`. */
// @inline
function findEnd(leaves: usize, count: u32, limit: f64, isStrict: bool): usize {
  let first = leaves;
  let left = count;
  while (left > 0) {
    const half = left >> 1;
    const middle = first + half * LEAF_BYTES;
    const key = load<f64>(middle, LEAF_KEY);
    const isLive = isStrict ? key < limit : key <= limit;
    first = select<usize>(middle + LEAF_BYTES, first, isLive);
    left = select<u32>(left - half - 1, half, isLive);
  }
  return first;
}

function findSpans(): usize {
  let span = SPANS;
  for (let next = load<i32>(image, HEADER_TREE); next !== NONE; span += 8) {
    const branch = image + next;
    const count = load<u32>(branch, BRANCH_COUNT);
    const bySpawn = branch + BRANCH_BYTES;
    if (clock < load<f64>(branch, BRANCH_CENTRE)) {
      store<usize>(span, bySpawn);
      store<usize>(span, findEnd(bySpawn, count, clock, false), 4);
      next = load<i32>(branch, BRANCH_EARLIER);
    } else {
      const byEnd = bySpawn + count * LEAF_BYTES;
      store<usize>(span, byEnd);
      store<usize>(span, findEnd(byEnd, count, -clock, true), 4);
      next = load<i32>(branch, BRANCH_LATER);
    }
  }
  return span;
}

/**
 * Lists the addresses of the live records group by group, with a counting sort, and returns how many there are.
 * The live groups are listed too, in the same order, and each is left with the end of its part of the records.
 */
export function findLiveObjects(): u32 {
  const base = image;
  const spansEnd = findSpans();
  const groups = follow(base, HEADER_LIVE_GROUPS);
  let groupsEnd = groups;
  for (let span = SPANS; span < spansEnd; span += 8) {
    for (let leaf = load<usize>(span), end = load<usize>(span, 4); leaf < end; leaf += LEAF_BYTES) {
      const group = base + load<u32>(leaf, LEAF_GROUP);
      const count = load<u32>(group, GROUP_LIVE_COUNT);
      store<u32>(group, count + 1, GROUP_LIVE_COUNT);
      // Always written, but kept only for a group's first object.
      store<usize>(groupsEnd, group);
      groupsEnd += usize(count === 0) << 2;
    }
  }

  const records = follow(base, HEADER_LIVE_RECORDS);
  let recordsEnd = records;
  for (let at = groups; at < groupsEnd; at += 4) {
    const group = load<usize>(at);
    store<usize>(group, recordsEnd, GROUP_LIVE_END);
    recordsEnd += load<u32>(group, GROUP_LIVE_COUNT) << 2;
    store<u32>(group, 0, GROUP_LIVE_COUNT);
  }

  for (let span = SPANS; span < spansEnd; span += 8) {
    for (let leaf = load<usize>(span), end = load<usize>(span, 4); leaf < end; leaf += LEAF_BYTES) {
      const group = base + load<u32>(leaf, LEAF_GROUP);
      const slot = load<usize>(group, GROUP_LIVE_END);
      store<usize>(group, slot + 4, GROUP_LIVE_END);
      store<usize>(slot, base + load<u32>(leaf, LEAF_RECORD));
    }
  }
  return u32(recordsEnd - records) >> 2;
}
