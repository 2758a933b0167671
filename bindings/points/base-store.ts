import { expectFinite, expectNumber, expectObject, expectString, mustBe } from '../core/arguments.js';
import { type BaseReference, baseWidths, isRotationBase } from './base-names.js';
import { cleanRadians, eulerToQuaternion, quaternionToEuler, reportedEuler, slerp } from './rotation.js';
import type { BaseValues } from './types.js';

interface Smoothed {
  readonly source: BaseReference;
  readonly rate: number;
  /** Unset until the first `advance`. */
  state?: readonly number[];
}

function blendEuler(from: readonly number[], to: readonly number[], fraction: number): number[] {
  const blended = slerp(eulerToQuaternion(from, cleanRadians), eulerToQuaternion(to, cleanRadians), fraction);
  return reportedEuler(quaternionToEuler(blended));
}

/** The current values of the bases. A base is zero (`baseMultiplier` 1) until it is set. */
export class BaseStore {
  // Most stores are never used, so the maps are made on demand.
  #values: Map<string, readonly number[]> | undefined;
  /** By text, each after the ones it reads. */
  #smoothed: Map<string, Smoothed> | undefined;

  constructor(initial?: BaseValues) {
    if (initial === undefined) return;
    expectObject('bases', initial);
    for (const [name, values] of initial instanceof Map ? initial : Object.entries(initial)) this.setBase(name, values);
  }

  /** @throws TypeError or RangeError unless `name` is a base, without suffixes, and `values` has its width. */
  setBase(name: string, values: ArrayLike<number>): void {
    expectString('name', name);
    const width = baseWidths().get(name);
    if (width === undefined) throw new RangeError(mustBe('name', 'a base without suffixes', name));
    if (typeof values !== 'object' || typeof values?.length !== 'number') {
      throw new TypeError(mustBe(`the values of ${name}`, 'an array', values));
    }
    if (values.length !== width) throw new RangeError(mustBe(`the length of ${name}`, String(width), values.length));
    const copy = Array.from(values);
    for (const value of copy) expectNumber(`each value of ${name}`, value);
    this.#values ??= new Map();
    this.#values.set(name, isRotationBase(name) ? reportedEuler(copy) : copy);
  }

  /** Moves every smoothed base that has been read so far towards its source, as one frame of the game does. */
  advance(seconds: number): void {
    expectFinite('seconds', seconds, 0);
    for (const smoothed of this.#smoothed?.values() ?? []) {
      const { source, rate, state } = smoothed;
      const target = this.read(source);
      const fraction = rate * seconds;
      // A state that is not finite would stay so for good.
      if (!state?.every(Number.isFinite) || fraction >= 1) smoothed.state = target;
      else if (source.isRotation) smoothed.state = blendEuler(state, target, fraction);
      else smoothed.state = state.map((value, i) => value + (target[i] - value) * fraction);
    }
  }

  read({ text, name, width, source, swizzle, rate = 0 }: BaseReference): readonly number[] {
    if (source === undefined) return this.#values?.get(name) ?? Array(width).fill(name === 'baseMultiplier' ? 1 : 0);
    const values = this.read(source);
    if (swizzle !== undefined) return swizzle.map((component) => values[component]);
    this.#smoothed ??= new Map();
    if (!this.#smoothed.has(text)) this.#smoothed.set(text, { source, rate });
    return this.#smoothed.get(text)?.state ?? values;
  }
}
