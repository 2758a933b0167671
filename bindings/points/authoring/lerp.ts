import { expectNumber, mustBe } from '../../core/arguments.js';
import type { EASE } from '../types.js';
import { applyEasing } from './apply-easing.js';

/**
 * The number at `fraction` of the way from `start` to `end`. Without an easing, it goes on beyond 0 and 1.
 * @example
 * lerp(10, 20, 0.5, 'easeInQuad'); // 12.5
 */
export function lerp(start: number, end: number, fraction: number, easing?: EASE): number {
  expectNumber('start', start);
  expectNumber('end', end);
  expectNumber('fraction', fraction);
  return start + (end - start) * (easing === undefined ? fraction : applyEasing(easing, fraction));
}

/** The fraction of the way from `start` to `end` at which `value` lies, or 0 where the two are equal. */
export function inverseLerp(start: number, end: number, value: number): number {
  expectNumber('start', start);
  expectNumber('end', end);
  expectNumber('value', value);
  return start === end ? 0 : (value - start) / (end - start);
}

/**
 * `lerp` for each number of `start`, in a new array. Further numbers of `end`, such as the time of a key, are ignored.
 * @throws RangeError if `end` is the shorter.
 */
export function arrayLerp<T extends readonly [] | readonly number[]>(
  start: T,
  end: { readonly [K in keyof T]: number },
  fraction: number,
  easing?: EASE,
): { -readonly [K in keyof T]: number };
export function arrayLerp(start: readonly number[], end: readonly number[], fraction: number, easing?: EASE): number[] {
  if (!Array.isArray(start)) throw new TypeError(mustBe('start', 'an array', start));
  if (!Array.isArray(end)) throw new TypeError(mustBe('end', 'an array', end));
  if (end.length < start.length) throw new RangeError(mustBe('the length of end', `${start.length}`, end.length));
  return start.map((value, i) => lerp(value, end[i], fraction, easing));
}
