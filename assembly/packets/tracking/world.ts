// The entities of one reader, found by id through an index with linear probing. The own player is kept apart, since
// its state can be known before its id.
import { fail } from '../../lpvec3/cursor';
import { CELL_KNOWS_SELF, CELL_SELF_ID, CELL_WORLD, FAULT_MANY_ENTITIES } from '../layout.js';
import { clearEntity } from './entity';
import {
  ENTITY_BYTES,
  ENTITY_ID,
  INDEX_BYTES_PER_ENTITY,
  MAX_ENTITIES,
  WORLD_CAPACITY,
  WORLD_COUNT,
  WORLD_ENTITIES,
  WORLD_HAS_SELF,
  WORLD_IS_COMPLETE,
  WORLD_SEED,
  WORLD_SELF,
} from './layout.js';

/** 2^32 over the golden ratio, which spreads consecutive ids evenly. */
const HASH_FACTOR: u32 = 0x9e3779b1;
/** A slot is an id, then the address of its entity or 0. */
const SLOT_BYTES: u32 = 8;

const PASSER_BY = memory.data(ENTITY_BYTES, 16);
/** Takes the changes of packets that the client drops, and gives no row. */
export const NOBODY = memory.data(ENTITY_BYTES, 16);

// @inline
export function world(): usize {
  return load<usize>(CELL_WORLD);
}

// @inline
export function entityCount(): u32 {
  return load<u32>(world(), WORLD_COUNT);
}

// @inline
export function entityAt(place: u32): usize {
  return world() + WORLD_ENTITIES + place * ENTITY_BYTES;
}

// @inline
export function isCrowded(): bool {
  return entityCount() === load<u32>(world(), WORLD_CAPACITY);
}

// @inline
export function indexStart(): usize {
  return entityAt(load<u32>(world(), WORLD_CAPACITY));
}

/** Keeps a byte offset inside the index, and on a slot. */
// @inline
export function indexMask(): u32 {
  return load<u32>(world(), WORLD_CAPACITY) * INDEX_BYTES_PER_ENTITY - SLOT_BYTES;
}

// @inline
function homeOf(id: i32, seed: u32, mask: u32): u32 {
  return (((u32(id) ^ seed) * HASH_FACTOR) >> clz(mask)) & mask;
}

/** The slot that has `id`, or else the free one where it belongs. */
// @inline
export function probe(id: i32, index: usize, seed: u32, mask: u32): usize {
  let at = homeOf(id, seed, mask);
  while (load<i32>(index + at) !== id && load<usize>(index + at, 4) !== 0) at = (at + SLOT_BYTES) & mask;
  return index + at;
}

function slotOf(id: i32): usize {
  return probe(id, indexStart(), load<u32>(world(), WORLD_SEED), indexMask());
}

function enter(entity: usize): void {
  const id = load<i32>(entity, ENTITY_ID);
  const slot = slotOf(id);
  store<i32>(slot, id);
  store<usize>(slot, entity, 4);
}

/** Frees a slot, and moves up the ones after it that could otherwise no longer be found. */
function vacate(slot: usize): void {
  const index = indexStart();
  const mask = indexMask();
  let gap = u32(slot - index);
  for (let at = (gap + SLOT_BYTES) & mask; load<usize>(index + at, 4) !== 0; at = (at + SLOT_BYTES) & mask) {
    const home = homeOf(load<i32>(index + at), load<u32>(world(), WORLD_SEED), mask);
    if (((at - home) & mask) < ((at - gap) & mask)) continue;
    store<u64>(index + gap, load<u64>(index + at));
    gap = at;
  }
  store<u64>(index + gap, 0);
}

/** The last entity takes the place of the one that goes. */
export function removeEntity(entity: usize): void {
  vacate(slotOf(load<i32>(entity, ENTITY_ID)));
  store<u32>(world(), entityCount() - 1, WORLD_COUNT);
  const last = entityAt(entityCount());
  if (last === entity) return;
  memory.copy(entity, last, ENTITY_BYTES);
  enter(entity);
}

export function ownPlayer(): usize {
  const entity = world() + WORLD_SELF;
  if (!load<i32>(world(), WORLD_HAS_SELF)) clearEntity(entity, 0);
  store<i32>(world(), 1, WORLD_HAS_SELF);
  store<i32>(entity, load<i32>(CELL_SELF_ID), ENTITY_ID);
  return entity;
}

/** An entity of which nothing is known, and which is not kept. */
export function passerBy(id: i32): usize {
  clearEntity(PASSER_BY, id);
  return PASSER_BY;
}

// @inline
export function isSelf(id: i32): bool {
  return id === load<i32>(CELL_SELF_ID) && load<i32>(CELL_KNOWS_SELF) !== 0;
}

// @inline
export function isComplete(): bool {
  return load<i32>(world(), WORLD_IS_COMPLETE) !== 0;
}

/** One of the others, or 0. */
// @inline
export function findEntity(id: i32): usize {
  return load<usize>(slotOf(id), 4);
}

/** The entity that a packet is about. One that is new is kept if the client may have it, and else is NOBODY. */
export function entityFor(id: i32, isSpawn: bool): usize {
  if (isSelf(id)) return ownPlayer();
  const known = findEntity(id);
  if (known !== 0) return known;
  if (!isSpawn && isComplete()) return NOBODY;
  if (entityCount() === u32(MAX_ENTITIES)) {
    fail(FAULT_MANY_ENTITIES);
    return NOBODY;
  }
  const entity = entityAt(entityCount());
  store<u32>(world(), entityCount() + 1, WORLD_COUNT);
  clearEntity(entity, id);
  enter(entity);
  return entity;
}

/** After the binding has set the own id: what was learnt under that id becomes the player's, unless that has a state. */
export function adoptSelf(): void {
  const entity = findEntity(load<i32>(CELL_SELF_ID));
  if (entity === 0) return;
  if (!load<i32>(world(), WORLD_HAS_SELF)) memory.copy(ownPlayer(), entity, ENTITY_BYTES);
  removeEntity(entity);
}

/** Builds the index of a world whose header and entities were copied to `address`. `capacity` is a power of two. */
export function reindex(address: usize, capacity: u32): void {
  store<usize>(CELL_WORLD, address);
  store<u32>(address, capacity, WORLD_CAPACITY);
  memory.fill(indexStart(), 0, capacity * INDEX_BYTES_PER_ENTITY);
  for (let place: u32 = 0; place < entityCount(); place++) enter(entityAt(place));
}

export function createWorld(address: usize, capacity: u32, seed: u32): void {
  memory.fill(address, 0, WORLD_SELF);
  store<u32>(address, seed, WORLD_SEED);
  reindex(address, capacity);
}
