// Packs STATES again, after blocks have changed.
import { INDICES, LONGS, MAX_PALETTE_WIDTH, MAX_WIDTH, PALETTE, SECTION_BLOCKS, STATES } from './layout';

/** By state, its entry in the palette. It is never cleared: an entry counts only if the palette has that state there. */
const ENTRY_OF_STATE = memory.data(1 << MAX_WIDTH);

/** Fills PALETTE and INDICES. Returns the number of entries, or 0 if there are too many for a palette. */
export function findPalette(): i32 {
  let entries = 0;
  for (let block = 0; block < SECTION_BLOCKS; block++) {
    const state: i32 = load<u16>(2 * block, STATES);
    let entry: i32 = load<u8>(state, ENTRY_OF_STATE);
    if (entry >= entries || <i32>load<u16>(2 * entry, PALETTE) !== state) {
      if (entries === 1 << MAX_PALETTE_WIDTH) return 0;
      entry = entries++;
      store<u8>(state, entry, ENTRY_OF_STATE);
      store<u16>(2 * entry, state, PALETTE);
    }
    store<u8>(block, entry, INDICES);
  }
  return entries;
}

/** Fills LONGS from INDICES, or from STATES at a width that has no palette. */
export function packLongs(width: i32): void {
  const perLong = 64 / width;
  for (let at: usize = 0, first = 0; first < SECTION_BLOCKS; at += 8, first += perLong) {
    let long: u64 = 0;
    for (let block = min(first + perLong, SECTION_BLOCKS) - 1; block >= first; block--) {
      const value: u64 = width > MAX_PALETTE_WIDTH ? load<u16>(2 * block, STATES) : load<u8>(block, INDICES);
      long = (long << width) | value;
    }
    store<u64>(at, bswap(long), LONGS);
  }
}
