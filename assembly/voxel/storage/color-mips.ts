// Builds the coarser colours of a slot: each byte is the mean of the textured children's, rounded down.
import { highPairs, lowPairs } from '../../core/lanes';
import { CHUNK_HEIGHT } from '../layout';
import { bitmapBytes, columnBytes, columnCount, firstChild, mipCount } from './mip-shape';

/** By count, 0 to 8: `sum * RECIPROCALS[count] >> RECIPROCAL_SHIFT` is `floor(sum / count)` up to 255 * count. */
const RECIPROCALS = memory.data<u32>([
  0, 0x40004000, 0x20002000, 0x15561556, 0x10001000, 0x0ccd0ccd, 0x0aab0aab, 0x09250925, 0x08000800,
]);
const RECIPROCAL_SHIFT = 14;

/** Columns are blended in spans of up to this many, which lie in one row. */
const SPAN_COLUMNS = 32;
/** The bit positions of a span's textured voxels, as u16. Listing writes up to three entries past the last. */
const POSITIONS = memory.data(2 * (SPAN_COLUMNS * (CHUNK_HEIGHT / 2) + 3), 16);

/** The places of a span's words that have a bit set. */
const WORDS = memory.data(4 * (2 * SPAN_COLUMNS + 1), 16);

const EACH_BYTE = 0x01010101;

/**
 * Lists the set bits of `bytes` bytes, and returns the list's end. Words without any are left out first, and the others
 * give four at a time, so that no branch depends on the height of the ground.
 */
// @inline
function listBits(bitmap: usize, bytes: u32): usize {
  let wordsEnd: usize = 0;
  for (let at: u32 = 0; at < bytes; at += 8) {
    store<u32>(wordsEnd, at, WORDS);
    wordsEnd += 4 * u32(load<u64>(bitmap + at) !== 0);
  }
  let end = POSITIONS;
  for (let word: usize = 0; word < wordsEnd; word += 4) {
    const at = load<u32>(word, WORDS);
    let bits = bytes === 4 ? <u64>load<u32>(bitmap) : load<u64>(bitmap + at);
    let next = end;
    end += 2 * <u32>popcnt(bits);
    do {
      store<u16>(next, 8 * at + <u32>ctz(bits));
      bits &= bits - 1;
      store<u16>(next, 8 * at + <u32>ctz(bits), 2);
      bits &= bits - 1;
      store<u16>(next, 8 * at + <u32>ctz(bits), 4);
      bits &= bits - 1;
      store<u16>(next, 8 * at + <u32>ctz(bits), 6);
      bits &= bits - 1;
      next += 8;
    } while (bits !== 0);
  }
  return end;
}

/**
 * The sums, in pairs, of the colours that two child columns give. Two colours of each are always loaded, and those
 * past the column's count are cleared, so nothing branches on it. `counts` has the two counts, eight times each.
 *
 *   loaded   b0 g0 r0 a0 b1 g1 r1 a1 | b2 g2 r2 a2 b3 g3 r3 a3
 *   sums     b0+b1 b2+b3 g0+g1 g2+g3   r0+r1 r2+r3 a0+a1 a2+a3
 */
