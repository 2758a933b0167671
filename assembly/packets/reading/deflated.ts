// Compressed packets. Most are passed over by their id. For the others the binding is asked to inflate.
import { adler32 } from '../adler';
import {
  CELL_FRAME_END,
  CELL_HAS_CHECKSUM,
  CELL_INFLATED_END,
  CELL_INFLATED_START,
  CELL_KEPT_INFLATED,
  CELL_PACKET_BYTES,
  CELL_ROLE,
  CELL_SERVERBOUND,
  CELL_THRESHOLD,
  CELL_ZLIB_END,
  CELL_ZLIB_START,
  FAULT_BAD_COMPRESSION,
  FAULT_BELOW_THRESHOLD,
  FAULT_LONG_PACKET,
  FLUSH_MARKER,
  INFLATED_HEAD,
  INFLATED_HEAD_BYTES,
  MAX_PACKET_BYTES,
  STATUS_DEFLATED,
  STATUS_OK,
  STATUS_WANTS_WHOLE,
  WORK_INFLATED,
} from '../layout.js';
import { ROLE_LOGIN, ROLE_LOGIN_SUCCESS, ROLE_SKIP } from '../roles.js';
import { inputEnd } from './input';
import { needsWhole, readPacket } from './packet';
import { peekPacketId, UNKNOWN } from './peek';
import { noteSelection } from './selection';
import { notePacket, roleOf } from './states';

const BLOCK_TYPE_BITS = 6;
/** zlib's header, and that of a stored block. */
const STORED_HEADER_BYTES = 7;
/** The packet id and the player's. */
const LOGIN_HEAD_BYTES = 6;

/** Only a server objects to a size that is not negative. */
export function faultOfSize(size: u32): i32 {
  if (!load<i32>(CELL_SERVERBOUND)) return i32(size) < 0 ? FAULT_LONG_PACKET : STATUS_OK;
  if (size > u32(MAX_PACKET_BYTES)) return FAULT_LONG_PACKET;
  return size < load<u32>(CELL_THRESHOLD) ? FAULT_BELOW_THRESHOLD : STATUS_OK;
}

function askToInflate(zlibEnd: usize, to: usize, bytes: usize): i32 {
  store<usize>(CELL_ZLIB_END, zlibEnd);
  store<i32>(
    CELL_HAS_CHECKSUM,
    i32(zlibEnd === load<usize>(CELL_FRAME_END) && load<i32>(zlibEnd - 4) !== FLUSH_MARKER),
  );
  store<usize>(CELL_INFLATED_START, to);
  store<usize>(CELL_INFLATED_END, to + bytes);
  return STATUS_DEFLATED;
}

function askForWhole(): i32 {
  const size = load<usize>(CELL_PACKET_BYTES);
  const frameEnd = load<usize>(CELL_FRAME_END);
  if (frameEnd > inputEnd()) return STATUS_WANTS_WHOLE;
  // One byte more shows a stream that is longer than declared, whose checksum is not that of the packet.
  return askToInflate(frameEnd, usize(WORK_INFLATED) + load<usize>(CELL_KEPT_INFLATED), size + 1);
}

/** Reads a packet of `size` bytes that is sent as a zlib stream from `start` on. */
export function readDeflated(start: usize, headEnd: usize, size: u32): i32 {
  store<u32>(CELL_PACKET_BYTES, size);
  store<usize>(CELL_ZLIB_START, start);
  const sizeFault = faultOfSize(size);
  if (sizeFault) return sizeFault;
  const id = peekPacketId(start, headEnd, size);
  if (id !== UNKNOWN) {
    const status = noteSelection(id);
    if (status !== STATUS_OK) return status;
    const role = roleOf(id);
    if (role === ROLE_SKIP) return STATUS_OK;
    if (role >= ROLE_LOGIN_SUCCESS && !needsWhole(role)) return notePacket(role, size);
    store<i32>(CELL_ROLE, role);
    if (size > u32(MAX_PACKET_BYTES)) return FAULT_LONG_PACKET;
    if (needsWhole(role)) return askForWhole();
    // An inflater gives nothing of a stored block before its end, which may lie past the head.
    if (role === ROLE_LOGIN && (load<u8>(start, 2) & BLOCK_TYPE_BITS) === 0) {
      const packet = start + STORED_HEADER_BYTES;
      const atHand = min(headEnd, packet + load<u16>(start, 3));
      if (packet + LOGIN_HEAD_BYTES <= atHand) return readPacket(packet, atHand, packet + size, false);
    }
  }
  return askToInflate(headEnd, INFLATED_HEAD, INFLATED_HEAD_BYTES);
}

/** Goes on with the packet, once `length` bytes of it are at CELL_INFLATED_START. */
export function readInflated(length: usize): i32 {
  const start = load<usize>(CELL_INFLATED_START);
  const size = load<usize>(CELL_PACKET_BYTES);
  const atHand = min(start + size, load<usize>(CELL_INFLATED_END));
  if (load<i32>(CELL_ROLE) === ROLE_LOGIN && start === usize(INFLATED_HEAD)) {
    // Without tracking, a Login packet is never a fault.
    if (length >= usize(LOGIN_HEAD_BYTES)) readPacket(start, start + min(length, size), start + size, false);
    return STATUS_OK;
  }
  if (start + length < atHand) return FAULT_BAD_COMPRESSION;
  if (length === size && load<i32>(CELL_HAS_CHECKSUM)) {
    if (load<u32>(load<usize>(CELL_FRAME_END) - 4) !== adler32(start, atHand)) return FAULT_BAD_COMPRESSION;
  }
  const status = readPacket(start, atHand, start + size, start !== usize(INFLATED_HEAD));
  return status === STATUS_WANTS_WHOLE ? askForWhole() : status;
}
