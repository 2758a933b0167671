// Packets that give a row for each item of a list. A packet is checked to its end first. Its rows come afterwards, and
// can pause whenever the columns are full.
import { checkedCount, cursor, fail, fault, readCount, readVarInt, seek, take } from '../../lpvec3/cursor';
import { CELL_MOVES, CELL_PROFILES, FAULT_BAD_FIELD } from '../layout.js';
import { endsAt } from '../reading/input';
import { decodeDoubles, STEPS_BYTES, shortsAt, VECTOR_BYTES } from '../reading/wire';
import { advance, rebase, setOnGround, turnAndLand, turnCoarsely } from './entity';
import {
  CAUSE_MINECART,
  CAUSE_MOVE,
  CAUSE_REMOVE,
  CAUSE_SYNC,
  ENTITY_POSITION,
  ENTITY_VELOCITY,
  MAX_MOVES,
  MAX_PROFILES,
  WORLD_HAS_SELF,
} from './layout.js';
import { addMove } from './moves';
import { HAS_PROFILE, readInfoEntry, readRemovedProfile, UUID_BYTES } from './profiles';
import { ON_FOOT, RIDING, ridingOf, setRiding, VEHICLE_REMOVED } from './riding';
import {
  entityAt,
  entityCount,
  entityFor,
  findEntity,
  isComplete,
  isSelf,
  ownPlayer,
  passerBy,
  removeEntity,
  world,
} from './world';

const LIST_REMOVED_IDS = 0;
const LIST_ALL_ENTITIES = 1;
const LIST_DELTAS = 2;
const LIST_POINTS = 3;
const LIST_MINECART_STEPS = 4;
const LIST_INFO_ENTRIES = 5;
const LIST_REMOVED_PROFILES = 6;

/** A position, a velocity, two angles and a weight. */
const MINECART_STEP_BYTES = 2 * VECTOR_BYTES + 6;
const STEPPED_PATH = 1;

// The list that is being read, which outlasts a call that ends with full columns.
let itemsLeft: u32 = 0;
let list = LIST_REMOVED_IDS;
let subject: usize = 0;
let infoFields: u32 = 0;

function beginList(kind: i32, count: u32, start: usize, end: usize): void {
  if (fault) return;
  list = kind;
  itemsLeft = count;
  seek(start, end);
}

// @inline
export function isInList(): bool {
  return itemsLeft > 0;
}

// @inline
export function abandonList(): void {
  itemsLeft = 0;
}

export function removeAllEntities(): void {
  beginList(LIST_ALL_ENTITIES, entityCount(), 0, 0);
}

/** Passes over `count` items that each have a VarInt among `before` and `after` bytes. Returns where they start. */
function skipItems(count: u32, before: usize, after: usize): usize {
  const start = cursor;
  for (; count > 0 && !fault; count--) {
    take(before);
    readVarInt();
    take(after);
  }
  return start;
}

export function readRemove(end: usize): void {
  const count = readCount(1);
  const ids = skipItems(count, 0, 0);
  if (endsAt(end)) beginList(LIST_REMOVED_IDS, count, ids, end);
}

/** Gives no row. The list replaces the one that the vehicle had. */
export function readPassengers(end: usize): void {
  const vehicle = readVarInt();
  let hasSelf = false;
  for (let count = readCount(1); count > 0 && !fault; count--) if (isSelf(readVarInt())) hasSelf = true;
  if (!endsAt(end) || (isComplete() && findEntity(vehicle) === 0)) return;
  if (hasSelf) setRiding(RIDING, vehicle);
  else if (ridingOf(vehicle) === RIDING) setRiding(ON_FOOT);
}

/** A packet without profiles only changes what the list of players shows, and is skipped. */
export function readPlayerInfo(end: usize): void {
  infoFields = load<u8>(take(1));
  if ((infoFields & HAS_PROFILE) === 0) return;
  const count = readCount(UUID_BYTES);
  const entries = cursor;
  for (let left = count; left > 0 && !fault; left--) readInfoEntry(infoFields, false);
  if (endsAt(end)) beginList(LIST_INFO_ENTRIES, count, entries, end);
}

export function readPlayerInfoRemove(end: usize): void {
  const count = readCount(UUID_BYTES);
  const uuids = take(count * UUID_BYTES);
  if (endsAt(end)) beginList(LIST_REMOVED_PROFILES, count, uuids, end);
}

