// The colour that a solid voxel shows: its own, or else the nearest at a smaller z, or else its column's first. In a
// column without any, UNTEXTURED_COLOR. `textured` is the address of the column's bitmap.
import { COLUMN_WORDS } from '../layout';

/** The z of the voxel whose colour voxel `z` shows, or -1 if the column has none. */
export function lenderOf(textured: usize, z: i32): i32 {
  let mask: u32 = <u32>~0 >> (31 - (z & 31));
  for (let word = z >> 5; word >= 0; word--, mask = ~0) {
    const before = load<u32>(textured + 4 * word) & mask;
    if (before !== 0) return 32 * word + 31 - clz(before);
  }
  for (let word = z >> 5; word < COLUMN_WORDS; word++) {
    const after = load<u32>(textured + 4 * word);
    if (after !== 0) return 32 * word + ctz(after);
  }
  return -1;
}

/** The place of that colour among the column's, without a branch. It serves the shorter columns of mips too. */
// @inline
export function lenderRank(textured: usize, z: i32): u32 {
  // Bits up to and including the voxel's: the 64 that hold it, and each 64 before, masked rather than looped over.
  const count =
    <i32>popcnt<u64>(load<u64>(textured + ((z >> 6) << 3)) << ~(<u64>z)) +
    (<i32>popcnt<u64>(load<u64>(textured)) & ((63 - z) >> 31)) +
    (<i32>popcnt<u64>(load<u64>(textured, 8)) & ((127 - z) >> 31)) +
    (<i32>popcnt<u64>(load<u64>(textured, 16)) & ((191 - z) >> 31));
  return max<i32>(count - 1, 0);
}
