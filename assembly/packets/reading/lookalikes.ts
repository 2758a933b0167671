// Until a stream has given several velocities, the ids that other protocols give to Set Entity Velocity are watched. If
// every packet with such an id has that packet's form, the stream is being read with the wrong protocol.
import { cursor, fault, readVarInt, seek, take } from '../../lpvec3/cursor';
import { readVector } from '../../lpvec3/scalar';
import { CELL_LOOKALIKES, EQUIPMENT_LOOKALIKE, LOOKALIKE_BITS, LOOKALIKE_REFUTED, OLD_LOOKALIKES } from '../layout.js';
import { ROLE_LOOKALIKE } from '../roles.js';
import { STEPS_BYTES, VECTOR_BYTES } from './wire';

/** More than a packet id, an entity id and the longest vector, with the size before them. */
export const MAX_LOOKALIKE_BYTES: usize = 32;

const EQUIPMENT_SLOTS: u32 = 8;
const MORE_SLOTS_BIT: u32 = 0x80;
const UNUSED = memory.data(VECTOR_BYTES, 16);

export function refuteLookalike(role: i32): void {
  const shift = (role - ROLE_LOOKALIKE) * LOOKALIKE_BITS;
  store<i32>(CELL_LOOKALIKES, load<i32>(CELL_LOOKALIKES) | (LOOKALIKE_REFUTED << shift));
}

function countLookalike(role: i32, limit: i32): void {
  const shift = (role - ROLE_LOOKALIKE) * LOOKALIKE_BITS;
  const all = load<i32>(CELL_LOOKALIKES);
  if (((all >> shift) & LOOKALIKE_REFUTED) < limit) store<i32>(CELL_LOOKALIKES, all + (1 << shift));
}

/** Whether these bytes are also a list of slots, each with a count, an item and two counts of components. */
function couldBeEquipment(start: usize, end: usize): bool {
  seek(start, end);
  for (let slot = MORE_SLOTS_BIT; slot >= MORE_SLOTS_BIT; ) {
    slot = load<u8>(take(1));
    if (fault || (slot & ~MORE_SLOTS_BIT) >= EQUIPMENT_SLOTS) return false;
    if (readVarInt() === 0) continue;
    readVarInt();
    const components = readVarInt() + readVarInt();
    if (components !== 0) return fault === 0 && components <= u32(end - cursor);
  }
  return fault === 0 && cursor === end;
}

/** Judges the fields at the cursor. They are never a fault. */
export function readLookalike(role: i32, end: usize): void {
  readVarInt();
  const vector = cursor;
  if (role - ROLE_LOOKALIKE < OLD_LOOKALIKES) take(STEPS_BYTES);
  else readVector(UNUSED, 8, 3);
  if (fault || cursor !== end) refuteLookalike(role);
  // A zero LpVec3 is also an empty list or an empty slot, so any number of them count as one.
  else if (end - vector === 1) countLookalike(role, 1);
  else if (role - ROLE_LOOKALIKE !== EQUIPMENT_LOOKALIKE || !couldBeEquipment(vector, end)) {
    countLookalike(role, LOOKALIKE_REFUTED - 1);
  }
}
