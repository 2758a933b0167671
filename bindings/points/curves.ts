import { expectDisjoint, expectNumber } from '../core/arguments.js';
import { type CompileOptions, type CurveSource, compileSet } from './compile/sources.js';
import { CurveSet, countSamples, outputFor, setsByCurves } from './curve-set.js';
import { sampleEveryCurve, sampleRequests } from './sample-set.js';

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
    const result = outputFor(countSamples(ids, times), out);
    if (out !== undefined) {
      expectDisjoint('out', out, 'ids', ids);
      expectDisjoint('out', out, 'times', times);
    }
    sampleRequests(this.#set, ids, times, result, out !== undefined);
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
    sampleEveryCurve(this.#set, time, result);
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
