// Counts textured voxels.
import { bitmapBytes, columnBytes, columnCount, mipCount } from './mip-shape';

// @inline
export function countColumn(column: usize, bytes: u32): u32 {
  if (bytes === 4) return popcnt(load<u32>(column));
  let count = popcnt(load<u64>(column));
  if (bytes >= 16) count += popcnt(load<u64>(column, 8));
  if (bytes === 32) count += popcnt(load<u64>(column, 16)) + popcnt(load<u64>(column, 24));
  return <u32>count;
}

/** Inlined once for each column size. Returns the total, which is also the mip's last offset. */
// @inline
function writeRunningTotals(textured: usize, bytes: u32, columns: u32, offsets: usize, first: u32): u32 {
  const end = offsets + 4 * columns;
  let total = first;
  for (let at = offsets, column = textured; at < end; at += 4, column += bytes) {
    store<u32>(at, total);
    total += countColumn(column, bytes);
  }
  store<u32>(end, total);
  return total;
}

/** Writes a slot's colour offsets for all mips, from its bitmaps. Returns the number of colours. */
export function buildColorOffsets(occupancy: usize, offsets: usize, vsid: u32): u32 {
  let textured = occupancy;
  let mipOffsets = offsets;
  let total: u32 = 0;
  for (let mip: u32 = 0; mip < mipCount(vsid); mip++) {
    const columns = columnCount(vsid, mip);
    if (mip === 0) total = writeRunningTotals(textured, 32, columns, mipOffsets, total);
    else if (mip === 1) total = writeRunningTotals(textured, 16, columns, mipOffsets, total);
    else total = writeRunningTotals(textured, columnBytes(mip), columns, mipOffsets, total);
    textured += 2 * bitmapBytes(vsid, mip);
    mipOffsets += 4 * (columns + 1);
  }
  return total;
}

/** Counts the bits in `columns` columns of a textured mip 0. Returns -1 if one of them is not solid. */
export function countTextured(textured: usize, solid: usize, columns: u32): i32 {
  let count: u32 = 0;
  let strays = i32x4.splat(0);
  const end = textured + 32 * columns;
  for (let column = textured, mask = solid; column < end; column += 32, mask += 32) {
    count += countColumn(column, 32);
    const low = v128.andnot(v128.load(column), v128.load(mask));
    const high = v128.andnot(v128.load(column, 16), v128.load(mask, 16));
    strays = v128.or(strays, v128.or(low, high));
  }
  return v128.any_true(strays) ? -1 : count;
}
