// Helpers that visit every key of some points.
import { expectFunction } from '../../core/arguments.js';
import { complexifyPoints, simplifyPoints } from '../shapes.js';
import type {
  ComplexPointsAbstract,
  InnerPointAbstract,
  RawPointsAbstract,
  RuntimeInnerPointBoundless,
  RuntimeRawPointsBoundless,
} from '../types.js';
import { getPointTime, setPointTime } from './keys.js';

/** The earliest and the latest time of some points. */
export interface AnimationDomain {
  min: number;
  max: number;
}

/** The keys of simple or complex points. */
export function keysOf(points: readonly unknown[]): unknown[][] {
  return complexifyPoints(points as RuntimeRawPointsBoundless);
}

/**
 * Calls `visit` on each key, and keeps its changes in `points`. Simple points are visited as one key at time 0.
 * A single key at time 0 is left as simple points.
 * @example
 * iteratePoints(points, (key) => { key[1] += 2; });
 */
export function iteratePoints<T extends number[]>(
  points: RawPointsAbstract<T>,
  visit: (key: InnerPointAbstract<T>, index: number) => void,
): void;
export function iteratePoints(
  points: RuntimeRawPointsBoundless,
  visit: (key: RuntimeInnerPointBoundless, index: number) => void,
): void;
export function iteratePoints(points: unknown[], visit: (key: never, index: number) => void): void {
  expectFunction('visit', visit);
  const keys = keysOf(points);
  for (const [index, key] of keys.entries()) visit(key as never, index);
  const result = simplifyPoints(keys as RuntimeRawPointsBoundless);
  if (result !== points) points.splice(0, points.length, ...result);
}

/**
 * The earliest and the latest time among the keys. Simple points lie at 0.
 * @throws KinevoxError `bad-time` for a key without a time of its own, and for an empty list.
 * @example
 * getAnimationDomain([[0, 4], [1, 6]]); // { min: 4, max: 6 }
 */
export function getAnimationDomain(points: readonly unknown[]): AnimationDomain {
  const keys = keysOf(points);
  let min = getPointTime(keys[0] ?? []);
  let max = min;
  for (const key of keys) {
    min = Math.min(min, getPointTime(key));
    max = Math.max(max, getPointTime(key));
  }
  return { min, max };
}

/**
 * Rescales the times of the keys to run from 0 to 1, in place. Keys that all share one time move to 0.
 * @returns The same points, with the `minTime` and `duration` for their event.
 * @throws KinevoxError `bad-time` for a key without a time of its own; then nothing has changed.
 * @example
 * pointsBeatsToNormalized([[0, 4], [1, 6]]); // { points: [[0, 0], [1, 1]], minTime: 4, maxTime: 6, duration: 2 }
 */
export function pointsBeatsToNormalized<Points extends ComplexPointsAbstract<number[]> | unknown[]>(
  points: Points,
): { points: Points; minTime: number; maxTime: number; duration: number } {
  const { min, max } = getAnimationDomain(points);
  const duration = max - min;
  // A key that is listed twice is one array, and must move once.
  for (const key of new Set(keysOf(points)))
    setPointTime(key, duration === 0 ? 0 : (getPointTime(key) - min) / duration);
  return { points, minTime: min, maxTime: max, duration };
}
