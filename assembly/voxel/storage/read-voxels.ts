// Reads voxels of the open grid in bulk.
import { CHUNK_HEIGHT, COLUMN_WORDS, RGB_MASK } from '../layout';
import { colorAt, columnAt, findSlot, isSolidAt, solidOffset, vsid, vsidShift } from './open-grid';

const COLUMN_BYTES = 4 * COLUMN_WORDS;
const COVERED = memory.data(COLUMN_BYTES, 16);

/** The 0xRRGGBB of a solid voxel, or -1. */
export function readVoxel(x: i32, y: i32, z: i32): i32 {
  const slot = findSlot(x, y, z);
  return slot >= 0 && isSolidAt(slot, x, y, z) ? colorAt(slot, x, y, z) & RGB_MASK : -1;
}

export function readVoxels(xyz: usize, count: u32, out: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const at = xyz + 12 * index;
    store<i32>(out + 4 * index, readVoxel(load<i32>(at), load<i32>(at, 4), load<i32>(at, 8)));
  }
}

/** Keeps those bits of COVERED that are solid in column (x, y). */
function coverBy(x: i32, y: i32, top: i32): void {
  const slot = findSlot(x, y, top);
  const solid: usize = slot < 0 ? 0 : columnAt(slot, x, y) + solidOffset;
  for (let at = 0; at < COLUMN_BYTES; at += 8) {
    store<u64>(COVERED + at, slot < 0 ? 0 : load<u64>(COVERED + at) & load<u64>(solid + at));
  }
}

/**
 * Writes, for `count` columns from `first` on, the bitmap of the solid voxels that have no solid voxel on one of their
 * six sides. The chunk is resident, and its first voxel is (left, front, top).
 */
export function findSurface(left: i32, front: i32, top: i32, first: i32, count: i32, out: usize): void {
  const slot = findSlot(left, front, top);
  for (let index = 0; index < count; index++) {
    const x = left + ((first + index) & (vsid - 1));
    const y = front + ((first + index) >> vsidShift);
    const bits = out + index * COLUMN_BYTES;
    const own = columnAt(slot, x, y) + solidOffset;
    const low = v128.load(own);
    const high = v128.load(own, 16);
    v128.store(bits, low);
    v128.store(bits, high, 16);
    if (!v128.any_true(v128.or(low, high))) continue;

    const above = findSlot(x, y, top - 1);
    const below = findSlot(x, y, top + CHUNK_HEIGHT);
    let before = <u64>(above >= 0 && isSolidAt(above, x, y, top - 1));
    const beyond = <u64>(below >= 0 && isSolidAt(below, x, y, top + CHUNK_HEIGHT));
    for (let at = 0; at < COLUMN_BYTES; at += 8) {
      const word = load<u64>(bits + at);
      const after = at + 8 < COLUMN_BYTES ? load<u64>(bits + at, 8) : beyond;
      store<u64>(COVERED + at, ((word << 1) | before) & ((word >> 1) | (after << 63)));
      before = word >> 63;
    }
    coverBy(x - 1, y, top);
    coverBy(x + 1, y, top);
    coverBy(x, y - 1, top);
    coverBy(x, y + 1, top);
    v128.store(bits, v128.andnot(low, v128.load(COVERED)));
    v128.store(bits, v128.andnot(high, v128.load(COVERED, 16)), 16);
  }
}
