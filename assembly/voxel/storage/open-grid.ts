// Reads the slots and columns of one grid, dense or sparse, by the grid's own voxel coordinates.
import {
  CHUNK_HEIGHT,
  CHUNK_HEIGHT_SHIFT,
  COLUMN_WORDS,
  META_CHUNK_COLORS_BASE_OFFSET,
  META_CHUNK_OCCUPANCY_OFFSET,
  META_COLOR_OFFSETS_OFFSET,
  META_OCC_WORDS_PER_SLOT,
  META_OCCUPANCY_OFFSET,
  META_OFFSETS_WORDS_PER_SLOT,
  META_POOL_DIMS,
  META_SLOT_CHUNK_IDX_OFFSET,
  META_VSID,
  SLOT_INDEX_WORDS,
  UNTEXTURED_COLOR,
} from '../layout';
import { isSparse as isSparseGrid } from '../query/lookup';
import { BRICK_SHIFT, BRICK_SIDE } from '../sparse/layout';
import { brickColumn, isSparseSolid, sparseColor } from '../sparse/lookup';
import { brickAt } from '../sparse/nodes';
import { lenderRank } from './borrowing';

const COLUMN_BYTES = 4 * COLUMN_WORDS;

// Sparse columns are unpacked into a cache of a row and those beside it:  | textured | solid | x, y, slot, opening |
const CACHE_ROWS: u32 = 3;
const CACHE_ROW = 256;
const CACHE_KEY = 2 * COLUMN_BYTES;
const CACHE_ENTRY_BYTES = CACHE_KEY + 16;
const CACHE = memory.data(CACHE_ROWS * CACHE_ROW * CACHE_ENTRY_BYTES, 16);

let meta: usize = 0;
let occupancy: usize = 0;
let colorOffsets: usize = 0;
let colors: usize = 0;
let bases: usize = 0;
let slotBits: usize = 0;
let slotIndices: usize = 0;

let isSparse = false;
export let vsid: i32 = 0;
export let vsidShift: i32 = 0;
/** The bytes from a column's textured bitmap to its solid one. */
export let solidOffset: u32 = 0;
/** Counts the calls of `openGrid`, which makes all that was cached stale. */
export let opening: i32 = 0;

// @inline
function metaWord(index: i32): u32 {
  return load<u32>(meta + 4 * index);
}

/** Takes the addresses of the grid's true meta and of the scene's buffers. It holds until the grid changes. */
export function openGrid(
  metaAt: usize,
  occupancyAt: usize,
  colorOffsetsAt: usize,
  colorsAt: usize,
  chunkColorsBaseAt: usize,
  chunkOccupancyAt: usize,
  slotChunkIdxAt: usize,
): void {
  meta = metaAt;
  isSparse = isSparseGrid(meta);
  occupancy = occupancyAt;
  colorOffsets = colorOffsetsAt + 4 * metaWord(META_COLOR_OFFSETS_OFFSET);
  colors = colorsAt;
  bases = chunkColorsBaseAt + 4 * metaWord(META_CHUNK_COLORS_BASE_OFFSET);
  slotBits = chunkOccupancyAt + 4 * metaWord(META_CHUNK_OCCUPANCY_OFFSET);
  slotIndices = slotChunkIdxAt + 4 * metaWord(META_SLOT_CHUNK_IDX_OFFSET);
  vsid = metaWord(META_VSID);
  vsidShift = ctz(vsid);
  solidOffset = isSparse ? COLUMN_BYTES : vsid * vsid * COLUMN_BYTES;
  opening++;
}

/** The slot that a voxel's chunk belongs in. */
// @inline
export function slotOf(x: i32, y: i32, z: i32): i32 {
  const across = metaWord(META_POOL_DIMS);
  const rows = metaWord(META_POOL_DIMS + 1);
  const layer = (z >> CHUNK_HEIGHT_SHIFT) & (metaWord(META_POOL_DIMS + 2) - 1);
  return ((x >> vsidShift) & (across - 1)) + (((y >> vsidShift) & (rows - 1)) + layer * rows) * across;
}

