// Reads single voxels of a grid for rays, pictures and bodies, given the address of its meta.

import { BOX_META_INDEX, BOX_SPARSE_META } from '../boxes/layout';
import {
  CHUNK_HEIGHT,
  CHUNK_HEIGHT_SHIFT,
  COLUMN_WORDS,
  META_CHUNK_COLORS_BASE_OFFSET,
  META_CHUNK_OCCUPANCY_OFFSET,
  META_COLOR_OFFSETS_OFFSET,
  META_COLORS_OFFSET,
  META_MIP_COFF_REL,
  META_MIP_OCC_REL,
  META_OCC_WORDS_PER_SLOT,
  META_OCCUPANCY_OFFSET,
  META_OFFSETS_WORDS_PER_SLOT,
  META_POOL_DIMS,
  META_SLOT_CHUNK_IDX_OFFSET,
  META_VSID,
  META_WORDS,
  SLOT_INDEX_WORDS,
  UNTEXTURED_COLOR,
} from '../layout';
import { coarseSparseColor, isSparseSolid, sparseColor } from '../sparse/lookup';
import { lenderRank } from '../storage/borrowing';

// Nearly every step of a ray or a body reads one of these, at any depth of calls, so they are not passed along.
export let occupancy: usize = 0;
let colorOffsets: usize = 0;
let colors: usize = 0;
let chunkColorsBase: usize = 0;
let chunkOccupancy: usize = 0;
export let slotChunkIdx: usize = 0;
let staticMeta: usize = 0;

/** Says where the scene's buffers lie. */
export function useBuffers(
  occupancyAt: usize,
  colorOffsetsAt: usize,
  colorsAt: usize,
  chunkColorsBaseAt: usize,
  chunkOccupancyAt: usize,
  slotChunkIdxAt: usize,
  staticMetaAt: usize,
): void {
  occupancy = occupancyAt;
  colorOffsets = colorOffsetsAt;
  colors = colorsAt;
  chunkColorsBase = chunkColorsBaseAt;
  chunkOccupancy = chunkOccupancyAt;
  slotChunkIdx = slotChunkIdxAt;
  staticMeta = staticMetaAt;
}

// @inline
export function wordAt(buffer: usize, index: u32): u32 {
  return load<u32>(buffer + (index << 2));
}

/** The true meta of a box's grid. A sparse grid's entry of static_meta is an empty one. */
// @inline
export function metaOf(box: usize): usize {
  const sparseMeta = <i32>load<f64>(box, BOX_SPARSE_META * 8);
  if (sparseMeta >= 0) return chunkColorsBase + 4 * sparseMeta;
  return staticMeta + <u32>load<f64>(box, BOX_META_INDEX * 8) * (META_WORDS * 4);
}

// @inline
export function isSparse(meta: usize): bool {
  return wordAt(meta, META_OCC_WORDS_PER_SLOT) === 0;
}

/** The address of the table of sectors in a sparse grid's slot. */
// @inline
export function sectorsOf(meta: usize, slot: u32): usize {
  return occupancy + 4 * wordAt(chunkColorsBase, wordAt(meta, META_CHUNK_COLORS_BASE_OFFSET) + slot);
}

// @inline
export function columnWords(mip: u32): u32 {
  return max<u32>(<u32>COLUMN_WORDS >> mip, 1);
}

/** The index of a cell in a pyramid level that starts at chunk (x, y, z) << level. Level 0 gives the slot. */
// @inline
export function poolIndex(meta: usize, level: u32, x: i32, y: i32, z: i32): u32 {
  const lastX = (wordAt(meta, META_POOL_DIMS) - 1) >> level;
  const lastY = (wordAt(meta, META_POOL_DIMS + 1) - 1) >> level;
  const lastZ = (wordAt(meta, META_POOL_DIMS + 2) - 1) >> level;
  return (x & lastX) + ((y & lastY) + (z & lastZ) * (lastY + 1)) * (lastX + 1);
}

// @inline
export function pyramidBit(levelOffset: u32, index: u32): u32 {
  return (wordAt(chunkOccupancy, levelOffset + (index >> 5)) >> index) & 1;
}

/** 1 if the slot holds this very chunk, and the chunk is not all air. */
// @inline
export function holdsChunk(meta: usize, slot: u32, x: i32, y: i32, z: i32): u32 {
  const entry = slotChunkIdx + ((wordAt(meta, META_SLOT_CHUNK_IDX_OFFSET) + slot * SLOT_INDEX_WORDS) << 2);
  const difference = (load<i32>(entry) ^ x) | (load<i32>(entry, 4) ^ y) | (load<i32>(entry, 8) ^ z);
  return u32(difference === 0) & pyramidBit(wordAt(meta, META_CHUNK_OCCUPANCY_OFFSET), slot);
}

