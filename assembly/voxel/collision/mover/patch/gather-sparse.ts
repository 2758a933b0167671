// Fills units from a sparse grid, a stack of leaves at a time.
import { CHUNK_HEIGHT, CHUNK_HEIGHT_SHIFT, META_VSID } from '../../../layout';
import { enqueue } from '../../../query/lanes';
import { holdsChunk, occupancy, poolIndex, sectorsOf, wordAt } from '../../../query/lookup';
import { BRICK_LEAVES, BRICK_MIXED, LEAF_SHIFT } from '../../../sparse/layout';
import { brickAt, childBit, dataOf, hasBit, rankOf } from '../../../sparse/nodes';
import { BATCH_BODIES } from '../layout';
import { UNIT_BITS, UNIT_FIRST, UNIT_LAST } from './record';

/** The voxels of a leaf that is all air, and of one that is all solid. */
const UNIFORM_LEAVES = memory.data<i64>([0, -1], 16);
const LOW_NIBBLES: u64 = u64.MAX_VALUE / 0x11;
/** Read from `3 - d` on, these are the columns and the rows of a leaf that starts at d in a unit. 128 is none. */
const COLUMNS_FROM = memory.data<u8>([128, 128, 128, 0, 1, 2, 3, 128, 128, 128], 4);
// biome-ignore format: one row a line
const ROWS_FROM = memory.data<u32>([
  0x80808080, 0x80808080, 0x80808080,
  0, 0x04040404, 0x08080808, 0x0c0c0c0c,
  0x80808080, 0x80808080, 0x80808080,
], 4);
/** A unit's address, plus 1 for the leaves of its last x, and 2 for those of its last y. */
const STACKS = memory.data(4 * (8 * BATCH_BODIES + 1), 4);

/** `solidVoxels` without a branch. A brick of air has the address 0, where memory is zero. */
// @inline
function leafAt(table: usize, vsid: u32, x: i32, y: i32, z: i32): u64 {
  const brick = brickAt(occupancy, table, vsid, x, y, z);
  const leaf = childBit(x, y, z, LEAF_SHIFT);
  const mixed = load<u64>(brick, 4 * BRICK_MIXED);
  const uniform = UNIFORM_LEAVES + 8 * u32(hasBit(load<u64>(brick, 4 * BRICK_LEAVES), leaf));
  return load<u64>(select<usize>(dataOf(occupancy, brick) + 8 * rankOf(mixed, leaf), uniform, hasBit(mixed, leaf)));
}

/** A leaf has a nibble for each column. This gives each column a byte, with the lower leaf in its low half. */
// @inline
function columnsOf(lower: u64, upper: u64): v128 {
  const even = i64x2.splat((lower & LOW_NIBBLES) | ((upper & LOW_NIBBLES) << 4));
  const odd = i64x2.splat(((lower >> 4) & LOW_NIBBLES) | (upper & ~LOW_NIBBLES));
  return i8x16.shuffle(even, odd, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

/** The stack of leaves around (x, y) from `z` to the top of the chunk at the most, as the unit's columns. */
// @inline
function stackAt(meta: usize, unit: usize, x: i32, y: i32, z: i32): v128 {
  const vsid = wordAt(meta, META_VSID);
  const shift = ctz(vsid);
  const slot = poolIndex(meta, 0, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT);
  if (holdsChunk(meta, slot, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT) === 0) return i32x4.splat(0);
  const table = sectorsOf(meta, slot);
  const inX = x & (vsid - 1);
  const inY = y & (vsid - 1);
  const height = z & (CHUNK_HEIGHT - 4);
  const lower = leafAt(table, vsid, inX, inY, height);
  const upper = height + 4 < CHUNK_HEIGHT ? leafAt(table, vsid, inX, inY, height + 4) : 0;
  let columns = i8x16.shr_u(columnsOf(lower, upper), z & 3);
  if (load<i32>(unit, UNIT_LAST + 8) - (z & ~3) >= 8 && height + 8 < CHUNK_HEIGHT) {
    columns = v128.or(columns, i8x16.shl(columnsOf(leafAt(table, vsid, inX, inY, height + 8), 0), 8 - (z & 3)));
  }
  const startX = x - (inX & 3) - load<i32>(unit, UNIT_FIRST);
  const startY = y - (inY & 3) - load<i32>(unit, UNIT_FIRST + 4);
  const sources = i8x16.add_sat_u(v128.load32_splat(COLUMNS_FROM + 3 - startX), v128.load(ROWS_FROM + 12 - 4 * startY));
  return i8x16.swizzle(columns, sources);
}

/** For a unit that lies in two chunks along z, or in chunks that are narrower than a leaf. */
function gatherSparseAcross(meta: usize, unit: usize): void {
  const inStack = min<i32>(wordAt(meta, META_VSID), 4) - 1;
  const bottom = load<i32>(unit, UNIT_FIRST + 8);
  let bits = i32x4.splat(0);
  for (let z = bottom; z <= load<i32>(unit, UNIT_LAST + 8); z = (z | (CHUNK_HEIGHT - 1)) + 1) {
    for (let y = load<i32>(unit, UNIT_FIRST + 4); y <= load<i32>(unit, UNIT_LAST + 4); y = (y | inStack) + 1) {
      for (let x = load<i32>(unit, UNIT_FIRST); x <= load<i32>(unit, UNIT_LAST); x = (x | inStack) + 1) {
        bits = v128.or(bits, i8x16.shl(stackAt(meta, unit, x, y, z), z - bottom));
      }
    }
  }
  v128.store(unit, bits, UNIT_BITS);
}

/** A unit lies in one, two or four stacks, which no branch predictor can tell. So the stacks are queued first. */
export function gatherSparse(meta: usize, queue: usize, end: usize): void {
  const isNarrow = wordAt(meta, META_VSID) < 4;
  let stacks = STACKS;
  for (; queue < end; queue += 4) {
    const unit = load<usize>(queue);
    if (isNarrow || (load<u32>(unit, UNIT_FIRST + 8) ^ load<u32>(unit, UNIT_LAST + 8)) >= <u32>CHUNK_HEIGHT) {
      gatherSparseAcross(meta, unit);
      continue;
    }
    const hasRight = ((load<u32>(unit, UNIT_FIRST) ^ load<u32>(unit, UNIT_LAST)) >> LEAF_SHIFT) & 1;
    const hasBack = ((load<u32>(unit, UNIT_FIRST + 4) ^ load<u32>(unit, UNIT_LAST + 4)) >> LEAF_SHIFT) & 1;
    stacks = enqueue(enqueue(stacks, unit, 1), unit + 1, hasRight);
    stacks = enqueue(enqueue(stacks, unit + 2, hasBack), unit + 3, hasRight & hasBack);
    v128.store(unit, i32x4.splat(0), UNIT_BITS);
  }
  for (let entry = STACKS; entry < stacks; entry += 4) {
    const sides = load<usize>(entry) & 3;
    const unit = load<usize>(entry) - sides;
    const x = load<i32>(unit + (sides & 1) * UNIT_LAST, UNIT_FIRST);
    const y = load<i32>(unit + (sides >> 1) * UNIT_LAST, UNIT_FIRST + 4);
    const bits = stackAt(meta, unit, x, y, load<i32>(unit, UNIT_FIRST + 8));
    v128.store(unit, v128.or(v128.load(unit, UNIT_BITS), bits), UNIT_BITS);
  }
}
