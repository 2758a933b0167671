// Turns INDICES into STATES. A swizzle looks up 16 bytes in a table of 16, so the palette is cut into groups of 16
// entries, each with a vector of low bytes and one of high bytes. An index outside a group gives 0 there.
import { highBytePairs, lowBytePairs } from '../core/bytes';
import { INDICES, MAX_PALETTE_WIDTH, PALETTE, SECTION_BLOCKS, STATES } from './layout';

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

/** Every index is below `entries`. The first group stores the states, and each later one adds its own to them. */
export function lookUpStates(entries: i32): void {
  splitPalette(entries);
  let lows = v128.load(GROUPS);
  let highs = v128.load(GROUPS, 16);
  for (let at: usize = 0; at < <usize>SECTION_BLOCKS; at += 16) {
    const indices = v128.load(at, INDICES);
    const low = i8x16.swizzle(lows, indices);
    const high = i8x16.swizzle(highs, indices);
    v128.store(2 * at, lowBytePairs(low, high), STATES);
    v128.store(2 * at, highBytePairs(low, high), STATES + 16);
  }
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
}
