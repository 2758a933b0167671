// Checks a crowd, and brings its arrays to where the kernel reads them.
import { expectArray, expectObject, mustBe } from '../../core/arguments.js';
import { stageInput, WINDOW_START } from '../../core/staging.js';
import { kernel } from './kernel.js';
import type { RigTables } from './tables.js';
import type { Crowd } from './types.js';

/** Ordinary arrays pass through the window in runs of this many characters. */
export const RUN = 4096;
const SLOT_BYTES = 4 * RUN;
const CLIPS_SLOT = WINDOW_START;
const TIMES_SLOT = CLIPS_SLOT + SLOT_BYTES;
const BLEND_CLIPS_SLOT = TIMES_SLOT + SLOT_BYTES;
const BLEND_TIMES_SLOT = BLEND_CLIPS_SLOT + SLOT_BYTES;
const WEIGHTS_SLOT = BLEND_TIMES_SLOT + SLOT_BYTES;
/** The rest of the window. */
export const OUT_SLOT = WEIGHTS_SLOT + SLOT_BYTES;

function expectColumn(name: string, array: unknown, type: 'Uint32Array' | 'Float32Array', count: number): void {
  expectArray(name, array, type);
  if (array.length !== count) throw new RangeError(mustBe(`${name}.length`, `${count}, as clips.length`, array.length));
}

/** Checks the types and lengths, and returns the count of characters. */
export function countCharacters(crowd: Crowd): number {
  expectObject('crowd', crowd);
  const { clips, times, loop, blend } = crowd;
  expectArray('clips', clips, 'Uint32Array');
  const count = clips.length;
  expectColumn('times', times, 'Float32Array', count);
  if (loop !== undefined && typeof loop !== 'boolean') throw new TypeError(mustBe('loop', 'true or false', loop));
  if (blend !== undefined) {
    expectObject('blend', blend);
    expectColumn('blend.clips', blend.clips, 'Uint32Array', count);
    expectColumn('blend.times', blend.times, 'Float32Array', count);
    expectColumn('blend.weights', blend.weights, 'Float32Array', count);
  }
  return count;
}

function badItem(code: string, name: string, expected: string, array: ArrayLike<number>, index: number): RangeError {
  return Object.assign(new RangeError(mustBe(`${name}[${index}]`, expected, array[index])), { code, index });
}

function badClip(name: string, clips: Uint32Array, clipCount: number): RangeError {
  const index = clips.findIndex((clip) => clip >= clipCount);
  return badItem('clip-out-of-range', name, `below the count of clips, ${clipCount}`, clips, index);
}

function notFinite(name: string, floats: Float32Array): RangeError {
  const index = floats.findIndex((value) => !Number.isFinite(value));
  return badItem('not-finite', name, 'finite', floats, index);
}

function stageClips({ image, clipCount }: RigTables, name: string, clips: Uint32Array, start: number, slot: number) {
  const count = Math.min(RUN, clips.length - start);
  const address = stageInput(image.heap, clips, start, count, slot);
  if (kernel(image.heap).hasBadClip(address, count, clipCount)) throw badClip(name, clips, clipCount);
  return address;
}

function stageFloats({ image }: RigTables, name: string, floats: Float32Array, start: number, slot: number) {
  const count = Math.min(RUN, floats.length - start);
  const address = stageInput(image.heap, floats, start, count, slot);
  if (kernel(image.heap).hasNonFinite(address, count)) throw notFinite(name, floats);
  return address;
}

/** Checks the values of the run of characters from `start` on, and hands it to the kernel. */
export function stageRun(tables: RigTables, { clips, times, loop, blend }: Crowd, start: number): void {
  const exports = kernel(tables.image.heap);
  exports.setCrowd(
    stageClips(tables, 'clips', clips, start, CLIPS_SLOT),
    stageFloats(tables, 'times', times, start, TIMES_SLOT),
    loop ? 1 : 0,
  );
  if (blend === undefined) return;
  exports.setBlend(
    stageClips(tables, 'blend.clips', blend.clips, start, BLEND_CLIPS_SLOT),
    stageFloats(tables, 'blend.times', blend.times, start, BLEND_TIMES_SLOT),
    stageFloats(tables, 'blend.weights', blend.weights, start, WEIGHTS_SLOT),
  );
}
