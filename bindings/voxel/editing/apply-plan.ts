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

/** Patch -1 stands for the start of the slot, and patch `patchCount` for its end. */
const indexOf = (words: Int32Array, patch: number) => words[EDIT_PATCHES / 4 + patch * PATCH_WORDS];
const shiftOf = (words: Int32Array, patch: number) => words[EDIT_PATCHES / 4 + patch * PATCH_WORDS + 1];

/** The shift of the longest stretch of colours. If the slot's base takes it up, those need neither move nor upload. */
function commonestShift(words: Int32Array, offsets: number, patchCount: number): number {
  let [best, longest, stretch] = [0, 0, 0];
  for (let patch = -1; patch < patchCount; patch++) {
    if (patch >= 0 && shiftOf(words, patch) !== shiftOf(words, patch - 1)) stretch = 0;
    stretch += words[offsets + indexOf(words, patch + 1)] - words[offsets + indexOf(words, patch) + 1];
    if (stretch <= longest) continue;
    longest = stretch;
    best = shiftOf(words, patch);
  }
  return best;
}

function markPatches(pool: Pool, slot: number, patchCount: number, slide: number): void {
  const { memory, meta } = pool;
  const { i32 } = memory.heap;
  const occupancy = pool.occupancyAt(slot);
  const offsets = pool.offsetsAt(slot);
  const colors = pool.colorsAt(slot);
  if (slide !== 0) memory.colors.markWritten(colors, i32[offsets + indexOf(i32, 0)]);
  for (let patch = 0, mip = 0; patch < patchCount; patch++) {
    const index = indexOf(i32, patch);
    if (mip + 1 < meta.mipCount && index >= meta.mipCoffRel[mip + 1]) mip++;
    const words = columnWords(mip);
    const textured = occupancy + meta.mipOccRel[mip] + (index - meta.mipCoffRel[mip]) * words;
    memory.occupancy.markWritten(textured, words);
    memory.occupancy.markWritten(textured + bitmapWords(meta.vsid, mip), words);

    const next = indexOf(i32, patch + 1);
    if (shiftOf(i32, patch) !== 0) memory.colorOffsets.markWritten(offsets + index + 1, next - index);
    const end = shiftOf(i32, patch) === slide ? index + 1 : next;
    memory.colors.markWritten(colors + i32[offsets + index], i32[offsets + end] - i32[offsets + index]);
  }
}

/** Applies `count` runs at address `runs`, or as many as the kernel takes at once. Returns that number. */
function applyBatch(pool: Pool, slot: number, runs: number, count: number): number {
  const { heap, kernels } = pool.memory;
  const { vsid } = pool.meta;
  const occupancy = pool.occupancyAt(slot);
  const offsets = pool.offsetsAt(slot);
  const before = pool.colorCount(slot);
  const taken = kernels.editBitmaps(4 * occupancy, 4 * offsets, 4 * pool.colorsAt(slot), vsid, runs, count);

  const patchCount = heap.i32[EDIT_PATCH_COUNT / 4];
  const after = before + shiftOf(heap.i32, patchCount - 1);
  let slide = commonestShift(heap.i32, offsets, patchCount);
  if (!pool.slideColors(slot, slide, after)) {
    slide = 0;
    pool.resizeColors(slot, Math.max(before, after), before);
  }
  kernels.editColors(4 * occupancy, 4 * offsets, 4 * pool.colorsAt(slot), vsid, slide);
  markPatches(pool, slot, patchCount, slide);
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
