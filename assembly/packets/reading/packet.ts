// One packet in any form: the row, the move, the edit or the change of state that it gives.
import { cursor, fault, readVarInt, seek } from '../../lpvec3/cursor';
import {
  CELL_DETAILS,
  CELL_FIRST_ROW,
  CELL_FRAME_END,
  CELL_FRAME_START,
  CELL_JOB,
  CELL_KNOWS_SELF,
  CELL_PACKET_BYTES,
  CELL_ROLE,
  CELL_ROWS,
  CELL_SELF_ID,
  CELL_STATE,
  CELL_THRESHOLD,
  DETAIL_ENTITY_ID,
  DETAIL_ROW,
  DETAIL_VECTOR,
  FAULT_LONG_PACKET,
  JOB_REWRITE,
  JOB_TRACK,
  KIND_INTERACT,
  KIND_SPAWN,
  KIND_VELOCITY,
  MAX_PACKET_BYTES,
  ROW_ENTITY_ID,
  ROW_FRAME_END,
  ROW_FRAME_START,
  ROW_KIND,
  ROW_TIME,
  ROW_VECTOR,
  STATE_PLAY,
  STATUS_FULL,
  STATUS_OK,
  STATUS_WANTS_WHOLE,
} from '../layout.js';
import { readEdit } from '../rewriting/edits';
import {
  ROLE_END_OF_STATE,
  ROLE_HANDSHAKE,
  ROLE_INTERACT,
  ROLE_LOGIN,
  ROLE_LOGIN_SUCCESS,
  ROLE_LOOKALIKE,
  ROLE_MOVE,
  ROLE_SET_COMPRESSION,
  ROLE_SKIP,
  ROLE_SPAWN,
  ROLE_VELOCITY,
} from '../roles.js';
import { leaveWorld } from '../tracking/lifetimes';
import { trackPacket, trackRow } from '../tracking/packets';
import { readOwnProfile } from '../tracking/profiles';
import { readInteract, readSpawn, readVelocity } from './fields';
import { endsAt, origin, recordTime } from './input';
import { readLookalike } from './lookalikes';
import { noteSelection } from './selection';
import { enterNextState, notePacket, readHandshake, roleOf } from './states';
import { finishRows, keepRow } from './walk';
import { copyVector } from './wire';

function readRow(kind: i32, end: usize): void {
  const row = finishRows();
  const detail = load<usize>(CELL_DETAILS);
  const vector = usize(ROW_VECTOR) + row * 24;
  const entityId = readVarInt();
  if (kind === KIND_VELOCITY) readVelocity(vector);
  else if (kind === KIND_SPAWN) readSpawn(vector, detail);
  else readInteract(vector, detail);
  if (!endsAt(end)) return;
  if (load<i32>(CELL_JOB) === JOB_TRACK) trackRow(kind, entityId, vector, detail);
  if (fault) return;
  store<u8>(row, kind, ROW_KIND);
  store<u32>(row * 4, entityId, ROW_ENTITY_ID);
  store<f64>(row * 8, origin() + load<i32>(CELL_FRAME_START), ROW_FRAME_START);
  store<f64>(row * 8, origin() + load<u32>(CELL_FRAME_END), ROW_FRAME_END);
  store<u32>(row * 4, recordTime(), ROW_TIME);
  keepRow();
  if (kind === KIND_VELOCITY) return;
  store<u32>(detail * 4, load<usize>(CELL_FIRST_ROW) + row, DETAIL_ROW);
  store<u32>(detail * 4, entityId, DETAIL_ENTITY_ID);
  copyVector(vector, usize(DETAIL_VECTOR) + detail * 24);
  store<usize>(CELL_DETAILS, detail + 1);
}

/** Whether a packet of this role is read only once its frame is there to the end. */
// @inline
export function needsWhole(role: i32): bool {
  const job = load<i32>(CELL_JOB);
  if (job === JOB_TRACK) return (role >= ROLE_MOVE && role <= ROLE_LOGIN) || role === ROLE_LOGIN_SUCCESS;
  return job === JOB_REWRITE && role <= ROLE_SPAWN && role !== ROLE_LOGIN;
}

/** Without tracking, only the id is taken, and nothing is checked. */
function noteSelf(atHand: usize): void {
  if (cursor + 4 > atHand) return;
  store<i32>(CELL_SELF_ID, bswap<i32>(load<i32>(cursor)));
  store<i32>(CELL_KNOWS_SELF, 1);
}

/** Reads the packet from `start` to `end`, of which the part before `atHand` is there. Returns a status. */
export function readPacket(start: usize, atHand: usize, end: usize, isWhole: bool): i32 {
  seek(start, atHand);
  const id = readVarInt();
  if (fault) return fault;
  const status = noteSelection(id);
  if (status !== STATUS_OK) return status;
  const role = roleOf(id);
  if (role === ROLE_SKIP) return STATUS_OK;
  if (role >= ROLE_LOOKALIKE) {
    readLookalike(role, end);
    return STATUS_OK;
  }
  const job = load<i32>(CELL_JOB);
  if (role === ROLE_LOGIN_SUCCESS && job === JOB_TRACK) readOwnProfile();
  if (role >= ROLE_LOGIN_SUCCESS) return notePacket(role, end - start);
  if (role === ROLE_HANDSHAKE) return readHandshake(isWhole ? end : 0);
  store<i32>(CELL_ROLE, role);
  store<usize>(CELL_PACKET_BYTES, end - start);
  if (end - start > usize(MAX_PACKET_BYTES)) return FAULT_LONG_PACKET;
  if (!isWhole && needsWhole(role)) return STATUS_WANTS_WHOLE;
  if (role === ROLE_SET_COMPRESSION) {
    const threshold = max<i32>(readVarInt(), -1);
    if (endsAt(end)) store<i32>(CELL_THRESHOLD, threshold);
  } else if (role === ROLE_END_OF_STATE) {
    if (!endsAt(end)) return fault;
    // The rows are offered first, so that a packet which their callback inserts still leaves in the play state.
    if (job === JOB_REWRITE && load<i32>(CELL_ROWS) > 0) return STATUS_FULL;
    if (job === JOB_TRACK && load<i32>(CELL_STATE) === STATE_PLAY) leaveWorld();
    enterNextState();
  } else if (role === ROLE_LOGIN && job !== JOB_TRACK) noteSelf(atHand);
  else if (job === JOB_REWRITE) readEdit(role, start, end);
  else if (role === ROLE_VELOCITY) readRow(KIND_VELOCITY, end);
  else if (role === ROLE_SPAWN) readRow(KIND_SPAWN, end);
  else if (role === ROLE_INTERACT) readRow(KIND_INTERACT, end);
  else trackPacket(role, end);
  return fault;
}
