import type { BufferName, PoolOptions } from '../types.js';
import { GRID_STATIC_META_BYTES } from './meta.js';
import { poolShape } from './pool-shape.js';

/** What a grid takes before it holds any chunk. On top come a dense grid's colours, and all of a sparse one's chunks. */
export interface PoolSize {
  slots: number;
  /** The bitmaps and colour offsets of one slot, all mips included. 0 in a sparse grid. */
  slotBytes: number;
  /** The sum of `buffers`. */
  bytes: number;
  /** The grid's bytes in each buffer. */
  buffers: Record<Exclude<BufferName, 'colors'>, number>;
}

/**
 * The size of a pool, without allocating it. It also answers for pools that `addGrid` would refuse as too large.
 *
 * @throws RangeError if `vsid` or a side of the pool is not a power of two.
 * @example
 * poolSize({ vsid: 128, poolDims: [8, 8, 1] }).bytes; // 82312132
 */
export function poolSize(options: PoolOptions): PoolSize {
  const { totalSlots, occWordsPerSlot, offsetsWordsPerSlot, words } = poolShape(options);
  const buffers = {
    occupancy: 4 * words.occupancy,
    colorOffsets: 4 * words.colorOffsets,
    chunkColorsBase: 4 * words.chunkColorsBase,
    chunkOccupancy: 4 * words.chunkOccupancy,
    slotChunkIdx: 4 * words.slotChunkIdx,
    staticMeta: GRID_STATIC_META_BYTES,
  };
  const bytes = Object.values(buffers).reduce((sum, part) => sum + part);
  return { slots: totalSlots, slotBytes: 4 * (occWordsPerSlot + offsetsWordsPerSlot), bytes, buffers };
}
