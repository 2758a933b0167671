// The sizes of a mip's parts in a slot.
import { COLUMN_WORDS, MAX_MIPS } from '../layout';

// @inline
export function mipCount(vsid: u32): u32 {
  return min<u32>(MAX_MIPS, ctz(vsid) + 1);
}

// @inline
export function columnBytes(mip: u32): u32 {
  return max<u32>((<u32>COLUMN_WORDS * 4) >> mip, 4);
}

// @inline
export function columnCount(vsid: u32, mip: u32): u32 {
  return (vsid >> mip) * (vsid >> mip);
}

/** The bytes of one of the mip's two bitmaps. */
// @inline
export function bitmapBytes(vsid: u32, mip: u32): u32 {
  return columnCount(vsid, mip) * columnBytes(mip);
}

/** The first of the four columns under `column` of a mip that is `side` columns wide. */
// @inline
export function firstChild(column: u32, side: u32): u32 {
  return ((column & ~(side - 1)) << 2) + ((column & (side - 1)) << 1);
}
