// Fills units from a sparse grid. Each step down the tree is a short pass over all stacks, so that their misses overlap.
import { lowBytePairs } from '../../../../core/bytes';
import { occupancy } from '../../../query/lookup';
import { BRICK_LEAVES, BRICK_MIXED, SECTOR_WORDS } from '../../../sparse/layout';
import { brickOf, dataOf, rankOf } from '../../../sparse/nodes';
import { STACK_LIST_BYTES } from '../layout';
import { UNIT_BITS } from './record';
import { KEY_BRICK, KEY_SECTOR, KEY_X, KEY_Y, KEY_Z, KEYS, listStacks, NODES, UNITS } from './stacks';

/** The address of each stack's upper leaf. That of the lower one ends up in NODES. */
const UPPER_LEAVES = NODES + STACK_LIST_BYTES;

/** The voxels of a leaf that is all air, and of one that is all solid. */
const UNIFORM_LEAVES = memory.data<i64>([0, -1], 16);
const LOW_NIBBLES = memory.data<u32>([0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f], 16);
/** Read from a key's x or y on, these are the leaf's columns and rows that the unit has. 128 is none. */
const COLUMNS_FROM = memory.data<u8>([128, 128, 128, 0, 1, 2, 3, 128, 128, 128], 4);
// biome-ignore format: one row a line
const ROWS_FROM = memory.data<u32>([
  0x80808080, 0x80808080, 0x80808080,
  0, 0x04040404, 0x08080808, 0x0c0c0c0c,
  0x80808080, 0x80808080, 0x80808080,
], 4);
/** By a key's z, the unit's layers for each nibble of the upper leaf. Those of the lower leaf are four vectors on. */
const LAYERS_FROM = memory.data(15 * 16, 16);
for (let at = 0; at < 15 * 16; at++) store<u8>(at, ((at & 15) << 11) >> (at >> 4), LAYERS_FROM);

function findBricks(end: usize): void {
  const words = occupancy;
  for (let at: usize = 0; at < end; at += 4) {
    const key = load<u32>(at, KEYS);
    const sector = load<usize>(at, NODES) + 4 * SECTOR_WORDS * ((key & ((1 << KEY_X) - 1)) >> KEY_SECTOR);
    store<usize>(at, brickOf(words, sector, key >> KEY_BRICK), NODES);
  }
}

/** `solidVoxels` for two leaves, without a branch. A brick of air has the address 0, where memory is zero. */
function findLeaves(end: usize): void {
  const words = occupancy;
  for (let at: usize = 0; at < end; at += 4) {
    const leaf = load<u32>(at, KEYS);
    const brick = load<usize>(at, NODES);
    const mixedLeaves = load<u64>(brick, 4 * BRICK_MIXED);
    // The bit after a brick's top leaf belongs to another stack.
    const inStack = select<u32>(1, 3, (leaf & 3) === 3);
    const mixed = u32(mixedLeaves >> leaf) & inStack;
    const solid = u32(load<u64>(brick, 4 * BRICK_LEAVES) >> leaf) & inStack;
    const masks = dataOf(words, brick) + 8 * rankOf(mixedLeaves, leaf);
    store<usize>(at, select<usize>(masks, UNIFORM_LEAVES + 8 * (solid & 1), mixed & 1), NODES);
    store<usize>(at, select<usize>(masks + 8 * (mixed & 1), UNIFORM_LEAVES + 4 * (solid & 2), mixed & 2), UPPER_LEAVES);
  }
}

/** A leaf has a nibble for each column. This gives each column a byte, with the voxels in the unit's layers. */
// @inline
function columnsOf(leaf: usize, layers: v128, lowNibbles: v128): v128 {
  const nibbles = v128.load64_zero(leaf);
  return i8x16.swizzle(layers, v128.and(lowBytePairs(nibbles, i16x8.shr_u(nibbles, 4)), lowNibbles));
}

function addLeaves(end: usize): void {
  const lowNibbles = v128.load(LOW_NIBBLES);
  for (let at: usize = 0; at < end; at += 4) {
    const key = load<u32>(at, KEYS);
    const layers = 16 * (key >> KEY_Z);
    const lower = columnsOf(load<usize>(at, NODES), v128.load(layers, LAYERS_FROM + 64), lowNibbles);
    const upper = columnsOf(load<usize>(at, UPPER_LEAVES), v128.load(layers, LAYERS_FROM), lowNibbles);
    const sources = i8x16.add_sat_u(
      v128.load32_splat((key >> KEY_X) & 7, COLUMNS_FROM),
      v128.load(4 * ((key >> KEY_Y) & 7), ROWS_FROM),
    );
    const unit = load<usize>(at, UNITS);
    v128.store(unit, v128.or(v128.load(unit, UNIT_BITS), i8x16.swizzle(v128.or(lower, upper), sources)), UNIT_BITS);
  }
}

export function gatherSparse(meta: usize, queue: usize, queueEnd: usize): void {
  const end = listStacks(meta, queue, queueEnd);
  findBricks(end);
  findLeaves(end);
  addLeaves(end);
}
