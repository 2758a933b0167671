// Finds the frames of a stream, or the records of a replay. The cells of layout.ts carry settings and results.
import { cursor, fault, readVarInt, seek } from '../lpvec3/cursor';
import { MAX_VARINT_BYTES } from '../lpvec3/layout.js';
import { adler32 } from './adler';
import {
  CELL_DETAILS,
  CELL_FRAME_END,
  CELL_FRAME_START,
  CELL_HAS_CHECKSUM,
  CELL_KIND,
  CELL_PACKET_BYTES,
  CELL_RECORDS,
  CELL_ROWS,
  CELL_SERVERBOUND,
  CELL_STATE,
  CELL_THRESHOLD,
  CELL_ZLIB_END,
  CELL_ZLIB_START,
  FAULT_BAD_COMPRESSION,
  FAULT_BELOW_THRESHOLD,
  FAULT_EMPTY_FRAME,
  FAULT_LONG_FRAME,
  FAULT_LONG_PACKET,
  HEAD_BYTES,
  INFLATED_HEAD,
  INFLATED_HEAD_BYTES,
  KIND_GREETING,
  KIND_OTHER,
  MAX_DETAILS,
  MAX_LENGTH_BYTES,
  MAX_PACKET_BYTES,
  MAX_ROWS,
  RECORD_HEADER_BYTES,
  STATE_HANDSHAKE,
  STATE_LOGIN,
  STATE_PLAY,
  STATUS_DEFLATED,
  STATUS_FULL,
  STATUS_OK,
  STATUS_STARVED,
} from './layout.js';
import { enterNextState, kindOf, readPacket } from './packet';
import { peekPacketId, UNKNOWN } from './peek';
import { beginRows, finishRows, walkFrames } from './walk';

/** 00 00 ff ff ends a zlib stream that was flushed but not finished, which the game accepts. No checksum reads so. */
const FLUSH_MARKER: u32 = 0xffff0000;
/** The id, a name of one letter and a UUID. */
const MIN_LOGIN_START_BYTES = 19;

let inputEnd: usize = 0;
/** The stream offset of address 0. */
let origin: f64 = 0;

/** Reads a packet of `size` bytes that is sent as a zlib stream from `start` on. */
function readDeflated(start: usize, headEnd: usize, size: u32): i32 {
  store<u32>(CELL_PACKET_BYTES, size);
  if (size > u32(MAX_PACKET_BYTES)) return FAULT_LONG_PACKET;
  if (load<i32>(CELL_SERVERBOUND) && size < load<u32>(CELL_THRESHOLD)) return FAULT_BELOW_THRESHOLD;
  const id = peekPacketId(start, headEnd, size);
  if (id !== UNKNOWN) {
    const kind = kindOf(id);
    if (kind === KIND_GREETING) enterNextState();
    if (kind === KIND_GREETING || kind === KIND_OTHER) return STATUS_OK;
  }
  store<usize>(CELL_ZLIB_START, start);
  store<usize>(CELL_ZLIB_END, headEnd);
  const isWhole = headEnd === load<usize>(CELL_FRAME_END);
  store<i32>(CELL_HAS_CHECKSUM, i32(isWhole && load<u32>(headEnd - 4) !== FLUSH_MARKER));
  return STATUS_DEFLATED;
}

/**
 * A client's stream does not say where in the login compression starts, so its frames are told apart by their form.
 * With compression, the one that matters is short, or has a zlib stream after one byte.
 */
function precedesCompression(start: usize, headEnd: usize): bool {
  if (load<i32>(CELL_STATE) === STATE_HANDSHAKE) return true;
  if (load<u8>(start) === 0) return headEnd - start >= usize(MIN_LOGIN_START_BYTES);
  return peekPacketId(start + 1, headEnd, MAX_VARINT_BYTES) === UNKNOWN;
}

// @inline
function readContent(start: usize, length: usize, sized: bool): i32 {
  const headEnd = start + min<usize>(length, HEAD_BYTES);
  if (headEnd > inputEnd) return STATUS_STARVED;
  store<usize>(CELL_FRAME_END, start + length);
  if (sized && load<i32>(CELL_STATE) <= STATE_LOGIN && load<i32>(CELL_SERVERBOUND)) {
    sized = !precedesCompression(start, headEnd);
  }
  if (!sized) return readPacket(start, headEnd, start + length, origin);
  seek(start, headEnd);
  const size = readVarInt();
  if (fault) return fault;
  return size === 0 ? readPacket(cursor, headEnd, start + length, origin) : readDeflated(cursor, headEnd, size);
}

// @inline
function readFrame(at: usize): i32 {
  let length: usize = 0;
  for (let shift = 0; shift < 7 * MAX_LENGTH_BYTES; shift += 7) {
    if (at >= inputEnd) return STATUS_STARVED;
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
  if (start > inputEnd) return STATUS_STARVED;
  const length = bswap<u32>(load<u32>(at, 4));
  store<u32>(CELL_PACKET_BYTES, length);
  if (length > u32(MAX_PACKET_BYTES)) return FAULT_LONG_PACKET;
  if (length > 0) return readContent(start, length, false);
  store<usize>(CELL_FRAME_END, start);
  return STATUS_OK;
}

function scanFrom(at: usize): i32 {
  const records = load<i32>(CELL_RECORDS) !== 0;
  let status = STATUS_OK;
  while (status === STATUS_OK && at <= inputEnd) {
    if (!records && load<i32>(CELL_STATE) === STATE_PLAY) {
      at = load<i32>(CELL_THRESHOLD) < 0 ? walkFrames<u8>(at, inputEnd) : walkFrames<u16>(at, inputEnd);
    }
    store<usize>(CELL_FRAME_START, at);
    store<i32>(CELL_KIND, KIND_OTHER);
    if (load<i32>(CELL_ROWS) === MAX_ROWS || load<i32>(CELL_DETAILS) === MAX_DETAILS) status = STATUS_FULL;
    else status = records ? readRecord(at) : readFrame(at);
    at = load<usize>(CELL_FRAME_END);
  }
  finishRows(origin);
  return status;
}

/**
 * Reads frames from `at` on into empty columns. `streamOffset` is that of `at`.
 * STATUS_OK means that the last frame is read, but ends past the input.
 */
export function scan(at: usize, end: usize, streamOffset: f64): i32 {
  inputEnd = end;
  origin = streamOffset - f64(i32(at));
  store<u32>(CELL_DETAILS, 0);
  beginRows();
  return scanFrom(at);
}

/** Goes on after STATUS_DEFLATED, once the first `length` bytes of the packet are at INFLATED_HEAD. */
export function resumeInflated(length: usize): i32 {
  const size = load<usize>(CELL_PACKET_BYTES);
  const frameEnd = load<usize>(CELL_FRAME_END);
  const headEnd = usize(INFLATED_HEAD) + min<usize>(size, INFLATED_HEAD_BYTES);
  if (usize(INFLATED_HEAD) + length < headEnd) return FAULT_BAD_COMPRESSION;
  if (length === size && load<i32>(CELL_HAS_CHECKSUM)) {
    if (load<u32>(frameEnd - 4) !== adler32(INFLATED_HEAD, headEnd)) return FAULT_BAD_COMPRESSION;
  }
  const status = readPacket(INFLATED_HEAD, headEnd, usize(INFLATED_HEAD) + size, origin);
  return status === STATUS_OK ? scanFrom(frameEnd) : status;
}
