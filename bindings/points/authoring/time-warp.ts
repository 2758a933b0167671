import { KinevoxError } from '../../core/errors.js';
import { guessKind, parseDefinition } from '../parse.js';
import { isFlag } from '../shapes.js';
import type { RawPointsAbstract, RuntimeRawPointsBoundless } from '../types.js';
import { getAnimationDomain, keysOf } from './key-lists.js';
import { getPointEasing, getPointSpline, getPointTime, setPointTime } from './keys.js';

type Key = unknown[];

/** A copy of `key` at another time, with other flags. */
function moved(key: Key, time: number, flags: unknown[] = []): Key {
  const copy = [...structuredClone(key.filter((item) => !isFlag(item))), ...flags];
  setPointTime(copy, time);
  return copy;
}

function checkedKeys(points: readonly unknown[]): Key[] {
  const keys = keysOf(points);
  parseDefinition(points, guessKind(points));
  return keys;
}

function oppositeEasing(flag: string): string {
  return flag.replace(/^ease(In(?!Out)|Out)/, (start) => (start === 'easeIn' ? 'easeOut' : 'easeIn'));
}

/** @param place Where a time lands; it must turn the order round. */
function reverseKeys(keys: Key[], place: (time: number) => number): Key[] {
  const timeOf = (index: number) => place(getPointTime(keys[index]));
  const last = keys.length - 1;
  const reversed = [moved(keys[last], timeOf(last))];
  for (let index = last - 1; index >= 0; index--) {
    // A key's flags shape the way to it, so they pass to the other end of their segment.
    const [key, next, time] = [keys[index], keys[index + 1], timeOf(index)];
    if (getPointEasing(next) !== 'easeStep') {
      reversed.push(moved(key, time, next.filter(isFlag).map(oppositeEasing)));
      continue;
    }
    // No easing jumps at its start, but two keys at one time do.
    reversed.push(moved(key, timeOf(index + 1)), moved(key, time));
    // A spline that follows must still see `next` as its neighbour. Keys between two at one time never show.
    if (index > 0 && getPointSpline(key)) reversed.push(moved(next, time), moved(key, time));
  }
  return reversed;
}

/**
 * New points that show at time t what `points` show at 1 - t, with easings, steps, splines and HSV blends.
 * @throws KinevoxError if the game would refuse the points, or a base supplies a time.
 * @example
 * reverseAnimation([[0, 0], [5, 1, 'easeInQuad']]); // [[5, 0], [0, 1, 'easeOutQuad']]
 */
export function reverseAnimation<T extends number[]>(points: RawPointsAbstract<T>): RawPointsAbstract<T>;
export function reverseAnimation(points: readonly unknown[]): RuntimeRawPointsBoundless;
export function reverseAnimation(points: readonly unknown[]): readonly unknown[] {
  const keys = checkedKeys(points);
  return keys === points ? reverseKeys(keys, (time) => 1 - time) : structuredClone(points);
}

/**
 * New points that play `points` from time 0 to 0.5, and backwards from there to 1. A single key is just copied.
 * @throws KinevoxError if the game would refuse the points; `bad-time` for a key after time 1.
 * @example
 * mirrorAnimation([[0, 0], [5, 1]]); // [[0, 0], [5, 0.5], [5, 0.5], [0, 1]]
 */
export function mirrorAnimation<T extends number[]>(points: RawPointsAbstract<T>): RawPointsAbstract<T>;
export function mirrorAnimation(points: readonly unknown[]): RuntimeRawPointsBoundless;
export function mirrorAnimation(points: readonly unknown[]): readonly unknown[] {
  const keys = checkedKeys(points);
  if (keys.length === 1) return structuredClone(points);
  const { max } = getAnimationDomain(keys);
  // Such a key would land among those of the second half.
  if (max > 1) throw new KinevoxError('bad-time', `expected times up to 1, got ${max}; see pointsBeatsToNormalized`);
  const forwards = keys.map((key) => moved(key, getPointTime(key) / 2, key.filter(isFlag)));
  return [...forwards, ...reverseKeys(keys, (time) => 1 - time / 2)];
}
