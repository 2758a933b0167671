// Takes the values out of a section's LONGS.
//
// A long gives one vector of values. A swizzle brings the bytes that hold each value into its lane, a multiplication
// shifts each lane by its own amount, so that the value ends at the top, and one shift brings all of them down:
//
//   width 5, value 1   wire bytes 6, 7   ??????vv vvv?????   * 64   vvvvv??? ??000000   >> 11   00000000 000vvvvv
import { highBytePairs, lowBytePairs } from '../core/bytes';
import { highHalves } from '../core/lanes';
import { INDICES, LONGS, MIN_WIDTH, SECTION_BLOCKS, STATES } from './layout';

export const REVERSE_LONGS = memory.data<u8>([7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8], 16);
/** Two vectors each. */
const PICKS = memory.data(32, 16);
const FACTORS = memory.data(32, 16);

/** Fills PICKS and FACTORS for lanes of type `Lane`. A byte beyond the long gets a negative pick, which gives 0. */
function planLanes<Lane>(width: i32): void {
  const laneBytes = <i32>sizeof<Lane>();
  for (let at = 0, bit = 0; at < 32; at += laneBytes, bit += width) {
    for (let byte = 0; byte < laneBytes; byte++) store<u8>(at + byte, 7 - (bit >> 3) - byte, PICKS);
    const factor: i32 = 1 << (8 * laneBytes - width - (bit & 7));
    store<Lane>(at, <Lane>factor, FACTORS);
  }
}

function unpackNibbles(): void {
  const reverse = v128.load(REVERSE_LONGS);
  const nibble = i8x16.splat(15);
  for (let at: usize = 0; at < <usize>SECTION_BLOCKS / 2; at += 16) {
    const bytes = i8x16.swizzle(v128.load(at, LONGS), reverse);
    const even = v128.and(bytes, nibble);
    const odd = v128.and(i16x8.shr_u(bytes, 4), nibble);
    v128.store(2 * at, lowBytePairs(even, odd), INDICES);
    v128.store(2 * at, highBytePairs(even, odd), INDICES + 16);
  }
}

// @inline
function valuesOf<Lane>(long: v128, picks: v128, factors: v128, width: i32): v128 {
  return v128.shr<Lane>(v128.mul<Lane>(i8x16.swizzle(long, picks), factors), 8 * sizeof<Lane>() - width);
}

/** Fills INDICES from lanes of two bytes, or STATES from lanes of four. */
function unpackLongs<Lane>(width: i32): void {
  planLanes<Lane>(width);
  const lowPicks = v128.load(PICKS);
  const highPicks = v128.load(PICKS, 16);
  const lowFactors = v128.load(FACTORS);
  const highFactors = v128.load(FACTORS, 16);
  const perLong = 64 / width;
  for (let at: usize = 0, block = 0; block < SECTION_BLOCKS; at += 8, block += perLong) {
    const long = v128.load64_zero(at, LONGS);
    const low = valuesOf<Lane>(long, lowPicks, lowFactors, width);
    const high = valuesOf<Lane>(long, highPicks, highFactors, width);
    if (sizeof<Lane>() === 2) v128.store(block, i8x16.narrow_i16x8_u(low, high), INDICES);
    else v128.store(2 * block, i16x8.narrow_i32x4_u(low, high), STATES);
  }
}

// @inline
export function greatestLane(lanes: v128): i32 {
  let most = i8x16.max_u(lanes, highHalves(lanes, lanes));
  most = i8x16.max_u(most, i64x2.shr_u(most, 32));
  most = i8x16.max_u(most, i64x2.shr_u(most, 16));
  return i8x16.extract_lane_u(i8x16.max_u(most, i64x2.shr_u(most, 8)), 0);
}

function greatestIndex(): i32 {
  let most = i8x16.splat(0);
  for (let at: usize = 0; at < <usize>SECTION_BLOCKS; at += 64) {
    const first = i8x16.max_u(v128.load(at, INDICES), v128.load(at, INDICES + 16));
    const second = i8x16.max_u(v128.load(at, INDICES + 32), v128.load(at, INDICES + 48));
    most = i8x16.max_u(most, i8x16.max_u(first, second));
  }
  return greatestLane(most);
}

/** Fills INDICES from a section with a palette, and returns the greatest. */
export function unpackIndices(width: i32): i32 {
  if (width === MIN_WIDTH) unpackNibbles();
  else unpackLongs<u16>(width);
  return greatestIndex();
}

/** Fills STATES from a section without a palette. A value can touch three bytes, so its lane has four. */
export function unpackStates(width: i32): void {
  unpackLongs<u32>(width);
}
