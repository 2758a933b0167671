// Cuts a point definition into pieces, by Heck's rules. The cut depends on times and flags, never on values.
import { CHORD_BLEND_DOT, MODE_HSV } from '../../../assembly/points/layout.js';
import type { BaseStore } from '../base-store.js';
import { type Definition, EASING_MASK, HSV_FLAG, SPLINE_FLAG } from '../definition.js';
import { EASE_STEP } from '../easings.js';
import { rgbToHsv } from '../hsv.js';
import { blendKeys, heldKey, rightKey, splineCoefficients, valueOfKey } from '../sample.js';
import type { EasingRows } from './easing-rows.js';
import { justBefore, type PieceWriter, type Vector } from './piece-writer.js';

/** The game's search can change its answer only at these times, in rising order. From the last on, the last key holds. */
function boundsOf(times: Vector): number[] {
  if (times.length === 1) return [];
  const end = justBefore(times[times.length - 1]);
  const bounds = times.filter((time) => time < end);
  if (bounds.some((time, i) => time < bounds[i - 1])) bounds.sort((a, b) => a - b);
  bounds.push(end);
  return bounds.filter((time, i) => time !== bounds[i - 1]);
}

/** Writes one curve. Returns the upper bounds of all its pieces but the last, which has none. */
export function writeDefinition(
  writer: PieceWriter,
  definition: Definition,
  bases: BaseStore,
  easings: EasingRows,
): number[] {
  const times = definition.times.map(Math.fround);
  const values = times.map((_, key) => valueOfKey(definition, key, bases));
  const bounds: number[] = [];

  const writeSegment = (right: number) => {
    const keyMode = definition.modes[right];
    const from = values[right - 1];
    const to = values[right];
    const mode = easings.modeOf(keyMode & EASING_MASK) | (keyMode & HSV_FLAG ? MODE_HSV : 0);
    const span = { start: times[right - 1], end: times[right], mode };
    if (definition.kind === 'rotation') writer.arc(span, from, to, CHORD_BLEND_DOT);
    else if (keyMode & HSV_FLAG) writer.line(span, rgbToHsv(from), rgbToHsv(to));
    else if (keyMode & SPLINE_FLAG) writer.cubic(span, splineCoefficients(definition, right, bases));
    else writer.line(span, from, to);
  };

  for (const bound of boundsOf(times)) {
    const right = rightKey(times, bound);
    if (heldKey(times, bound) === 0) writer.constant(values[0]);
    else if ((definition.modes[right] & EASING_MASK) !== EASE_STEP) writeSegment(right);
    else {
      writer.constant(blendKeys(definition, right, 0, bases));
      if (bound === times[right]) {
        // A step arrives exactly at its key's time, and the next piece need not start from that key.
        bounds.push(justBefore(bound));
        writer.constant(blendKeys(definition, right, 1, bases));
      }
    }
    bounds.push(bound);
  }
  writer.constant(values[times.length - 1]);
  writer.endCurve();
  return bounds;
}
