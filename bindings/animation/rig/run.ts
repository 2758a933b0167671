// Takes a crowd through a kernel, and brings the result to the caller's array.
import { LANES } from '../../../assembly/animation/layout.js';
import { expectArray, expectDisjoint, outTooSmall } from '../../core/arguments.js';
import { sizeError } from '../../core/errors.js';
import type { Heap } from '../../core/heap.js';
import { WINDOW_BYTES, WINDOW_START } from '../../core/staging.js';
import { countCharacters, OUT_SLOT, RUN, stageRun } from './crowd.js';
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

/** The part of `out` that the crowd fills. */
function resultIn(out: Float32Array, { clips, times, blend }: Crowd, floats: number): Float32Array {
  expectArray('out', out, 'Float32Array');
  const needed = clips.length * floats;
  if (out.length < needed) throw outTooSmall(out.length, needed, { index: Math.floor(out.length / floats) });
  const result = out.length === needed ? out : out.subarray(0, needed);
  expectDisjoint('out', result, 'clips', clips);
  expectDisjoint('out', result, 'times', times);
  if (blend !== undefined) {
    expectDisjoint('out', result, 'blend.clips', blend.clips);
    expectDisjoint('out', result, 'blend.times', blend.times);
    expectDisjoint('out', result, 'blend.weights', blend.weights);
  }
  return result;
}

/** The results of `count` characters at `slot`. The view is kept, so that a frame leaves no garbage. */
function viewOf(heap: Heap, { views, floats }: Output, slot: number, count: number): Float32Array {
  const kept = views[count];
  if (kept?.byteOffset === slot) return kept;
  views[count] = new Float32Array(heap.buffer, slot, count * floats);
  return views[count];
}

export function runCrowd(tables: RigTables, output: Output, crowd: Crowd, out: Float32Array | undefined): Float32Array {
  const total = countCharacters(crowd);
  const { floats, layer } = output;
  const result = out === undefined ? newResult(total * floats) : resultIn(out, crowd, floats);
  const rig = tables.image.address();
  const { heap } = tables.image;
  // The first run is checked below, still before any write.
  if (out !== undefined) for (let start = RUN; start < total; start += RUN) stageRun(tables, crowd, start);

  const fill = kernel(heap)[output.kernel];
  // In whole numbers, since V8 may allocate a fraction.
  const fitting = (OUT_FLOATS - (OUT_FLOATS % (LANES * floats))) / floats;
  const slot = fitting > 0 ? OUT_SLOT : rig + tables.bytes;
  const isInPlace = heap.holds(result);
  const atOnce = isInPlace ? RUN : Math.max(fitting, LANES);
  for (let start = 0; start < total; start += RUN) {
    stageRun(tables, crowd, start);
    const inRun = Math.min(RUN, total - start);
    for (let done = 0; done < inRun; done += atOnce) {
      const count = Math.min(atOnce, inRun - done);
      const at = (start + done) * floats;
      fill(rig, layer, done, count, isInPlace ? result.byteOffset + 4 * at : slot, 4 * floats);
      if (!isInPlace) result.set(viewOf(heap, output, slot, count), at);
    }
  }
  return result;
}
