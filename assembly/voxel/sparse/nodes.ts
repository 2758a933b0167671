// Finds the nodes, masks and stored colours of a sparse chunk. `words` is the address of the occupancy buffer, `table`
// that of the chunk's sectors, and coordinates lie within the chunk.
import { RGB_MASK } from '../layout';
import {
  BLOCK_BITS,
  BLOCK_CORNER,
  BRICK_COLOR,
  BRICK_DATA,
  BRICK_FORMAT,
  BRICK_LEAVES,
  BRICK_MIXED,
  BRICK_SHIFT,
  BRICK_SIZE,
  FORMAT_FIELDS_SHIFT,
  FORMAT_PAINT_MASK,
  FORMAT_STARTS_MASK,
  FORMAT_STARTS_SHIFT,
  FORMAT_WIDTH_MASK,
  MAX_PALETTE_WIDTH,
  PAINT_ALL,
  PAINT_NONE,
  SECTOR_BRICKS,
  SECTOR_CHILDREN,
  SECTOR_SHIFT,
  SECTOR_STRIDE,
  SECTOR_WORDS,
  WORD_WIDTH,
} from './layout';

/** The bit of the child, `1 << shift` voxels a side, that holds a voxel. */
// @inline
export function childBit(x: u32, y: u32, z: u32, shift: u32): u32 {
  return ((z >> shift) & 3) | (((x >> shift) & 3) << 2) | (((y >> shift) & 3) << 4);
}

// @inline
export function hasBit(mask: u64, bit: u32): bool {
  return ((mask >> bit) & 1) !== 0;
}

// @inline
export function rankOf(mask: u64, bit: u32): u32 {
  return <u32>popcnt<u64>(mask & (((<u64>1) << bit) - 1));
}

/** The 2 x 2 x 2 bits around `bit`. */
// @inline
export function blockAround(bit: u32): u64 {
  return (<u64>BLOCK_BITS) << (bit & BLOCK_CORNER);
}

// @inline
export function sectorsAcross(vsid: u32): u32 {
  return max<u32>(vsid >> SECTOR_SHIFT, 1);
}

// @inline
export function sectorCount(vsid: u32): u32 {
  return 4 * sectorsAcross(vsid) * sectorsAcross(vsid);
}

/** The nodes that a sector points to. */
// @inline
export function storedBricks(sector: usize): u32 {
  const bricks = <u32>popcnt<u64>(load<u64>(sector, 4 * SECTOR_BRICKS));
  return load<u32>(sector, 4 * SECTOR_STRIDE) === 0 ? min<u32>(bricks, 1) : bricks;
}

// @inline
export function sectorAt(table: usize, vsid: u32, x: u32, y: u32, z: u32): usize {
  const index = (z >> SECTOR_SHIFT) + 4 * ((x >> SECTOR_SHIFT) + (y >> SECTOR_SHIFT) * sectorsAcross(vsid));
  return table + index * (4 * SECTOR_WORDS);
}

/** The address of a sector's brick, or 0 if that is all air. */
// @inline
export function brickOf(words: usize, sector: usize, bit: u32): usize {
  const bricks = load<u64>(sector, 4 * SECTOR_BRICKS);
  const word = load<u32>(sector, 4 * SECTOR_CHILDREN) + rankOf(bricks, bit) * load<u32>(sector, 4 * SECTOR_STRIDE);
  return select<usize>(words + 4 * word, 0, hasBit(bricks, bit));
}

// @inline
export function brickAt(words: usize, table: usize, vsid: u32, x: u32, y: u32, z: u32): usize {
  return brickOf(words, sectorAt(table, vsid, x, y, z), childBit(x, y, z, BRICK_SHIFT));
}

// @inline
export function dataOf(words: usize, brick: usize): usize {
  return words + 4 * load<u32>(brick, 4 * BRICK_DATA);
}

/** The words that a brick's data may take where it lies. */
// @inline
export function dataRoom(brick: usize): u32 {
  return load<u16>(brick, 4 * BRICK_SIZE + 2);
}

// @inline
export function paintOf(brick: usize): i32 {
  return load<i32>(brick, 4 * BRICK_FORMAT) & FORMAT_PAINT_MASK;
}

// @inline
export function widthOf(brick: usize): u32 {
  return load<u32>(brick, 4 * BRICK_FORMAT) & FORMAT_WIDTH_MASK;
}

// @inline
export function solidVoxels(words: usize, brick: usize, leaf: u32): u64 {
  const mixed = load<u64>(brick, 4 * BRICK_MIXED);
  if (hasBit(mixed, leaf)) return load<u64>(dataOf(words, brick) + 8 * rankOf(mixed, leaf));
  return -(<u64>hasBit(load<u64>(brick, 4 * BRICK_LEAVES), leaf));
}

// @inline
function texturedPart(words: usize, brick: usize): usize {
  return dataOf(words, brick) + 8 * <u32>popcnt<u64>(load<u64>(brick, 4 * BRICK_MIXED));
}

// @inline
export function paintedLeaves(words: usize, brick: usize): u64 {
  if (paintOf(brick) === PAINT_NONE) return 0;
  return load<u64>(paintOf(brick) === PAINT_ALL ? brick + 4 * BRICK_LEAVES : texturedPart(words, brick));
}

// @inline
export function texturedVoxels(words: usize, brick: usize, leaf: u32): u64 {
  if (paintOf(brick) === PAINT_ALL) return solidVoxels(words, brick, leaf);
  const painted = paintedLeaves(words, brick);
  return hasBit(painted, leaf) ? load<u64>(texturedPart(words, brick) + 8 * rankOf(painted, leaf), 8) : 0;
}

/** The number of the first field of a painted leaf. It means nothing at a width of 0. */
// @inline
export function firstField(words: usize, brick: usize, leaf: u32): u32 {
  const starts = (load<u32>(brick, 4 * BRICK_FORMAT) >> FORMAT_STARTS_SHIFT) & FORMAT_STARTS_MASK;
  return load<u16>(dataOf(words, brick) + 4 * starts + 2 * rankOf(paintedLeaves(words, brick), leaf));
}

// @inline
export function fieldColor(words: usize, brick: usize, field: u32): u32 {
  const width = widthOf(brick);
  const color = load<u32>(brick, 4 * BRICK_COLOR);
  if (width === 0) return color;
  const fields = dataOf(words, brick) + 4 * (load<u32>(brick, 4 * BRICK_FORMAT) >> FORMAT_FIELDS_SHIFT);
  const bits = load<u32>(fields + ((field * width) >> 3)) >> ((field * width) & 7);
  if (width <= <u32>MAX_PALETTE_WIDTH) return load<u32>(fields - 4 - 4 * (bits & ((1 << width) - 1)));
  return width === WORD_WIDTH ? bits : (bits & RGB_MASK) | (color & ~RGB_MASK);
}
