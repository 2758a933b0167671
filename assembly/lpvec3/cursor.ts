// Reads fields one after another. The first fault sticks, so a caller reads all its fields and checks once.
import { FAULT_CUT, FAULT_LONG_VARINT, MAX_VARINT_BYTES } from './layout.js';

// Other files only read these two, as the results of the functions here.
export let cursor: usize = 0;
export let fault: i32 = 0;
let limit: usize = 0;

// @inline
export function seek(start: usize, end: usize): void {
  cursor = start;
  limit = end;
  fault = 0;
}

// @inline
export function fail(cause: i32): void {
  if (fault === 0) fault = cause;
}

/** The address of the next `bytes` bytes. After a fault it may lie a little past the input. */
// @inline
export function take(bytes: usize): usize {
  const at = cursor;
  cursor = at + bytes;
  if (at + bytes > limit) fail(FAULT_CUT);
  return at;
}

/** Reads a count of items that take at least `itemBytes` each. It is 0 after a fault, so it is safe to loop over. */
export function readCount(itemBytes: u32): u32 {
  return checkedCount(readVarInt(), itemBytes);
}

export function checkedCount(count: u32, itemBytes: u32): u32 {
  if (u64(cursor) + u64(count) * itemBytes > u64(limit)) fail(FAULT_CUT);
  return fault ? 0 : count;
}

export function readVarInt(): u32 {
  let value: u32 = 0;
  for (let shift = 0; shift < 7 * MAX_VARINT_BYTES; shift += 7) {
    const byte = u32(load<u8>(take(1)));
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  // The game fetches a sixth byte before it objects, so the end of the input comes first.
  take(1);
  fail(FAULT_LONG_VARINT);
  return 0;
}

/** Returns the address after the VarInt. */
export function writeVarInt(at: usize, value: u32): usize {
  for (; value > 0x7f; value >>= 7) store<u8>(at++, value | 0x80);
  store<u8>(at, value);
  return at + 1;
}
