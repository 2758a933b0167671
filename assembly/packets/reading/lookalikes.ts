// Until a stream gives its first row, the ids that other protocols give to Set Entity Velocity are watched. If every
// packet with such an id has that packet's form, the stream is being read with the wrong protocol.
import { cursor, fault, readVarInt, take } from '../../lpvec3/cursor';
import { readVector } from '../../lpvec3/scalar';
import { CELL_LOOKALIKES, LOOKALIKE_BITS, LOOKALIKE_REFUTED, LOOKALIKE_TELLING, OLD_LOOKALIKES } from '../layout.js';
import { ROLE_LOOKALIKE } from '../roles.js';
import { STEPS_BYTES, VECTOR_BYTES } from './wire';

/** More than a packet id, an entity id and the longest vector, with the size before them. */
export const MAX_LOOKALIKE_BYTES: usize = 32;

const UNUSED = memory.data(VECTOR_BYTES, 16);

export function noteLookalike(role: i32, fits: bool): void {
  const shift = (role - ROLE_LOOKALIKE) * LOOKALIKE_BITS;
  const all = load<i32>(CELL_LOOKALIKES);
  if (!fits) store<i32>(CELL_LOOKALIKES, all | (LOOKALIKE_REFUTED << shift));
  else if (((all >> shift) & LOOKALIKE_REFUTED) < LOOKALIKE_TELLING) store<i32>(CELL_LOOKALIKES, all + (1 << shift));
}

/** Judges the fields at the cursor. They are never a fault. */
export function readLookalike(role: i32, end: usize): void {
  readVarInt();
  if (role - ROLE_LOOKALIKE < OLD_LOOKALIKES) take(STEPS_BYTES);
  else readVector(UNUSED, 8, 3);
  noteLookalike(role, fault === 0 && cursor === end);
}
