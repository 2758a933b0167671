import wasm from '../../build/points.wasm';
import { expectDisjoint, expectNumber } from '../core/arguments.js';
import { defineKernel } from '../core/kernel.js';
import { collectOutput, stageInput, stageOutput, WINDOW_BYTES, WINDOW_START } from '../core/staging.js';
import { type CompileOptions, type CurveSource, compileSet } from './compile/sources.js';
import { CurveSet, countSamples, idOutOfRange, outputFor, SAMPLE_FLOATS, setsByCurves } from './curve-set.js';

interface Exports {
  hasBadId(ids: number, count: number, curveCount: number): number;
  sampleCurves(set: number, ids: number, times: number, out: number, count: number): void;
  sampleRun(set: number, firstId: number, time: number, out: number, count: number): void;
}

const kernel = /* @__PURE__ */ defineKernel<Exports>('points', wasm);

/** Ordinary arrays pass through the window in runs of this many samples. */
const RUN = WINDOW_BYTES / 64;
const IDS_SLOT = WINDOW_START;
const TIMES_SLOT = IDS_SLOT + 4 * RUN;
const OUT_SLOT = TIMES_SLOT + 4 * RUN;

/**
 * A compiled set of curves, made by `compileCurves` or `compileTracks`. A curve's id is its place in the list given there.
 * A sample is four floats, of which unused ones are 0. Rotations are quaternions x, y, z, w.
 */
export class Curves {
  readonly #set: CurveSet;

  /** The same as `compileCurves`. */
  constructor(curves: readonly CurveSource[], options?: CompileOptions);
  /** @internal */
  constructor(set: CurveSet);
  constructor(source: readonly CurveSource[] | CurveSet, options: CompileOptions = {}) {
    this.#set = source instanceof CurveSet ? source : new CurveSet(compileSet(source, options), options.arena);
    setsByCurves.set(this, this.#set);
  }

  /** How many curves there are. */
  get count(): number {
    return this.#set.count;
  }

  /**
   * Samples curve `ids[i]` at `times[i]` into `out[4 * i]` onwards, and returns `out`. A NaN time gives NaNs.
   * @throws RangeError, before anything is written, if an id is not below `count`, the lengths differ, or `out` is
   * too small or overlaps an input.
   * @example
   * curves.sample(Uint32Array.of(0, 1), Float32Array.of(0.25, 0.5));
   */
  sample(ids: Uint32Array, times: Float32Array, out?: undefined): Float32Array<ArrayBuffer>;
  sample<Out extends Float32Array>(ids: Uint32Array, times: Float32Array, out?: Out): Out;
  sample(ids: Uint32Array, times: Float32Array, out?: Float32Array): Float32Array {
    const total = countSamples(ids, times);
    const result = outputFor(total, out);
    if (out !== undefined) {
      expectDisjoint('out', out, 'ids', ids);
      expectDisjoint('out', out, 'times', times);
    }
    const set = this.#set.currentAddress();
    const { heap } = this.#set.image;
    // The first run is checked below, still before any write.
    if (out !== undefined) for (let start = RUN; start < total; start += RUN) this.#stageIds(ids, start);
    for (let start = 0; start < total; start += RUN) {
      const count = Math.min(RUN, total - start);
      const idsAddress = this.#stageIds(ids, start);
      const timesAddress = stageInput(heap, times, start, count, TIMES_SLOT);
      const outAddress = stageOutput(heap, result, start * SAMPLE_FLOATS, OUT_SLOT);
      kernel(heap).sampleCurves(set, idsAddress, timesAddress, outAddress, count);
      collectOutput(heap, result, start * SAMPLE_FLOATS, count * SAMPLE_FLOATS, OUT_SLOT);
    }
    return result;
  }

  /**
   * Samples every curve at one time, in the order of their ids, and returns `out`.
   * @throws RangeError if `out` is too small.
   */
  sampleAll(time: number, out?: undefined): Float32Array<ArrayBuffer>;
  sampleAll<Out extends Float32Array>(time: number, out?: Out): Out;
  sampleAll(time: number, out?: Float32Array): Float32Array {
    expectNumber('time', time);
    const result = outputFor(this.#set.count, out);
    const set = this.#set.currentAddress();
    const { heap } = this.#set.image;
    for (let start = 0; start < this.#set.count; start += RUN) {
      const count = Math.min(RUN, this.#set.count - start);
      kernel(heap).sampleRun(set, start, time, stageOutput(heap, result, start * SAMPLE_FLOATS, OUT_SLOT), count);
      collectOutput(heap, result, start * SAMPLE_FLOATS, count * SAMPLE_FLOATS, OUT_SLOT);
    }
    return result;
  }

  /**
   * Sets a base for all later samples. Only the curves that read it are updated. Rotations are Euler degrees.
   * @throws RangeError if `name` is not a base, or `values` has the wrong length.
   * @example
   * curves.setBase('baseHeadPosition', [0, 1.7, 0]);
   */
  setBase(name: string, values: ArrayLike<number>): void {
    this.#expectAlive();
    this.#set.live.setBase(name, values);
  }

  /**
   * Moves smoothed bases, such as `baseHeadPosition.s5`, on by one frame. Until the first call they equal their source.
   * @throws RangeError if `seconds` is negative or not finite.
   */
  advance(seconds: number): void {
    this.#expectAlive();
    this.#set.live.advance(seconds);
  }

  /** Throws once the arena has been reset. */
  #expectAlive(): void {
    this.#set.image.address();
  }

  /** The address of the run of ids from `start` on, once they are known to be good. */
  #stageIds(ids: Uint32Array, start: number): number {
    const { heap } = this.#set.image;
    const count = Math.min(RUN, ids.length - start);
    const address = stageInput(heap, ids, start, count, IDS_SLOT);
    if (kernel(heap).hasBadId(address, count, this.#set.count)) throw idOutOfRange(ids, this.#set.count);
    return address;
  }
}

/**
 * Prepares curves for sampling in bulk.
 * @throws KinevoxError if the game would refuse some points. `index` is the curve, and `path` names the key.
 * @example
 * const curves = compileCurves([{ kind: 'vec3', points: [[0, 0, 0, 0], [0, 4, 0, 1, 'easeOutSine']] }]);
 * curves.sampleAll(0.5);
 */
export function compileCurves(curves: readonly CurveSource[], options?: CompileOptions): Curves {
  return new Curves(curves, options);
}
