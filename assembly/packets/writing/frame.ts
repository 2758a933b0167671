// Frames a packet as it is written. Every packet here is short enough for a length of one byte.
// A `threshold` is negative without compression, and `isOldLayout` means the packet's form from before LpVec3.
import { writeVarInt } from '../../lpvec3/cursor';
import { loadFloat, writeVector } from '../../lpvec3/scalar';
import { adler32 } from '../adler';
import { I16_STEPS } from '../layout.js';

const BUNDLE_DELIMITER_ID = 0;
/** zlib's header, then that of a final stored block: 78 01, 01. Its length and the complement follow. */
const STORED_HEADER = 0x010178;
const STORED_HEADER_BYTES = 7;

/** Returns the address of the first field. */
export function beginFrame(frame: usize, id: u32, threshold: i32): usize {
  return writeVarInt(frame + (threshold < 0 ? 1 : 2), id);
}

/** Returns the address after the frame. These packets do not shrink, so zlib's stored block is their best form. */
export function endFrame(frame: usize, end: usize, threshold: i32): usize {
  if (threshold >= 0) {
    const packet = frame + 2;
    const size = u32(end - packet);
    store<u8>(frame, 0, 1);
    if (size >= u32(threshold)) {
      const checksum = adler32(packet, end);
      memory.copy(packet + STORED_HEADER_BYTES, packet, size);
      store<u8>(frame, size, 1);
      store<u32>(packet, STORED_HEADER);
      store<u32>(packet, size | (~size << 16), 3);
      store<u32>(end, checksum, STORED_HEADER_BYTES);
      end += STORED_HEADER_BYTES + 4;
    }
  }
  store<u8>(frame, end - frame - 1);
  return end;
}

export function writeDelimiter(out: usize, threshold: i32): usize {
  return endFrame(out, beginFrame(out, BUNDLE_DELIMITER_ID, threshold), threshold);
}

/** Rounds halves up, and saturates. NaN gives 0. */
// @inline
function toI16(value: f64): i16 {
  const steps = max<f64>(i16.MIN_VALUE, min<f64>(value * I16_STEPS, i16.MAX_VALUE));
  const above = ceil(steps);
  return i16(i32(above) - i32(above - 0.5 > steps));
}

export function writeVelocity(at: usize, vector: usize, floatBytes: usize, isOldLayout: bool): usize {
  if (!isOldLayout) return writeVector(at, vector, floatBytes, false);
  for (let axis = 0; axis < 3; axis++)
    store<i16>(at + 2 * axis, bswap<i16>(toI16(loadFloat(vector, axis, floatBytes))));
  return at + 6;
}
