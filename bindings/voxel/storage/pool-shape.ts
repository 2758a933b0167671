// The sizes and offsets that follow from a grid's vsid and pool.
import {
  CHUNK_HEIGHT,
  COLUMN_WORDS,
  COORDINATE_LIMIT,
  I32_MAX,
  I32_MIN,
  MAX_MIPS,
  MAX_PYRAMID_LEVELS,
  META_WORDS,
  SLOT_INDEX_WORDS,
} from '../../../assembly/voxel/layout.js';
import { expectChoice, expectObject } from '../../core/arguments.js';
import { expectLength, expectPowerOfTwo, expectVsid } from '../geometry/arguments.js';
import type { GridStaticMeta, PoolOptions, Storage, Triple } from '../types.js';
import type { PoolBufferName, WordRange } from './scene-state.js';

const DEFAULT_VSID = 128;

type Strides = 'totalSlots' | 'occWordsPerSlot' | 'offsetsWordsPerSlot' | 'mipCount' | 'mipOccRel' | 'mipCoffRel';

export interface PoolShape extends Pick<GridStaticMeta, 'vsid' | 'poolDims' | Strides> {
  storage: Storage;
  /** Where pyramid levels 1 and up start, from the start of level 0. */
  levelStarts: number[];
  /** The grid's words in each buffer. */
  words: Record<PoolBufferName, number>;
}

export function log2(powerOfTwo: number): number {
  return 31 - Math.clz32(powerOfTwo);
}

export function columnWords(mip: number): number {
  return Math.max(COLUMN_WORDS >> mip, 1);
}

/** The words of one of a mip's two bitmaps. */
export function bitmapWords(vsid: number, mip: number): number {
  return (vsid >> mip) * (vsid >> mip) * columnWords(mip);
}

/** The most colours that `voxels` textured voxels of mip 0 can take in all mips together. */
export function mostColors({ vsid, mipCount }: Readonly<GridStaticMeta>, voxels: number): number {
  let colors = 0;
  for (let mip = 0; mip < mipCount; mip++) colors += Math.min(voxels, (vsid * vsid * CHUNK_HEIGHT) >> (3 * mip));
  return colors;
}

export function expectStorage(value: unknown): asserts value is Storage {
  expectChoice('storage', value, ['dense', 'sparse']);
}

/** A sparse grid's true meta comes first in its part of `chunkColorsBase`, since `staticMeta` shows it as empty. */
const privateMetaWords = (storage: Storage) => (storage === 'sparse' ? META_WORDS : 0);

export function poolShape(options: PoolOptions): PoolShape {
  expectObject('options', options);
  const { vsid = DEFAULT_VSID, storage = 'dense' } = options;
  expectVsid(vsid);
  expectStorage(storage);
  expectLength('poolDims', options.poolDims, 3);
  const poolDims = Array.from(options.poolDims) as Triple;
  for (const [axis, side] of poolDims.entries()) expectPowerOfTwo(`poolDims[${axis}]`, side, COORDINATE_LIMIT);

  const mipCount = Math.min(MAX_MIPS, log2(vsid) + 1);
  const mipOccRel = new Array<number>(MAX_MIPS).fill(0);
  const mipCoffRel = new Array<number>(MAX_MIPS).fill(0);
  let occWordsPerSlot = 0;
  let offsetsWordsPerSlot = 0;
  for (let mip = 0; mip < mipCount && storage === 'dense'; mip++) {
    mipOccRel[mip] = occWordsPerSlot;
    mipCoffRel[mip] = offsetsWordsPerSlot;
    occWordsPerSlot += 2 * bitmapWords(vsid, mip);
    offsetsWordsPerSlot += (vsid >> mip) * (vsid >> mip) + 1;
  }

  const cells = (level: number) => poolDims.reduce((product, side) => product * Math.max(side >> level, 1), 1);
  const totalSlots = cells(0);
  const levelStarts = [];
  let bitWords = Math.ceil(totalSlots / 32);
  for (let level = 1; level <= Math.min(MAX_PYRAMID_LEVELS, log2(Math.max(...poolDims))); level++) {
    levelStarts.push(bitWords);
    bitWords += Math.ceil(cells(level) / 32);
  }
  const words = {
    occupancy: totalSlots * occWordsPerSlot,
    colorOffsets: totalSlots * offsetsWordsPerSlot,
    chunkColorsBase: privateMetaWords(storage) + totalSlots,
    chunkOccupancy: bitWords,
    slotChunkIdx: totalSlots * SLOT_INDEX_WORDS,
  };
  const strides = { totalSlots, occWordsPerSlot, offsetsWordsPerSlot, mipCount, mipOccRel, mipCoffRel };
  return { vsid, poolDims, storage, ...strides, levelStarts, words };
}

/** The meta of an empty grid that lies in `ranges`. */
export function placedMeta(shape: PoolShape, ranges: Record<PoolBufferName, WordRange>): GridStaticMeta {
  const { storage, levelStarts, words: _, ...strides } = shape;
  const chunkOccupancyOffset = ranges.chunkOccupancy.start;
  return {
    occupancyOffset: ranges.occupancy.start,
    colorOffsetsOffset: ranges.colorOffsets.start,
    colorsOffset: 0,
    chunkColorsBaseOffset: ranges.chunkColorsBase.start + privateMetaWords(storage),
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
