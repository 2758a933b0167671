// Copies frames from a connection with one compression threshold to a connection with another.
import { frameBytes, varIntBytes } from './frame';
import { CELL_CONSUMED, CELL_NEXT_FRAME, INPUT, MARGIN_BYTES, NEXT_UNSEEN, OUTPUT, PIECE_BYTES } from './layout.js';

/** Writes a length below 16,384, and returns the address after it. */
// @inline
function writeLength(out: usize, length: i32): usize {
  const isLong = length >= 0x80;
  store<u16>(out, isLong ? (length & 0x7f) | 0x80 | ((length >> 7) << 8) : length);
  return out + 1 + <usize>isLong;
}

/**
 * Converts short frames that are deflated on neither connection, from the start of `available` bytes up to the first
 * other one. A threshold below 0 means no compression. Returns the length of the output.
 */
export function reframe(available: i32, from: i32, to: i32): i32 {
  const end = <usize>(INPUT + available);
  const stop = <usize>(INPUT + min(available, PIECE_BYTES));
  let at: usize = INPUT;
  let out: usize = OUTPUT;
  let next = NEXT_UNSEEN;
  while (at < stop) {
    const headerBytes = varIntBytes(at);
    const bytes = frameBytes(at, headerBytes, end);
    const packet = at + headerBytes + <usize>(from >= 0);
    const packetBytes = <i32>(at + bytes - packet);
    const isShortAndWhole = packetBytes > 0 && bytes <= MARGIN_BYTES && at + bytes <= end;
    const needsZlib = (from >= 0 && load<u8>(packet - 1) !== 0) || (to >= 0 && packetBytes >= to);
    if (!isShortAndWhole || needsZlib) {
      next = bytes;
      break;
    }
    out = writeLength(out, packetBytes + <i32>(to >= 0));
    store<u8>(out, 0);
    out += <usize>(to >= 0);
    for (let i = 0; i < packetBytes; i += 16) v128.store(out + i, v128.load(packet + i));
    out += packetBytes;
    at += bytes;
  }
  store<i32>(CELL_CONSUMED, at - INPUT);
  store<i32>(CELL_NEXT_FRAME, next);
  return <i32>(out - OUTPUT);
}
