// Sorts runs by slot and column. Those of one column keep their order.
import { firstZOf, kindOf, lastZOf } from './apply-run';
import { RUN_CLEAR, RUN_WORDS } from './layout';

const RUN_BYTES: u32 = 4 * RUN_WORDS;
const RUN_SLOT = 12;
const DIGITS = 256;
const BUCKETS = memory.data(4 * DIGITS, 16);

// @inline
function keyOf(run: usize): u64 {
  return ((<u64>load<u32>(run, RUN_SLOT)) << 32) | load<u32>(run);
}

/** One pass of a radix sort, on byte `digit` of each run. */
function sortByDigit(from: usize, to: usize, bytes: u32, digit: u32): void {
  memory.fill(BUCKETS, 0, 4 * DIGITS);
  for (let run = from; run < from + bytes; run += RUN_BYTES) {
    const bucket = BUCKETS + 4 * load<u8>(run + digit);
    store<u32>(bucket, load<u32>(bucket) + RUN_BYTES);
  }
  for (let bucket = BUCKETS, start = to; bucket < BUCKETS + 4 * DIGITS; bucket += 4) {
    const size = load<u32>(bucket);
    store<usize>(bucket, start);
    start += size;
  }
  for (let run = from; run < from + bytes; run += RUN_BYTES) {
    const bucket = BUCKETS + 4 * load<u8>(run + digit);
    const place = load<usize>(bucket);
    v128.store(place, v128.load(run));
    store<usize>(bucket, place + RUN_BYTES);
  }
}

/** As many bytes again are free after the runs. Returns where the sorted runs lie, which is one of the two places. */
export function sortRuns(runs: usize, count: u32): usize {
  const bytes = count * RUN_BYTES;
  let varying: u64 = 0;
  let isSorted = true;
  for (let run = runs + RUN_BYTES; run < runs + bytes; run += RUN_BYTES) {
    varying |= keyOf(run) ^ keyOf(runs);
    isSorted = isSorted && keyOf(run - RUN_BYTES) <= keyOf(run);
  }
  let sorted = runs;
  for (let byte: u32 = 0; byte < 8 && !isSorted; byte++) {
    if (<u8>(varying >> (8 * byte)) === 0) continue;
    const spare = sorted === runs ? runs + bytes : runs;
    sortByDigit(sorted, spare, bytes, byte < 4 ? byte : RUN_SLOT + byte - 4);
    sorted = spare;
  }
  return sorted;
}

/** How many of `count` sorted runs are in the slot of the first. */
export function countSlotRuns(runs: usize, count: u32): u32 {
  let taken: u32 = 1;
  while (taken < count && load<u32>(runs + taken * RUN_BYTES, RUN_SLOT) === load<u32>(runs, RUN_SLOT)) taken++;
  return taken;
}

/** No more voxels than this gain a colour from the runs. */
export function countColored(runs: usize, count: u32): f64 {
  let voxels: u64 = 0;
  for (let run = runs; run < runs + count * RUN_BYTES; run += RUN_BYTES) {
    if (kindOf(run) !== RUN_CLEAR) voxels += lastZOf(run) - firstZOf(run) + 1;
  }
  return <f64>voxels;
}
