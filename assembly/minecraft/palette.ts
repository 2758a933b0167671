// Turns a section that has a palette into STATES.
//
// A swizzle looks up 16 bytes in a table of 16, so the palette is cut into groups of 16
// entries, each with a vector of low bytes and one of high bytes. An index outside a group gives 0 there.
import { highBytePairs, lowBytePairs } from '../core/bytes';
import { INDICES, LONGS, MAX_PALETTE_WIDTH, MIN_WIDTH, PALETTE, SECTION_BLOCKS, STATES } from './layout';
import { greatestLane, REVERSE_LONGS, unpackIndices } from './unpack';

const GROUP_ENTRIES = 16;
const GROUP_BYTES = 32;
const GROUPS = memory.data(2 << MAX_PALETTE_WIDTH, 16);

function splitPalette(entries: i32): void {
  const lowByte = i16x8.splat(255);
  for (let at = 0; at < 2 * entries; at += GROUP_BYTES) {
    const first = v128.load(at, PALETTE);
    const second = v128.load(at, PALETTE + 16);
    v128.store(at, i8x16.narrow_i16x8_u(v128.and(first, lowByte), v128.and(second, lowByte)), GROUPS);
    v128.store(at, i8x16.narrow_i16x8_u(i16x8.shr_u(first, 8), i16x8.shr_u(second, 8)), GROUPS + 16);
  }
}

// @inline
function storeStates(block: usize, indices: v128, lows: v128, highs: v128): void {
  const low = i8x16.swizzle(lows, indices);
  const high = i8x16.swizzle(highs, indices);
  v128.store(2 * block, lowBytePairs(low, high), STATES);
  v128.store(2 * block, highBytePairs(low, high), STATES + 16);
}

/** Most sections have 4 bits a block and so one group, and go from LONGS to STATES in one pass. */
function lookUpNibbles(): i32 {
  const lows = v128.load(GROUPS);
  const highs = v128.load(GROUPS, 16);
  const reverse = v128.load(REVERSE_LONGS);
  const nibble = i8x16.splat(15);
  let most = i8x16.splat(0);
  for (let at: usize = 0; at < <usize>SECTION_BLOCKS / 2; at += 16) {
    const bytes = i8x16.swizzle(v128.load(at, LONGS), reverse);
    const even = v128.and(bytes, nibble);
    const odd = v128.and(i16x8.shr_u(bytes, 4), nibble);
    most = i8x16.max_u(most, i8x16.max_u(even, odd));
    storeStates(2 * at, lowBytePairs(even, odd), lows, highs);
    storeStates(2 * at + 16, highBytePairs(even, odd), lows, highs);
  }
  return greatestLane(most);
}

/**
 * Returns the greatest index. The states mean nothing unless that is below `entries`. The first group stores them, and
 * each later one adds its own.
 */
export function lookUpStates(width: i32, entries: i32): i32 {
  splitPalette(entries);
  if (width === MIN_WIDTH) return lookUpNibbles();
  const greatest = unpackIndices(width);
  let lows = v128.load(GROUPS);
  let highs = v128.load(GROUPS, 16);
  for (let at: usize = 0; at < <usize>SECTION_BLOCKS; at += 16) storeStates(at, v128.load(at, INDICES), lows, highs);
  for (let first = GROUP_ENTRIES; first < entries; first += GROUP_ENTRIES) {
    lows = v128.load(2 * first, GROUPS);
    highs = v128.load(2 * first, GROUPS + 16);
    const firsts = i8x16.splat(<i8>first);
    for (let at: usize = 0; at < <usize>SECTION_BLOCKS; at += 16) {
      const indices = i8x16.sub(v128.load(at, INDICES), firsts);
      const low = i8x16.swizzle(lows, indices);
      const high = i8x16.swizzle(highs, indices);
      v128.store(2 * at, v128.or(v128.load(2 * at, STATES), lowBytePairs(low, high)), STATES);
      v128.store(2 * at, v128.or(v128.load(2 * at, STATES + 16), highBytePairs(low, high)), STATES + 16);
    }
  }
  return greatest;
}
