import type { CurveSource, Kind } from 'kinevox/points';
import { Difficulty } from '../../bindings/beatmap/format/difficulty.js';
import { allUses } from '../../bindings/beatmap/format/uses.js';
import { EASING_NAMES } from '../../bindings/points/easings.js';
import { parseDefinition } from '../../bindings/points/parse.js';
import { widthOf } from '../../bindings/points/properties.js';
import { seededRandom } from '../harness/random.js';

type Random = () => number;
type Shares<Choice> = readonly (readonly [choice: Choice, share: number])[];

function pick<Choice>(random: Random, shares: Shares<Choice>): Choice {
  let left = random() * shares.reduce((sum, [, share]) => sum + share, 0);
  for (const [choice, share] of shares) {
    left -= share;
    if (left < 0) return choice;
  }
  return shares[0][0];
}

// Shaped after a survey of 15 public maps: 7,382 distinct definitions, with a median of 2 keys and at most 361.
export const MIX_CURVES = 7382;
const KIND_SHARES: Shares<Kind> = [
  ['linear', 48],
  ['vec3', 28],
  ['rotation', 18],
  ['vec4', 6],
];
const KEY_COUNT_SHARES: Shares<number> = [
  [1, 25],
  [2, 44],
  [3, 9],
  [4, 12.5],
  [6, 7],
  [9, 0.6],
  [25, 0.8],
  [55, 1.05],
  [361, 0.05],
];
const EASING_SHARES: Shares<string> = [
  ['easeInOutSine', 24],
  ['easeOutExpo', 12],
  ['easeOutSine', 8],
  ...EASING_NAMES.map((name) => [name, 1.75] as const),
];
/** A third of all definitions have an easing, and only those with several keys can. */
const EASED_SHARE = 0.33 / 0.75;
const REPEATED_TIME_SHARE = 0.015;

const RANGES: Record<Kind, [low: number, high: number]> = {
  linear: [0, 1],
  vec3: [-20, 20],
  vec4: [0, 2],
  rotation: [-180, 180],
};

/** Keys from time 0 to 1. The times are 32-bit floats, so that every contender sees the same ones. */
function randomKeys(random: Random, kind: Kind, count: number): (number | string)[][] {
  const [low, high] = RANGES[kind];
  const times = Array.from({ length: count }, (_, key) => (key === 0 ? 0 : key === count - 1 ? 1 : random()));
  return times
    .sort((a, b) => a - b)
    .map((time) => [...Array.from({ length: widthOf(kind) }, () => low + (high - low) * random()), Math.fround(time)]);
}

export function realMix(): CurveSource[] {
  const random = seededRandom(11);
  return Array.from({ length: MIX_CURVES }, () => {
    const kind = pick(random, KIND_SHARES);
    const points = randomKeys(random, kind, pick(random, KEY_COUNT_SHARES));
    const isEased = random() < EASED_SHARE;
    const timeAt = widthOf(kind);
    for (let key = 1; key < points.length; key++) {
      if (random() < REPEATED_TIME_SHARE) points[key][timeAt] = points[key - 1][timeAt];
      if (isEased) points[key].push(pick(random, EASING_SHARES));
    }
    return { kind, points };
  });
}

export const TRACK_COUNT = 1000;
export const TRACK_KEYS = 8;

/** Unevenly spaced keys without easing. */
export function linearTracks(kind: Kind): CurveSource[] {
  const random = seededRandom(12);
  return Array.from({ length: TRACK_COUNT }, () => ({ kind, points: randomKeys(random, kind, TRACK_KEYS) }));
}

function isValid({ kind, points }: CurveSource): boolean {
  try {
    parseDefinition(points, kind);
    return true;
  } catch {
    return false;
  }
}

/** Every valid definition that the difficulties among `files` spell out, once for each use. */
export function curvesOfMaps(files: Map<string, Uint8Array>): CurveSource[] {
  return [...files]
    .filter(([name]) => name.endsWith('.dat'))
    .flatMap(([, bytes]) => [...allUses(new Difficulty(JSON.parse(new TextDecoder().decode(bytes))))])
    .flatMap(({ kind, points }) => (Array.isArray(points) ? [{ kind, points }] : []))
    .filter(isValid);
}

export interface Requests {
  ids: Uint32Array;
  times: Float32Array;
}

/** Curves and times from 0 to 1, both at random. */
export function randomRequests(length: number, curveCount: number): Requests {
  const random = seededRandom(13);
  return {
    ids: Uint32Array.from({ length }, () => Math.floor(random() * curveCount)),
    times: Float32Array.from({ length }, random),
  };
}

/** Two seconds at 60 frames a second. */
export const PLAYBACK_FRAMES = 120;

/** Frame after frame, each with every curve in order, at times that rise from 0 to 1 and start again. */
export function playbackRequests(length: number, curveCount: number): Requests {
  const frameOf = (request: number) => Math.floor(request / curveCount) % PLAYBACK_FRAMES;
  return {
    ids: new Uint32Array(length).map((_, request) => request % curveCount),
    times: new Float32Array(length).map((_, request) => frameOf(request) / PLAYBACK_FRAMES),
  };
}