/** The slot that holds a voxel's chunk, or -1. */
// @inline
export function findSlot(x: i32, y: i32, z: i32): i32 {
  const slot = slotOf(x, y, z);
  const entry = slotIndices + slot * (4 * SLOT_INDEX_WORDS);
  const differs =
    (load<i32>(entry) ^ (x >> vsidShift)) |
    (load<i32>(entry, 4) ^ (y >> vsidShift)) |
    (load<i32>(entry, 8) ^ (z >> CHUNK_HEIGHT_SHIFT));
  return differs === 0 ? slot : -1;
}

// @inline
function hasSolidVoxel(slot: i32): bool {
  return ((load<u32>(slotBits + 4 * (slot >> 5)) >> slot) & 1) !== 0;
}

// @inline
function tableOf(slot: i32): usize {
  return occupancy + 4 * load<u32>(bases + 4 * slot);
}

// @inline
function denseColumnOf(x: i32, y: i32): i32 {
  return (x & (vsid - 1)) + ((y & (vsid - 1)) << vsidShift);
}

/** The place of a column in the order in which the store applies runs: by rows, or by the stacks of its bricks. */
// @inline
export function columnNumber(x: i32, y: i32): i32 {
  if (!isSparse) return denseColumnOf(x, y);
  const left = x & (vsid - 1);
  const front = y & (vsid - 1);
  const stack = (left >> BRICK_SHIFT) + ((front >> BRICK_SHIFT) << max(vsidShift - BRICK_SHIFT, 0));
  return (left & (BRICK_SIDE - 1)) + ((front & (BRICK_SIDE - 1)) + stack * BRICK_SIDE) * BRICK_SIDE;
}

function sparseColumn(slot: i32, x: i32, y: i32): usize {
  const entry = CACHE + ((x & (CACHE_ROW - 1)) + (<u32>y % CACHE_ROWS) * CACHE_ROW) * CACHE_ENTRY_BYTES;
  const key = i32x4(x, y, slot, opening);
  if (!v128.any_true(v128.xor(key, v128.load(entry, CACHE_KEY)))) return entry;
  v128.store(entry, key, CACHE_KEY);
  for (let top = 0; top < CHUNK_HEIGHT; top += BRICK_SIDE) {
    const brick = hasSolidVoxel(slot)
      ? brickAt(occupancy, tableOf(slot), vsid, x & (vsid - 1), y & (vsid - 1), top)
      : 0;
    store<u16>(entry + (top >> 3), brickColumn(occupancy, brick, x & (vsid - 1), y & (vsid - 1), false));
    store<u16>(entry + (top >> 3), brickColumn(occupancy, brick, x & (vsid - 1), y & (vsid - 1), true), COLUMN_BYTES);
  }
  return entry;
}

/** The address of the textured bitmap of a column in a resident chunk. It holds until the next call. */
// @inline
export function columnAt(slot: i32, x: i32, y: i32): usize {
  if (isSparse) return sparseColumn(slot, x, y);
  const start = metaWord(META_OCCUPANCY_OFFSET) + slot * metaWord(META_OCC_WORDS_PER_SLOT);
  return occupancy + 4 * start + denseColumnOf(x, y) * COLUMN_BYTES;
}

/** Whether a voxel of a resident chunk is solid. */
// @inline
export function isSolidAt(slot: i32, x: i32, y: i32, z: i32): bool {
  const height = z & (CHUNK_HEIGHT - 1);
  if (!isSparse) return ((load<u32>(columnAt(slot, x, y) + solidOffset + 4 * (height >> 5)) >> height) & 1) !== 0;
  return (
    hasSolidVoxel(slot) && isSparseSolid(occupancy, tableOf(slot), vsid, 0, x & (vsid - 1), y & (vsid - 1), height)
  );
}

/** The colour word that a solid voxel shows. */
// @inline
export function colorAt(slot: i32, x: i32, y: i32, z: i32): u32 {
  const height = z & (CHUNK_HEIGHT - 1);
  if (isSparse) return sparseColor(occupancy, tableOf(slot), vsid, x & (vsid - 1), y & (vsid - 1), height);
  const offset = colorOffsets + 4 * (slot * metaWord(META_OFFSETS_WORDS_PER_SLOT) + denseColumnOf(x, y));
  if (load<u32>(offset) === load<u32>(offset, 4)) return UNTEXTURED_COLOR;
  return load<u32>(
    colors + 4 * (load<u32>(bases + 4 * slot) + load<u32>(offset) + lenderRank(columnAt(slot, x, y), height)),
  );
}
