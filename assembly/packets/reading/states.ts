// What a packet id means in the current state, and the packets that lead from one state to the next.
import { fault, readVarInt } from '../../lpvec3/cursor';
import { MAX_VARINT_BYTES } from '../../lpvec3/layout.js';
import {
  CELL_FRAMING,
  CELL_HANDSHAKE_PROTOCOL,
  CELL_MOVEMENT_LAYOUT,
  CELL_SERVERBOUND,
  CELL_STATE,
  CELL_STRAYS,
  FRAMING_FRAMES,
  LONG_IDS,
  ROLES,
  STATE_CONFIGURATION,
  STATE_HANDSHAKE,
  STATE_LOGIN,
  STATE_PLAY,
  STATUS_CIPHER,
  STATUS_HANDSHAKE,
  STATUS_OK,
} from '../layout.js';
import {
  ROLE_DELIMITER,
  ROLE_ENCRYPTION,
  ROLE_END_OF_STATE,
  ROLE_HANDSHAKE,
  ROLE_LOGIN_SUCCESS,
  ROLE_LOOKALIKE,
  ROLE_SET_COMPRESSION,
  ROLE_SKIP,
  SELECTED_BIT,
} from '../roles.js';
import { FIRST_WITH_ACCEPTED_POSITION } from '../tracking/layout.js';
import { MAX_LOOKALIKE_BYTES, refuteLookalike } from './lookalikes';

const ENCRYPTION_ID = 1;
const LOGIN_SUCCESS_ID = 2;
const SET_COMPRESSION_ID = 3;
const LOGIN_ACKNOWLEDGED_ID = 3;
const FINISH_CONFIGURATION_ID = 3;
// Well above the ids that these states have.
const LOGIN_IDS: u32 = 8;
const CONFIGURATION_IDS: u32 = 32;
/** A handshake's last byte, when the client only asks for the server's status. Its protocol may then be anything. */
const STATUS_INTENT = 1;

function countStray(isStray: bool): i32 {
  store<i32>(CELL_STRAYS, min(load<i32>(CELL_STRAYS) + i32(isStray), 0xffff));
  return ROLE_SKIP;
}

function roleOfLongId(id: i32): i32 {
  for (let at = usize(LONG_IDS); load<i32>(at) !== 0; at += 4) if (load<i32>(at) >> 8 === id) return load<u8>(at);
  return ROLE_SKIP;
}

function roleBeforePlay(id: i32): i32 {
  const state = load<i32>(CELL_STATE);
  if (state === STATE_CONFIGURATION) {
    return id === FINISH_CONFIGURATION_ID ? ROLE_END_OF_STATE : countStray(u32(id) >= CONFIGURATION_IDS);
  }
  if (load<i32>(CELL_SERVERBOUND)) {
    if (state === STATE_HANDSHAKE) return ROLE_HANDSHAKE;
    if (id === LOGIN_ACKNOWLEDGED_ID) return ROLE_END_OF_STATE;
  } else {
    // A server sends nothing during the handshake, so its first packet belongs to the login.
    store<i32>(CELL_STATE, STATE_LOGIN);
    if (id === LOGIN_SUCCESS_ID) return ROLE_LOGIN_SUCCESS;
    if (id === SET_COMPRESSION_ID) return ROLE_SET_COMPRESSION;
  }
  return id === ENCRYPTION_ID ? ROLE_ENCRYPTION : countStray(u32(id) >= LOGIN_IDS);
}

// @inline
export function roleOf(id: i32): i32 {
  if (load<i32>(CELL_STATE) !== STATE_PLAY) return roleBeforePlay(id);
  return u32(id) < 0x80 ? i32(load<u8>(id, ROLES)) & ~SELECTED_BIT : roleOfLongId(id);
}

export function enterNextState(): void {
  const state = load<i32>(CELL_STATE);
  store<i32>(CELL_STATE, state === STATE_PLAY ? STATE_CONFIGURATION : state + 1);
  if (state === STATE_CONFIGURATION) store<i32>(CELL_STRAYS, 0);
}

/** A server's id 0 has no body. A client's is Accept Teleportation: a VarInt, and in later protocols a position. */
function fitsIdZero(size: usize): bool {
  if (!load<i32>(CELL_SERVERBOUND)) return size <= 1;
  const fixedBytes: usize = load<i32>(CELL_MOVEMENT_LAYOUT) >= FIRST_WITH_ACCEPTED_POSITION ? 33 : 1;
  return size > fixedBytes && size <= fixedBytes + MAX_VARINT_BYTES;
}

/** For the roles from ROLE_LOGIN_SUCCESS on. Returns a status. */
export function notePacket(role: i32, size: usize): i32 {
  if (role === ROLE_LOGIN_SUCCESS) enterNextState();
  else if (role === ROLE_DELIMITER) countStray(!fitsIdZero(size));
  else if (role >= ROLE_LOOKALIKE) {
    // It is not inflated for this, so a short one tells nothing.
    if (size > MAX_LOOKALIKE_BYTES) refuteLookalike(role);
  } else if (load<i32>(CELL_FRAMING) === FRAMING_FRAMES) return STATUS_CIPHER;
  // Recorders leave the encryption packet out, so this is more likely a Spawn Entity.
  else countStray(true);
  return STATUS_OK;
}

/** A handshake is never refused here. `end` is 0 if it is not at hand. Returns a status. */
export function readHandshake(end: usize): i32 {
  enterNextState();
  store<i32>(CELL_HANDSHAKE_PROTOCOL, readVarInt());
  return fault || (end !== 0 && i32(load<u8>(end - 1)) === STATUS_INTENT) ? STATUS_OK : STATUS_HANDSHAKE;
}
