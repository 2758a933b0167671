// The step at one node, and where LOD ends a descent.
import { CELLS_CORNER, CELLS_LEFT, CELLS_MIP, START, STEPS } from '../record';

// The same for a whole search, and read at every node.
let lodCells: i32 = 0;
let mipCount: u32 = 0;

/** A view stops at the children of a node that lies `cells` of their size from the start, if the grid has that mip. */
// @inline
export function useLod(cells: i32, mips: u32): void {
  lodCells = cells;
  mipCount = mips;
}

/** Makes each block of 2 x 2 x 2 bits solid if one of them is. */
// @inline
function coarsened(mask: u64): u64 {
  let any = mask | (mask >> 1);
  any |= any >> 4;
  any |= any >> 16;
  return (any & 0x0000050500000505) * 0x00330033;
}

// @inline
function isFar(record: usize, corner: v128, mip: u32): bool {
  const cells = i32x4.sub(i32x4.shr_s(corner, mip), i32x4.shr_s(v128.load(record, START), mip));
  return mip < mipCount && v128.any_true(i32x4.ge_s(cells, i32x4.splat(lodCells)));
}

/**
 * Returns the children to open, of a node whose children have the side `1 << shift`. Where they are voxels, or far
 * enough for LOD to stop at them, there are none, and they are left as cells to try.
 */
// @inline
export function takeStep(record: usize, solid: u64, path: u64, corner: v128, shift: u32, forView: bool): u64 {
  let mip = shift;
  let children = solid;
  if (forView) {
    store<u32>(record, load<u32>(record, STEPS) + 1, STEPS);
    if (isFar(record, corner, shift + 1)) {
      children = coarsened(solid);
      mip++;
    }
  }
  if (shift !== 0 && !(forView && isFar(record, corner, mip))) {
    if (forView) store<u64>(record, 0, CELLS_LEFT);
    return children & path;
  }
  store<u64>(record, children & path, CELLS_LEFT);
  v128.store(record, corner, CELLS_CORNER);
  store<u32>(record, mip, CELLS_MIP);
  return 0;
}
