// One packet in any form: what it is in the current state, and the row or the change of state that it gives.
import { cursor, fail, fault, readVarInt, seek } from '../lpvec3/cursor';
import { readInteract, readSpawn, readVelocity } from './fields';
import {
  CELL_DETAILS,
  CELL_END_OF_PLAY_ID,
  CELL_FIRST_ROW,
  CELL_FRAME_END,
  CELL_FRAME_START,
  CELL_INTERACT_ID,
  CELL_KIND,
  CELL_RECORDS,
  CELL_SERVERBOUND,
  CELL_SPAWN_ID,
  CELL_STATE,
  CELL_THRESHOLD,
  CELL_VELOCITY_ID,
  DETAIL_ENTITY_ID,
  DETAIL_ROW,
  DETAIL_VECTOR,
  FAULT_TRAILING_BYTES,
  KIND_END_OF_STATE,
  KIND_GREETING,
  KIND_INTERACT,
  KIND_OTHER,
  KIND_SET_COMPRESSION,
  KIND_SPAWN,
  KIND_VELOCITY,
  ROW_ENTITY_ID,
  ROW_FRAME_END,
  ROW_FRAME_START,
  ROW_KIND,
  ROW_TIME,
  ROW_VECTOR,
  STATE_CONFIGURATION,
  STATE_HANDSHAKE,
  STATE_LOGIN,
  STATE_PLAY,
  STATUS_OK,
} from './layout.js';
import { keepRow, openRow } from './walk';

const LOGIN_SUCCESS_ID = 2;
const SET_COMPRESSION_ID = 3;
const LOGIN_ACKNOWLEDGED_ID = 3;
const FINISH_CONFIGURATION_ID = 3;

// @inline
export function kindOf(id: i32): i32 {
  const state = load<i32>(CELL_STATE);
  if (state === STATE_PLAY) {
    if (id < 0) return KIND_OTHER;
    if (id === load<i32>(CELL_VELOCITY_ID)) return KIND_VELOCITY;
    if (id === load<i32>(CELL_SPAWN_ID)) return KIND_SPAWN;
    if (id === load<i32>(CELL_INTERACT_ID)) return KIND_INTERACT;
    return id === load<i32>(CELL_END_OF_PLAY_ID) ? KIND_END_OF_STATE : KIND_OTHER;
  }
  if (state === STATE_CONFIGURATION) return id === FINISH_CONFIGURATION_ID ? KIND_END_OF_STATE : KIND_OTHER;
  if (load<i32>(CELL_SERVERBOUND)) {
    if (state === STATE_HANDSHAKE) return KIND_GREETING;
    return id === LOGIN_ACKNOWLEDGED_ID ? KIND_END_OF_STATE : KIND_OTHER;
  }
  // A server sends nothing during the handshake, so its first packet belongs to the login.
  store<i32>(CELL_STATE, STATE_LOGIN);
  if (id === LOGIN_SUCCESS_ID) return KIND_GREETING;
  return id === SET_COMPRESSION_ID ? KIND_SET_COMPRESSION : KIND_OTHER;
}

export function enterNextState(): void {
  const state = load<i32>(CELL_STATE);
  store<i32>(CELL_STATE, state === STATE_PLAY ? STATE_CONFIGURATION : state + 1);
}

// @inline
function endsAt(end: usize): bool {
  if (cursor !== end) fail(FAULT_TRAILING_BYTES);
  return fault === 0;
}

function readRow(kind: i32, end: usize, origin: f64): void {
  const row = openRow(origin);
  const detail = load<usize>(CELL_DETAILS);
  const vector = usize(ROW_VECTOR) + row * 24;
  const entityId = readVarInt();
  if (kind === KIND_VELOCITY) readVelocity(vector);
  else if (kind === KIND_SPAWN) readSpawn(vector, detail);
  else readInteract(vector, detail);
  if (!endsAt(end)) return;
  const frameStart = load<i32>(CELL_FRAME_START);
  store<u8>(row, kind, ROW_KIND);
  store<u32>(row * 4, entityId, ROW_ENTITY_ID);
  store<f64>(row * 8, origin + frameStart, ROW_FRAME_START);
  store<f64>(row * 8, origin + load<i32>(CELL_FRAME_END), ROW_FRAME_END);
  if (load<i32>(CELL_RECORDS)) store<u32>(row * 4, bswap<u32>(load<u32>(frameStart)), ROW_TIME);
  keepRow();
  if (kind === KIND_VELOCITY) return;
  store<u32>(detail * 4, load<usize>(CELL_FIRST_ROW) + row, DETAIL_ROW);
  store<u32>(detail * 4, entityId, DETAIL_ENTITY_ID);
  v128.store(detail * 24, v128.load(vector), DETAIL_VECTOR);
  store<u64>(detail * 24, load<u64>(vector, 16), DETAIL_VECTOR + 16);
  store<usize>(CELL_DETAILS, detail + 1);
}

/** Reads the packet from `start` to `end`, of which the part before `headEnd` is at hand. Returns a status. */
export function readPacket(start: usize, headEnd: usize, end: usize, origin: f64): i32 {
  seek(start, headEnd);
  const id = readVarInt();
  if (fault) return fault;
  const kind = kindOf(id);
  if (kind === KIND_OTHER) return STATUS_OK;
  store<i32>(CELL_KIND, kind);
  if (kind <= KIND_INTERACT) {
    readRow(kind, end, origin);
  } else if (kind === KIND_SET_COMPRESSION) {
    const threshold = max<i32>(readVarInt(), -1);
    if (endsAt(end)) store<i32>(CELL_THRESHOLD, threshold);
  } else if (kind === KIND_GREETING || endsAt(end)) {
    enterNextState();
  }
  return fault;
}
