// Reads single cells and columns of a sparse chunk. The arguments are those of nodes.ts.
import { CHUNK_HEIGHT, COLUMN_WORDS, UNTEXTURED_COLOR } from '../layout';
import { lenderOf } from '../storage/borrowing';
import { BRICK_COLOR, BRICK_LEAVES, BRICK_SHIFT, BRICK_SIDE, LEAF_SHIFT, PAINT_NONE, SECTOR_BRICKS } from './layout';
import {
  blockAround,
  brickAt,
  brickOf,
  childBit,
  fieldColor,
  firstField,
  hasBit,
  paintedLeaves,
  paintOf,
  rankOf,
  sectorAt,
  solidVoxels,
  texturedVoxels,
} from './nodes';

const TEXTURED_COLUMN = memory.data(4 * COLUMN_WORDS, 16);
/** A leaf's coarse colour is the mean of this many of its own. */
const LEAF_SAMPLES: u32 = 4;
const EVEN_BYTES: u32 = 0x00ff00ff;

/** The bits of a mask that make up the cell of `mip` around `bit`: that bit at an even mip, its block at an odd one. */
// @inline
function cellBits(bit: u32, mip: u32): u64 {
  return select<u64>(blockAround(bit), (<u64>1) << bit, mip & 1);
}

/** Whether the cell of `mip` around a voxel is solid. */
export function isSparseSolid(words: usize, table: usize, vsid: u32, mip: u32, x: u32, y: u32, z: u32): bool {
  const sector = sectorAt(table, vsid, x, y, z);
  const bit = childBit(x, y, z, BRICK_SHIFT);
  if (mip >= <u32>BRICK_SHIFT) return (load<u64>(sector, 4 * SECTOR_BRICKS) & cellBits(bit, mip)) !== 0;
  const brick = brickOf(words, sector, bit);
  if (brick === 0) return false;
  const leaf = childBit(x, y, z, LEAF_SHIFT);
  if (mip >= <u32>LEAF_SHIFT) return (load<u64>(brick, 4 * BRICK_LEAVES) & cellBits(leaf, mip)) !== 0;
  return (solidVoxels(words, brick, leaf) & cellBits(childBit(x, y, z, 0), mip)) !== 0;
}

/** The 16 solid or textured bits that a brick has in column (x, y). */
export function brickColumn(words: usize, brick: usize, x: u32, y: u32, isSolid: bool): u32 {
  if (brick === 0 || (!isSolid && paintOf(brick) === PAINT_NONE)) return 0;
  const top = childBit(x, y, 0, LEAF_SHIFT);
  const shift = childBit(x, y, 0, 0);
  let bits: u32 = 0;
  for (let leaf: u32 = 0; leaf < 4; leaf++) {
    const voxels = isSolid ? solidVoxels(words, brick, top + leaf) : texturedVoxels(words, brick, top + leaf);
    bits |= (<u32>(voxels >> shift) & 15) << (4 * leaf);
  }
  return bits;
}

/** The colour of a textured voxel of a brick. */
// @inline
function storedColor(words: usize, brick: usize, leaf: u32, textured: u64, bit: u32): u32 {
  return fieldColor(words, brick, firstField(words, brick, leaf) + rankOf(textured, bit));
}

/** The colour that a voxel without one of its own shows. */
function borrowedColor(words: usize, table: usize, vsid: u32, x: u32, y: u32, z: u32): u32 {
  for (let top: u32 = 0; top < <u32>CHUNK_HEIGHT; top += BRICK_SIDE) {
    store<u16>(TEXTURED_COLUMN + (top >> 3), brickColumn(words, brickAt(words, table, vsid, x, y, top), x, y, false));
  }
  const lender = lenderOf(TEXTURED_COLUMN, z);
  if (lender < 0) return UNTEXTURED_COLOR;
  const brick = brickAt(words, table, vsid, x, y, lender);
  const leaf = childBit(x, y, lender, LEAF_SHIFT);
  return storedColor(words, brick, leaf, texturedVoxels(words, brick, leaf), childBit(x, y, lender, 0));
}

/** The colour word of a solid voxel. */
export function sparseColor(words: usize, table: usize, vsid: u32, x: u32, y: u32, z: u32): u32 {
  const brick = brickAt(words, table, vsid, x, y, z);
  const leaf = childBit(x, y, z, LEAF_SHIFT);
  const bit = childBit(x, y, z, 0);
  const textured = texturedVoxels(words, brick, leaf);
  if (hasBit(textured, bit)) return storedColor(words, brick, leaf, textured, bit);
  return borrowedColor(words, table, vsid, x, y, z);
}

/** The four bytes of a colour in 16 bits each, so that colours add up. */
// @inline
export function widenColor(color: u32): u64 {
  return <u64>(color & EVEN_BYTES) | ((<u64>((color >> 8) & EVEN_BYTES)) << 32);
}

/** Each byte is the mean, rounded down, of `count` widened colours. */
export function meanColor(sums: u64, count: u32): u32 {
  const blue = (<u32>sums & 0xffff) / count;
  const red = (<u32>sums >> 16) / count;
  const green = (<u32>(sums >> 32) & 0xffff) / count;
  const brightness = <u32>(sums >> 48) / count;
  return blue | (green << 8) | (red << 16) | (brightness << 24);
}

/**
 * The colour word of the solid cell of `mip`, 1 to 5, around a voxel. None is stored, so it is the mean of a few:
 *
 *   mip 1      the cell's textured voxels
 *   mip 2      LEAF_SAMPLES of the leaf's fields, evenly spaced
 *   mip 3      the first field of each painted leaf in the cell
 *   mip 4, 5   BRICK_COLOR of the voxel's brick or, if that is air, of the cell's first
 *
 * A cell without a textured voxel takes BRICK_COLOR. If its brick has none either, the voxel borrows as in mip 0.
 */
export function coarseSparseColor(words: usize, table: usize, vsid: u32, mip: u32, x: u32, y: u32, z: u32): u32 {
  const sector = sectorAt(table, vsid, x, y, z);
  const bricks = load<u64>(sector, 4 * SECTOR_BRICKS);
  const own = childBit(x, y, z, BRICK_SHIFT);
  const brick = brickOf(words, sector, hasBit(bricks, own) ? own : <u32>ctz<u64>(bricks & blockAround(own)));
  if (paintOf(brick) === PAINT_NONE) return borrowedColor(words, table, vsid, x, y, z);

  const leaf = childBit(x, y, z, LEAF_SHIFT);
  let sums: u64 = 0;
  let count: u32 = 0;
  if (mip === 1) {
    const textured = texturedVoxels(words, brick, leaf);
    for (let bits = textured & blockAround(childBit(x, y, z, 0)); bits !== 0; bits &= bits - 1, count++) {
      sums += widenColor(storedColor(words, brick, leaf, textured, <u32>ctz<u64>(bits)));
    }
  } else if (mip === 2) {
    const fields = <u32>popcnt<u64>(texturedVoxels(words, brick, leaf));
    for (; fields !== 0 && count < LEAF_SAMPLES; count++) {
      sums += widenColor(fieldColor(words, brick, firstField(words, brick, leaf) + (count * fields) / LEAF_SAMPLES));
    }
  } else if (mip === 3) {
    for (let bits = paintedLeaves(words, brick) & blockAround(leaf); bits !== 0; bits &= bits - 1, count++) {
      sums += widenColor(fieldColor(words, brick, firstField(words, brick, <u32>ctz<u64>(bits))));
    }
  }
  return count === 0 ? load<u32>(brick, 4 * BRICK_COLOR) : meanColor(sums, count);
}