export function readMinecartSteps(end: usize): void {
  const id = readVarInt();
  const count = readCount(MINECART_STEP_BYTES);
  const steps = take(count * MINECART_STEP_BYTES);
  if (!endsAt(end) || count === 0) return;
  subject = entityFor(id, false);
  beginList(LIST_MINECART_STEPS, count, steps, end);
}

/** A move whose first field is the ground flag and a count of steps. With no steps, one delta follows all the same. */
export function readSteppedMove(id: i32, rotates: bool, end: usize): void {
  const properties = readVarInt();
  const count = checkedCount(properties >> 1, STEPS_BYTES + 1);
  const steps = count === 0 ? take(STEPS_BYTES) : skipItems(count, 0, STEPS_BYTES);
  const angles = take(rotates ? 2 : 0);
  if (!endsAt(end)) return;
  subject = entityFor(id, false);
  setOnGround(subject, properties & 1);
  if (rotates) turnCoarsely(subject, angles);
  if (count === 0) addDelta(steps, 0);
  else beginList(LIST_DELTAS, count, steps, end);
}

/** A sync whose first field is the kind of its path. Any kind but one is a single point. */
export function readPath(id: i32, end: usize): void {
  const isStepped = readVarInt() === STEPPED_PATH;
  const count = isStepped ? readCount(VECTOR_BYTES + 1) : 0;
  if (isStepped && count === 0) fail(FAULT_BAD_FIELD);
  const points = isStepped ? skipItems(count, VECTOR_BYTES, 0) : take(VECTOR_BYTES);
  const look = take(9);
  if (!endsAt(end)) return;
  subject = entityFor(id, false);
  turnAndLand(subject, look);
  if (isStepped) beginList(LIST_POINTS, count, points, end);
  else addPoint(points, 0);
}

function addDelta(at: usize, ticks: u32): void {
  advance(subject, shortsAt(at), i32x4.splat(-1));
  addMove(subject, CAUSE_MOVE, ticks);
}

function addPoint(at: usize, ticks: u32): void {
  decodeDoubles(at, subject + ENTITY_POSITION);
  rebase(subject);
  addMove(subject, CAUSE_SYNC, ticks);
}

function addMinecartStep(at: usize): void {
  decodeDoubles(at, subject + ENTITY_POSITION);
  decodeDoubles(at + VECTOR_BYTES, subject + ENTITY_VELOCITY);
  turnCoarsely(subject, at + 2 * VECTOR_BYTES);
  addMove(subject, CAUSE_MINECART);
}

function remove(entity: usize): void {
  addMove(entity, CAUSE_REMOVE);
  removeEntity(entity);
}

function removeById(id: i32): void {
  const entity = findEntity(id);
  if (ridingOf(id) === RIDING) setRiding(VEHICLE_REMOVED, id);
  if (entity !== 0) remove(entity);
  else if (isSelf(id)) {
    addMove(ownPlayer(), CAUSE_REMOVE);
    store<i32>(world(), 0, WORLD_HAS_SELF);
  } else if (!isComplete()) addMove(passerBy(id), CAUSE_REMOVE);
}

/** Returns whether the list is finished. */
export function continueList(): bool {
  for (; itemsLeft > 0 && load<i32>(CELL_MOVES) < MAX_MOVES && load<i32>(CELL_PROFILES) < MAX_PROFILES; itemsLeft--) {
    if (list === LIST_REMOVED_IDS) removeById(readVarInt());
    else if (list === LIST_ALL_ENTITIES) remove(entityAt(itemsLeft - 1));
    else if (list === LIST_MINECART_STEPS) addMinecartStep(take(MINECART_STEP_BYTES));
    else if (list === LIST_INFO_ENTRIES) readInfoEntry(infoFields, true);
    else if (list === LIST_REMOVED_PROFILES) readRemovedProfile();
    else if (list === LIST_POINTS) addPoint(take(VECTOR_BYTES), readVarInt());
    else {
      // A step's ticks come after a point, but before a delta.
      const ticks = readVarInt();
      addDelta(take(STEPS_BYTES), ticks);
    }
  }
  return itemsLeft === 0;
}
