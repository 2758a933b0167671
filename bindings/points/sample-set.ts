// Passes checked arrays to the sampling kernel and back.
import wasm from '../../build/points.wasm';
import { defineKernel } from '../core/kernel.js';
import { collectOutput, stageInput, stageOutput, WINDOW_BYTES, WINDOW_START } from '../core/staging.js';
import { type CurveSet, idOutOfRange, SAMPLE_FLOATS } from './curve-set.js';

interface Exports {
  hasBadId(ids: number, count: number, curveCount: number): number;
  sampleGoodIds(set: number, ids: number, times: number, out: number, count: number, curveCount: number): number;
  sampleRun(set: number, firstId: number, time: number, out: number, count: number): void;
}

const kernel = /* @__PURE__ */ defineKernel<Exports>('points', wasm);

/** Ordinary arrays pass through the window in runs of this many samples. */
const RUN = WINDOW_BYTES / 64;
const IDS_SLOT = WINDOW_START;
const TIMES_SLOT = IDS_SLOT + 4 * RUN;
const OUT_SLOT = TIMES_SLOT + 4 * RUN;
/** Up to this many samples, copying an array costs less than asking where it lies, which V8 answers in C++. */
const FEW_SAMPLES = 64;
/** Up to this many, a loop over the inputs costs less than two calls of `set`. */
const LOOPED_SAMPLES = 4;

function sampleFew(set: CurveSet, ids: Uint32Array, times: Float32Array, out: Float32Array): void {
  const address = set.currentAddress();
  const { heap } = set.image;
  const count = ids.length;
  const { u32, f32 } = heap;
  if (count > LOOPED_SAMPLES) {
    u32.set(ids, IDS_SLOT / 4);
    f32.set(times, TIMES_SLOT / 4);
  } else {
    for (let i = 0; i < count; i++) {
      u32[IDS_SLOT / 4 + i] = ids[i];
      f32[TIMES_SLOT / 4 + i] = times[i];
    }
  }
  const isGood = kernel(heap).sampleGoodIds(address, IDS_SLOT, TIMES_SLOT, OUT_SLOT, count, set.count);
  if (!isGood) throw idOutOfRange(ids, set.count);
  if (set.window?.heap !== heap) set.window = { heap, views: [] };
  const { views } = set.window;
  views[count] ??= new Float32Array(heap.buffer, OUT_SLOT, count * SAMPLE_FLOATS);
  out.set(views[count]);
}

function sampleInRuns(set: CurveSet, ids: Uint32Array, times: Float32Array, out: Float32Array): void {
  const address = set.currentAddress();
  const { heap } = set.image;
  for (let start = 0; start < ids.length; start += RUN) {
    const count = Math.min(RUN, ids.length - start);
    const idsAddress = stageInput(heap, ids, start, count, IDS_SLOT);
    const timesAddress = stageInput(heap, times, start, count, TIMES_SLOT);
    const outAddress = stageOutput(heap, out, start * SAMPLE_FLOATS, OUT_SLOT);
    const isGood = kernel(heap).sampleGoodIds(address, idsAddress, timesAddress, outAddress, count, set.count);
    if (!isGood) throw idOutOfRange(ids, set.count);
    if (outAddress === OUT_SLOT) collectOutput(heap, out, start * SAMPLE_FLOATS, count * SAMPLE_FLOATS, OUT_SLOT);
  }
}

/** The kernel checks each run before it writes, which for all but the first is too late to leave `out` untouched. */
function checkLaterRuns({ image: { heap }, count: curveCount }: CurveSet, ids: Uint32Array): void {
  for (let start = RUN; start < ids.length; start += RUN) {
    const count = Math.min(RUN, ids.length - start);
    const address = stageInput(heap, ids, start, count, IDS_SLOT);
    if (kernel(heap).hasBadId(address, count, curveCount)) throw idOutOfRange(ids, curveCount);
  }
}

/** If `out` is the caller's, a bad id throws before anything is written. */
export function sampleRequests(
  set: CurveSet,
  ids: Uint32Array,
  times: Float32Array,
  out: Float32Array,
  isCallersOut: boolean,
): void {
  if (ids.length <= FEW_SAMPLES) sampleFew(set, ids, times, out);
  else {
    if (isCallersOut) checkLaterRuns(set, ids);
    sampleInRuns(set, ids, times, out);
  }
}

export function sampleEveryCurve(set: CurveSet, time: number, out: Float32Array): void {
  const address = set.currentAddress();
  const { heap } = set.image;
  for (let start = 0; start < set.count; start += RUN) {
    const count = Math.min(RUN, set.count - start);
    const outAddress = stageOutput(heap, out, start * SAMPLE_FLOATS, OUT_SLOT);
    kernel(heap).sampleRun(address, start, time, outAddress, count);
    if (outAddress === OUT_SLOT) collectOutput(heap, out, start * SAMPLE_FLOATS, count * SAMPLE_FLOATS, OUT_SLOT);
  }
}
