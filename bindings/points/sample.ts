// Heck's sampling rules, one value at a time, in f64.
import type { BaseStore } from './base-store.js';
import { type Definition, EASING_MASK, HSV_FLAG, keyValues, SPLINE_FLAG } from './definition.js';
import { ease } from './easings.js';
import { hsvToRgb, rgbToHsv } from './hsv.js';
import { cleanRadians, dot, eulerToQuaternion, quaternionToEuler, slerp } from './rotation.js';

const BELOW_ONE = 1 - Number.EPSILON;

/** Unclamped. Ends exactly on `b`, so that a key's own time gives its values as written. */
export function lerp(a: readonly number[], b: readonly number[], s: number): number[] {
  return a.map((from, i) => (s === 1 && Number.isFinite(from) ? b[i] : from + (b[i] - from) * s));
}

/** The key that holds at `time` because it lies outside the keys, or -1. The last key is tested first. */
export function heldKey(times: ArrayLike<number>, time: number): number {
  if (time >= times[times.length - 1]) return times.length - 1;
  return time <= times[0] ? 0 : -1;
}

/** The key that ends the segment at `time`. The game searches like this whether or not the keys are sorted. */
export function rightKey(times: ArrayLike<number>, time: number): number {
  let left = 0;
  let right = times.length;
  while (right - left > 1) {
    const middle = (left + right) >>> 1;
    if (times[middle] < time) left = middle;
    else right = middle;
  }
  return right;
}

/** The Catmull-Rom segment that ends at key `right`, as the coefficients of 1, s, s^2 and s^3. */
export function splineCoefficients(definition: Definition, right: number, bases: BaseStore): number[][] {
  const before = keyValues(definition, Math.max(right - 2, 0), bases);
  const from = keyValues(definition, right - 1, bases);
  const to = keyValues(definition, right, bases);
  const after = keyValues(definition, Math.min(right + 1, definition.times.length - 1), bases);
  return [
    from,
    from.map((_, i) => (to[i] - before[i]) / 2),
    from.map((_, i) => before[i] - 2.5 * from[i] + 2 * to[i] - after[i] / 2),
    from.map((_, i) => 1.5 * (from[i] - to[i]) + (after[i] - before[i]) / 2),
  ];
}

/** The value of one key; a quaternion for rotations. */
export function valueOfKey(definition: Definition, key: number, bases: BaseStore): number[] {
  const values = keyValues(definition, key, bases);
  return definition.kind === 'rotation' ? eulerToQuaternion(values) : values;
}

/** The value at the eased fraction `s` of the way to key `right`; a quaternion for rotations. */
export function blendKeys(definition: Definition, right: number, s: number, bases: BaseStore): number[] {
  const from = valueOfKey(definition, right - 1, bases);
  const to = valueOfKey(definition, right, bases);
  const mode = definition.modes[right];
  if (definition.kind === 'rotation') return slerp(from, to, s);
  if (mode & HSV_FLAG) return hsvToRgb(lerp(rgbToHsv(from), rgbToHsv(to), s));
  if (!(mode & SPLINE_FLAG) || s === 1) return lerp(from, to, s);
  const [, linear, quadratic, cubic] = splineCoefficients(definition, right, bases);
  return from.map((value, i) => value + s * (linear[i] + s * (quadratic[i] + s * cubic[i])));
}

function easedFraction({ times, modes }: Definition, right: number, time: number): number {
  // Rounding must not let a step arrive before its key.
  const p = Math.min((time - times[right - 1]) / (times[right] - times[right - 1]), BELOW_ONE);
  return time === times[right] ? 1 : ease(modes[right] & EASING_MASK, p);
}

/** The value at `time` in a new array: 1, 3 or 4 numbers, and a quaternion for rotations. NaN gives NaNs. */
export function sampleDefinition(definition: Definition, time: number, bases: BaseStore): number[] {
  if (Number.isNaN(time)) return valueOfKey(definition, 0, bases).fill(time);
  const held = heldKey(definition.times, time);
  if (held >= 0) return valueOfKey(definition, held, bases);
  const right = rightKey(definition.times, time);
  return blendKeys(definition, right, easedFraction(definition, right, time), bases);
}

/** As `sampleDefinition`, but rotations are Euler degrees: as written outside the keys, -180 to 180 between them. */
export function sampleAsWritten(definition: Definition, time: number, bases: BaseStore): number[] {
  if (definition.kind !== 'rotation') return sampleDefinition(definition, time, bases);
  if (Number.isNaN(time)) return [time, time, time];
  const held = heldKey(definition.times, time);
  if (held >= 0) return keyValues(definition, held, bases);
  const right = rightKey(definition.times, time);
  const from = keyValues(definition, right - 1, bases);
  const to = keyValues(definition, right, bases);
  // The game's rounding picks the way, but stays out of the angles.
  const gameDot = dot(eulerToQuaternion(from), eulerToQuaternion(to));
  const s = easedFraction(definition, right, time);
  return quaternionToEuler(
    slerp(eulerToQuaternion(from, cleanRadians), eulerToQuaternion(to, cleanRadians), s, gameDot),
  );
}
