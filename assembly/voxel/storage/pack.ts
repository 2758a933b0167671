// Turns dense voxels, a colour word each and 0 for air, into a bitmap and a list of colours.
import { COLUMN_WORDS, NEUTRAL_BRIGHTNESS, RGB_MASK } from '../layout';

const COLUMN_BYTES: u32 = 4 * COLUMN_WORDS;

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

/** Gives `count` colours the neutral brightness. */
export function neutralizeColors(colors: usize, count: u32): void {
  for (let at = colors; at < colors + 4 * count; at += 16) {
    v128.store(at, v128.bitselect(v128.load(at), i32x4.splat(NEUTRAL_BRIGHTNESS << 24), i32x4.splat(RGB_MASK)));
  }
}

/**
 * The voxels of a column's word whose six neighbours are all solid. `outside` is a word of what lies beyond the chunk.
 * The voxel at z = 0 is never buried, since it has none to borrow from.
 */
// @inline
function buriedBits(at: usize, word: u32, x: u32, y: u32, vsid: u32, outside: u32): u32 {
  const bits = load<u32>(at);
  const before = (bits << 1) | (word > 0 ? load<u32>(at - 4) >> 31 : 0);
  const after = (bits >> 1) | ((word < <u32>COLUMN_WORDS - 1 ? load<u32>(at, 4) : outside) << 31);
  const rowBytes = vsid * COLUMN_BYTES;
  const alongX =
    (x > 0 ? load<u32>(at - COLUMN_BYTES) : outside) & (x < vsid - 1 ? load<u32>(at + COLUMN_BYTES) : outside);
  const alongY = (y > 0 ? load<u32>(at - rowBytes) : outside) & (y < vsid - 1 ? load<u32>(at + rowBytes) : outside);
  return before & after & alongX & alongY;
}

/**
 * `packVoxels` for only those voxels that have air beside them. They start at column `first`,
 * whose solid bits lie at `solid`, amid those of the rows before and after.
 */
export function packSurface(
  dense: usize,
  words: u32,
  bitmap: usize,
  colors: usize,
  solid: usize,
  first: u32,
  vsid: u32,
  isOutsideSolid: bool,
): u32 {
  let out = colors;
  for (let word: u32 = 0; word < words; word++) {
    const column = first + word / COLUMN_WORDS;
    const x = column & (vsid - 1);
    const y = column >> ctz(vsid);
    let bits = load<u32>(solid + 4 * word);
    if (bits !== 0) bits &= ~buriedBits(solid + 4 * word, word % COLUMN_WORDS, x, y, vsid, -(<u32>isOutsideSolid));
    store<u32>(bitmap + 4 * word, bits);
    for (; bits !== 0; bits &= bits - 1, out += 4) store<u32>(out, load<u32>(dense + 4 * (32 * word + ctz(bits))));
  }
  return <u32>(out - colors) >> 2;
}
