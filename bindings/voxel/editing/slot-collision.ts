import { CHUNK_HEIGHT_SHIFT } from '../../../assembly/voxel/layout.js';
import { type ErrorPlace, KinevoxError } from '../../core/errors.js';
import { formatTriple } from '../geometry/arguments.js';
import type { Bounds } from '../geometry/bounds.js';
import type { Pool } from '../storage/pool.js';
import type { Triple } from '../types.js';

/** The chunk of the voxel whose x is `voxel[at]`. */
export function chunkOf({ vsidShift }: Pool, voxel: ArrayLike<number>, at = 0): Triple {
  return [voxel[at] >> vsidShift, voxel[at + 1] >> vsidShift, voxel[at + 2] >> CHUNK_HEIGHT_SHIFT];
}

/** Names a pool that holds the resident chunks together with all of `voxels`. */
export function slotCollision(
  pool: Pool,
  chunk: Triple,
  other: Triple,
  voxels: Bounds,
  place?: ErrorPlace,
): KinevoxError {
  const { poolDims: present, aabbMin, aabbMax } = pool.meta;
  const [min, max] = [chunkOf(pool, voxels.min), chunkOf(pool, voxels.max)];
  const poolDims = present.map((side, axis) => {
    const span = Math.max(max[axis], aabbMax[axis]) - Math.min(min[axis], aabbMin[axis]) + 1;
    return Math.max(side, 2 ** (32 - Math.clz32(span - 1)));
  });
  const message =
    `Chunk ${formatTriple(chunk)} needs the slot of chunk ${formatTriple(other)} in a pool of ` +
    `${formatTriple(present)}: the edit takes poolDims ${formatTriple(poolDims)}`;
  return Object.assign(new KinevoxError('slot-collision', message, place), { poolDims });
}
