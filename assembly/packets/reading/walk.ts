// The fast path of reading: short, uncompressed frames of the play state.
//
// The walk treats every frame as a Set Entity Velocity packet and keeps the row only if it was one, so a mix of
// packets, of id lengths and of vector forms costs no mispredicted branch. Its only chain is one load of the frame
// length. It notes addresses and raw bytes; `finishRows` turns those into values, several rows a step.
import { MORE_SCALE_BIT, WORD_BYTES } from '../../lpvec3/layout.js';
import { decodePair } from '../../lpvec3/pair';
import {
  CELL_ROWS,
  KIND_VELOCITY,
  MAX_ROWS,
  ROLES,
  ROW_ENTITY_ID,
  ROW_FRAME_END,
  ROW_FRAME_START,
  ROW_KIND,
  ROW_SLOTS,
  ROW_VECTOR,
} from '../layout.js';
import { ROLE_VELOCITY } from '../roles.js';
import { isOldLayout } from './fields';
import { origin } from './input';
import { decodeSteps, STEPS_BYTES, TOP_BITS } from './wire';

/** By the first byte of an LpVec3: its length, if it has a short form. */
const VECTOR_LENGTHS = memory.data(256);

// By row: where its vector and its frame lie.
export const VECTOR_ADDRESSES = memory.data(4 * ROW_SLOTS, 16);
export const START_ADDRESSES = memory.data(4 * ROW_SLOTS, 16);
export const END_ADDRESSES = memory.data(4 * ROW_SLOTS, 16);

const SPLATS = memory.data<u32>([0x80808080, 1, 0x007f007f, 0x7f007f00, 0x40000001]);

for (let byte = 0; byte < 256; byte++) {
  store<u8>(VECTOR_LENGTHS + byte, byte === 0 ? 1 : WORD_BYTES + i32((byte & MORE_SCALE_BIT) !== 0));
}

/** Rows before this one hold their final values. */
let finishedRows: usize = 0;

// @inline
export function beginRows(): void {
  finishedRows = 0;
  store<u32>(CELL_ROWS, 0);
}

/** Not 0 unless an LpVec3 of a short form lies from `vector` to `end`. */
// @inline
export function shortVectorMisfit(vector: usize, end: usize): u32 {
  const first = u32(load<u8>(vector));
  const wrongEnd = u32((vector + usize(load<u8>(first, VECTOR_LENGTHS))) ^ end);
  return wrongEnd | ((first << 5) & u32(load<u8>(vector, WORD_BYTES)) & 0x80);
}

//   | length | 0, with compression | packet id | entity id, 1 to 4 bytes | vector, 1, 6 or 7 bytes |
//   |<---------- Prefix ---------->|
//
// Read as one number, a u8 or a u16, the prefix is below 128 only if the frame is short and not compressed.

/**
 * Returns the address of the first frame that is unusual, malformed or not whole, or for which there is no row.
 * `Form` is i16 for old velocities, and u8 for LpVec3.
 */
export function walkFrames<Prefix, Form>(at: usize, end: usize): usize {
  let slot = 4 * load<i32>(CELL_ROWS);
  while (slot < 4 * MAX_ROWS) {
    const length = usize(load<Prefix>(at));
    if (length - sizeof<Prefix>() >= 0x80 - sizeof<Prefix>()) break;
    const next = at + 1 + length;
    const role = i32(load<u8>(usize(load<u8>(at, sizeof<Prefix>())), ROLES));
    if (next > end) break;
    const idBytes = load<u32>(at, sizeof<Prefix>() + 1);
    if (role > ROLE_VELOCITY) break;
    const stops = ~idBytes & TOP_BITS;
    const vector = at + usize(ctz(stops) >> 3) + (sizeof<Prefix>() + 2);
    const misfit = sizeof<Form>() === 2 ? u32((vector + STEPS_BYTES) ^ next) : shortVectorMisfit(vector, next);
    if ((misfit | u32(stops === 0)) & -role) break;
    store<u32>(slot, idBytes, ROW_ENTITY_ID);
    store<u32>(slot, vector, VECTOR_ADDRESSES);
    store<u32>(slot, at, START_ADDRESSES);
    store<u32>(slot, next, END_ADDRESSES);
    slot += 4 * role;
    at = next;
  }
  store<i32>(CELL_ROWS, slot >> 2);
  return at;
}

// @inline
function storeOffsets(column: usize, addresses: usize, row: usize, origins: v128): void {
  const low = f64x2.convert_low_i32x4_s(v128.load64_zero(addresses + 4 * row));
  const high = f64x2.convert_low_i32x4_s(v128.load64_zero(addresses + 4 * row, 8));
  v128.store(column + 8 * row, f64x2.add(low, origins));
  v128.store(column + 8 * row, f64x2.add(high, origins), 16);
}

//   raw bytes     d  0c 1b 1a        the VarInt ends at the first byte without its top bit
//   kept          00 0c 1b 1a
//   16-bit lanes  c | b a            7 bits from each byte
//   value         c * 2^14 + b a
function finishIdsAndOffsets(rows: usize): void {
  const topBits = v128.load32_splat(SPLATS);
  const one = v128.load32_splat(SPLATS, 4);
  const evenGroups = v128.load32_splat(SPLATS, 8);
  const oddGroups = v128.load32_splat(SPLATS, 12);
  const weights = v128.load32_splat(SPLATS, 16);
  const origins = f64x2.splat(origin());
  for (let row = finishedRows; row < rows; row += 4) {
    const raw = v128.load(row << 2, ROW_ENTITY_ID);
    const stops = v128.andnot(topBits, raw);
    const kept = v128.and(raw, v128.xor(stops, i32x4.sub(stops, one)));
    const halves = v128.or(v128.and(kept, evenGroups), i32x4.shr_u(v128.and(kept, oddGroups), 1));
    v128.store(row << 2, i32x4.dot_i16x8_s(halves, weights), ROW_ENTITY_ID);
    store<u32>(row, 0x01010101 * KIND_VELOCITY, ROW_KIND);
    storeOffsets(ROW_FRAME_START, START_ADDRESSES, row, origins);
    storeOffsets(ROW_FRAME_END, END_ADDRESSES, row, origins);
  }
}

function decodeWalkedRows(rows: usize): void {
  if (isOldLayout()) {
    for (let row = finishedRows; row < rows; row++) {
      decodeSteps(load<usize>(row << 2, VECTOR_ADDRESSES), usize(ROW_VECTOR) + row * 24);
    }
  } else {
    for (let row = finishedRows; row < rows; row += 2) {
      const first = load<usize>(row << 2, VECTOR_ADDRESSES);
      decodePair<f64>(first, load<usize>(row << 2, VECTOR_ADDRESSES + 4), usize(ROW_VECTOR) + row * 24, 24);
    }
  }
  finishIdsAndOffsets(rows);
  finishedRows = rows;
}

/** Gives the rows of the walk their values. Returns the number of the next row, which counts only after `keepRow`. */
// @inline
export function finishRows(): usize {
  const rows = load<usize>(CELL_ROWS);
  if (finishedRows < rows) decodeWalkedRows(rows);
  return rows;
}

// @inline
export function keepRow(): void {
  store<usize>(CELL_ROWS, ++finishedRows);
}
