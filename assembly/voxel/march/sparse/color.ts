import { occupancy, sparseColorWord } from '../../query/lookup';
import { LEAF_SHIFT } from '../../sparse/layout';
import { childBit, fieldColor, firstField, hasBit, rankOf, texturedVoxels } from '../../sparse/nodes';
import { BRICK, LEVEL, SLOT } from '../record';

/** The colour word at which a search has ended. Most voxels have their own, in the brick that was opened last. */
// @inline
export function colorFound(record: usize, meta: usize, x: i32, y: i32, z: i32): u32 {
  const mip = load<u32>(record, LEVEL);
  if (mip === 0) {
    const brick = load<usize>(record, BRICK);
    const leaf = childBit(x, y, z, LEAF_SHIFT);
    const bit = childBit(x, y, z, 0);
    const textured = texturedVoxels(occupancy, brick, leaf);
    if (hasBit(textured, bit))
      return fieldColor(occupancy, brick, firstField(occupancy, brick, leaf) + rankOf(textured, bit));
  }
  return sparseColorWord(meta, load<u32>(record, SLOT), mip, x, y, z);
}
