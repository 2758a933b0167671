// Tries the solid voxels of a small range of cells within one chunk. `first` and `last` are [x, y, z, z], inclusive.
import { CHUNK_HEIGHT, META_VSID } from '../layout';
import { bitmapsOf, occupancy, sectorsOf, solidOffset, wordAt } from '../query/lookup';
import { LEAF_SHIFT } from '../sparse/layout';
import { COLUMN_BYTES } from '../sparse/leaves';
import { brickAt, childBit, solidVoxels } from '../sparse/nodes';
import { tryBlock } from './block';

/** A range is scanned once no side is longer. */
export const SCAN_SIDE = 8;

// @inline
function cellOf(x: i32, y: i32, z: i32): v128 {
  return i32x4.replace_lane(i32x4.replace_lane(i32x4.splat(z), 0, x), 1, y);
}

/** Of a block that starts at `start` on one axis, the layers from `first` to `last`. A layer has `bits` bits. */
// @inline
function layersOf(start: i32, first: i32, last: i32, bits: i32): u64 {
  const upToLast = u64.MAX_VALUE >> (64 - bits * (min(last - start, 3) + 1));
  return upToLast & (u64.MAX_VALUE << (bits * max(first - start, 0)));
}

// The layers of the two lower axes repeat:
const EVERY_SLICE: u64 = 0x0001000100010001;
const EVERY_ROW: u64 = EVERY_SLICE * 0x1111;

/** The voxels of three columns along y, four bits each, from bit `shift` of the byte at `at` on. */
// @inline
function sliceAt(at: usize, second: usize, third: usize, shift: i32): u64 {
  const columns = <u64>load<u16>(at) | ((<u64>load<u16>(at + second)) << 16) | ((<u64>load<u16>(at + third)) << 32);
  const nibbles = (columns >> shift) & (EVERY_SLICE * 15);
  return (nibbles | (nibbles >> 12) | (nibbles >> 24)) & 0xfff;
}

/** Takes 3 x 3 columns at a time, which hold a player's step. Those past the range repeat the last, and are masked. */
// @inline
export function scanDense(meta: usize, slot: u32, first: v128, last: v128): void {
  const vsid = wordAt(meta, META_VSID);
  const solid = bitmapsOf(meta, slot) + 4 * solidOffset(meta, 0);
  const rowBytes = vsid * COLUMN_BYTES;
  for (let x = i32x4.extract_lane(first, 0); x <= i32x4.extract_lane(last, 0); x += 3) {
    const moreX = min(i32x4.extract_lane(last, 0) - x, 2);
    for (let y = i32x4.extract_lane(first, 1); y <= i32x4.extract_lane(last, 1); y += 3) {
      const moreY = min(i32x4.extract_lane(last, 1) - y, 2);
      const second = min(moreY, 1) * rowBytes;
      const third = moreY * rowBytes;
      const columns = layersOf(0, 0, moreX, 16) & (layersOf(0, 0, moreY, 4) * EVERY_SLICE);
      for (let z = i32x4.extract_lane(first, 2); z <= i32x4.extract_lane(last, 2); z += 4) {
        const at =
          solid + (x & (vsid - 1)) * COLUMN_BYTES + (y & (vsid - 1)) * rowBytes + ((z & (CHUNK_HEIGHT - 1)) >> 3);
        const block =
          sliceAt(at, second, third, z & 7) |
          (sliceAt(at + min(moreX, 1) * COLUMN_BYTES, second, third, z & 7) << 16) |
          (sliceAt(at + moreX * COLUMN_BYTES, second, third, z & 7) << 32);
        const wanted = block & columns & (layersOf(z, z, i32x4.extract_lane(last, 2), 1) * EVERY_ROW);
        if (wanted !== 0) tryBlock(cellOf(x, y, z), wanted);
      }
    }
  }
}

/** Swaps the bits of `mask` with those `distance` above them. */
// @inline
function swapBits(bits: u64, mask: u64, distance: u64): u64 {
  const differing = (bits ^ (bits >> distance)) & mask;
  return bits ^ differing ^ (differing << distance);
}

/** A leaf's voxel (x, y, z) is bit z + 4 x + 16 y, so its nibbles are transposed. */
// @inline
function leafToBlock(leaf: u64): u64 {
  return swapBits(swapBits(leaf, 0x0000f0f00000f0f0, 12), 0x00000000ff00ff00, 24);
}

// @inline
export function scanSparse(meta: usize, slot: u32, first: v128, last: v128): void {
  const vsid = wordAt(meta, META_VSID);
  const table = sectorsOf(meta, slot);
  const inChunk = cellOf(vsid - 1, vsid - 1, CHUNK_HEIGHT - 1);
  const corner = v128.andnot(first, inChunk);
  const from = v128.and(first, inChunk);
  const to = v128.and(last, inChunk);
  for (let y = i32x4.extract_lane(from, 1) & ~3; y <= i32x4.extract_lane(to, 1); y += 4) {
    const slices = layersOf(y, i32x4.extract_lane(from, 1), i32x4.extract_lane(to, 1), 16);
    for (let x = i32x4.extract_lane(from, 0) & ~3; x <= i32x4.extract_lane(to, 0); x += 4) {
      const rows = slices & (layersOf(x, i32x4.extract_lane(from, 0), i32x4.extract_lane(to, 0), 4) * EVERY_SLICE);
      for (let z = i32x4.extract_lane(from, 2) & ~3; z <= i32x4.extract_lane(to, 2); z += 4) {
        const brick = brickAt(occupancy, table, vsid, x, y, z);
        if (brick === 0) continue;
        const wanted = rows & (layersOf(z, i32x4.extract_lane(from, 2), i32x4.extract_lane(to, 2), 1) * EVERY_ROW);
        const solid = solidVoxels(occupancy, brick, childBit(x, y, z, LEAF_SHIFT)) & wanted;
        if (solid !== 0) tryBlock(i32x4.add(corner, cellOf(x, y, z)), leafToBlock(solid));
      }
    }
  }
}
