// Runs a planned edit through the kernel, and reports the words that it changes.
import {
  EDIT_PATCH_COUNT,
  EDIT_PATCHES,
  EDIT_RUNS,
  MAX_BATCH_RUNS,
  PATCH_WORDS,
  RUN_WORDS,
} from '../../../assembly/voxel/storage/layout.js';
import { stageInput } from '../../core/staging.js';
import { blockWords } from '../storage/color-blocks.js';
import { CREATED, EDITED, type Pool, UNEDITED } from '../storage/pool.js';
import { bitmapWords, columnWords, mostColors } from '../storage/pool-shape.js';
import { writeAirChunk } from '../storage/write-chunk.js';
import type { ChunkEdit } from './chunk-edit.js';
import type { EditPlan } from './edit-plan.js';

/** From this many chunks on, plus one for every `SLOTS_PER_BIT_UPDATE` slots, the pyramid is built in one pass. */
const MIN_CHUNKS_FOR_WHOLE_PYRAMID = 8;
const SLOTS_PER_BIT_UPDATE = 4096;

function markPatches(pool: Pool, slot: number, patchCount: number): void {
  const { memory, meta } = pool;
  const { i32 } = memory.heap;
  const occupancy = pool.occupancyAt(slot);
  const offsets = pool.offsetsAt(slot);
  const colors = pool.colorsAt(slot);
  for (let patch = 0, mip = 0; patch < patchCount; patch++) {
    const at = EDIT_PATCHES / 4 + patch * PATCH_WORDS;
    const index = i32[at];
    if (mip + 1 < meta.mipCount && index >= meta.mipCoffRel[mip + 1]) mip++;
    const words = columnWords(mip);
    const textured = occupancy + meta.mipOccRel[mip] + (index - meta.mipCoffRel[mip]) * words;
    memory.occupancy.markWritten(textured, words);
    memory.occupancy.markWritten(textured + bitmapWords(meta.vsid, mip), words);

    // Where the colours after the column moved, they and their offsets changed up to the next patch.
    const hasShift = i32[at + 1] !== 0;
    const end = hasShift ? i32[at + PATCH_WORDS] : index + 1;
    if (hasShift) memory.colorOffsets.markWritten(offsets + index + 1, end - index);
    memory.colors.markWritten(colors + i32[offsets + index], i32[offsets + end] - i32[offsets + index]);
  }
}

/** Applies `count` runs at address `runs`, or as many as the kernel takes at once. Returns that number. */
function applyBatch(pool: Pool, slot: number, runs: number, count: number): number {
  const { heap, kernels } = pool.memory;
  const { vsid } = pool.meta;
  const occupancy = 4 * pool.occupancyAt(slot);
  const offsets = 4 * pool.offsetsAt(slot);
  const before = pool.colorCount(slot);
  const taken = kernels.editBitmaps(occupancy, offsets, 4 * pool.colorsAt(slot), vsid, runs, count);
  const patchCount = heap.u32[EDIT_PATCH_COUNT / 4];
  const lastShift = heap.i32[EDIT_PATCHES / 4 + patchCount * PATCH_WORDS - 1];
  pool.resizeColors(slot, before + Math.max(lastShift, 0), before);
  kernels.editColors(occupancy, offsets, 4 * pool.colorsAt(slot), vsid);
  markPatches(pool, slot, patchCount);
  return taken;
}

function applyChunkEdit(pool: Pool, edit: ChunkEdit): void {
  const { slot, index } = edit;
  if (pool.find(index[0], index[1], index[2]) < 0) {
    writeAirChunk(pool, slot, index);
    pool.editStates[slot] = CREATED;
  } else if (pool.editStates[slot] === UNEDITED) {
    pool.editStates[slot] = EDITED;
  }
  for (let first = 0; first < edit.count; first += MAX_BATCH_RUNS) {
    const count = Math.min(MAX_BATCH_RUNS, edit.count - first);
    const runs = stageInput(pool.memory.heap, edit.runs, first * RUN_WORDS, count * RUN_WORDS, EDIT_RUNS);
    for (let done = 0; done < count; ) done += applyBatch(pool, slot, runs + 4 * RUN_WORDS * done, count - done);
  }
  const colors = pool.colorCount(slot);
  pool.resizeColors(slot, colors, colors);
}

/** @throws RangeError, before anything changes, if the colours might not fit the scene. */
export function applyPlan({ pool, chunks }: EditPlan): void {
  // A block that moves to the top grows there in place, so each chunk raises the top by its final size at most.
  let words = 0;
  for (const edit of chunks.values()) {
    edit.sortByColumn(pool.vsidShift);
    const present = pool.indexIn(edit.slot) === undefined ? 0 : pool.colorCount(edit.slot);
    words += blockWords(Math.min(present + mostColors(pool.meta, edit.mostColored), mostColors(pool.meta, Infinity)));
  }
  pool.memory.reserveColors(words);

  for (const edit of chunks.values()) applyChunkEdit(pool, edit);
  if (chunks.size >= MIN_CHUNKS_FOR_WHOLE_PYRAMID + pool.meta.totalSlots / SLOTS_PER_BIT_UPDATE) {
    pool.updateSlotBits(chunks.keys());
  } else {
    for (const slot of chunks.keys()) pool.updateSlotBit(slot);
  }
}
