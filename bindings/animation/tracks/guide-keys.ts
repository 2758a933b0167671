// Normalising magnifies rounding where a spline of quaternions comes near zero, as between keys of opposite signs.
// More keys on the same spline mend that: each piece then holds only numbers of about the size of its values.
import { MAX_MAGNITUDE, MIN_QUATERNION_LENGTH } from '../../../assembly/animation/tolerances.js';
import { expectFewKeys, type Keyframes, type KeyframesPlace } from './keyframes.js';
import { cubicTerms } from './pieces.js';

const LANES = 4;
const VALUE = LANES;
const OUT_TANGENT = 2 * LANES;
const KEY_NUMBERS = 3 * LANES;
/** Of a piece's longest quaternion to its shortest. Up to this, rounding stays well below 1e-5. */
const MAX_LENGTH_RATIO = 8;
/** Where to cut a piece. From q to -q, the middle is zero and cannot be a key. */
const CUTS = [0.5, 0.375];

interface Key {
  time: number;
  /** From `at` on: the in-tangent, the value and the out-tangent. */
  numbers: ArrayLike<number>;
  at: number;
}

/** The spline between two of the given keys. */
interface Segment {
  start: number;
  duration: number;
  terms: number[][];
}

/** A cubic stays within the hull of its Bezier points a to d, so their shadows on any axis bound its length. */
function staysLong(from: Key, to: Key): boolean {
  const third = (to.time - from.time) / 3;
  let [shadowA, shadowB, shadowC, shadowD, axisSquare, longestSquare] = [0, 0, 0, 0, 0, 0];
  for (let lane = 0; lane < LANES; lane++) {
    const a = from.numbers[from.at + VALUE + lane];
    const d = to.numbers[to.at + VALUE + lane];
    const b = a + third * from.numbers[from.at + OUT_TANGENT + lane];
    const c = d - third * to.numbers[to.at + lane];
    const axis = a + d;
    shadowA += a * axis;
    shadowB += b * axis;
    shadowC += c * axis;
    shadowD += d * axis;
    axisSquare += axis * axis;
    longestSquare += Math.max(a * a, b * b, c * c, d * d);
  }
  return MAX_LENGTH_RATIO * Math.min(shadowA, shadowB, shadowC, shadowD) > Math.sqrt(longestSquare * axisSquare);
}

/** Undefined if `checkKeyframes` would refuse that key. */
function keyOn({ start, duration, terms }: Segment, time: number): Key | undefined {
  const s = (time - start) / duration;
  const [a, b, c, d] = terms;
  const numbers = new Array<number>(KEY_NUMBERS);
  let square = 0;
  for (let i = 0; i < LANES; i++) {
    const value = a[i] + s * (b[i] + s * (c[i] + s * d[i]));
    const tangent = (b[i] + s * (2 * c[i] + 3 * s * d[i])) / duration;
    if (Math.max(Math.abs(value), Math.abs(tangent)) > MAX_MAGNITUDE) return undefined;
    numbers[i] = tangent;
    numbers[VALUE + i] = value;
    numbers[OUT_TANGENT + i] = tangent;
    square += value * value;
  }
  return square >= MIN_QUATERNION_LENGTH ** 2 ? { time, numbers, at: 0 } : undefined;
}

function cut(segment: Segment, from: Key, to: Key, take: (key: Key) => void): void {
  for (const share of CUTS) {
    const time = Math.fround(from.time + share * (to.time - from.time));
    const guide = time > from.time && time < to.time ? keyOn(segment, time) : undefined;
    if (guide === undefined) continue;
    if (!staysLong(from, guide)) cut(segment, from, guide, take);
    take(guide);
    if (!staysLong(guide, to)) cut(segment, guide, to, take);
    return;
  }
}

/** Gives `take` the keys and the guides between them, in the order of time. */
function forEachKey(keyframes: Keyframes, take: (key: Key) => void): void {
  const { times, values } = keyframes;
  let from: Key = { time: times[0], numbers: values, at: 0 };
  take(from);
  for (let key = 1; key < times.length; key++) {
    const to: Key = { time: times[key], numbers: values, at: key * KEY_NUMBERS };
    if (!staysLong(from, to)) {
      const terms = cubicTerms(keyframes, 'quaternion', key - 1);
      cut({ start: from.time, duration: to.time - from.time, terms }, from, to, take);
    }
    take(to);
    from = to;
  }
}

/**
 * Takes checked keyframes of quaternions. Returns them as they are, unless they are a spline that comes near zero.
 * @throws KinevoxError `too-large` if the added keys pass the limit.
 */
export function withGuideKeys(keyframes: Keyframes, place: KeyframesPlace): Keyframes {
  const { interpolation } = keyframes;
  if (interpolation !== 'CUBICSPLINE') return keyframes;
  // Counted first, so that too many are refused before they take any memory.
  let count = 0;
  forEachKey(keyframes, () => expectFewKeys(++count, place, ' or more with those added where the spline nears zero'));
  if (count === keyframes.times.length) return keyframes;
  const times = new Float32Array(count);
  const values = new Float32Array(count * KEY_NUMBERS);
  let key = 0;
  forEachKey(keyframes, ({ time, numbers, at }) => {
    for (let i = 0; i < KEY_NUMBERS; i++) values[key * KEY_NUMBERS + i] = numbers[at + i];
    times[key++] = time;
  });
  return { times, values, interpolation };
}
