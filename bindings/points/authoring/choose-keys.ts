import { type Definition, HSV_FLAG } from '../definition.js';
import { widthOf } from '../properties.js';
import { spanError } from './span-error.js';

/** One way in which a list of keys is read, and how far it may move. */
export interface Reading {
  definition: Definition;
  tolerance: number;
}

export interface KeyChoice {
  /** The indices of the keys that stay, in order. */
  kept: number[];
  /** For each reading, a bound on how far it moves. */
  errors: number[];
}

/** Leaves room for the rounding of whoever samples the two curves. */
const TOLERANCE_SHARE = 1 - 1e-9;
/**
 * A longer span can fit where a shorter one does not (Unity blends small turns less evenly than large ones), so the
 * search goes on to this many times the best span so far. That also bounds the work for each key.
 */
const LOOKAHEAD = 64;

function isConstant({ kind, values, modes }: Definition): boolean {
  const width = widthOf(kind);
  const changesInHsv = modes.some((mode) => mode & HSV_FLAG) && values.some((value) => value < 0);
  return !changesInHsv && values.every((value, i) => value === values[i % width] && Number.isFinite(value));
}

/**
 * Picks the keys that keep every reading within its tolerance, in O(n log n). No reading may read a base.
 * The last key always stays, since its time decides when an event latches.
 */
export function chooseKeys(readings: readonly Reading[]): KeyChoice {
  const { times } = readings[0].definition;
  const last = times.length - 1;
  const errors = readings.map(() => 0);
  if (readings.every(({ definition }) => isConstant(definition))) return { kept: [last], errors };
  // Among unsorted keys, what the game's search finds depends on the place of every key.
  if (last < 2 || times.some((time, key) => time < times[key - 1])) return { kept: [...times.keys()], errors };

  const measures = readings.map(({ definition, tolerance }) => spanError(definition, tolerance * TOLERANCE_SHARE));
  const kept = [0];
  for (let from = 0; from < last; ) {
    const fits = (span: number) => measures.every((measure) => measure(from, from + span) < Infinity);
    const span = longestSpan(fits, last - from);
    if (span > 1) {
      for (const [i, measure] of measures.entries()) errors[i] = Math.max(errors[i], measure(from, from + span));
    }
    from += span;
    kept.push(from);
  }
  return { kept, errors };
}

/** Doubles the span, then bisects above the longest that fitted. */
function longestSpan(fits: (span: number) => boolean, most: number): number {
  let best = 1;
  for (let span = 1; span < most && span < best * LOOKAHEAD; ) {
    span = Math.min(2 * span, most);
    if (fits(span)) best = span;
  }
  for (let tooLong = Math.min(2 * best, most); tooLong - best > 1; ) {
    const span = (best + tooLong) >>> 1;
    if (fits(span)) best = span;
    else tooLong = span;
  }
  return best;
}
