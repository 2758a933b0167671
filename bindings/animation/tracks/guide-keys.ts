// Normalising magnifies rounding where a spline of quaternions comes near zero, as between keys of opposite signs.
// More keys on the same spline mend that: each piece then holds only numbers of about the size of its values.
import {
  expectFewKeys,
  type Keyframes,
  type KeyframesPlace,
  MAX_MAGNITUDE,
  MIN_QUATERNION_LENGTH,
} from './keyframes.js';
import { cubicTerms } from './pieces.js';

const VALUE = 4;
const OUT_TANGENT = 8;
const KEY_NUMBERS = 12;
const LANES = [0, 1, 2, 3];
/** Of a piece's longest quaternion to its shortest. Up to this, rounding stays below 1e-5. */
const MAX_LENGTH_RATIO = 4;
/** Where to cut a piece. From q to -q, the middle is zero and cannot be a key. */
const CUTS = [0.5, 0.375];

interface Key {
  time: number;
  /** The in-tangent, the value and the out-tangent. */
  numbers: Float32Array;
}

/** A cubic stays within the hull of its four Bezier points, so their shadows on any axis bound its length. */
function staysLong(from: Key, to: Key): boolean {
  const third = (to.time - from.time) / 3;
  const points = [
    LANES.map((lane) => from.numbers[VALUE + lane]),
    LANES.map((lane) => from.numbers[VALUE + lane] + third * from.numbers[OUT_TANGENT + lane]),
    LANES.map((lane) => to.numbers[VALUE + lane] - third * to.numbers[lane]),
    LANES.map((lane) => to.numbers[VALUE + lane]),
  ];
  const axis = LANES.map((lane) => points[0][lane] + points[3][lane]);
  const shortest = Math.min(...points.map((point) => dot(point, axis))) / Math.sqrt(dot(axis, axis));
  return MAX_LENGTH_RATIO * shortest >= Math.sqrt(Math.max(...points.map((point) => dot(point, point))));
}

function dot(a: number[], b: number[]): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/** The key at `time` on the spline that leaves `key`. Undefined if `checkKeyframes` would refuse it. */
function keyOnSpline(keyframes: Keyframes, key: number, time: number): Key | undefined {
  const duration = keyframes.times[key + 1] - keyframes.times[key];
  const s = (time - keyframes.times[key]) / duration;
  const [a, b, c, d] = cubicTerms(keyframes, 'quaternion', key);
  const value = LANES.map((i) => a[i] + s * (b[i] + s * (c[i] + s * d[i])));
  const tangent = LANES.map((i) => (b[i] + s * (2 * c[i] + 3 * s * d[i])) / duration);
  const numbers = Float32Array.of(...tangent, ...value, ...tangent);
  const isInRange = numbers.every((number) => Math.abs(number) <= MAX_MAGNITUDE);
  return isInRange && dot(value, value) >= MIN_QUATERNION_LENGTH ** 2 ? { time, numbers } : undefined;
}

/** The keys to add between `from` and `to`, which lie on the spline that leaves `key`. */
function keysBetween(keyframes: Keyframes, key: number, from: Key, to: Key): Key[] {
  if (staysLong(from, to)) return [];
  for (const cut of CUTS) {
    const time = Math.fround(from.time + cut * (to.time - from.time));
    const added = time > from.time && time < to.time ? keyOnSpline(keyframes, key, time) : undefined;
    if (added) return [...keysBetween(keyframes, key, from, added), added, ...keysBetween(keyframes, key, added, to)];
  }
  return [];
}

/**
 * Takes checked keyframes of quaternions. Returns them as they are, unless they are a spline that comes near zero.
 * @throws KinevoxError `too-large` if the added keys pass the limit.
 */
export function withGuideKeys(keyframes: Keyframes, place: KeyframesPlace): Keyframes {
  const { times, values, interpolation } = keyframes;
  if (interpolation !== 'CUBICSPLINE') return keyframes;
  const keyAt = (key: number): Key => ({
    time: times[key],
    numbers: values.subarray(key * KEY_NUMBERS, (key + 1) * KEY_NUMBERS),
  });
  const guidesAfter = (key: number) =>
    key + 1 < times.length ? keysBetween(keyframes, key, keyAt(key), keyAt(key + 1)) : [];

  // Counted first, so that too many are refused before they take any memory.
  let count = times.length;
  for (let key = 0; key < times.length; key++) {
    count += guidesAfter(key).length;
    expectFewKeys(count, place, ', with those added where the spline comes near zero');
  }
  if (count === times.length) return keyframes;
  const guided = { times: new Float32Array(count), values: new Float32Array(count * KEY_NUMBERS), interpolation };
  for (let key = 0, at = 0; key < times.length; key++) {
    for (const { time, numbers } of [keyAt(key), ...guidesAfter(key)]) {
      guided.times[at] = time;
      guided.values.set(numbers, KEY_NUMBERS * at++);
    }
  }
  return guided;
}
