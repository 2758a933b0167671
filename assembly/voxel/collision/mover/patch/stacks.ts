// Lists the stacks that the units of a sparse grid lie in. A stack is a leaf and, within its brick, the leaf above.
//
// A stack's key says where it lies, in the tree and in its unit. Each axis adds its own part, so a vector makes all three:
//
//   bits   31..28   27..25   24..22   21..12   11..6   5..0
//          z        y        x        sector   brick   leaf         x, y and z: the unit's first cell less the leaf's
import { lowPairs } from '../../../../core/lanes';
import { splatZ } from '../../../../core/vectors';
import { CHUNK_HEIGHT_SHIFT, META_VSID } from '../../../layout';
import { holdsChunk, poolIndex, sectorsOf, wordAt } from '../../../query/lookup';
import { BRICK_SIDE, LEAF_SHIFT, SECTOR_SHIFT } from '../../../sparse/layout';
import { sectorsAcross } from '../../../sparse/nodes';
import { STACK_LIST_BYTES, STACK_LISTS } from '../layout';
import { UNIT_BITS, UNIT_FIRST, UNIT_LAST } from './record';
import { CHUNK_SIDES, crossesChunks, square } from './square';

export const KEYS = STACK_LISTS;
export const UNITS = KEYS + STACK_LIST_BYTES;
/** The table of the stack's chunk, to begin with. */
export const NODES = UNITS + STACK_LIST_BYTES;

export const KEY_BRICK = 6;
export const KEY_SECTOR = 12;
export const KEY_X = 22;
export const KEY_Y = 25;
export const KEY_Z = 28;

// biome-ignore format: one vector a line
const NUMBERS = memory.data<i32>([
  3, 3, 3, 3,
  48, 48, 48, 48,
  4, 16, 1, 1,
  3, 3, 7, 7,
  1 << KEY_X, 1 << KEY_Y, 1 << KEY_Z, 1 << KEY_Z,
  4 << KEY_SECTOR, 0, 1 << KEY_SECTOR, 1 << KEY_SECTOR,
  0, 0, 0, 0,
], 16);
const IN_NODE = 0;
const BRICK_BITS = 16;
const CHILD_STRIDES = 32;
/** Added to x, y and z, so that they are not negative. */
const PLACE_BIAS = 48;
const PLACE_STRIDES = 64;
// These two depend on the grid.
const SECTOR_STRIDES = 80;
const IN_CHUNK = 96;

// @inline
function number(name: i32): v128 {
  return v128.load(NUMBERS + name);
}

/** The parts of the key for a cell [x, y, z, another z], in a unit that starts at `first`. */
// @inline
function keyParts(cell: v128, first: v128): v128 {
  const inChunk = v128.and(cell, number(IN_CHUNK));
  const leaf = v128.and(i32x4.shr_u(inChunk, LEAF_SHIFT), number(IN_NODE));
  const children = v128.or(leaf, i32x4.shl(v128.and(inChunk, number(BRICK_BITS)), 2));
  const inTree = i32x4.add(
    i32x4.mul(children, number(CHILD_STRIDES)),
    i32x4.mul(i32x4.shr_u(inChunk, SECTOR_SHIFT), number(SECTOR_STRIDES)),
  );
  const place = i32x4.add(i32x4.sub(i32x4.add(first, number(PLACE_BIAS)), cell), v128.and(inChunk, number(IN_NODE)));
  return i32x4.add(inTree, i32x4.mul(place, number(PLACE_STRIDES)));
}

/** The first layer above the stack that starts with the leaf around `z`. */
// @inline
function aboveStack(z: i32): i32 {
  return min((z | 3) + 5, (z | (BRICK_SIDE - 1)) + 1);
}

/** The table of the chunk around a cell, or 0 if that has no solid voxel. */
// @inline
function tableAround(meta: usize, x: i32, y: i32, z: i32): usize {
  const shift = ctz(wordAt(meta, META_VSID));
  const slot = poolIndex(meta, 0, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT);
  return sectorsOf(meta, slot) & -holdsChunk(meta, slot, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT);
}

