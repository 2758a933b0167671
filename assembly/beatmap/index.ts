// A frame: `beginFrame` finds the live objects and evaluates their tracks, then `writeInstances` writes them out.
import { sampleCurves } from '../points/sample';
import { flushChannels } from './channels';
import { composeRun } from './compose';
import { updateGroup } from './groups';
import { curveSet, follow, image, startFrame } from './image';
import {
  BLOCK_REQUESTS,
  GROUP_LIVE_END,
  HEADER_LIVE_GROUPS,
  HEADER_LIVE_RECORDS,
  HEADER_OBJECT_INDICES,
  HEADER_REQUEST_CURVES,
  HEADER_REQUEST_TIMES,
  HEADER_REQUEST_VALUES,
  INSTANCE_BYTES,
  RUN_OBJECTS,
} from './layout';
import { findLiveObjects, liveGroupsEnd } from './live';
import { placeNodes, requestNode } from './nodes';
import { requestPaths } from './paths';

// A run is up to RUN_OBJECTS objects of one group. A block is the runs whose curves are sampled in one call.
const RUN_GROUP = 0;
const RUN_COUNT = 4;
const RUN_FIRST_REQUEST = 8;
const RUN_BYTES = 12;

const BLOCK_OBJECTS = 192;
const BLOCK_RUNS = memory.data(BLOCK_OBJECTS * RUN_BYTES, 4);
const BLOCK_LIVES = memory.data((BLOCK_OBJECTS + RUN_OBJECTS + 4) * 4, 16);

/** Where `writeInstances` goes on, in the lists of live groups and records. */
let nextGroup: usize = 0;
let nextRecord: usize = 0;

/** Returns the number of live objects. */
export function beginFrame(address: usize, time: f64): u32 {
  startFrame(address, time);
  const count = findLiveObjects();
  nextGroup = follow(image, HEADER_LIVE_GROUPS);
  nextRecord = follow(image, HEADER_LIVE_RECORDS);
  for (let at = nextGroup; at < liveGroupsEnd; at += 4) updateGroup(load<usize>(at));
  flushChannels();
  placeNodes();
  return count;
}

/** Writes the next `count` live objects of the frame that was begun last, and their indices to the image's scratch. */
export function writeInstances(out: usize, count: u32): void {
  const end = nextRecord + (count << 2);
  for (let to = out; nextRecord < end; ) to = writeBlock(to, end);
}

function writeBlock(out: usize, recordsEnd: usize): usize {
  const firstRecord = nextRecord;
  const indices = follow(image, HEADER_OBJECT_INDICES) + (firstRecord - follow(image, HEADER_LIVE_RECORDS));
  let runsEnd = BLOCK_RUNS;
  let requestCount: u32 = 0;
  // `at` counts four bytes an object, as in the lists of records, lives and indices.
  for (
    let at: usize = 0;
    nextRecord < recordsEnd && at < usize(BLOCK_OBJECTS * 4) && requestCount < u32(BLOCK_REQUESTS);
  ) {
    const group = load<usize>(nextGroup);
    const groupEnd = load<usize>(group, GROUP_LIVE_END);
    const bytes = min<usize>(min<usize>(groupEnd, recordsEnd) - nextRecord, RUN_OBJECTS * 4);
    const count = u32(bytes >> 2);
    store<usize>(runsEnd, group, RUN_GROUP);
    store<u32>(runsEnd, count, RUN_COUNT);
    store<u32>(runsEnd, requestCount, RUN_FIRST_REQUEST);
    runsEnd += RUN_BYTES;
    requestCount = requestPaths(group, nextRecord, count, BLOCK_LIVES + at, indices + at, requestCount);
    at += bytes;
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
    composeRun(load<usize>(run, RUN_GROUP), firstRecord + at, count, BLOCK_LIVES + at, runSamples, to);
    at += count << 2;
    to += count * INSTANCE_BYTES;
  }
  return to;
}

/** Leaves the world matrix of one node in its record. */
export function placeNode(address: usize, node: i32, time: f64): void {
  startFrame(address, time);
  requestNode(node);
  flushChannels();
  placeNodes();
}