// @inline
function sumPairs(addresses: u64, counts: v128): v128 {
  const loaded = v128.load64_lane(usize(addresses >> 32), v128.load64_zero(usize(addresses)), 1);
  const kept = v128.and(loaded, i8x16.gt_s(counts, i8x16(0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1)));
  const byChannel = i8x16.swizzle(kept, i8x16(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
  return i32x4.add(v128.and(byChannel, i16x8(255, 255, 255, 255, 255, 255, 255, 255)), i16x8.shr_u(byChannel, 8));
}

// @inline
function storeMean(out: usize, sums: v128, count: u32): void {
  const products = i32x4.dot_i16x8_s(sums, v128.load32_splat(RECIPROCALS + (count << 2)));
  const means = i32x4.shr_u(products, RECIPROCAL_SHIFT);
  const halves = i16x8.narrow_i32x4_u(means, means);
  v128.store32_lane(out, i8x16.narrow_i16x8_u(halves, halves), 0);
}

/**
 * Writes the colours of a span of columns to `out`, and returns the address after them. `parents` is their textured
 * bits. `children` and `childOffsets` are the bits and the offset of the first column under them.
 *
 * A loop per column would end at a point that no predictor can know, so one flat loop takes the voxels of all.
 * A voxel takes 0, 1 or 2 colours from each of four child columns, which have a byte each in `counts`:
 *
 *   byte      3                 2                1                  0
 *   column    (x + 1, y + 1)    (x, y + 1)       (x + 1, y)         (x, y)
 */
// @inline
function blendSpan(
  parents: usize,
  columns: u32,
  children: usize,
  childOffsets: usize,
  childMip: u32,
  childSide: u32,
  colors: usize,
  out: usize,
): usize {
  const childBytes = columnBytes(childMip);
  const rowBytes = childSide * childBytes;
  const columnBits = 8 * columnBytes(childMip + 1);
  const end = listBits(parents, columns * columnBytes(childMip + 1));
  const colorBase = i32x4.splat(i32(colors));
  let next = out;
  let previous: u32 = 0;
  let ranks: u32 = 0;
  for (let entry = POSITIONS; entry < end; entry += 2, next += 4) {
    const position: u32 = load<u16>(entry);
    const column = position >> ctz(columnBits);
    ranks &= -(<u32>(column === previous));
    previous = column;

    const upper = children + 2 * column * childBytes + ((position & (columnBits - 1)) >> 2);
    const lower = upper + rowBytes;
    const upperBytes = <u32>load<u8>(upper) | ((<u32>load<u8>(upper + childBytes)) << 8);
    const lowerBytes = <u32>load<u8>(lower) | ((<u32>load<u8>(lower + childBytes)) << 8);
    const pairs = (upperBytes | (lowerBytes << 16)) >> ((position & 3) << 1);
    const counts = (pairs & EACH_BYTE) + ((pairs >> 1) & EACH_BYTE);

    const upperOffsets = childOffsets + 8 * column;
    const starts = v128.load64_lane(upperOffsets + 4 * childSide, v128.load64_zero(upperOffsets), 1);
    const indices = i32x4.add(starts, i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(i32x4.splat(ranks))));
    const addresses = i32x4.add(i32x4.shl(indices, 2), colorBase);
    // Counts 3 2 1 0 become 3 3 3 3 2 2 2 2 1 1 1 1 0 0 0 0.
    const fours = i8x16.swizzle(i32x4.splat(counts), i8x16(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3));
    const upperSums = sumPairs(i64x2.extract_lane(addresses, 0), lowPairs(fours, fours));
    const lowerSums = sumPairs(i64x2.extract_lane(addresses, 1), highPairs(fours, fours));
    storeMean(next, i16x8.add(upperSums, lowerSums), (counts * EACH_BYTE) >> 24);
    // A byte overflows only after the last voxel of a full column.
    ranks += counts;
  }
  return next;
}

/** `blendSpan`, with a copy for the first step: that is three quarters of the work, and its sizes are constants. */
export function blendColumns(
  parents: usize,
  columns: u32,
  children: usize,
  childOffsets: usize,
  childMip: u32,
  childSide: u32,
  colors: usize,
  out: usize,
): usize {
  if (childMip === 0) return blendSpan(parents, columns, children, childOffsets, 0, childSide, colors, out);
  return blendSpan(parents, columns, children, childOffsets, childMip, childSide, colors, out);
}

/** Needs the slot's bitmaps and offsets for all mips, and its colours of mip 0. */
export function buildColorMips(occupancy: usize, offsets: usize, colors: usize, vsid: u32): void {
  let children = occupancy;
  let childOffsets = offsets;
  let out = colors + (load<u32>(offsets + 4 * columnCount(vsid, 0)) << 2);
  for (let mip: u32 = 0; mip + 1 < mipCount(vsid); mip++) {
    const side = vsid >> mip;
    const span = min<u32>(side >> 1, SPAN_COLUMNS);
    const parents = children + 2 * bitmapBytes(vsid, mip);
    for (let column: u32 = 0; column < columnCount(vsid, mip + 1); column += span) {
      const child = firstChild(column, side >> 1);
      const spanBits = parents + column * columnBytes(mip + 1);
      const childBits = children + child * columnBytes(mip);
      out = blendColumns(spanBits, span, childBits, childOffsets + 4 * child, mip, side, colors, out);
    }
    children = parents;
    childOffsets += 4 * (columnCount(vsid, mip) + 1);
  }
}
