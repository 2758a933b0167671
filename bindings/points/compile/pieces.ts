// Cuts a definition into the pieces of assembly/points/layout.ts. The cut depends on times and flags, never on values.
import {
  CHORD_BLEND_DOT,
  MODE_HSV,
  MODE_LAST_LANE_SHIFT,
  MODE_ROTATION,
  MODE_SPLINE,
  PIECE_ARC,
  PIECE_BASE,
  PIECE_DELTA,
  PIECE_DURATION,
  PIECE_MODE,
} from '../../../assembly/points/layout.js';
import type { BaseStore } from '../base-store.js';
import { type Definition, EASING_MASK, HSV_FLAG, SPLINE_FLAG } from '../definition.js';
import { EASE_STEP } from '../easings.js';
import { rgbToHsv } from '../hsv.js';
import { dot } from '../rotation.js';
import { blendKeys, heldKey, rightKey, splineCoefficients, valueOfKey } from '../sample.js';
import type { EasingRows } from './easing-rows.js';
import { SLOT_WORDS, type Slots } from './slots.js';

type Vector = readonly number[];

const float = /* @__PURE__ */ new Float32Array(1);
const floatBits = /* @__PURE__ */ (() => new Int32Array(float.buffer))();

/** The largest 32-bit float below `time`. */
function justBefore(time: number): number {
  float[0] = time || -0;
  floatBits[0] += time > 0 ? -1 : 1;
  return float[0];
}

function addVectors(slots: Slots, base: Vector, delta: Vector): number {
  const word = slots.add();
  const { f32 } = slots;
  for (let lane = 0; lane < base.length; lane++) f32[word + PIECE_BASE / 4 + lane] = base[lane];
  for (let lane = 0; lane < delta.length; lane++) f32[word + PIECE_DELTA / 4 + lane] = delta[lane];
  return word;
}

function addConstant(slots: Slots, value: Vector): void {
  const word = addVectors(slots, value, []);
  slots.f32[word + PIECE_DURATION / 4] = Infinity;
  slots.u32[word + PIECE_MODE / 4] = (value.length - 1) << MODE_LAST_LANE_SHIFT;
}

/** Rounded as the kernel will round, so that base + delta lands on `to` as closely as it does in the game. */
function addLine(slots: Slots, from: Vector, to: Vector): number {
  const word = addVectors(slots, from, []);
  for (let lane = 0; lane < to.length; lane++) {
    slots.f32[word + PIECE_DELTA / 4 + lane] = Math.fround(to[lane]) - Math.fround(from[lane]);
  }
  return word;
}

function addArc(slots: Slots, from: Vector, to: Vector): number {
  const cosine = dot(from, to);
  const sign = cosine < 0 ? -1 : 1;
  const sum = from.map((value, lane) => sign * to[lane] + value);
  const chord = from.map((value, lane) => sign * to[lane] - value);
  const sumLength = Math.sqrt(dot(sum, sum));
  const chordLength = Math.sqrt(dot(chord, chord));
  if (chordLength === 0) return addVectors(slots, from, []);
  const halfTangent = chordLength / sumLength;
  const arc = sign * cosine < CHORD_BLEND_DOT ? 2 * Math.atan(halfTangent) : -2 * halfTangent;
  const word = addVectors(
    slots,
    sum.map((value) => value / sumLength),
    chord.map((value) => (Math.sign(arc) * value) / chordLength),
  );
  slots.f32[word + PIECE_ARC / 4] = arc;
  return word;
}

/** The game's search can change its answer only at these times, in rising order. From the last on, the last key holds. */
function boundsOf(times: Vector): number[] {
  if (times.length === 1) return [];
  const end = justBefore(times[times.length - 1]);
  const bounds = times.filter((time) => time < end);
  if (bounds.some((time, i) => time < bounds[i - 1])) bounds.sort((a, b) => a - b);
  bounds.push(end);
  return bounds.filter((time, i) => time !== bounds[i - 1]);
}

/**
 * Appends the pieces of a definition, then the further terms of its splines.
 * Returns the upper bounds of all pieces but the last, which has none.
 */
export function addPieces(slots: Slots, definition: Definition, bases: BaseStore, easings: EasingRows): number[] {
  const times = definition.times.map(Math.fround);
  const values = times.map((_, key) => valueOfKey(definition, key, bases));
  const bounds: number[] = [];
  const splines: [word: number, quadratic: Vector, cubic: Vector][] = [];

  const addSegment = (right: number) => {
    const keyMode = definition.modes[right];
    const from = values[right - 1];
    const to = values[right];
    let mode = easings.modeOf(keyMode & EASING_MASK);
    let word: number;
    if (definition.kind === 'rotation') {
      mode |= MODE_ROTATION;
      word = addArc(slots, from, to);
    } else if (keyMode & HSV_FLAG) {
      mode |= MODE_HSV;
      word = addLine(slots, rgbToHsv(from), rgbToHsv(to));
    } else if (keyMode & SPLINE_FLAG) {
      mode |= MODE_SPLINE;
      const [, linear, quadratic, cubic] = splineCoefficients(definition, right, bases);
      word = addVectors(slots, from, linear);
      splines.push([word, quadratic, cubic]);
    } else word = addLine(slots, from, to);
    slots.f32[word] = times[right - 1];
    slots.f32[word + PIECE_DURATION / 4] = times[right] - times[right - 1];
    slots.u32[word + PIECE_MODE / 4] = mode;
  };

  for (const bound of boundsOf(times)) {
    const right = rightKey(times, bound);
    if (heldKey(times, bound) === 0) addConstant(slots, values[0]);
    else if ((definition.modes[right] & EASING_MASK) !== EASE_STEP) addSegment(right);
    else {
      addConstant(slots, blendKeys(definition, right, 0, bases));
      if (bound === times[right]) {
        // A step arrives exactly at its key's time, and the next piece need not start from that key.
        bounds.push(justBefore(bound));
        addConstant(slots, blendKeys(definition, right, 1, bases));
      }
    }
    bounds.push(bound);
  }
  addConstant(slots, values[times.length - 1]);

  for (const [word, quadratic, cubic] of splines) {
    const distance = (addVectors(slots, quadratic, cubic) - word) / SLOT_WORDS;
    slots.f32[word + PIECE_ARC / 4] = distance;
  }
  return bounds;
}
