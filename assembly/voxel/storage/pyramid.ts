// The chunk-occupancy pyramid: level 0 has a bit per slot, and each bit above is the OR of up to eight below.
// `bits` is the address of the whole chunkOccupancy buffer, and `meta` that of the grid's GridStaticMeta.
import { WINDOW_START } from '../../core/layout';
import { META_CHUNK_OCC_LEVELS, META_CHUNK_OCC_MIP_OFF, META_CHUNK_OCCUPANCY_OFFSET, META_POOL_DIMS } from '../layout';
import { foldGroups, halveWide } from './halve';

// @inline
function levelAt(bits: usize, meta: usize, level: u32): usize {
  const field: u32 = level === 0 ? META_CHUNK_OCCUPANCY_OFFSET : META_CHUNK_OCC_MIP_OFF + level - 1;
  return bits + 4 * load<u32>(meta + 4 * field);
}

/** log2 of a level's cells along an axis. */
// @inline
function sideShift(meta: usize, axis: u32, level: u32): u32 {
  return max<i32>(ctz(load<u32>(meta + 4 * (META_POOL_DIMS + axis))) - level, 0);
}

/** Halves `cells` bits along the axis whose neighbours lie `1 << strideShift` bits apart. It may work in place. */
function foldAxis(source: usize, target: usize, cells: u32, strideShift: u32): void {
  const end = source + (cells >> 3);
  let out = target;
  if (cells < 64) {
    store<u32>(out, foldGroups(load<u32>(source), strideShift));
  } else if (strideShift < 6) {
    for (let at = source; at < end; at += 8, out += 4) store<u32>(out, foldGroups(load<u64>(at), strideShift));
  } else {
    const stride: u32 = 1 << (strideShift - 3);
    for (let group = source; group < end; group += 2 * stride) {
      for (let at = group; at < group + stride; at += 8, out += 8) {
        store<u64>(out, load<u64>(at) | load<u64>(at + stride));
      }
    }
  }
}

/** Any shape: one pass per axis that has more than one cell, z first. The last pass writes the target. */
function halveByAxes(source: usize, target: usize, xShift: u32, yShift: u32, zShift: u32): void {
  let from = source;
  let cells: u32 = 1 << (xShift + yShift + zShift);
  if (zShift > 0) {
    foldAxis(from, xShift + yShift > 0 ? <usize>WINDOW_START : target, cells, xShift + yShift);
    from = WINDOW_START;
    cells >>= 1;
  }
  if (yShift > 0) {
    foldAxis(from, xShift > 0 ? <usize>WINDOW_START : target, cells, xShift);
    from = WINDOW_START;
    cells >>= 1;
  }
  if (xShift > 0) foldAxis(from, target, cells, 0);
}

/** Builds all levels from level 0. Uses the staging window. */
export function buildPyramid(bits: usize, meta: usize): void {
  const levels = load<u32>(meta, 4 * META_CHUNK_OCC_LEVELS);
  for (let level: u32 = 0; level < levels; level++) {
    const source = levelAt(bits, meta, level);
    const target = levelAt(bits, meta, level + 1);
    const xShift = sideShift(meta, 0, level);
    const yShift = sideShift(meta, 1, level);
    const zShift = sideShift(meta, 2, level);
    // A row of slots along x has the form of a column of voxels along z.
    if (!halveWide(source, target, (1 << xShift) >> 3, 1 << yShift, 1 << zShift)) {
      halveByAxes(source, target, xShift, yShift, zShift);
    }
  }
}

// @inline
function bitAt(level: usize, cell: u32): u32 {
  return (load<u32>(level + ((cell >> 5) << 2)) >> cell) & 1;
}

/** Where `setSlotBit` lists the words that it changed, as indices in the buffer. */
const CHANGED_WORDS = WINDOW_START;

/** Sets a slot's bit to `value` and corrects its ancestors. Returns how many words changed; the window lists them. */
export function setSlotBit(bits: usize, meta: usize, slot: u32, value: u32): u32 {
  const levels = load<u32>(meta, 4 * META_CHUNK_OCC_LEVELS);
  let cell = slot;
  let bit = value;
  for (let level: u32 = 0; level <= levels; level++) {
    const cells = levelAt(bits, meta, level);
    if (bitAt(cells, cell) === bit) return level;
    const word = cells + ((cell >> 5) << 2);
    store<u32>(word, load<u32>(word) ^ (1 << cell));
    store<u32>(CHANGED_WORDS + 4 * level, <u32>(word - bits) >> 2);

    // The lowest bit of each coordinate tells the siblings apart. An axis of one cell has none.
    const xShift = sideShift(meta, 0, level);
    const yShift = sideShift(meta, 1, level);
    const xStep: u32 = <u32>(xShift > 0);
    const yStep: u32 = (<u32>(yShift > 0)) << xShift;
    const zStep: u32 = (<u32>(sideShift(meta, 2, level) > 0)) << (xShift + yShift);
    for (let sibling = 1; sibling < 8 && bit === 0; sibling++) {
      bit = bitAt(cells, cell ^ (sibling & 1 ? xStep : 0) ^ (sibling & 2 ? yStep : 0) ^ (sibling & 4 ? zStep : 0));
    }
    const x = cell & ((1 << xShift) - 1);
    const y = (cell >> xShift) & ((1 << yShift) - 1);
    const z = cell >> (xShift + yShift);
    cell = (x >> 1) + (((y >> 1) + ((z >> 1) << sideShift(meta, 1, level + 1))) << sideShift(meta, 0, level + 1));
  }
  return levels + 1;
}