// @inline
export function bitmapsOf(meta: usize, slot: u32): usize {
  return occupancy + ((wordAt(meta, META_OCCUPANCY_OFFSET) + slot * wordAt(meta, META_OCC_WORDS_PER_SLOT)) << 2);
}

/** Words from the start of a slot to the solid bitmap of a mip. */
// @inline
export function solidOffset(meta: usize, mip: u32): u32 {
  const side = wordAt(meta, META_VSID) >> mip;
  return wordAt(meta, META_MIP_OCC_REL + mip) + side * side * columnWords(mip);
}

// @inline
function columnOf(meta: usize, mip: u32, x: i32, y: i32): u32 {
  const side = wordAt(meta, META_VSID) >> mip;
  return ((x >> mip) & (side - 1)) + ((y >> mip) & (side - 1)) * side;
}

/** 1 if the cell of `mip` around a voxel is solid. */
export function isSolid(meta: usize, mip: u32, x: i32, y: i32, z: i32): u32 {
  const shift = ctz<u32>(wordAt(meta, META_VSID));
  const slot = poolIndex(meta, 0, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT);
  const resident = holdsChunk(meta, slot, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT);
  if (isSparse(meta)) {
    const vsid = wordAt(meta, META_VSID);
    const inChunk = vsid - 1;
    return u32(
      resident !== 0 &&
        isSparseSolid(occupancy, sectorsOf(meta, slot), vsid, mip, x & inChunk, y & inChunk, z & (CHUNK_HEIGHT - 1)),
    );
  }
  const height = (z & (CHUNK_HEIGHT - 1)) >> mip;
  const index = solidOffset(meta, mip) + columnOf(meta, mip, x, y) * columnWords(mip) + (height >> 5);
  const bit = wordAt(bitmapsOf(meta, slot), index) >> height;
  return bit & resident;
}

/** The colour word of the solid cell of `mip` around a voxel of a slot's chunk. So is the next. */
// @inline
export function sparseColorWord(meta: usize, slot: u32, mip: u32, x: i32, y: i32, z: i32): u32 {
  const vsid = wordAt(meta, META_VSID);
  if (mip === 0) return sparseColor(occupancy, sectorsOf(meta, slot), vsid, x, y, z);
  return coarseSparseColor(occupancy, sectorsOf(meta, slot), vsid, mip, x, y, z);
}

// @inline
export function denseColorWord(meta: usize, slot: u32, mip: u32, x: i32, y: i32, z: i32): u32 {
  const column = columnOf(meta, mip, x, y);
  const textured = bitmapsOf(meta, slot) + ((wordAt(meta, META_MIP_OCC_REL + mip) + column * columnWords(mip)) << 2);
  const height = (z & (CHUNK_HEIGHT - 1)) >> mip;
  const slotOffsets = wordAt(meta, META_COLOR_OFFSETS_OFFSET) + slot * wordAt(meta, META_OFFSETS_WORDS_PER_SLOT);
  const offsetIndex = slotOffsets + wordAt(meta, META_MIP_COFF_REL + mip) + column;
  const first = wordAt(colorOffsets, offsetIndex);
  const base = wordAt(chunkColorsBase, wordAt(meta, META_CHUNK_COLORS_BASE_OFFSET) + slot);
  const word = wordAt(colors, wordAt(meta, META_COLORS_OFFSET) + base + first + lenderRank(textured, height));
  return select<u32>(<u32>UNTEXTURED_COLOR, word, wordAt(colorOffsets, offsetIndex + 1) === first);
}

/** The colour word of the solid cell of `mip` around a voxel of the grid, in either store. */
// @inline
export function colorWord(meta: usize, mip: u32, x: i32, y: i32, z: i32): u32 {
  const vsid = wordAt(meta, META_VSID);
  const slot = poolIndex(meta, 0, x >> ctz<u32>(vsid), y >> ctz<u32>(vsid), z >> CHUNK_HEIGHT_SHIFT);
  if (!isSparse(meta)) return denseColorWord(meta, slot, mip, x, y, z);
  return sparseColorWord(meta, slot, mip, x & (vsid - 1), y & (vsid - 1), z & (CHUNK_HEIGHT - 1));
}
