// One frame, record or bare packet, in any form. Each function returns a status, and sets CELL_FRAME_END if it can.
import { cursor, fault, readVarInt, seek } from '../../lpvec3/cursor';
import { MAX_VARINT_BYTES } from '../../lpvec3/layout.js';
import {
  CELL_BARE_BYTES,
  CELL_CONTENT_START,
  CELL_DECLARED_BYTES,
  CELL_FRAME_END,
  CELL_FRAMING,
  CELL_PACKET_BYTES,
  CELL_SERVERBOUND,
  CELL_STATE,
  CELL_THRESHOLD,
  FAULT_EMPTY_FRAME,
  FAULT_LONG_FRAME,
  FAULT_LONG_PACKET,
  FRAMING_FRAMES,
  FRAMING_RECORDS,
  HEAD_BYTES,
  MAX_LENGTH_BYTES,
  RECORD_HEADER_BYTES,
  STATE_HANDSHAKE,
  STATE_LOGIN,
  STATUS_OK,
  STATUS_STARVED,
} from '../layout.js';
import { ROLE_DELIMITER, ROLE_LOOKALIKE, ROLE_SKIP } from '../roles.js';
import { faultOfSize, readDeflated } from './deflated';
import { inputEnd } from './input';
import { MAX_LOOKALIKE_BYTES } from './lookalikes';
import { readPacket } from './packet';
import { peekPacketId, UNKNOWN } from './peek';
import { isSelected } from './selection';
import { notePacket, roleOf } from './states';

/** The id, a name of one letter and a UUID. */
const MIN_LOGIN_START_BYTES = 19;

/**
 * A client's stream does not say where in the login compression starts, so its frames are told apart by their form.
 * With compression, the one that matters is short, or has a zlib stream after one byte.
 */
function precedesCompression(start: usize, headEnd: usize): bool {
  if (load<i32>(CELL_STATE) === STATE_HANDSHAKE) return true;
  if (load<u8>(start) === 0) return headEnd - start >= usize(MIN_LOGIN_START_BYTES);
  return peekPacketId(start + 1, headEnd, MAX_VARINT_BYTES) === UNKNOWN;
}

/** Whether the first bytes of a head already show that the packet is skipped. Then none of them need be kept. */
function isSurelySkipped(start: usize, end: usize, sized: bool): bool {
  if (load<i32>(CELL_STATE) <= STATE_LOGIN) return false;
  seek(start, inputEnd());
  const size = sized ? readVarInt() : 0;
  if (fault || (size !== 0 && faultOfSize(size))) return false;
  const bytes = size === 0 ? end - cursor : usize(size);
  const id = size === 0 ? i32(readVarInt()) : peekPacketId(cursor, inputEnd(), size);
  if (fault || id === UNKNOWN || isSelected(id)) return false;
  const role = roleOf(id);
  if (role === ROLE_DELIMITER) notePacket(role, bytes);
  if (role < ROLE_LOOKALIKE) return role === ROLE_SKIP || role === ROLE_DELIMITER;
  // A short lookalike is waited for.
  notePacket(role, bytes);
  return bytes > MAX_LOOKALIKE_BYTES;
}

function readContent(start: usize, length: usize, sized: bool): i32 {
  const end = start + length;
  const headEnd = start + min<usize>(length, HEAD_BYTES);
  store<usize>(CELL_FRAME_END, end);
  if (headEnd > inputEnd()) return isSurelySkipped(start, end, sized) ? STATUS_OK : STATUS_STARVED;
  if (sized && load<i32>(CELL_STATE) <= STATE_LOGIN && load<i32>(CELL_SERVERBOUND)) {
    sized = !precedesCompression(start, headEnd);
  }
  seek(start, headEnd);
  const size = sized ? readVarInt() : 0;
  if (fault) return fault;
  store<usize>(CELL_CONTENT_START, cursor);
  store<u32>(CELL_DECLARED_BYTES, size);
  return size === 0
    ? readPacket(cursor, min(end, inputEnd()), end, end <= inputEnd())
    : readDeflated(cursor, headEnd, size);
}

// @inline
function readFrame(at: usize): i32 {
  let length: usize = 0;
  for (let shift = 0; shift < 7 * MAX_LENGTH_BYTES; shift += 7) {
    if (at >= inputEnd()) return STATUS_STARVED;
    const byte = usize(load<u8>(at++));
    length |= (byte & 0x7f) << shift;
    if (byte >= 0x80) continue;
    return length === 0 ? FAULT_EMPTY_FRAME : readContent(at, length, load<i32>(CELL_THRESHOLD) >= 0);
  }
  return FAULT_LONG_FRAME;
}

// @inline
function readRecord(at: usize): i32 {
  const start = at + RECORD_HEADER_BYTES;
  if (start > inputEnd()) return STATUS_STARVED;
  const length = bswap<i32>(load<i32>(at, 4));
  store<i32>(CELL_PACKET_BYTES, length);
  if (length < 0) return FAULT_LONG_PACKET;
  if (length > 0) return readContent(start, length, false);
  store<usize>(CELL_FRAME_END, start);
  return STATUS_OK;
}

// @inline
export function readNext(at: usize): i32 {
  if (at === inputEnd()) return STATUS_STARVED;
  const framing = load<i32>(CELL_FRAMING);
  if (framing === FRAMING_FRAMES) return readFrame(at);
  return framing === FRAMING_RECORDS ? readRecord(at) : readContent(at, load<usize>(CELL_BARE_BYTES), false);
}
