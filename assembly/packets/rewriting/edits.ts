// Finds the vector of a packet that the walk left, and notes all that is needed to build the packet again.
import { cursor, readVarInt, take } from '../../lpvec3/cursor';
import {
  CELL_FRAME_END,
  CELL_FRAME_START,
  CELL_KEPT_INFLATED,
  CELL_SELF_ID,
  ROW_ENTITY_ID,
  ROW_KIND,
  ROW_SLOTS,
  ROW_VECTOR,
  WORK_INFLATED,
  WORK_INPUT,
} from '../layout.js';
import { readSpawnAfterVelocity, readSpawnUpToVelocity, readVelocity } from '../reading/fields';
import { endsAt } from '../reading/input';
import { END_ADDRESSES, finishRows, keepRow, START_ADDRESSES, VECTOR_ADDRESSES } from '../reading/walk';
import { decodeDoubles, VECTOR_BYTES } from '../reading/wire';
import { ROLE_EXPLOSION, ROLE_OWN_POSITION, ROLE_SPAWN, ROLE_TELEPORT } from '../roles.js';
import { CHANGE_BYTES, readKnockback } from '../tracking/teleports';

// By row. The `kind` of such a row is its role, which is never the 0 of a row from the walk.
export const PACKET_STARTS = memory.data(4 * ROW_SLOTS, 16);
export const PACKET_ENDS = memory.data(4 * ROW_SLOTS, 16);
export const VECTOR_ENDS = memory.data(4 * ROW_SLOTS, 16);

/** Reads the fields of a whole packet at the cursor. */
export function readEdit(role: i32, start: usize, end: usize): void {
  const row = finishRows();
  const vector = usize(ROW_VECTOR) + row * 24;
  let entityId = load<i32>(CELL_SELF_ID);
  let field: usize;
  let fieldEnd: usize;
  if (role === ROLE_EXPLOSION) {
    field = readKnockback(vector);
    fieldEnd = cursor;
    if (field === 0) return;
  } else {
    const first = readVarInt();
    if (role !== ROLE_OWN_POSITION) entityId = first;
    if (role === ROLE_TELEPORT || role === ROLE_OWN_POSITION) {
      field = take(CHANGE_BYTES + i32(role === ROLE_TELEPORT)) + VECTOR_BYTES;
      fieldEnd = field + VECTOR_BYTES;
      decodeDoubles(field, vector);
    } else {
      if (role === ROLE_SPAWN) readSpawnUpToVelocity(0);
      field = cursor;
      readVelocity(vector);
      fieldEnd = cursor;
      if (role === ROLE_SPAWN) readSpawnAfterVelocity(0);
    }
    if (!endsAt(end)) return;
  }
  store<u8>(row, role, ROW_KIND);
  store<i32>(row * 4, entityId, ROW_ENTITY_ID);
  store<usize>(row * 4, load<usize>(CELL_FRAME_START), START_ADDRESSES);
  store<usize>(row * 4, load<usize>(CELL_FRAME_END), END_ADDRESSES);
  store<usize>(row * 4, start, PACKET_STARTS);
  store<usize>(row * 4, end, PACKET_ENDS);
  store<usize>(row * 4, field, VECTOR_ADDRESSES);
  store<usize>(row * 4, fieldEnd, VECTOR_ENDS);
  keepRow();
  if (start < usize(WORK_INPUT)) store<usize>(CELL_KEPT_INFLATED, end - WORK_INFLATED);
}
