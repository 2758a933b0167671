// Turns the columns of a brick into the masks of its 64 leaves, and back. `columns` is the address of the brick's 16
// bits in its first column; the next column is 32 bytes on, and the next row `rowBytes`.
//
// The 16 columns of four stacked leaves go into two vectors, where a lane has one nibble of each leaf:
//
//   even   c0 c2 c4 ... c14        a lane is  leaf 3 | leaf 2 | leaf 1 | leaf 0
//   odd    c1 c3 c5 ... c15
//
// Byte i of a leaf's mask is its nibble of even lane i and of odd lane i. Swapping the even lanes' nibbles 1 and 3
// with the odd lanes' 0 and 2 makes those bytes, and undoes itself:
//
//   a lane of the first is  leaf 2 | leaf 0,  and of the second  leaf 3 | leaf 1
import { COLUMN_WORDS } from '../layout';

export const COLUMN_BYTES = 4 * COLUMN_WORDS;
const LOW_NIBBLES = memory.data<u32>([0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f], 16);

// @inline
function gather(at: usize, rowBytes: u32): v128 {
  let lanes = v128.load16_lane(at, v128.load32_zero(at), 1, 2 * COLUMN_BYTES);
  lanes = v128.load16_lane(at + rowBytes, v128.load16_lane(at + rowBytes, lanes, 2), 3, 2 * COLUMN_BYTES);
  lanes = v128.load16_lane(at + 2 * rowBytes, v128.load16_lane(at + 2 * rowBytes, lanes, 4), 5, 2 * COLUMN_BYTES);
  return v128.load16_lane(at + 3 * rowBytes, v128.load16_lane(at + 3 * rowBytes, lanes, 6), 7, 2 * COLUMN_BYTES);
}

// @inline
function scatter(at: usize, rowBytes: u32, lanes: v128): void {
  v128.store16_lane(at, lanes, 0);
  v128.store16_lane(at, lanes, 1, 2 * COLUMN_BYTES);
  v128.store16_lane(at + rowBytes, lanes, 2);
  v128.store16_lane(at + rowBytes, lanes, 3, 2 * COLUMN_BYTES);
  v128.store16_lane(at + 2 * rowBytes, lanes, 4);
  v128.store16_lane(at + 2 * rowBytes, lanes, 5, 2 * COLUMN_BYTES);
  v128.store16_lane(at + 3 * rowBytes, lanes, 6);
  v128.store16_lane(at + 3 * rowBytes, lanes, 7, 2 * COLUMN_BYTES);
}

/** The bits by which the nibbles to swap differ, in the places of nibbles 0 and 2. */
// @inline
function nibbleDifference(first: v128, second: v128): v128 {
  return v128.and(v128.xor(i16x8.shr_u(first, 4), second), v128.load(LOW_NIBBLES));
}

// @inline
function pillarAt(columns: usize, rowBytes: u32, pillar: u32): usize {
  return columns + (pillar & 3) * (4 * COLUMN_BYTES) + (pillar >> 2) * 4 * rowBytes;
}

export function columnsToLeaves(columns: usize, rowBytes: u32, leaves: usize): void {
  for (let pillar: u32 = 0; pillar < 16; pillar++) {
    const at = pillarAt(columns, rowBytes, pillar);
    const even = gather(at, rowBytes);
    const odd = gather(at + COLUMN_BYTES, rowBytes);
    const difference = nibbleDifference(even, odd);
    const first = v128.xor(even, i16x8.shl(difference, 4));
    const second = v128.xor(odd, difference);
    const lowFirst = i16x8.shr_u(i16x8.shl(first, 8), 8);
    const lowSecond = i16x8.shr_u(i16x8.shl(second, 8), 8);
    v128.store(leaves + 32 * pillar, i8x16.narrow_i16x8_u(lowFirst, lowSecond));
    v128.store(leaves + 32 * pillar, i8x16.narrow_i16x8_u(i16x8.shr_u(first, 8), i16x8.shr_u(second, 8)), 16);
  }
}

export function leavesToColumns(leaves: usize, columns: usize, rowBytes: u32): void {
  for (let pillar: u32 = 0; pillar < 16; pillar++) {
    const masks = leaves + 32 * pillar;
    const first = v128.or(v128.load8x8_u(masks), i16x8.shl(v128.load8x8_u(masks, 16), 8));
    const second = v128.or(v128.load8x8_u(masks, 8), i16x8.shl(v128.load8x8_u(masks, 24), 8));
    const difference = nibbleDifference(first, second);
    const at = pillarAt(columns, rowBytes, pillar);
    scatter(at, rowBytes, v128.xor(first, i16x8.shl(difference, 4)));
    scatter(at + COLUMN_BYTES, rowBytes, v128.xor(second, difference));
  }
}
