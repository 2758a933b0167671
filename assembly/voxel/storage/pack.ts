// Turns dense voxels, a colour word each and 0 for air, into a bitmap and a list of colours.

/** By a mask of four lanes: the swizzle that moves those lanes to the front. */
const COMPACT = memory.data(16 * 16, 16);

function fillCompactTable(): void {
  for (let mask: u32 = 1; mask < 16; mask++) {
    let at = COMPACT + 16 * mask;
    for (let lanes = mask; lanes !== 0; lanes &= lanes - 1, at += 4) {
      store<u32>(at, 0x03020100 + 0x04040404 * ctz(lanes));
    }
  }
}

// @inline
function anyOf16(at: usize): v128 {
  return v128.or(v128.or(v128.load(at), v128.load(at, 16)), v128.or(v128.load(at, 32), v128.load(at, 48)));
}

/** Packs `words * 32` voxels, and returns the number of colours. `colors` has room for a colour per voxel. */
export function packVoxels(dense: usize, words: u32, bitmap: usize, colors: usize): u32 {
  fillCompactTable();
  let out = colors;
  for (let word: u32 = 0; word < words; word++) {
    const voxels = dense + 128 * word;
    let bits: u32 = 0;
    if (v128.any_true(v128.or(anyOf16(voxels), anyOf16(voxels + 64)))) {
      for (let z: u32 = 0; z < 32; z += 4) {
        const four = v128.load(voxels + 4 * z);
        const lanes = i32x4.bitmask(i32x4.eq(four, i32x4.splat(0))) ^ 15;
        v128.store(out, i8x16.swizzle(four, v128.load(COMPACT + 16 * lanes)));
        out += 4 * popcnt(lanes);
        bits |= lanes << z;
      }
    }
    store<u32>(bitmap + 4 * word, bits);
  }
  return <u32>(out - colors) >> 2;
}
