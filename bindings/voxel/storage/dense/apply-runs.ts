// Takes the runs of an edit through the dense kernels, and reports the words that they change.
import { RUN_WORDS } from '../../../../assembly/voxel/editing/layout.js';
import {
  EDIT_PATCH_COUNT,
  EDIT_PATCHES,
  EDIT_RUNS,
  MAX_BATCH_RUNS,
  PATCH_WORDS,
} from '../../../../assembly/voxel/storage/layout.js';
import { stageInput } from '../../../core/staging.js';
import { bitmapWords, columnWords, mostColors } from '../chunk-shape.js';
import type { ChunkRuns } from '../chunk-store.js';
import { blockWords } from './color-blocks.js';
import type { DenseSlots } from './dense-slots.js';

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

function markPatches(slots: DenseSlots, slot: number, patchCount: number, slide: number): void {
  const { memory, meta } = slots;
  const { i32 } = memory.heap;
  const occupancy = slots.occupancyAt(slot);
  const offsets = slots.offsetsAt(slot);
  const colors = slots.colorsAt(slot);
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
function applyBatch(slots: DenseSlots, slot: number, runs: number, count: number): number {
  const { heap, kernels } = slots.memory;
  const { vsid } = slots.meta;
  const occupancy = slots.occupancyAt(slot);
  const offsets = slots.offsetsAt(slot);
  const before = slots.colorCount(slot);
  const taken = kernels.editBitmaps(4 * occupancy, 4 * offsets, 4 * slots.colorsAt(slot), vsid, runs, count);

  const patchCount = heap.i32[EDIT_PATCH_COUNT / 4];
  const after = before + shiftOf(heap.i32, patchCount - 1);
  let slide = commonestShift(heap.i32, offsets, patchCount);
  if (!slots.slideColors(slot, slide, after)) {
    slide = 0;
    slots.resizeColors(slot, Math.max(before, after), before);
  }
  kernels.editColors(4 * occupancy, 4 * offsets, 4 * slots.colorsAt(slot), vsid, slide);
  markPatches(slots, slot, patchCount, slide);
  return taken;
}

function applyToChunk(slots: DenseSlots, { slot, isResident, runs }: ChunkRuns): void {
  if (!isResident) slots.clear(slot);
  for (let first = 0; first < runs.length; first += MAX_BATCH_RUNS * RUN_WORDS) {
    const count = Math.min(MAX_BATCH_RUNS, (runs.length - first) / RUN_WORDS);
    const at = stageInput(slots.memory.heap, runs, first, count * RUN_WORDS, EDIT_RUNS);
    for (let done = 0; done < count; ) done += applyBatch(slots, slot, at + 4 * RUN_WORDS * done, count - done);
  }
  const colors = slots.colorCount(slot);
  slots.resizeColors(slot, colors, colors);
}

/** @throws RangeError, before anything changes, if the colours might not fit the scene. */
export function applyRuns(slots: DenseSlots, chunks: readonly ChunkRuns[]): void {
  const { memory, meta } = slots;
  // A block that moves to the top grows there in place, so each chunk raises the top by its final size at most.
  let words = 0;
  for (const { slot, isResident, mostColored } of chunks) {
    const present = isResident ? slots.colorCount(slot) : 0;
    words += blockWords(Math.min(present + mostColors(meta, mostColored), mostColors(meta, Infinity)));
  }
  memory.reserveAbove(memory.colors, words);
  for (const chunk of chunks) applyToChunk(slots, chunk);
}
