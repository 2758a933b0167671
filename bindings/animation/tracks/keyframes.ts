// Keyframes as glTF and three.js hold them, and the checks that tracks and rigs share.
import { MAX_MAGNITUDE, MIN_QUATERNION_LENGTH } from '../../../assembly/animation/tolerances.js';
import { expectArray, expectChoice, expectObject } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';

const INTERPOLATIONS = ['LINEAR', 'STEP', 'CUBICSPLINE'] as const;

/** The keys of one animated value, as in a glTF animation sampler. They are read once, when they are compiled. */
export interface Keyframes {
  /** One per key, never falling. At a repeated time the value jumps to the last of those keys. */
  times: Float32Array;
  /** A value per key; with `CUBICSPLINE`, an in-tangent, a value and an out-tangent. Quaternions are x, y, z, w. */
  values: Float32Array;
  /** The default is `LINEAR`, which for quaternions is a slerp the short way. */
  interpolation?: (typeof INTERPOLATIONS)[number];
}

/** The numbers in one value. `'any'` takes the count that the arrays suggest, as morph weights need. */
export type ValueShape = number | 'quaternion' | 'any';

/** How errors name some keyframes. */
export interface KeyframesPlace {
  /** For people, as in "clip 1, channel 2". */
  name: string;
  /** From the argument on, as in "clips[1].channels[2]". */
  path: string;
  /** Of the track or the clip. */
  index: number;
}

/** As for Heck's points. */
const MAX_KEYS = 4_000_000;

/** The values that each key has: 3 with tangents, else 1. */
function valuesPerKey({ interpolation }: Keyframes): number {
  return interpolation === 'CUBICSPLINE' ? 3 : 1;
}

/** Where the value of `key` starts in `values`. */
export function valueStart(keyframes: Keyframes, width: number, key: number): number {
  return (valuesPerKey(keyframes) === 3 ? 3 * key + 1 : key) * width;
}

function refuse(code: string, place: KeyframesPlace, field: string, key: number | undefined, cause: string): never {
  const message = `${place.name}${key === undefined ? '' : `, key ${key}`}: ${cause}`;
  throw new KinevoxError(code, message, { index: place.index, path: `${place.path}.${field}` });
}

const outOfRange = (value: number) => `must be from -1e18 to 1e18, got ${value}`;

export function expectFewKeys(count: number, place: KeyframesPlace, note = ''): void {
  if (count <= MAX_KEYS) return;
  refuse('too-large', place, 'times', undefined, `at most ${MAX_KEYS} keys are allowed, got ${count}${note}`);
}

function checkTimes(times: Float32Array, place: KeyframesPlace): void {
  if (times.length === 0) refuse('no-keys', place, 'times', undefined, 'times is empty; at least one key is needed');
  expectFewKeys(times.length, place);
  for (let key = 0; key < times.length; key++) {
    const time = times[key];
    if (!(Math.abs(time) <= MAX_MAGNITUDE))
      refuse('bad-time', place, `times[${key}]`, key, `the time ${outOfRange(time)}`);
    if (key > 0 && time < times[key - 1]) {
      refuse('bad-time', place, `times[${key}]`, key, `times must not fall, got ${time} after ${times[key - 1]}`);
    }
  }
}

function checkCount(keyframes: Keyframes, shape: ValueShape, place: KeyframesPlace): number {
  const { times, values } = keyframes;
  const perKey = valuesPerKey(keyframes);
  const found = values.length / (times.length * perKey);
  const width = shape === 'quaternion' ? 4 : shape;
  if (width === 'any' ? Number.isInteger(found) && found > 0 : found === width) return found;
  const needed = width === 'any' ? `a multiple of ${times.length * perKey}` : times.length * perKey * width;
  const tangents = perKey === 3 ? ' with their tangents' : '';
  const hint = perKey === 1 && found / 3 === width ? "; that count fits the interpolation 'CUBICSPLINE'" : '';
  const cause = `values must hold ${needed} numbers for ${times.length} keys${tangents}, got ${values.length}${hint}`;
  return refuse('wrong-count', place, 'values', undefined, cause);
}

function checkValues({ times, values }: Keyframes, place: KeyframesPlace): void {
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) <= MAX_MAGNITUDE) continue;
    const key = Math.floor(i / (values.length / times.length));
    refuse('bad-value', place, `values[${i}]`, key, `each number ${outOfRange(values[i])}`);
  }
}

function checkQuaternions(keyframes: Keyframes, place: KeyframesPlace): void {
  const { times, values } = keyframes;
  for (let key = 0; key < times.length; key++) {
    const at = valueStart(keyframes, 4, key);
    const square = values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2 + values[at + 3] ** 2;
    if (square >= MIN_QUATERNION_LENGTH ** 2) continue;
    refuse('zero-quaternion', place, `values[${at}]`, key, 'the quaternion is zero; no rotation is 0, 0, 0, 1');
  }
}

/**
 * Returns the count of numbers in one value.
 * @throws TypeError or RangeError for a field of the wrong type.
 * @throws KinevoxError `no-keys`, `too-large`, `bad-time`, `wrong-count`, `bad-value` or `zero-quaternion`.
 */
export function checkKeyframes(keyframes: Keyframes, shape: ValueShape, place: KeyframesPlace): number {
  expectObject(place.path, keyframes);
  const { times, values, interpolation = 'LINEAR' } = keyframes;
  expectArray(`${place.path}.times`, times, 'Float32Array');
  expectArray(`${place.path}.values`, values, 'Float32Array');
  expectChoice(`${place.path}.interpolation`, interpolation, INTERPOLATIONS);
  checkTimes(times, place);
  const width = checkCount(keyframes, shape, place);
  checkValues(keyframes, place);
  if (shape === 'quaternion') checkQuaternions(keyframes, place);
  return width;
}
