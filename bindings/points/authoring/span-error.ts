// Bounds how far a curve moves, at any time, when the keys between two of its keys are removed.
//
// Each segment is measured against its chord: the straight way between its keys at an even pace. A segment's slack is
// the furthest it strays from that chord. Two chords are furthest apart at an end, so over each old segment
//
//   error <= gap between the old and the new chord, at the old keys + slack of the old + slack of the new segment.
//
// Linear segments have no slack, and there the bound is the error itself.
import { type Definition, EASING_MASK, HSV_FLAG, SPLINE_FLAG } from '../definition.js';
import { EASE_LINEAR, ease } from '../easings.js';
import { widthOf } from '../properties.js';
import { CHORD_BLEND_DOT, dot, eulerToQuaternion } from '../rotation.js';

type Value = readonly number[];

/** Measures the chord from `c` to `d` against the part of another segment from `start` to `end`. */
type Gap = (c: Value, d: Value, start: number, end: number) => number;

interface Geometry {
  /** The slack of a segment from `a` to `b`. Infinity where there is no useful bound. */
  slack(a: Value, b: Value, mode: number): number;
  /** Measures against the chord from `a` to `b`. */
  gapTo(a: Value, b: Value): Gap;
  /** Measures against the segment itself, slack included, where its course is known more closely than by its slack. */
  closeGapTo?(a: Value, b: Value, mode: number): Gap | undefined;
}

const EASING_PROBES = 512;
/** Covers what lies between the probes, and the uneven pace of a rotation that overshoots. */
const EASING_MARGIN = 0.05;
const easingSlacks: number[] = [];

/** A bound on |ease(p) - p|. */
function easingSlack(mode: number): number {
  const easing = mode & EASING_MASK;
  if (easing === EASE_LINEAR) return 0;
  const strayAt = (_: unknown, probe: number) => Math.abs(ease(easing, probe / EASING_PROBES) - probe / EASING_PROBES);
  easingSlacks[easing] ??= Math.max(...Array.from({ length: EASING_PROBES }, strayAt)) + EASING_MARGIN;
  return easingSlacks[easing];
}

/** The length of `a * weightA + b * weightB - c`. */
function distance(a: Value, weightA: number, b: Value, weightB: number, c: Value): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] * weightA + b[i] * weightB - c[i]) ** 2;
  return Math.sqrt(sum);
}

/** How far `c` is from the point at `s` between `a` and `b`. A value that holds gives exactly 0. */
function distanceToLerp(a: Value, b: Value, s: number, c: Value): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] - c[i] + (b[i] - a[i]) * s) ** 2;
  return Math.sqrt(sum);
}

const VECTORS: Geometry = {
  slack(a, b, mode) {
    // A blend through HSV is straight only where the colour holds, and gives it back only if no channel is negative.
    if (mode & HSV_FLAG && a.some((channel, i) => i < 3 && (channel !== b[i] || channel < 0))) return Infinity;
    return distanceToLerp(a, b, 0, b) * easingSlack(mode);
  },
  gapTo: (a, b) => (c, d, start, end) => Math.max(distanceToLerp(a, b, start, c), distanceToLerp(a, b, end, d)),
};

/** Quaternions an arc apart stand for rotations twice that angle apart. */
const DEGREES_PER_ARC = 360 / Math.PI;
/** This close to a half turn, rounding picks the direction. */
const HALF_TURN_DOT = 1e-3;
/** This close to the threshold, rounding picks between the two blends. */
const CHORD_BLEND_DOUBT = 1e-6;
/** Along a chord, the pace is uneven by at most this times the cube of the arc (sqrt(3) / 108, and a little more). */
const CHORD_BLEND_DRIFT = 0.0168;

const sideOf = (a: Value, b: Value) => (dot(a, b) < 0 ? -1 : 1);
/** The short arc between two rotations. Unlike the arc cosine, this is precise when it is small. */
const arcBetween = (a: Value, b: Value) => 2 * Math.asin(distance(a, sideOf(a, b), b, 0, b) / 2);

