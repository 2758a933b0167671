// Rounds the values and times of keys so that the curve moves by a bounded distance at every time.
//
//   error <= gain * the furthest that a key's value moves + the curve's speed near a key * how far its time moves
import type { Reading } from '../../points/authoring/choose-keys.js';
import { type Definition, EASING_MASK, HSV_FLAG, SPLINE_FLAG } from '../../points/definition.js';
import { EASE_LINEAR, EASE_STEP, familyOf } from '../../points/easings.js';
import { widthOf } from '../../points/properties.js';
import { CHORD_BLEND_DOT, dot, eulerToQuaternion } from '../../points/rotation.js';
import { roundWithin } from './digits.js';

/** Of the tolerance. The rest is for the times, but for a little that covers the rounding of whoever samples. */
const VALUE_SHARE = 0.6;
const TIME_SHARE = 0.39;
/** The weights of the keys add up to less than this in size, through any spline, overshoot or blend of rotations. */
const MAX_GAIN = 2;
/** No easing but Circ and the step is steeper than Elastic, at 21.6. */
const MAX_EASING_SLOPE = 22;
/** Unity blends small turns at an uneven pace, which is under this times the even one. */
const MAX_CHORD_PACE = 1.1;
/** This close to a half turn, or to the switch between Unity's two blends, rounding picks the side. */
const DOT_DOUBT = 1e-3;
const DEGREES_PER_ARC = 360 / Math.PI;

export interface RoundedKeys {
  /** The values of each key, and then its time. */
  keys: number[][];
  /** For each reading, a bound on how far it moves. */
  errors: number[];
}

/** How far a list of values moves: for Euler angles, their turns add up at worst. */
export function movement(before: readonly number[], after: readonly number[], isRotation: boolean): number {
  const moves = before.map((value, i) => Math.abs(after[i] - value));
  return isRotation ? moves.reduce((sum, move) => sum + move, 0) : Math.hypot(...moves);
}

/** How far each of `count` values may move for a `movement` within `tolerance`. */
export const reachOf = (tolerance: number, count: number, isRotation: boolean) =>
  tolerance / (isRotation ? count : Math.sqrt(count));

/** For readings of the same keys, none of which reads a base. Undefined where no bound holds. */
export function roundKeys(readings: readonly Reading[]): RoundedKeys | undefined {
  const definitions = readings.map(({ definition }) => definition);
  const { kind, times, values } = definitions[0];
  const width = widthOf(kind);
  const isUnsorted = times.some((time, key) => time < times[key - 1]);
  // The smallest change to a grey can turn its hue anywhere.
  const blendsHues = definitions.some(({ modes }) => modes.some((mode) => mode & HSV_FLAG));
  if (isUnsorted || blendsHues || !values.every(Number.isFinite)) return undefined;

  const before = times.map((_, key) => values.slice(key * width, (key + 1) * width));
  const gains = definitions.map(gainOf);
  const reaches = readings.map(({ definition, tolerance }, i) =>
    reachOf((tolerance * VALUE_SHARE) / gains[i], width, definition.kind === 'rotation'),
  );
  const rounded = before.map((key) => key.map((value) => roundWithin(value, Math.min(...reaches))));
  const isRisky = definitions.some((each) => each.kind === 'rotation') && changesBlend(before, rounded);
  const after = isRisky ? before : rounded;

  const speeds = definitions.map((definition) => speedsNearKeys(definition, after));
  const newTimes = times.map((time, key) => {
    // The last time decides when an event latches.
    if (key === times.length - 1) return time;
    const room = Math.min(time - (times[key - 1] ?? -Infinity), times[key + 1] - time) / 4;
    const limits = readings.map(({ tolerance }, i) => (tolerance * TIME_SHARE) / speeds[i][key]);
    return roundWithin(time, Math.min(room, ...limits));
  });

  const errors = definitions.map((definition, i) => {
    let [ofValues, ofTimes] = [0, 0];
    for (const [key, time] of times.entries()) {
      ofValues = Math.max(ofValues, movement(before[key], after[key], definition.kind === 'rotation'));
      if (newTimes[key] !== time) ofTimes = Math.max(ofTimes, speeds[i][key] * Math.abs(newTimes[key] - time));
    }
    return gains[i] * ofValues + ofTimes;
  });
  return { keys: after.map((key, index) => [...key, newTimes[index]]), errors };
}

function gainOf({ kind, modes }: Definition): number {
  const overshoots = (mode: number) => ['Back', 'Elastic'].includes(familyOf(mode & EASING_MASK) ?? '');
  const swings = modes.some((mode, key) => key > 0 && (kind === 'rotation' || mode & SPLINE_FLAG || overshoots(mode)));
  return swings ? MAX_GAIN : 1;
}

/** Whether some segment of a rotation might turn the other way, or by Unity's other blend. */
function changesBlend(before: readonly number[][], after: readonly number[][]): boolean {
  const [old, next] = [before, after].map((keys) => keys.map((key) => eulerToQuaternion(key)));
  return before.some((_, key) => {
    if (key === 0) return false;
    const [was, is] = [dot(old[key - 1], old[key]), dot(next[key - 1], next[key])];
    const doubt = DOT_DOUBT + Math.abs(is - was);
    return Math.abs(was) < doubt || Math.abs(Math.abs(was) - CHORD_BLEND_DOT) < doubt;
  });
}

/** For each key, a bound on the speed of the curve over the two segments on each side of it. */
function speedsNearKeys({ kind, times, modes }: Definition, keys: readonly number[][]): number[] {
  const rotations = kind === 'rotation' ? keys.map((key) => eulerToQuaternion(key)) : undefined;
  const speeds = times.map((time, key) => {
    if (key === 0) return 0;
    const easing = modes[key] & EASING_MASK;
    const isAbrupt = easing === EASE_STEP || familyOf(easing) === 'Circ' || time === times[key - 1];
    if (isAbrupt || modes[key] & SPLINE_FLAG) return Infinity;
    const length = rotations
      ? MAX_CHORD_PACE * DEGREES_PER_ARC * Math.acos(Math.min(1, Math.abs(dot(rotations[key - 1], rotations[key]))))
      : movement(keys[key - 1], keys[key], false);
    return ((easing === EASE_LINEAR ? 1 : MAX_EASING_SLOPE) * length) / (time - times[key - 1]);
  });
  // A hold counts as moving at 1, so that its times stay within the tolerance too.
  return speeds.map((_, key) => Math.max(1, ...speeds.slice(Math.max(0, key - 1), key + 3)));
}
