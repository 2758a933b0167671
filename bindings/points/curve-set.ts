import type { Arena } from '../core/arena.js';
import { expectArray, mustBe, outTooSmall } from '../core/arguments.js';
import type { Heap } from '../core/heap.js';
import { Image } from '../core/image.js';
import type { CurveSetBuilder } from './compile/builder.js';
import type { LiveCurves } from './compile/live-curves.js';

export const SAMPLE_FLOATS = 4;

/** The compiled tables behind a `Curves`, which WASM samples in place and a GPU copies. */
export class CurveSet {
  readonly image: Image;
  readonly live: LiveCurves;
  readonly count: number;
  readonly bytes: number;
  /** Views of the results of a few samples in the staging window of the last heap, by their count. */
  window: { heap: Heap; views: (Float32Array | undefined)[] } | undefined;

  constructor(builder: CurveSetBuilder, arena: Arena | undefined) {
    const tables = builder.finish();
    this.image = new Image(tables, 0, arena);
    this.live = builder.live;
    this.count = builder.count;
    this.bytes = tables.length;
  }

  /** Where the tables lie in `image.heap`, once they reflect the bases. Valid until another set is used. */
  currentAddress(): number {
    this.live.refresh(this.image);
    return this.image.address();
  }
}

/** Kept apart from the class `Curves`, so that the GPU side reaches the tables without importing the compiler. */
export const setsByCurves = /* @__PURE__ */ new WeakMap<object, CurveSet>();

/** Checks the inputs of a `sample` call, and returns the count of samples. */
export function countSamples(ids: Uint32Array, times: Float32Array): number {
  expectArray('ids', ids, 'Uint32Array');
  expectArray('times', times, 'Float32Array');
  if (times.length === ids.length) return ids.length;
  throw new RangeError(mustBe('times.length', `${ids.length}, as ids.length`, times.length));
}

/** The array that takes `count` samples: `out`, if that is given and large enough. */
export function outputFor(count: number, out: Float32Array | undefined): Float32Array {
  const needed = count * SAMPLE_FLOATS;
  if (out === undefined) return new Float32Array(needed);
  expectArray('out', out, 'Float32Array');
  if (out.length < needed) throw outTooSmall(out.length, needed, { index: Math.floor(out.length / SAMPLE_FLOATS) });
  return out;
}

/** The error for `ids` of which some are not below `count`. */
export function idOutOfRange(ids: Uint32Array, count: number): RangeError {
  const index = ids.findIndex((id) => id >= count);
  const message = mustBe(`ids[${index}]`, `below the count of curves, ${count}`, ids[index]);
  return Object.assign(new RangeError(message), { code: 'id-out-of-range', index });
}
