// What a walk needs to know of each size of cell in the grid at hand, and of its box.

import { BOX_HIGH, BOX_LOW } from '../boxes/layout';
import { CHUNK_HEIGHT, MAX_MIPS, MAX_PYRAMID_LEVELS, META_MIP_COUNT, META_VSID } from '../layout';
import { columnWords, isSparse, solidOffset, wordAt } from '../query/lookup';
import { SECTOR_SHIFT } from '../sparse/layout';

// A row for each size of cell: the mips, a sparse grid's sector, then a chunk and the levels of the pyramid.
export const SECTOR_LEVEL = MAX_MIPS;
export const CHUNK_LEVEL = SECTOR_LEVEL + 1;
export const ROW_SHIFT = 6;
export const LEVELS = memory.data((CHUNK_LEVEL + 1 + MAX_PYRAMID_LEVELS) << ROW_SHIFT, 64);
export const CHUNK_ROW = LEVELS + (CHUNK_LEVEL << ROW_SHIFT);
/** The cell's size less 1, on each axis. */
export const ROW_SIZE_MASK = 0;
/** The bits of a coordinate that tell cells of the next mip apart; none in the last mip. */
export const ROW_PARENT_MASK = 16;
// Bytes from a slot's start to the solid bitmap, and from one column to the next in x and in y.
export const ROW_SOLID = 32;
export const ROW_STRIDE_X = 36;
export const ROW_STRIDE_Y = 40;
/** The bits of a word that lie past the chunk, in mips less than 32 cells high. They end a run like solid ones. */
export const ROW_FENCE = 44;

/** The box's first and last cell. */
export const CORNERS = memory.data(32, 16);
export const ONES = memory.data<i32>([1, 1, 1, 1], 16);

// @inline
function corner(numbers: usize): v128 {
  const z = <i32>load<f64>(numbers, 16);
  return i32x4(<i32>load<f64>(numbers), <i32>load<f64>(numbers, 8), z, z);
}

export function describeLevels(box: usize, meta: usize): void {
  const vsid = wordAt(meta, META_VSID);
  const mipCount: u32 = isSparse(meta) ? 0 : wordAt(meta, META_MIP_COUNT);
  for (let mip: u32 = 0; mip < mipCount; mip++) {
    const row = LEVELS + (mip << ROW_SHIFT);
    const height = <u32>CHUNK_HEIGHT >> mip;
    v128.store(row, i32x4.splat((1 << mip) - 1), ROW_SIZE_MASK);
    v128.store(row, i32x4.splat(mip + 1 < mipCount ? -2 << mip : 0), ROW_PARENT_MASK);
    store<u32>(row, solidOffset(meta, mip) << 2, ROW_SOLID);
    store<u32>(row, columnWords(mip) << 2, ROW_STRIDE_X);
    store<u32>(row, (columnWords(mip) << 2) * (vsid >> mip), ROW_STRIDE_Y);
    store<i32>(row, height < 32 ? -1 << height : 0, ROW_FENCE);
  }
  const chunkSize = i32x4(vsid, vsid, CHUNK_HEIGHT, CHUNK_HEIGHT);
  for (let level = 0; level <= MAX_PYRAMID_LEVELS; level++) {
    v128.store(
      CHUNK_ROW + (level << ROW_SHIFT),
      i32x4.sub(i32x4.shl(chunkSize, level), v128.load(ONES)),
      ROW_SIZE_MASK,
    );
  }
  const sectorMask = v128.and(v128.load(CHUNK_ROW, ROW_SIZE_MASK), i32x4.splat((1 << SECTOR_SHIFT) - 1));
  v128.store(LEVELS + (SECTOR_LEVEL << ROW_SHIFT), sectorMask, ROW_SIZE_MASK);
  v128.store(CORNERS, corner(box + BOX_LOW * 8));
  v128.store(CORNERS, i32x4.sub(corner(box + BOX_HIGH * 8), v128.load(ONES)), 16);
}
