// Builds a frame of any size again, around another vector.
import { writeVarInt } from '../../lpvec3/cursor';
import { sanitize } from '../../lpvec3/scalar';
import { adler32 } from '../adler';
import { CELL_THRESHOLD, MAX_FRAME_BYTES } from '../layout.js';
import { isOldLayout } from '../reading/fields';
import { VECTOR_BYTES } from '../reading/wire';
import { ROLE_SPAWN, ROLE_VELOCITY } from '../roles.js';
import { writeVelocity } from '../writing/frame';

const FIELD = memory.data(VECTOR_BYTES, 16);
/** 78 01: deflate with a 32 kB window. */
const ZLIB_HEADER = 0x0178;
const ZLIB_OVERHEAD: u32 = 6;
const MAX_STORED_BYTES: u32 = 0xffff;
const STORED_HEADER_BYTES: u32 = 5;

// @inline
function varIntBytes(value: u32): u32 {
  return (38 - clz(value | 1)) / 7;
}

/** Encodes to FIELD in the form of the `oldBytes` that it replaces. Returns the number of bytes. */
function encodeField(role: i32, vector: usize, oldBytes: usize): usize {
  if (role === ROLE_VELOCITY || role === ROLE_SPAWN) return writeVelocity(FIELD, vector, 8, isOldLayout()) - FIELD;
  for (let axis: usize = 0; axis < 3; axis++) {
    const value = sanitize(load<f64>(vector + 8 * axis));
    if (oldBytes === usize(VECTOR_BYTES)) store<u64>(FIELD + 8 * axis, bswap<u64>(reinterpret<u64>(value)));
    else store<u32>(FIELD + 4 * axis, bswap<u32>(reinterpret<u32>(f32(value))));
  }
  return oldBytes;
}

/** Turns the packet that ends at `end` into a zlib stream of stored blocks from `out` on, and returns the stream's end. */
function wrapInZlib(out: usize, end: usize, size: u32): usize {
  const checksum = adler32(end - size, end);
  store<u16>(out, ZLIB_HEADER);
  for (out += 2; size > 0; ) {
    const bytes = min(size, MAX_STORED_BYTES);
    store<u8>(out, u8(bytes === size));
    store<u32>(out, bytes | (~bytes << 16), 1);
    memory.copy(out + STORED_HEADER_BYTES, end - size, bytes);
    out += STORED_HEADER_BYTES + bytes;
    size -= bytes;
  }
  store<u32>(out, checksum);
  return out + 4;
}

/**
 * Writes the packet from `start` to `end` as a frame, with `vector` from `field` to `fieldEnd`.
 * Returns the address after the frame, or 0 if it would be too long.
 */
export function reframe(
  out: usize,
  role: i32,
  vector: usize,
  start: usize,
  field: usize,
  fieldEnd: usize,
  end: usize,
): usize {
  const threshold = load<i32>(CELL_THRESHOLD);
  const fieldBytes = encodeField(role, vector, fieldEnd - field);
  const size = u32(field - start + fieldBytes + (end - fieldEnd));
  const isDeflated = size >= u32(threshold);
  const blocks = (size + MAX_STORED_BYTES - 1) / MAX_STORED_BYTES;
  const overhead = isDeflated ? varIntBytes(size) + ZLIB_OVERHEAD + blocks * STORED_HEADER_BYTES : u32(threshold >= 0);
  if (size + overhead > u32(MAX_FRAME_BYTES)) return 0;
  out = writeVarInt(out, size + overhead);
  // At the frame's end, from where the blocks only ever move down.
  const packet = out + overhead;
  if (threshold >= 0) out = writeVarInt(out, isDeflated ? size : 0);
  memory.copy(packet, start, field - start);
  memory.copy(packet + (field - start), FIELD, fieldBytes);
  memory.copy(packet + (field - start) + fieldBytes, fieldEnd, end - fieldEnd);
  return isDeflated ? wrapInZlib(out, packet + size, size) : packet + size;
}
