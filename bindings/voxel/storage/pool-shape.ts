// The sizes and offsets that follow from a grid's vsid and pool.
import {
  COORDINATE_LIMIT,
  I32_MAX,
  I32_MIN,
  MAX_PYRAMID_LEVELS,
  META_WORDS,
  SLOT_INDEX_WORDS,
} from '../../../assembly/voxel/layout.js';
import { expectObject } from '../../core/arguments.js';
import { expectLength, expectPowerOfTwo, expectVsid } from '../geometry/arguments.js';
import type { GridStaticMeta, PoolOptions, Storage, Triple } from '../types.js';
import { log2, mipCountOf } from './chunk-shape.js';
import type { SlotLayout, StoreKind } from './chunk-store.js';
import type { PoolBufferName, WordRange } from './scene-state.js';
import { DEFAULT_STORAGE, storeKindOf } from './stores.js';

const DEFAULT_VSID = 128;

export interface PoolShape extends Pick<GridStaticMeta, 'vsid' | 'poolDims' | 'totalSlots' | 'mipCount'>, SlotLayout {
  storage: Storage;
  kind: StoreKind;
  /** Where pyramid levels 1 and up start, from the start of level 0. */
  levelStarts: number[];
  /** The grid's words in each buffer. */
  words: Record<PoolBufferName, number>;
}

const privateMetaWords = ({ hasPrivateLayout }: StoreKind) => (hasPrivateLayout ? META_WORDS : 0);

export function poolShape(options: PoolOptions): PoolShape {
  expectObject('options', options);
  const { vsid = DEFAULT_VSID, storage = DEFAULT_STORAGE } = options;
  expectVsid(vsid);
  const kind = storeKindOf(storage);
  expectLength('poolDims', options.poolDims, 3);
  const poolDims = Array.from(options.poolDims) as Triple;
  for (const [axis, side] of poolDims.entries()) expectPowerOfTwo(`poolDims[${axis}]`, side, COORDINATE_LIMIT);

  const layout = kind.slotLayout(vsid);
  const cells = (level: number) => poolDims.reduce((product, side) => product * Math.max(side >> level, 1), 1);
  const totalSlots = cells(0);
  const levelStarts = [];
  let bitWords = Math.ceil(totalSlots / 32);
  for (let level = 1; level <= Math.min(MAX_PYRAMID_LEVELS, log2(Math.max(...poolDims))); level++) {
    levelStarts.push(bitWords);
    bitWords += Math.ceil(cells(level) / 32);
  }
  const words = {
    occupancy: totalSlots * layout.occWordsPerSlot,
    colorOffsets: totalSlots * layout.offsetsWordsPerSlot,
    chunkColorsBase: privateMetaWords(kind) + totalSlots,
    chunkOccupancy: bitWords,
    slotChunkIdx: totalSlots * SLOT_INDEX_WORDS,
  };
  return { vsid, poolDims, storage, kind, totalSlots, mipCount: mipCountOf(vsid), ...layout, levelStarts, words };
}

/** The meta of an empty grid that lies in `ranges`. */
export function placedMeta(shape: PoolShape, ranges: Record<PoolBufferName, WordRange>): GridStaticMeta {
  const { storage: _storage, words: _words, kind, levelStarts, ...strides } = shape;
  const chunkOccupancyOffset = ranges.chunkOccupancy.start;
  return {
    occupancyOffset: ranges.occupancy.start,
    colorOffsetsOffset: ranges.colorOffsets.start,
    colorsOffset: 0,
    chunkColorsBaseOffset: ranges.chunkColorsBase.start + privateMetaWords(kind),
    chunkOccupancyOffset,
    slotChunkIdxOffset: ranges.slotChunkIdx.start,
    ...strides,
    aabbMin: [I32_MAX, I32_MAX, I32_MAX],
    aabbMax: [I32_MIN, I32_MIN, I32_MIN],
    chunkOccMipOff: Array.from({ length: MAX_PYRAMID_LEVELS }, (_, level) =>
      level < levelStarts.length ? chunkOccupancyOffset + levelStarts[level] : 0,
    ),
    chunkOccLevels: levelStarts.length,
  };
}
