// Fits glTF's cubic spline to any function of time, for what glTF has no interpolation for.
import type { Keyframes } from '../../animation/index.js';

/** Of the largest magnitude in a piece, or of 1 if that is smaller. */
const TOLERANCE = 1e-5;
/** A piece is halved at most so often, which ends the search at a jump that has no key. */
const MAX_DEPTH = 12;
/** Where a piece is compared with the function. They are uneven, so that whole turns between them cannot hide. */
const CHECKS = [0.13, 0.47, 0.89];
/** A piece ends with the value so much of its length before its last key, where the function may jump. */
const JUST_BEFORE = 1e-9;

type Sampler = (time: number) => number[];

/** One cubic. Slopes are for the whole piece, not for a second. */
interface Piece {
  start: number;
  end: number;
  from: number[];
  to: number[];
  fromSlope: number[];
  toSlope: number[];
}

function isClose(a: number[], b: number[]): boolean {
  const allowed = TOLERANCE * a.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  return a.every((value, i) => Math.abs(value - b[i]) <= allowed);
}

function valueIn({ from, to, fromSlope, toSlope }: Piece, t: number): number[] {
  const s = 1 - t;
  return from.map(
    (_, i) => s * s * ((1 + 2 * t) * from[i] + t * fromSlope[i]) + t * t * ((1 + 2 * s) * to[i] - s * toSlope[i]),
  );
}

function* piecesOf(sample: Sampler, start: number, end: number, depth = 0): Generator<Piece> {
  const at = (fraction: number) => sample(start + fraction * (end - start));
  // The cubic through four evenly spaced values.
  const [from, second, third, to] = [0, 1 / 3, 2 / 3, 1 - JUST_BEFORE].map(at);
  const fromSlope = from.map((_, i) => (-11 * from[i] + 18 * second[i] - 9 * third[i] + 2 * to[i]) / 2);
  const toSlope = from.map((_, i) => (11 * to[i] - 18 * third[i] + 9 * second[i] - 2 * from[i]) / 2);
  const piece = { start, end, from, to, fromSlope, toSlope };
  const middle = Math.fround((start + end) / 2);
  const canSplit = depth < MAX_DEPTH && start < middle && middle < end && from.every(Number.isFinite);
  if (canSplit && !CHECKS.every((fraction) => isClose(at(fraction), valueIn(piece, fraction)))) {
    yield* piecesOf(sample, start, middle, depth + 1);
    yield* piecesOf(sample, middle, end, depth + 1);
  } else {
    yield piece;
  }
}

/** `corners` rise, and hold every time at which the function may bend or jump. It is constant beyond them. */
export function fitSpline(sample: Sampler, corners: readonly number[]): Keyframes {
  const before = sample(corners[0] - 1 - Math.abs(corners[0]));
  const flat = before.map(() => 0);
  const keys = [{ time: corners[0], slopeIn: flat, value: before, slopeOut: flat }];
  /** The last key, or after a jump a second one at the same time. */
  const keyWith = (value: number[]) => {
    const last = keys[keys.length - 1];
    if (!isClose(last.value, value)) keys.push({ time: last.time, slopeIn: flat, value, slopeOut: flat });
    return keys[keys.length - 1];
  };
  for (let i = 1; i < corners.length; i++) {
    for (const { start, end, from, to, fromSlope, toSlope } of piecesOf(sample, corners[i - 1], corners[i])) {
      const perSecond = (slope: number) => slope / (end - start);
      keyWith(from).slopeOut = fromSlope.map(perSecond);
      keys.push({ time: end, slopeIn: toSlope.map(perSecond), value: to, slopeOut: flat });
    }
  }
  keyWith(sample(corners[corners.length - 1]));
  return {
    times: Float32Array.from(keys, ({ time }) => time),
    values: Float32Array.from(keys.flatMap(({ slopeIn, value, slopeOut }) => [...slopeIn, ...value, ...slopeOut])),
    interpolation: 'CUBICSPLINE',
  };
}