/** Stores four stacks, of which the caller keeps the first few. */
// @inline
function storeStacks(end: usize, keys: v128, unit: usize, table: usize): void {
  v128.store(end, keys, KEYS);
  v128.store(end, i32x4.splat(i32(unit)), UNITS);
  v128.store(end, i32x4.splat(i32(table)), NODES);
}

/** Stack by stack, for a unit that lies in several chunks. */
function listAcross(meta: usize, unit: usize, end: usize): usize {
  const inLeaf = min<i32>(wordAt(meta, META_VSID), 4) - 1;
  for (let z = load<i32>(unit, UNIT_FIRST + 8); z <= load<i32>(unit, UNIT_LAST + 8); z = aboveStack(z)) {
    for (let y = load<i32>(unit, UNIT_FIRST + 4); y <= load<i32>(unit, UNIT_LAST + 4); y = (y | inLeaf) + 1) {
      for (let x = load<i32>(unit, UNIT_FIRST); x <= load<i32>(unit, UNIT_LAST); x = (x | inLeaf) + 1) {
        const table = tableAround(meta, x, y, z);
        const parts = keyParts(i32x4(x, y, z, z), v128.load(unit, UNIT_FIRST));
        const key = i32x4.extract_lane(parts, 0) + i32x4.extract_lane(parts, 1) + i32x4.extract_lane(parts, 2);
        storeStacks(end, i32x4.splat(key), unit, table);
        end += 4 * u32(table !== 0);
      }
    }
  }
  return end;
}

/**
 * Clears the queued units, and returns the end of the lists. A unit lies in one, two or four stacks side by side, and as
 * many may lie above them. No branch predictor can tell, so all are stored, in an order that serves every case:
 *
 *   x   first   last   last    first
 *   y   first   last   first   last
 */
export function listStacks(meta: usize, queue: usize, queueEnd: usize): usize {
  store<i32>(NUMBERS, (4 * sectorsAcross(wordAt(meta, META_VSID))) << KEY_SECTOR, SECTOR_STRIDES + 4);
  v128.store(NUMBERS, i32x4.sub(square(CHUNK_SIDES), i32x4.splat(1)), IN_CHUNK);
  let end: usize = 0;
  for (; queue < queueEnd; queue += 4) {
    const unit = load<usize>(queue);
    v128.store(unit, i32x4.splat(0), UNIT_BITS);
    if (crossesChunks(unit)) {
      end = listAcross(meta, unit, end);
      continue;
    }
    const x = load<i32>(unit, UNIT_FIRST);
    const y = load<i32>(unit, UNIT_FIRST + 4);
    const z = load<i32>(unit, UNIT_FIRST + 8);
    const table = tableAround(meta, x, y, z);
    const hasRight = ((x ^ load<i32>(unit, UNIT_LAST)) >> LEAF_SHIFT) & 1;
    const hasBack = ((y ^ load<i32>(unit, UNIT_LAST + 4)) >> LEAF_SHIFT) & 1;
    const bytes = (4 * u32(table !== 0)) << (hasRight + hasBack);
    const first = v128.load(unit, UNIT_FIRST);
    const low = keyParts(i32x4.replace_lane(first, 3, aboveStack(z)), first);
    const sides = lowPairs(low, keyParts(v128.load(unit, UNIT_LAST), first));
    const across = i32x4.add(v128.shuffle<i32>(sides, sides, 0, 1, 1, 0), v128.shuffle<i32>(sides, sides, 2, 3, 2, 3));
    storeStacks(end, i32x4.add(across, splatZ(low)), unit, table);
    end += bytes;
    storeStacks(end, i32x4.add(across, v128.shuffle<i32>(low, low, 3, 3, 3, 3)), unit, table);
    end += bytes & -i32(aboveStack(z) <= load<i32>(unit, UNIT_LAST + 8));
  }
  return end;
}
