// The packets that give players their names. Each change is a record for the binding.
import { fail, fault, readCount, readVarInt, take } from '../../lpvec3/cursor';
import { CELL_DETAILS, CELL_FRAME_START, CELL_PROFILES, FAULT_BAD_FIELD } from '../layout.js';
import { origin, recordTime } from '../reading/input';
import { skipNbt } from '../reading/nbt';
import * as layout from './layout.js';
import { isAtLeast } from './shapes';

export const UUID_BYTES = 16;

// A Player Info packet starts with these bits, which say what fields each of its entries has, in this order.
export const HAS_PROFILE: u32 = 1;
const HAS_CHAT_KEY: u32 = 2;
const HAS_GAME_MODE: u32 = 4;
const HAS_LISTED: u32 = 8;
const HAS_LATENCY: u32 = 16;
const HAS_DISPLAY_NAME: u32 = 32;
const HAS_LIST_ORDER: u32 = 64;
const HAS_HAT: u32 = 128;

/** Returns the record. There is always room for one. */
export function addChange(change: i32): usize {
  const count = load<usize>(CELL_PROFILES);
  const record = usize(layout.PROFILES) + count * layout.PROFILE_BYTES;
  store<u8>(record, change, layout.PROFILE_CHANGE);
  store<u16>(record, load<u32>(CELL_DETAILS), layout.PROFILE_SPAWNS);
  store<u32>(record, recordTime(), layout.PROFILE_TIME);
  store<f64>(record, origin() + load<i32>(CELL_FRAME_START), layout.PROFILE_FRAME_START);
  store<usize>(CELL_PROFILES, count + 1);
  return record;
}

/** Reads a UUID and a name. `change` is negative while a packet is only checked. */
function readProfile(change: i32): void {
  const uuid = take(UUID_BYTES);
  const length = readCount(1);
  const name = take(length);
  if (length > u32(layout.MAX_NAME_BYTES)) fail(FAULT_BAD_FIELD);
  if (fault || change < 0) return;
  const record = addChange(change);
  v128.store(record, v128.load(uuid), layout.PROFILE_UUID);
  store<u8>(record, length, layout.PROFILE_NAME_BYTES);
  memory.copy(record + layout.PROFILE_NAME, name, length);
}

/** From a Login Success packet. One that cannot be read only leaves the player without a name. */
export function readOwnProfile(): void {
  readProfile(layout.CHANGE_OWN_PROFILE);
}

export function readRemovedProfile(): void {
  v128.store(addChange(layout.CHANGE_REMOVE), v128.load(take(UUID_BYTES)), layout.PROFILE_UUID);
}

function skipBytes(): void {
  take(readCount(1));
}

// @inline
function readFlag(): bool {
  return load<u8>(take(1)) !== 0;
}

/** One entry of a Player Info packet whose `fields` include a profile. */
export function readInfoEntry(fields: u32, isKept: bool): void {
  readProfile(isKept ? layout.CHANGE_ADD : -1);
  // A property, such as a skin, is a name, a value, and perhaps a signature.
  for (let properties = readCount(3); properties > 0 && !fault; properties--) {
    skipBytes();
    skipBytes();
    if (readFlag()) skipBytes();
  }
  if ((fields & HAS_CHAT_KEY) !== 0 && readFlag()) {
    // A session, a time of expiry, a key and its signature.
    take(UUID_BYTES + 8);
    skipBytes();
    skipBytes();
  }
  if (fields & HAS_GAME_MODE) readVarInt();
  if (fields & HAS_LISTED) take(1);
  if (fields & HAS_LATENCY) readVarInt();
  if ((fields & HAS_DISPLAY_NAME) !== 0 && readFlag()) skipNbt();
  if ((fields & HAS_LIST_ORDER) !== 0 && isAtLeast(layout.FIRST_WITH_LIST_ORDER)) readVarInt();
  if ((fields & HAS_HAT) !== 0 && isAtLeast(layout.FIRST_WITH_HATS)) take(1);
}
