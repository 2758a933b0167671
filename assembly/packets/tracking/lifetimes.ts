// The packets at which the client gets a new world or a new player.
import { fault, readCount, readVarInt, take } from '../../lpvec3/cursor';
import { CELL_KNOWS_SELF, CELL_SELF_ID } from '../layout.js';
import { stop } from './entity';
import {
  CHANGE_LOGIN,
  CHANGE_REMOVE_ALL,
  ENTITY_VELOCITY,
  PROFILE_UUID,
  WORLD_DIMENSION,
  WORLD_HAS_SELF,
  WORLD_IS_COMPLETE,
} from './layout.js';
import { removeAllEntities } from './lists';
import { addChange } from './profiles';
import { ON_FOOT, setRiding } from './riding';
import { ownPlayer, world } from './world';

const FNV_OFFSET: u64 = (u64(0xcbf29ce4) << 32) | 0x84222325;
const FNV_PRIME: u64 = (u64(1) << 40) | 0x1b3;
/** In a Respawn packet's last byte: the player keeps velocity and rotation. */
const KEEP_MOTION = 2;

/** Reads a dimension's type and name. Returns a hash of the name, which is not 0. */
function readDimension(): u64 {
  readVarInt();
  const length = readCount(1);
  const name = take(length);
  let hash = FNV_OFFSET;
  for (let i: u32 = 0; i < length; i++) hash = (hash ^ load<u8>(name + i)) * FNV_PRIME;
  return hash | 1;
}

function newPlayer(): void {
  store<i32>(world(), 0, WORLD_HAS_SELF);
  stop(ownPlayer());
}

export function leaveWorld(): void {
  addChange(CHANGE_REMOVE_ALL);
  setRiding(ON_FOOT);
  store<i32>(world(), 0, WORLD_HAS_SELF);
  removeAllEntities();
}

export function readLogin(): void {
  const id = take(4);
  take(1);
  for (let dimensions = readCount(1); dimensions > 0 && !fault; dimensions--) take(readCount(1));
  // The number of players, two distances and three flags.
  for (let i = 0; i < 3; i++) readVarInt();
  take(3);
  const dimension = readDimension();
  if (fault) return;
  store<i32>(CELL_SELF_ID, bswap<i32>(load<i32>(id)));
  store<i32>(CELL_KNOWS_SELF, 1);
  store<i32>(addChange(CHANGE_LOGIN), load<i32>(CELL_SELF_ID), PROFILE_UUID);
  store<u64>(world(), dimension, WORLD_DIMENSION);
  store<i32>(world(), 1, WORLD_IS_COMPLETE);
  setRiding(ON_FOOT);
  newPlayer();
  removeAllEntities();
}

export function readRespawn(end: usize): void {
  const dimension = readDimension();
  take(1);
  if (fault) return;
  setRiding(ON_FOOT);
  if (load<u8>(end - 1) & KEEP_MOTION) {
    const player = ownPlayer();
    for (let at: usize = 0; at < usize(ENTITY_VELOCITY); at += 8) store<f64>(player + at, NaN);
  } else {
    newPlayer();
  }
  // If the dimension before is not known, forgetting is the safe guess: positions are then unknown, not wrong.
  if (dimension !== load<u64>(world(), WORLD_DIMENSION)) removeAllEntities();
  store<u64>(world(), dimension, WORLD_DIMENSION);
}
