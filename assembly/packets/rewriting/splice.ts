// Offers the rows of a scan for editing, and then builds the output: the input, but for the frames of changed rows.
import { BLOCK_VECTORS, quantizeBlock, WORDS } from '../../lpvec3/quantize';
import {
  CELL_FORWARDED,
  CELL_FRAME_START,
  CELL_ROWS,
  CELL_THRESHOLD,
  ROW_ENTITY_ID,
  ROW_KIND,
  ROW_VECTOR,
} from '../layout.js';
import { isOldLayout } from '../reading/fields';
import { END_ADDRESSES, START_ADDRESSES, VECTOR_ADDRESSES } from '../reading/walk';
import { copyVector } from '../reading/wire';
import { ROLE_EXPLOSION, ROLE_SPAWN, ROLE_VELOCITY } from '../roles.js';
import { CAUSE_EXPLOSION, CAUSE_SPAWN, CAUSE_TELEPORT, CAUSE_VELOCITY } from '../tracking/layout.js';
import { writeVelocity } from '../writing/frame';
import { PACKET_ENDS, PACKET_STARTS, VECTOR_ENDS } from './edits';
import { EDIT_CAUSE_OFFSET, EDIT_DROP_OFFSET, EDIT_ENTITY_ID_OFFSET, EDIT_VECTOR, SPLICED } from './layout.js';
import { reframe } from './reframe';

/** A one-byte packet id, a four-byte entity id and the longest vector. */
const MAX_WALKED_PACKET_BYTES: u32 = 16;
const LONG_COPY_BYTES: usize = 256;

// @inline
function causeOf(role: i32): i32 {
  if (role <= ROLE_VELOCITY) return CAUSE_VELOCITY;
  return role === ROLE_SPAWN ? CAUSE_SPAWN : role === ROLE_EXPLOSION ? CAUSE_EXPLOSION : CAUSE_TELEPORT;
}

export function offerEdits(): void {
  const rows = load<usize>(CELL_ROWS);
  for (let row: usize = 0; row < rows; row++) {
    copyVector(usize(ROW_VECTOR) + row * 24, usize(EDIT_VECTOR) + row * 24);
    store<i32>(rows * EDIT_ENTITY_ID_OFFSET + row * 4, load<i32>(row * 4, ROW_ENTITY_ID), EDIT_VECTOR);
    store<u8>(rows * EDIT_CAUSE_OFFSET + row, causeOf(load<u8>(row, ROW_KIND)), EDIT_VECTOR);
    store<u8>(rows * EDIT_DROP_OFFSET + row, 0, EDIT_VECTOR);
  }
}

/** The same bits are no change, which keeps a NaN. Nor are equal numbers: scaling a zero may only flip its sign. */
// @inline
function isChanged(row: usize): bool {
  const xy = v128.load(row * 24, ROW_VECTOR);
  const yz = v128.load(row * 24, ROW_VECTOR + 8);
  const newXY = v128.load(row * 24, EDIT_VECTOR);
  const newYZ = v128.load(row * 24, EDIT_VECTOR + 8);
  const changedXY = v128.and(v128.xor(xy, newXY), f64x2.ne(xy, newXY));
  return v128.any_true(v128.or(changedXY, v128.and(v128.xor(yz, newYZ), f64x2.ne(yz, newYZ))));
}

/** Copies the input from `from` up to `stop`, and may store 31 bytes more. Returns the new end of the output. */
// @inline
function forward(out: usize, from: usize, stop: usize): usize {
  const bytes = stop - from;
  if (bytes >= LONG_COPY_BYTES) memory.copy(out, from, bytes);
  else {
    for (let i: usize = 0; i < bytes; i += 32) {
      v128.store(out + i, v128.load(from + i));
      v128.store(out + i, v128.load(from + i, 16), 16);
    }
  }
  return out + bytes;
}

/** For a row of the walk: the frame stays as it is up to its vector, but for its length of one byte. */
// @inline
function patchVelocity(out: usize, forwarded: usize, row: usize, isOld: bool): usize {
  const field = load<usize>(row * 4, VECTOR_ADDRESSES);
  out = forward(out, forwarded, field);
  const frame = out - (field - load<usize>(row * 4, START_ADDRESSES));
  const word = WORDS + 8 * (row & (BLOCK_VECTORS - 1));
  const length: usize = isOld ? 0 : load<u8>(word, 7);
  store<u64>(out, load<u64>(word));
  out = length === 0 ? writeVelocity(out, usize(EDIT_VECTOR) + row * 24, 8, isOld) : out + length;
  store<u8>(frame, out - frame - 1);
  return out;
}

/** Returns 0 if the frame would be too long. */
function rebuild(out: usize, row: usize): usize {
  const role = i32(load<u8>(row, ROW_KIND));
  const vector = usize(EDIT_VECTOR) + row * 24;
  const field = load<usize>(row * 4, VECTOR_ADDRESSES);
  if (role !== 0) {
    const start = load<usize>(row * 4, PACKET_STARTS);
    return reframe(
      out,
      role,
      vector,
      start,
      field,
      load<usize>(row * 4, VECTOR_ENDS),
      load<usize>(row * 4, PACKET_ENDS),
    );
  }
  // A frame of the walk, with compression: its packet follows a byte each of length and size.
  const end = load<usize>(row * 4, END_ADDRESSES);
  return reframe(out, ROLE_VELOCITY, vector, load<usize>(row * 4, START_ADDRESSES) + 2, field, end, end);
}

/**
 * Writes the output for the input before `stop`, which holds the rows from `firstRow` to `endRow`, at SPLICED, and
 * returns its end. If a changed frame would be too long, it stops there, sets CELL_FRAME_START and returns the
 * complement. The rows of the walk must all come in the first call after a scan.
 */
export function splice(firstRow: usize, endRow: usize, stop: usize): isize {
  const rows = load<usize>(CELL_ROWS);
  const isOld = isOldLayout();
  const canPatch = load<u32>(CELL_THRESHOLD) > MAX_WALKED_PACKET_BYTES;
  let forwarded = load<usize>(CELL_FORWARDED);
  let out = usize(SPLICED);
  for (let row = firstRow; row < endRow; row++) {
    if (!isOld && (row & (BLOCK_VECTORS - 1)) === 0) {
      quantizeBlock(usize(EDIT_VECTOR) + row * 24, min<usize>(rows - row, BLOCK_VECTORS), 8, 3);
    }
    const isDropped = load<u8>(rows * EDIT_DROP_OFFSET + row, EDIT_VECTOR) !== 0;
    if (!isDropped && !isChanged(row)) continue;
    const frame = load<usize>(row * 4, START_ADDRESSES);
    if (isDropped) out = forward(out, forwarded, frame);
    else if (canPatch && load<u8>(row, ROW_KIND) === 0) out = patchVelocity(out, forwarded, row, isOld);
    else {
      const start = forward(out, forwarded, frame);
      out = rebuild(start, row);
      if (out === 0) {
        store<usize>(CELL_FRAME_START, frame);
        return ~start;
      }
    }
    forwarded = load<usize>(row * 4, END_ADDRESSES);
  }
  store<usize>(CELL_FORWARDED, stop);
  return forward(out, forwarded, stop);
}
