import { mustBe } from '../core/arguments.js';
import type {
  ComplexPointsAbstract,
  PointsInput,
  RawPointsAbstract,
  RuntimeComplexPointsBoundless,
  RuntimeRawPointsBoundless,
} from './types.js';

/** Whether an item of a key stands for the numbers of a base. */
export function isBase(item: unknown): item is `base${string}` {
  return typeof item === 'string' && item.startsWith('base');
}

/** Whether an item of a key is a flag: any string that is not a base. */
export function isFlag(item: unknown): item is string {
  return typeof item === 'string' && !isBase(item);
}

export function expectPoints(name: string, points: unknown): asserts points is readonly unknown[] {
  if (!Array.isArray(points)) throw new TypeError(mustBe(name, 'an array', points));
}

/**
 * Whether `points` is a constant (or a name) rather than a list of keys.
 * @throws TypeError if `points` is neither an array nor a string.
 * @example
 * arePointsSimple([0, 0, 0]); // true
 * arePointsSimple([[0, 0, 0, 0]]); // false
 */
export function arePointsSimple(points: PointsInput): boolean {
  if (typeof points === 'string') return true;
  expectPoints('points', points);
  return points.length > 0 && !Array.isArray(points[0]);
}

/**
 * Whether a base or a modifier occurs anywhere in `points`. False for a name.
 * @throws TypeError if `points` is neither an array nor a string.
 * @example
 * arePointsRuntime([0, 'baseHeadRotation.y', 0]); // true
 */
export function arePointsRuntime(points: PointsInput): boolean {
  if (typeof points === 'string') return false;
  const isRuntimeKey = (key: unknown) => Array.isArray(key) && key.some((item) => Array.isArray(item) || isBase(item));
  return arePointsSimple(points) ? isRuntimeKey(points) : points.some(isRuntimeKey);
}

/**
 * Turns simple points into a new list of one key at time 0. Complex points are returned as they are.
 * @throws TypeError if `points` is not an array.
 * @example
 * complexifyPoints([1, 2, 3]); // [[1, 2, 3, 0]]
 */
export function complexifyPoints<T extends number[]>(points: [...T]): ComplexPointsAbstract<T>;
export function complexifyPoints<T extends number[]>(points: RawPointsAbstract<T>): ComplexPointsAbstract<T>;
export function complexifyPoints(points: RuntimeRawPointsBoundless): RuntimeComplexPointsBoundless;
export function complexifyPoints(points: readonly unknown[]): readonly unknown[] {
  expectPoints('points', points);
  return arePointsSimple(points) ? [[...points, 0]] : points;
}

/**
 * Turns a single key at time 0 into new simple points, without its flags. Anything else is returned as it is.
 * @throws TypeError if `points` is not an array.
 * @example
 * simplifyPoints([[1, 2, 3, 0]]); // [1, 2, 3]
 */
export function simplifyPoints<T extends number[]>(points: RawPointsAbstract<T>): RawPointsAbstract<T>;
export function simplifyPoints(points: RuntimeRawPointsBoundless): RuntimeRawPointsBoundless;
export function simplifyPoints(points: readonly unknown[]): readonly unknown[] {
  expectPoints('points', points);
  const [key] = points;
  if (points.length !== 1 || !Array.isArray(key)) return points;
  const items = key.filter((item) => !isFlag(item));
  const [time] = items.splice(
    items.findLastIndex((item) => !Array.isArray(item)),
    1,
  );
  // With a modifier in front, the result would read as a list of keys.
  return time === 0 && arePointsSimple(items) ? items : points;
}