const ROTATIONS: Geometry = {
  slack(a, b, mode) {
    const closeness = Math.abs(dot(a, b));
    if (closeness < HALF_TURN_DOT) return Infinity;
    const arc = arcBetween(a, b);
    const drift = closeness < CHORD_BLEND_DOT - CHORD_BLEND_DOUBT ? 0 : CHORD_BLEND_DRIFT * arc ** 3;
    return (arc * easingSlack(mode) + drift) * DEGREES_PER_ARC;
  },
  gapTo(a, b) {
    const arc = arcBetween(a, b);
    const sideB = sideOf(a, b);
    const weightA = (s: number) => (arc === 0 ? 1 : Math.sin((1 - s) * arc) / Math.sin(arc));
    const weightB = (s: number) => (arc === 0 ? 0 : (sideB * Math.sin(s * arc)) / Math.sin(arc));
    const gapAt = (s: number, side: number, c: Value) => distance(a, side * weightA(s), b, side * weightB(s), c);
    return (c, d, start, end) => {
      // q and -q are one rotation, but the sign must not flip on the way.
      const side = weightA(start) * dot(a, c) + weightB(start) * dot(b, c) < 0 ? -1 : 1;
      const atEnds = Math.max(gapAt(start, side, c), gapAt(end, side * sideOf(c, d), d));
      // Two arcs can bulge apart between their ends. Each obeys q'' = -speed^2 q, and a gap that bends by at most k
      // grows by at most k / 8.
      const oldBend = arcBetween(c, d) ** 2 / 8;
      const newBend = (arc * (end - start)) ** 2 / 8;
      const gap = (atEnds + Math.abs(oldBend - newBend)) / (1 - oldBend);
      return 2 * Math.asin(Math.min(gap / 2, 1)) * DEGREES_PER_ARC;
    };
  },
  // Keys baked from a small turn share its uneven pace, which the slack alone would count against them.
  closeGapTo(a, b, mode) {
    const arc = arcBetween(a, b);
    const isStraight = Math.abs(dot(a, b)) > CHORD_BLEND_DOT + CHORD_BLEND_DOUBT;
    if (!isStraight || arc === 0 || (mode & EASING_MASK) !== EASE_LINEAR) return undefined;
    const gap = ROTATIONS.gapTo(a, b);
    const tangent = Math.tan(arc / 2);
    const shareOfArc = (s: number) => 0.5 + Math.atan((2 * s - 1) * tangent) / arc;
    // That arc tangent bends by at most 8 tangent^3.
    return (c, d, start, end) =>
      gap(c, d, shareOfArc(start), shareOfArc(end)) + tangent ** 3 * (end - start) ** 2 * DEGREES_PER_ARC;
  },
};

/**
 * For keys in order of time that read no base. The function that it returns gives the bound for joining key `from`
 * straight to key `to`, or Infinity as soon as it is known to lie above `limit`.
 */
export function spanError({ kind, times, modes, values }: Definition, limit: number) {
  const width = widthOf(kind);
  const { slack, gapTo, closeGapTo } = kind === 'rotation' ? ROTATIONS : VECTORS;
  const keys = times.map((_, key) => {
    const written = values.slice(key * width, (key + 1) * width);
    return kind === 'rotation' ? eulerToQuaternion(written) : written;
  });
  const slacks = keys.map((value, key) => slack(keys[key - 1] ?? value, value, modes[key]));
  // The spline that ends at a key also reads the two keys before it and the one after.
  const shapesSpline = (key: number) => (modes[key - 1] | modes[key] | modes[key + 1] | modes[key + 2]) & SPLINE_FLAG;

  return (from: number, to: number): number => {
    const duration = times[to] - times[from];
    const newSlack = slack(keys[from], keys[to], modes[to]);
    const gap = gapTo(keys[from], keys[to]);
    const closeGap = closeGapTo?.(keys[from], keys[to], modes[to]);
    const fractionAt = (key: number) => (times[key] - times[from]) / duration;
    let worst = 0;
    for (let key = from + 1; key <= to; key++) {
      if (key < to && shapesSpline(key)) return Infinity;
      // A segment that takes no time never shows.
      if (times[key] === times[key - 1]) continue;
      const [c, d] = [keys[key - 1], keys[key]];
      const [start, end] = [fractionAt(key - 1), fractionAt(key)];
      const error = Math.min(gap(c, d, start, end) + newSlack, closeGap?.(c, d, start, end) ?? Infinity) + slacks[key];
      if (!(error <= limit)) return Infinity;
      worst = Math.max(worst, error);
    }
    return worst;
  };
}
