// What the objects of a group share in a frame: their channels and their parent.
import { isSet } from './channels';
import { clock, follow, image } from './image';
import {
  CHANNEL_CURVE,
  DEFINITE_POSITION,
  FLAG_FOLLOWS_SPEED,
  FLAG_JUMPS,
  FLAG_LOOKS,
  FLAG_MOVES,
  FLAG_WALLS,
  GROUP_FLAGS,
  GROUP_LIVE_END,
  GROUP_NODE_AT_SPAWN,
  GROUP_OWN_TERMS,
  GROUP_PARENT,
  GROUP_PARENT_TERMS,
  GROUP_PATH_TERMS,
  GROUP_TERMS_END,
  GROUP_TIME_TERMS,
  GROUP_VALUE_TERMS,
  HEADER_HEAD_NODE,
  HEADER_MISS_TIME,
  JUMPING_RECORD_BYTES,
  NODE_ORDER,
  NONE,
  PASSED_HALF_JUMP,
  PASSED_SPEED,
  RECORD_BYTES,
  RECORD_DEPTH,
  RECORD_DURATION,
  RECORD_HALF_JUMP,
  RECORD_HIT,
  RECORD_NODE,
  RECORD_SPEED,
  TERM_BYTES,
  TERM_CHANNEL,
  TERM_PROPERTY,
} from './layout';
import { requestNode } from './nodes';
import { updateTerms } from './terms';

/**
 * Updates every channel and node that the group reads. Its live objects are listed from `records` on. `speed` and
 * `halfJump` are what NJS events make of the map's.
 */
export function updateGroup(group: usize, records: usize, speed: f32, halfJump: f32): void {
  updateTerms(follow(group, GROUP_PARENT_TERMS), follow(group, GROUP_OWN_TERMS));
  pickParent(group);
  const flags = load<u32>(group, GROUP_FLAGS);
  const end = load<usize>(group, GROUP_LIVE_END);
  if (flags & FLAG_LOOKS && load<i32>(image, HEADER_HEAD_NODE) !== NONE)
    requestNode(load<i32>(image, HEADER_HEAD_NODE));
  if (flags & FLAG_MOVES)
    for (let at = records; at < end; at += 4) requestNode(load<i32>(load<usize>(at), RECORD_NODE));
  if (flags & FLAG_FOLLOWS_SPEED) followSpeed(records, end, flags, speed, halfJump);
}

/** An object spawns under the parent of its last track that has one. Each later parent takes it over. */
function pickParent(group: usize): void {
  const atSpawn = load<i32>(group, GROUP_NODE_AT_SPAWN);
  let parent = NONE;
  let parentOrder = NONE;
  const end = follow(group, GROUP_TIME_TERMS);
  for (let term = follow(group, GROUP_PARENT_TERMS); term < end; term += TERM_BYTES) {
    const node = load<i32>(follow(term, TERM_CHANNEL), CHANNEL_CURVE);
    if (node === NONE) continue;
    const order = load<i32>(image + node, NODE_ORDER);
    if (order < parentOrder && parentOrder > atSpawn) continue;
    parent = node;
    parentOrder = order;
  }
  store<i32>(group, parent, GROUP_PARENT);
  if (parent !== NONE) requestNode(parent);
}

/** Gives each object the present speed and half jump, or, once it has passed, those that it had then. */
function followSpeed(records: usize, end: usize, flags: u32, speed: f32, halfJump: f32): void {
  const passedField: usize = flags & FLAG_JUMPS ? JUMPING_RECORD_BYTES : RECORD_BYTES;
  const missTime = load<f32>(image, HEADER_MISS_TIME);
  for (let at = records; at < end; at += 4) {
    const record = load<usize>(at);
    const passed = record + passedField;
    const duration = load<f32>(record, RECORD_DURATION);
    const hasPassed = f32(clock - load<f64>(record, RECORD_HIT)) >= duration + missTime;
    const ownSpeed = select<f32>(load<f32>(passed, PASSED_SPEED), speed, hasPassed);
    store<f32>(record, ownSpeed, RECORD_SPEED);
    store<f32>(record, select<f32>(load<f32>(passed, PASSED_HALF_JUMP), halfJump, hasPassed), RECORD_HALF_JUMP);
    if (flags & FLAG_WALLS) store<f32>(record, ownSpeed * duration, RECORD_DEPTH);
  }
}

/** The first of the group's `time` channels that is set, or 0. */
// @inline
export function findTimeChannel(group: usize): usize {
  for (let term = follow(group, GROUP_TIME_TERMS); term < follow(group, GROUP_VALUE_TERMS); term += TERM_BYTES) {
    if (isSet(follow(term, TERM_CHANNEL))) return follow(term, TERM_CHANNEL);
  }
  return 0;
}

export function hasDefinitePosition(group: usize): bool {
  const ownTerms = follow(group, GROUP_OWN_TERMS);
  for (let term = follow(group, GROUP_PATH_TERMS); term < follow(group, GROUP_TERMS_END); term += TERM_BYTES) {
    if (load<u32>(term, TERM_PROPERTY) !== DEFINITE_POSITION) continue;
    if (term >= ownTerms || isSet(follow(term, TERM_CHANNEL))) return true;
  }
  return false;
}
