// Takes a crowd through a kernel, and brings the result to the caller's array.
import { LANES } from '../../../assembly/animation/layout.js';
import { expectArray, outTooSmall } from '../../core/arguments.js';
import { copyViewOut } from '../../core/copies.js';
import { sizeError } from '../../core/errors.js';
import type { Heap } from '../../core/heap.js';
import { WINDOW_BYTES, WINDOW_START } from '../../core/staging.js';
import { columns } from './columns.js';
import { checkCrowd, countCharacters, expectColumn } from './crowd.js';
import { checkRuns, JOB, OUT_SLOT, runLength, stageRun, startJob } from './job.js';
import { kernel } from './kernel.js';
import type { Output, RigTables } from './tables.js';
import type { Crowd } from './types.js';

const OUT_FLOATS = (WINDOW_START + WINDOW_BYTES - OUT_SLOT) / 4;
/** Of a result that a call makes itself: 4 GiB, which not every engine allows. */
const MAX_RESULT_FLOATS = 2 ** 30 - 1;

/** Results on their way to an ordinary array pass through the image's scratch, if the window cannot hold four. */
export function scratchBytesFor(floatsPerCharacter: number): number {
  return LANES * floatsPerCharacter > OUT_FLOATS ? 4 * LANES * floatsPerCharacter : 0;
}

function newResult(length: number): Float32Array {
  if (length <= MAX_RESULT_FLOATS) return new Float32Array(length);
  const message = `The result would hold ${length} floats, and the limit is ${MAX_RESULT_FLOATS}; split the crowd`;
  throw sizeError('too-large', message);
}

/** The part of `out` that `count` characters fill. */
function partOf(out: Float32Array, count: number, floats: number): Float32Array {
  expectArray('out', out, 'Float32Array');
  const needed = count * floats;
  if (out.length < needed) throw outTooSmall(out.length, needed, { index: Math.floor(out.length / floats) });
  return out.length === needed ? out : out.subarray(0, needed);
}

/** The results of `count` characters at `slot`. The view is kept, so that a frame leaves no garbage. */
function viewOf(heap: Heap, output: Output, slot: number, count: number): Float32Array {
  if (output.staged?.heap !== heap || output.staged.slot !== slot) output.staged = { heap, slot, views: new Map() };
  const { views } = output.staged;
  const view = views.get(count) ?? new Float32Array(heap.buffer, slot, count * output.floats);
  views.set(count, view);
  return view;
}

export function runCrowd(
  tables: RigTables,
  output: Output,
  crowd: Crowd,
  out: Float32Array | undefined,
  seconds?: number | Float32Array,
): Float32Array {
  const total = countCharacters(crowd);
  const { floats } = output;
  const part = out === undefined ? undefined : partOf(out, total, floats);
  checkCrowd(tables, crowd, part);
  if (typeof seconds === 'object') expectColumn(columns().seconds, seconds, total, part);
  const result = part ?? newResult(total * floats);
  startJob(tables, output, crowd);
  const run = runLength(crowd);
  // A single run is checked below, still before any write.
  if (total > run && out !== undefined) checkRuns(tables, crowd, seconds);

  const rig = tables.image.address();
  const { heap } = tables.image;
  const fill = kernel(heap)[output.kernel];
  // In whole numbers, since V8 may allocate a fraction.
  const fitting = (OUT_FLOATS - (OUT_FLOATS % (LANES * floats))) / floats;
  const slot = fitting > 0 ? OUT_SLOT : rig + tables.resultScratch;
  const isInPlace = heap.holds(result);
  const atOnce = isInPlace ? run : Math.max(fitting, LANES);
  for (let start = 0; start < total; start += run) {
    const inRun = Math.min(run, total - start);
    stageRun(tables, crowd, start, inRun, seconds);
    for (let done = 0; done < inRun; done += atOnce) {
      const count = Math.min(atOnce, inRun - done);
      const at = (start + done) * floats;
      fill(rig, JOB, done, count, isInPlace ? result.byteOffset + 4 * at : slot, 4 * floats);
      if (!isInPlace) copyViewOut(heap, result, at, viewOf(heap, output, slot, count));
    }
  }
  return result;
}
