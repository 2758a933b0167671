// Builds the coarser colours of a slot: each byte is the mean of the textured children's, rounded down.
import { EVEN_GROUPS } from './halve';
import { bitmapBytes, columnBytes, columnCount, firstChild, mipCount } from './mip-shape';

/** By count, 0 to 2: keeps that many of two colours whose bytes were widened to 16 bits. */
const KEEP_COLORS = memory.data<i64>([0, 0, -1, 0, -1, -1], 16);

/** By count, 0 to 8: `sum * RECIPROCALS[count] >> RECIPROCAL_SHIFT` is `floor(sum / count)` up to 255 * count. */
const RECIPROCALS = memory.data<u32>([
  0, 0x40004000, 0x20002000, 0x15561556, 0x10001000, 0x0ccd0ccd, 0x0aab0aab, 0x09250925, 0x08000800,
]);
const RECIPROCAL_SHIFT = 14;

/** Replaces each pair of bits with the number of its set bits. */
// @inline
function pairCounts(at: usize): u64 {
  const bits = load<u64>(at);
  return bits - ((bits >> 1) & load<u64>(EVEN_GROUPS));
}

// @inline
function widened(colors: usize, count: u32): v128 {
  return v128.and(v128.load8x8_u(colors), v128.load(KEEP_COLORS + (count << 4)));
}

/**
 * Writes the colours of one column to `out`, and returns the address after them. `parent` is its textured bits.
 * `children` and `childOffsets` are the bits and the offset of the first of its four columns in the finer mip.
 *
 * Each child column is a stream of colours, from which a parent voxel takes 0, 1 or 2. Two are always loaded and
 * the rest masked, so nothing branches on the children.
 *
 *   sums  [b0 g0 r0 a0 b1 g1 r1 a1]  ->  [b0 b1 g0 g1 r0 r1 a0 a1]  -dot reciprocal->  [b g r a]
 */
// @inline
export function blendColumn(
  parent: usize,
  children: usize,
  childOffsets: usize,
  childMip: u32,
  childSide: u32,
  colors: usize,
  out: usize,
): usize {
  const childBytes = columnBytes(childMip);
  const wordMask = (1 << (columnBytes(childMip + 1) >> 2)) - 1;
  let words = ~i32x4.bitmask(i32x4.eq(v128.load(parent), i32x4.splat(0))) & wordMask;
  if (words === 0) return out;
  let next = out;
  let stream0 = colors + (load<u32>(childOffsets) << 2);
  let stream1 = colors + (load<u32>(childOffsets, 4) << 2);
  let stream2 = colors + (load<u32>(childOffsets + 4 * childSide) << 2);
  let stream3 = colors + (load<u32>(childOffsets + 4 * childSide, 4) << 2);
  do {
    const word = ctz(words);
    const upper = children + 8 * word;
    const lower = upper + childSide * childBytes;
    const counts0 = pairCounts(upper);
    const counts1 = pairCounts(upper + childBytes);
    const counts2 = pairCounts(lower);
    const counts3 = pairCounts(lower + childBytes);
    let bits = load<u32>(parent + 4 * word);
    do {
      const shift = <u64>(ctz(bits) << 1);
      const count0 = <u32>(counts0 >> shift) & 3;
      const count1 = <u32>(counts1 >> shift) & 3;
      const count2 = <u32>(counts2 >> shift) & 3;
      const count3 = <u32>(counts3 >> shift) & 3;
      const sums = i16x8.add(
        i16x8.add(widened(stream0, count0), widened(stream1, count1)),
        i16x8.add(widened(stream2, count2), widened(stream3, count3)),
      );
      stream0 += count0 << 2;
      stream1 += count1 << 2;
      stream2 += count2 << 2;
      stream3 += count3 << 2;
      const paired = i16x8.shuffle(sums, i32x4.shuffle(sums, sums, 2, 3, 2, 3), 0, 8, 1, 9, 2, 10, 3, 11);
      const reciprocal = v128.load32_splat(RECIPROCALS + ((count0 + count1 + count2 + count3) << 2));
      const means = i32x4.shr_u(i32x4.dot_i16x8_s(paired, reciprocal), RECIPROCAL_SHIFT);
      const halves = i16x8.narrow_i32x4_u(means, means);
      v128.store32_lane(next, i8x16.narrow_i16x8_u(halves, halves), 0);
      next += 4;
      bits &= bits - 1;
    } while (bits !== 0);
    words &= words - 1;
  } while (words !== 0);
  return next;
}

/** Writes the colours of the mip after `childMip`, whose textured bitmap and offsets are given. */
// @inline
function blendMip(children: usize, childOffsets: usize, colors: usize, vsid: u32, childMip: u32): void {
  const childSide = vsid >> childMip;
  const columns = columnCount(vsid, childMip + 1);
  let parent = children + 2 * bitmapBytes(vsid, childMip);
  let out = colors + (load<u32>(childOffsets + 16 * columns) << 2);
  for (let column: u32 = 0; column < columns; column++, parent += columnBytes(childMip + 1)) {
    const child = firstChild(column, childSide >> 1);
    const childBits = children + child * columnBytes(childMip);
    out = blendColumn(parent, childBits, childOffsets + 4 * child, childMip, childSide, colors, out);
  }
}

/** Needs the slot's bitmaps and offsets for all mips, and its colours of mip 0. */
export function buildColorMips(occupancy: usize, offsets: usize, colors: usize, vsid: u32): void {
  let children = occupancy;
  let childOffsets = offsets;
  for (let mip: u32 = 0; mip + 1 < mipCount(vsid); mip++) {
    // Three quarters of the work is in the first step, which gets a copy with constant column sizes.
    if (mip === 0) blendMip(children, childOffsets, colors, vsid, 0);
    else blendMip(children, childOffsets, colors, vsid, mip);
    children += 2 * bitmapBytes(vsid, mip);
    childOffsets += 4 * (columnCount(vsid, mip) + 1);
  }
}
