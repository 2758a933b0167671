// The bytes that a scan has at hand, and what all readers of a packet's fields ask about them.
import { cursor, fail, fault } from '../../lpvec3/cursor';
import {
  CELL_FRAME_START,
  CELL_FRAMING,
  CELL_INPUT_END,
  CELL_ORIGIN,
  FAULT_TRAILING_BYTES,
  FRAMING_RECORDS,
} from '../layout.js';

// @inline
export function inputEnd(): usize {
  return load<usize>(CELL_INPUT_END);
}

/** The stream offset of address 0. */
// @inline
export function origin(): f64 {
  return load<f64>(CELL_ORIGIN);
}

/** Whether all fields were there, and nothing after them. */
// @inline
export function endsAt(end: usize): bool {
  if (cursor !== end) fail(FAULT_TRAILING_BYTES);
  return fault === 0;
}

/** Of the record that is being read, in milliseconds. */
// @inline
export function recordTime(): u32 {
  return load<i32>(CELL_FRAMING) === FRAMING_RECORDS ? bswap<u32>(load<u32>(load<usize>(CELL_FRAME_START))) : 0;
}
