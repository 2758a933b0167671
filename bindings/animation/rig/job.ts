// Writes the job of assembly/animation/layout.ts for a checked crowd, and checks its numbers on the way. Ordinary arrays
// pass through the window in runs of as many characters as fit:
//
//   | the job | a run's arrays, or before them a mask | results |
import {
  JOB_END,
  JOB_LAYERS,
  JOB_LOOP_FLAG,
  JOB_PLACEMENTS,
  JOB_SECONDS,
  JOB_SHEET,
  JOB_TARGET,
  JOB_TURNS,
  LANES,
  LAYER_BYTES,
  LAYER_CLIPS,
  LAYER_SPANS,
  LAYER_TIMES,
  LAYER_WEIGHTS,
  LOOPS_IF_CROWD_DOES,
  LOOPS_IF_CROWD_DOES_NOT,
  TURN_BYTES,
  TURN_ROTATIONS,
  TURN_TARGET,
} from '../../../assembly/animation/layout.js';
import type { Heap } from '../../core/heap.js';
import { stageInput, WINDOW_START } from '../../core/staging.js';
import { badItem, type Column, type ColumnArray, columns } from './columns.js';
import { countLayers, layerAt, layerColumnsAt, turnsOf } from './crowd.js';
import { kernel } from './kernel.js';
import type { Output, RigTables } from './tables.js';
import type { Crowd } from './types.js';

export const JOB = WINDOW_START;
/** Leaves room for a job with the most layers and turns. */
const INPUT_SLOT = JOB + 1024;
/** A mask for the most nodes fits too. */
const INPUT_WORDS = 20 * 1024;
export const OUT_SLOT = INPUT_SLOT + 4 * INPUT_WORDS;

/** A field's address in the job. The crowd's own clips are layer -1. */
export const layerField = (layer: number, field: number) => JOB + JOB_LAYERS + (layer + 1) * LAYER_BYTES + field;
export const turnField = (crowd: Crowd, turn: number, field: number) =>
  layerField(countLayers(crowd), turn * TURN_BYTES + field);

/** How many numbers a character has in the crowd's arrays. */
export function wordsPerCharacter(crowd: Crowd): number {
  return 2 + 3 * countLayers(crowd) + 4 * turnsOf(crowd).length + (crowd.placements === undefined ? 0 : 16);
}

/** Leaves room for the seconds of root motion. */
export function runLength(crowd: Crowd): number {
  const words = wordsPerCharacter(crowd) + 1;
  // In whole numbers, since V8 may allocate a fraction.
  return (INPUT_WORDS - (INPUT_WORDS % (LANES * words))) / words;
}

/** The views of an array's runs, by length and then by start. They are kept, so that a frame leaves no garbage. */
const partsByArray = /* @__PURE__ */ new WeakMap<ColumnArray, Map<number, Map<number, ColumnArray>>>();

function partOf(array: ColumnArray, first: number, length: number): ColumnArray {
  const byLength = partsByArray.get(array) ?? new Map<number, Map<number, ColumnArray>>();
  const byStart = byLength.get(length) ?? new Map<number, ColumnArray>();
  const part = byStart.get(first) ?? array.subarray(first, first + length);
  partsByArray.set(array, byLength.set(length, byStart.set(first, part)));
  return part;
}

/** As `stageInput`, which would make a new view for a part of an ordinary array. */
function stage(heap: Heap, array: ColumnArray, first: number, length: number, slot: number): number {
  if (length === array.length || heap.holds(array)) return stageInput(heap, array, first, length, slot);
  return stageInput(heap, partOf(array, first, length), 0, length, slot);
}

/** Stages and checks `count` items from `start` on, and puts their address in the job. Returns the next free slot. */
function stageColumn(
  { image: { heap }, clipCount }: RigTables,
  column: Column,
  array: ColumnArray,
  field: number,
  start: number,
  count: number,
  slot: number,
): number {
  const address = stage(heap, array, start * column.width, count * column.width, slot);
  const bad = kernel(heap)[column.check](address, count, clipCount);
  if (bad >= 0) throw badItem(column, array, start + bad, clipCount);
  heap.u32[field >> 2] = address;
  return slot + 4 * count * column.width;
}

