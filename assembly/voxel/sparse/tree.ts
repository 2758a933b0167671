// Passes over the whole tree of a chunk. `words` is the address of the occupancy buffer.
import { WINDOW_START } from '../../core/layout';
import { I32_MAX } from '../layout';
import {
  BRICK_DATA,
  BRICK_LEAVES,
  BRICK_SHIFT,
  BRICK_WORDS,
  LEAF_SHIFT,
  SECTOR_BRICKS,
  SECTOR_CHILDREN,
  SECTOR_SHIFT,
  SECTOR_WORDS,
} from './layout';
import { brickOf, dataOf, dataRoom, sectorCount, sectorsAcross, storedBricks } from './nodes';

/** Copies a tree to the words from `to` on, without the gaps that edits left. Its table comes first. */
export function compactTree(words: usize, tableWord: u32, vsid: u32, to: u32): void {
  const tableWords = sectorCount(vsid) * SECTOR_WORDS;
  const table = words + 4 * to;
  memory.copy(table, words + 4 * tableWord, 4 * tableWords);
  let next = to + tableWords;
  for (let sector = table; sector < table + 4 * tableWords; sector += 4 * SECTOR_WORDS) {
    const size = storedBricks(sector) * BRICK_WORDS;
    if (size === 0) continue;
    const nodes = words + 4 * next;
    memory.copy(nodes, words + 4 * load<u32>(sector, 4 * SECTOR_CHILDREN), 4 * size);
    store<u32>(sector, next, 4 * SECTOR_CHILDREN);
    next += size;
    for (let brick = nodes; brick < nodes + 4 * size; brick += 4 * BRICK_WORDS) {
      if (dataRoom(brick) === 0) continue;
      memory.copy(words + 4 * next, dataOf(words, brick), 4 * dataRoom(brick));
      store<u32>(brick, next, 4 * BRICK_DATA);
      next += dataRoom(brick);
    }
  }
}

/** The x, y and z of the child at `bit`, in lanes 0 to 2. */
// @inline
function childCorner(bit: u32): v128 {
  return i32x4((bit >> 2) & 3, bit >> 4, bit & 3, 0);
}

/** Leaves in the window the inclusive box of a tree's leaves, in voxels: the least x, y, z, then the greatest. */
export function measureTree(words: usize, tableWord: u32, vsid: u32): void {
  let least = i32x4.splat(I32_MAX);
  let greatest = i32x4.splat(0);
  const across = sectorsAcross(vsid);
  for (let index: u32 = 0; index < sectorCount(vsid); index++) {
    const sector = words + 4 * (tableWord + index * SECTOR_WORDS);
    const origin = i32x4.shl(i32x4((index >> 2) % across, (index >> 2) / across, index & 3, 0), SECTOR_SHIFT);
    for (let bits = load<u64>(sector, 4 * SECTOR_BRICKS); bits !== 0; bits &= bits - 1) {
      const corner = i32x4.add(origin, i32x4.shl(childCorner(<u32>ctz(bits)), BRICK_SHIFT));
      const leaves = load<u64>(brickOf(words, sector, <u32>ctz(bits)), 4 * BRICK_LEAVES);
      // The four planes of y fold into 16 bits, and their four rows of x into 4.
      const halves = <u32>leaves | <u32>(leaves >> 32);
      const plane = (halves | (halves >> 16)) & 0xffff;
      const row = (plane | (plane >> 4) | (plane >> 8) | (plane >> 12)) & 15;
      const first = i32x4(ctz(plane) >> 2, <u32>ctz(leaves) >> 4, ctz(row), 0);
      const last = i32x4((31 - clz(plane)) >> 2, (63 - <u32>clz(leaves)) >> 4, 31 - clz(row), 0);
      least = i32x4.min_s(least, i32x4.add(corner, i32x4.shl(first, LEAF_SHIFT)));
      greatest = i32x4.max_s(greatest, i32x4.add(corner, i32x4.shl(last, LEAF_SHIFT)));
    }
  }
  const lastOfLeaf = i32x4.add(greatest, i32x4.splat((1 << LEAF_SHIFT) - 1));
  v128.store(WINDOW_START, least);
  v128.store(WINDOW_START, i32x4.min_s(lastOfLeaf, i32x4(vsid - 1, vsid - 1, I32_MAX, 0)), 12);
}
