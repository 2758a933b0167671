// Reads and changes one key. As in the game, the type of an item decides its role, not its position.
import { expectChoice, expectFinite, expectString, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { EASING_NAMES } from '../easings.js';
import { expectPoints, isBase, isFlag } from '../shapes.js';
import type { EASE, InnerPointBoundless, PointFlag, RuntimeInnerPointBoundless, SPLINE } from '../types.js';

/** One key of complex points. Parsed JSON needs no cast. */
type Key = RuntimeInnerPointBoundless | readonly unknown[];
type MutableKey = RuntimeInnerPointBoundless | unknown[];

const SPLINE_NAME = 'splineCatmullRom';
const HSV_NAME = 'lerpHSV';

const isTerm = (item: unknown) => !isFlag(item) && !Array.isArray(item);
const isEasing = (item: unknown) => isFlag(item) && item.startsWith('ease');

function itemsOf(key: Key): unknown[] {
  expectPoints('key', key);
  return key as unknown[];
}

/** The index of a key's time: its last item that is neither a flag nor a modifier. -1 if it has none. */
export function getPointTimeIndex(key: Key): number {
  return itemsOf(key).findLastIndex(isTerm);
}

function ownTimeIndex(key: Key): number {
  const index = getPointTimeIndex(key);
  if (index >= 0 && !isBase(key[index])) return index;
  throw new KinevoxError('bad-time', mustBe("a key's time", 'a number', key[index]));
}

/**
 * The time of a key.
 * @throws KinevoxError `bad-time` if it has none, or a base supplies it.
 * @example
 * getPointTime([1, 2, 3, 0.5, 'easeOutQuad']); // 0.5
 */
export function getPointTime(key: Key): number {
  return Number(key[ownTimeIndex(key)]);
}

/**
 * Sets the time of a key in place, and returns it.
 * @throws KinevoxError `bad-time` if the key has none, or a base supplies it.
 */
export function setPointTime(key: MutableKey, time: number): number {
  expectFinite('time', time);
  key[ownTimeIndex(key)] = time;
  return time;
}

function valueIndices(key: Key): number[] {
  return itemsOf(key)
    .flatMap((item, index) => (isTerm(item) ? index : []))
    .slice(0, -1);
}

/**
 * The values of a key in a new array, without its time, flags and modifiers. A base stays a string.
 * @example
 * getPointValues([1, 2, 3, 0.5, 'easeOutQuad']); // [1, 2, 3]
 */
export function getPointValues(key: Readonly<InnerPointBoundless>): number[];
export function getPointValues(key: Key): (number | string)[];
export function getPointValues(key: Key): (number | string)[] {
  return valueIndices(key).map((index) => (isBase(key[index]) ? key[index] : Number(key[index])));
}

/**
 * Sets the values of a key in place.
 * @throws RangeError unless there are as many values as the key has.
 */
export function setPointValues(key: MutableKey, values: readonly number[]): void {
  const indices = valueIndices(key);
  expectPoints('values', values);
  expectChoice('values.length', values.length, [indices.length]);
  for (const value of values) expectFinite('each value', value);
  for (const [place, index] of indices.entries()) key[index] = values[place];
}

/** The index of the last flag that equals `flag`, or contains it if `exact` is false. -1 if there is none. */
export function getPointFlagIndex(key: Key, flag: string, exact = true): number {
  return itemsOf(key).findLastIndex(flagMatcher(flag, exact));
}

function flagMatcher(flag: string, exact: boolean): (item: unknown) => boolean {
  expectString('flag', flag);
  return (item) => isFlag(item) && (exact ? item === flag : item.includes(flag));
}

/** The easing that the game uses for a key: its first flag that starts with `ease`. */
export function getPointEasing(key: Key): EASE | undefined {
  return itemsOf(key).find(isEasing) as EASE | undefined;
}

/** `splineCatmullRom` if the key has that flag. */
export function getPointSpline(key: Key): SPLINE | undefined {
  return itemsOf(key).includes(SPLINE_NAME) ? SPLINE_NAME : undefined;
}

/** Whether a key has the flag `lerpHSV`. */
export function getPointHSVLerp(key: Key): boolean {
  return itemsOf(key).includes(HSV_NAME);
}

/** Every match goes, since the game could pick up one that was left. */
function replaceFlags(key: Key, matches: (item: unknown) => boolean, flag: string | undefined): void {
  const items = itemsOf(key);
  const first = items.findIndex(matches);
  const others = items.filter((item) => !matches(item));
  if (flag !== undefined) others.splice(first < 0 ? others.length : first, 0, flag);
  items.splice(0, items.length, ...others);
}

/**
 * Replaces the flag `old` by `flag` in place, or appends `flag`. An undefined `flag` removes `old`.
 * @param exact Whether a flag must equal `old`, or only contain it. True by default only without `old`.
 * @throws TypeError if both flags are undefined.
 */
export function setPointFlag(
  key: MutableKey,
  flag: PointFlag | undefined,
  old?: string,
  exact = old === undefined,
): void {
  if (flag !== undefined) expectString('flag', flag);
  replaceFlags(key, flagMatcher((old ?? flag) as string, exact), flag);
}

/**
 * Sets the easing of a key in place; undefined removes it.
 * @throws RangeError for an easing that the game does not know.
 */
export function setPointEasing(key: MutableKey, easing: EASE | undefined): void {
  if (easing !== undefined) expectChoice('easing', easing, EASING_NAMES);
  replaceFlags(key, isEasing, easing);
}

/** Sets the spline of a key in place; undefined removes it. */
export function setPointSpline(key: MutableKey, spline: SPLINE | undefined): void {
  expectChoice('spline', spline, [SPLINE_NAME, undefined]);
  setPointFlag(key, spline, 'spline');
}

/** Adds or removes the flag `lerpHSV` in place. */
export function setPointHSVLerp(key: MutableKey, hasHSVLerp: boolean): void {
  setPointFlag(key, hasHSVLerp ? HSV_NAME : undefined, HSV_NAME, true);
}