/** Checks a layer's mask, and returns its address, which is good until something else is staged. */
export function stageMask(tables: RigTables, crowd: Crowd, layer: number, mask: Float32Array): number {
  const field = layerField(layer, LAYER_SPANS);
  stageColumn(tables, layerColumnsAt(crowd, layer).mask, mask, field, 0, mask.length, INPUT_SLOT);
  return tables.image.heap.u32[field >> 2];
}

/** Writes what is the same for all runs. */
export function startJob(tables: RigTables, { sheet, target, spans }: Output, crowd: Crowd): void {
  const rig = tables.image.address();
  const { heap } = tables.image;
  const { u32 } = heap;
  const turns = turnsOf(crowd);
  u32[(JOB + JOB_SHEET) >> 2] = sheet;
  u32[(JOB + JOB_TARGET) >> 2] = target;
  u32[(JOB + JOB_LOOP_FLAG) >> 2] = crowd.loop ? LOOPS_IF_CROWD_DOES : LOOPS_IF_CROWD_DOES_NOT;
  u32[(JOB + JOB_PLACEMENTS) >> 2] = 0;
  u32[(JOB + JOB_TURNS) >> 2] = turnField(crowd, 0, 0) - JOB;
  u32[(JOB + JOB_END) >> 2] = turnField(crowd, turns.length, 0) - JOB;
  for (let layer = -1; layer < countLayers(crowd); layer++) {
    const mask = layer < 0 ? undefined : layerAt(crowd, layer).mask;
    const list = rig + (mask === undefined ? spans.whole : tables.bytes + layer * spans.maskedBytes);
    if (mask !== undefined) kernel(heap).findSpans(rig + spans.byProperty, stageMask(tables, crowd, layer, mask), list);
    u32[layerField(layer, LAYER_SPANS) >> 2] = list;
  }
  for (let i = 0; i < turns.length; i++) u32[turnField(crowd, i, TURN_TARGET) >> 2] = tables.turnTargets[turns[i].node];
}

/** Points the job at the `count` characters from `start` on. */
export function stageRun(
  tables: RigTables,
  crowd: Crowd,
  start: number,
  count: number,
  seconds?: number | Float32Array,
): void {
  const all = columns();
  let slot = stageColumn(tables, all.own.clips, crowd.clips, layerField(-1, LAYER_CLIPS), start, count, INPUT_SLOT);
  slot = stageColumn(tables, all.own.times, crowd.times, layerField(-1, LAYER_TIMES), start, count, slot);
  for (let i = 0; i < countLayers(crowd); i++) {
    const layer = layerAt(crowd, i);
    const { clips, times, weights } = layerColumnsAt(crowd, i);
    slot = stageColumn(tables, clips, layer.clips, layerField(i, LAYER_CLIPS), start, count, slot);
    slot = stageColumn(tables, times, layer.times, layerField(i, LAYER_TIMES), start, count, slot);
    slot = stageColumn(tables, weights, layer.weights, layerField(i, LAYER_WEIGHTS), start, count, slot);
  }
  const turns = turnsOf(crowd);
  for (let i = 0; i < turns.length; i++) {
    const field = turnField(crowd, i, TURN_ROTATIONS);
    slot = stageColumn(tables, all.turns[i].rotations, turns[i].rotations, field, start, count, slot);
  }
  if (crowd.placements !== undefined) {
    slot = stageColumn(tables, all.placements, crowd.placements, JOB + JOB_PLACEMENTS, start, count, slot);
  }
  if (typeof seconds === 'number') {
    const { u32, f32 } = tables.image.heap;
    f32.fill(seconds, slot >> 2, (slot >> 2) + count);
    u32[(JOB + JOB_SECONDS) >> 2] = slot;
  } else if (seconds !== undefined) stageColumn(tables, all.seconds, seconds, JOB + JOB_SECONDS, start, count, slot);
}

/** Checks the numbers of all characters, in order. */
export function checkRuns(tables: RigTables, crowd: Crowd, seconds?: number | Float32Array): void {
  const total = crowd.clips.length;
  const run = runLength(crowd);
  for (let start = 0; start < total; start += run)
    stageRun(tables, crowd, start, Math.min(run, total - start), seconds);
}
