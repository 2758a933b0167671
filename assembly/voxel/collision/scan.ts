// Tries the solid voxels of a small range of cells within one chunk. `first` and `last` are [x, y, z, z], inclusive.
import { CHUNK_HEIGHT, COLUMN_WORDS, META_VSID } from '../layout';
import { bitmapsOf, occupancy, sectorsOf, solidOffset, wordAt } from '../march/lookup';
import { LEAF_SHIFT } from '../sparse/layout';
import { brickAt, childBit, solidVoxels } from '../sparse/nodes';
import { prepareTimes, tryCell } from './contact';

/** A range is scanned once no side is longer. */
export const SCAN_SIDE = 8;

// @inline
function cellOf(x: i32, y: i32, z: i32): v128 {
  return i32x4.replace_lane(i32x4.replace_lane(i32x4.splat(z), 0, x), 1, y);
}

// @inline
export function scanDense(meta: usize, slot: u32, first: v128, last: v128): void {
  const vsid = wordAt(meta, META_VSID);
  const top = i32x4.extract_lane(first, 2);
  const wanted = (2 << (i32x4.extract_lane(last, 2) - top)) - 1;
  const solid = bitmapsOf(meta, slot) + 4 * solidOffset(meta, 0) + ((top & (CHUNK_HEIGHT - 1)) >> 3);
  for (let y = i32x4.extract_lane(first, 1); y <= i32x4.extract_lane(last, 1); y++) {
    for (let x = i32x4.extract_lane(first, 0); x <= i32x4.extract_lane(last, 0); x++) {
      const column = (x & (vsid - 1)) + (y & (vsid - 1)) * vsid;
      for (
        let bits = (load<u32>(solid + 4 * COLUMN_WORDS * column) >> (top & 7)) & wanted;
        bits !== 0;
        bits &= bits - 1
      ) {
        prepareTimes();
        tryCell(cellOf(x, y, top + ctz(bits)));
      }
    }
  }
}

/** Of a leaf that starts at `start` on one axis, the layers from `first` to `last`. A layer has `bits` bits. */
// @inline
function layersOf(start: i32, first: i32, last: i32, bits: i32): u64 {
  const upToLast = u64.MAX_VALUE >> (64 - bits * (min(last - start, 3) + 1));
  return upToLast & (u64.MAX_VALUE << (bits * max(first - start, 0)));
}

// A leaf's voxel (x, y, z) is bit z + 4 x + 16 y, so the layers along z and x repeat:
const EVERY_SLICE: u64 = 0x0001000100010001;
const EVERY_ROW: u64 = EVERY_SLICE * 0x1111;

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
        for (
          let bits = solidVoxels(occupancy, brick, childBit(x, y, z, LEAF_SHIFT)) & wanted;
          bits !== 0;
          bits &= bits - 1
        ) {
          const bit = <i32>ctz(bits);
          prepareTimes();
          tryCell(i32x4.add(corner, cellOf(x + ((bit >> 2) & 3), y + (bit >> 4), z + (bit & 3))));
        }
      }
    }
  }
}
