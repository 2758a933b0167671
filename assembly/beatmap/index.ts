// A frame: `beginFrame` finds the live objects and evaluates their tracks, then `writeInstances` writes them out.
import { sampleCurves } from '../points/sample';
import { flushChannels } from './channels';
import { composeRun } from './compose';
import { findTimeChannel, updateGroup } from './groups';
import { placeHead } from './head';
import { curveSet, follow, image, startFrame } from './image';
import { copyMatrix } from './instances';
import {
  BLOCK_REQUESTS,
  FLAG_GEOMETRY,
  GROUP_FLAGS,
  GROUP_LIVE_END,
  HEADER_HAS_HEAD,
  HEADER_LIVE_GROUPS,
  HEADER_LIVE_RECORDS,
  HEADER_OBJECT_INDICES,
  HEADER_REQUEST_CURVES,
  HEADER_REQUEST_TIMES,
  HEADER_REQUEST_VALUES,
  HEADER_ROOT_NODE,
  INSTANCE_BYTES,
  NODE_MATRIX,
  RECORD_INDEX,
  RUN_OBJECTS,
} from './layout';
import { findLiveObjects } from './live';
import { MATRIX_BYTES } from './matrices';
import { placeNodes, requestNode } from './nodes';
import { requestPaths } from './paths';
import { BLOCK_LANES, COLOR_LIVES, COLUMN_BYTES, measureProgress, PROGRESS_BYTES } from './progress';

// A run is up to RUN_OBJECTS objects of one group. A block is the runs whose curves are sampled in one call.
const RUN_GROUP = 0;
const RUN_COUNT = 4;
const RUN_FIRST_REQUEST = 8;
const RUN_BYTES = 12;

const BLOCK_RUNS = memory.data((BLOCK_LANES / 4) * RUN_BYTES, 4);
// Each run starts a new quad of lanes. Those that it leaves over repeat its first object, so they hold tame numbers.
const BLOCK_RECORDS = memory.data(COLUMN_BYTES, 16);
const BLOCK_PROGRESS = memory.data(PROGRESS_BYTES, 16);

/** Where `writeInstances` goes on, in the lists of live groups and records. */
let nextGroup: usize = 0;
let nextRecord: usize = 0;

/**
 * Returns the number of live objects. `speed` and `halfJump` count only in a map with NJS events, and the head's place
 * in the world only if `hasHead`.
 */
export function beginFrame(
  address: usize,
  time: f64,
  speed: f32,
  halfJump: f32,
  hasHead: bool,
  headX: f32,
  headY: f32,
  headZ: f32,
): u32 {
  startFrame(address, time);
  const count = findLiveObjects();
  nextGroup = follow(image, HEADER_LIVE_GROUPS);
  nextRecord = follow(image, HEADER_LIVE_RECORDS);
  const recordsEnd = nextRecord + (count << 2);
  for (let at = nextGroup, records = nextRecord; records < recordsEnd; at += 4) {
    const group = load<usize>(at);
    updateGroup(group, records, speed, halfJump);
    records = load<usize>(group, GROUP_LIVE_END);
  }
  store<bool>(image, hasHead, HEADER_HAS_HEAD);
  if (hasHead) requestNode(load<i32>(image, HEADER_ROOT_NODE));
  flushChannels();
  placeNodes();
  if (hasHead) placeHead(headX, headY, headZ);
  return count;
}

/** Writes the next `count` live objects of the frame that was begun last, and their indices to the image's scratch. */
export function writeInstances(out: usize, count: u32): void {
  const end = nextRecord + (count << 2);
  for (let to = out; nextRecord < end; ) to = writeBlock(to, end);
}

// @inline
function laneBytes(count: u32): usize {
  return ((count + 3) & ~3) << 2;
}

/** Takes the next `count` objects into the block, from the lane `at` bytes in. */
// @inline
function startRun(group: usize, count: u32, at: usize): void {
  const records = BLOCK_RECORDS + at;
  const from = nextRecord;
  const indices = follow(image, HEADER_OBJECT_INDICES) + (from - follow(image, HEADER_LIVE_RECORDS));
  v128.store(records + laneBytes(count) - 16, v128.load32_splat(from));
  for (let lane: usize = 0; lane < count << 2; lane += 4) {
    const record = load<usize>(from + lane);
    store<usize>(records + lane, record);
    store<u32>(indices + lane, load<u32>(record, RECORD_INDEX));
  }
  const flags = load<u32>(group, GROUP_FLAGS);
  const progress = BLOCK_PROGRESS + at;
  // A material samples its colour path at 0.
  if (flags & FLAG_GEOMETRY) memory.fill(progress + COLOR_LIVES, 0, count << 2);
  else measureProgress(records, count, flags, findTimeChannel(group), progress);
}

function writeBlock(out: usize, recordsEnd: usize): usize {
  let runsEnd = BLOCK_RUNS;
  let requestCount: u32 = 0;
  // `at` counts four bytes a lane, as in the columns of the block.
  for (
    let at: usize = 0;
    nextRecord < recordsEnd && at < usize(BLOCK_LANES * 4) && requestCount < u32(BLOCK_REQUESTS);
  ) {
    const group = load<usize>(nextGroup);
    const groupEnd = load<usize>(group, GROUP_LIVE_END);
    const bytes = min<usize>(min<usize>(groupEnd, recordsEnd) - nextRecord, RUN_OBJECTS * 4);
    const count = u32(bytes >> 2);
    store<usize>(runsEnd, group, RUN_GROUP);
    store<u32>(runsEnd, count, RUN_COUNT);
    store<u32>(runsEnd, requestCount, RUN_FIRST_REQUEST);
    runsEnd += RUN_BYTES;
    startRun(group, count, at);
    requestCount = requestPaths(group, BLOCK_RECORDS + at, count, BLOCK_PROGRESS + at, requestCount);
    at += laneBytes(count);
    nextRecord += bytes;
    nextGroup += usize(nextRecord === groupEnd) << 2;
  }

  const samples = follow(image, HEADER_REQUEST_VALUES);
  if (requestCount > 0) {
    sampleCurves(
      curveSet(),
      follow(image, HEADER_REQUEST_CURVES),
      follow(image, HEADER_REQUEST_TIMES),
      samples,
      requestCount,
    );
  }

  let to = out;
  for (let run = BLOCK_RUNS, at: usize = 0; run < runsEnd; run += RUN_BYTES) {
    const count = load<u32>(run, RUN_COUNT);
    const runSamples = samples + (load<u32>(run, RUN_FIRST_REQUEST) << 4);
    composeRun(load<usize>(run, RUN_GROUP), BLOCK_RECORDS + at, count, BLOCK_PROGRESS + at, runSamples, to);
    at += laneBytes(count);
    to += count * INSTANCE_BYTES;
  }
  return to;
}

/** Writes the world matrices of the `count` nodes that `nodes` lists. */
export function writeNodeMatrices(address: usize, time: f64, nodes: usize, count: u32, out: usize): void {
  startFrame(address, time);
  const end = nodes + (count << 2);
  for (let at = nodes; at < end; at += 4) requestNode(load<i32>(at));
  flushChannels();
  placeNodes();
  for (let at = nodes, to = out; at < end; at += 4, to += MATRIX_BYTES) copyMatrix(to, follow(at, 0) + NODE_MATRIX);
}
