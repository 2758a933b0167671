// Fits cubics to the f64 easings, so that the kernel evaluates all of them with the same few instructions.
import { MODE_CIRC_SHIFT, MODE_ROW_SHIFT, ROW_BYTES } from '../../../assembly/points/layout.js';
import { EASE_LINEAR, type EasingFamily, ease, FORM_IN_OUT, familyOf, formOf } from '../easings.js';

const ROW_WORDS = ROW_BYTES / 4;

/** Enough cells for an error under 3e-7; InOut has twice as many. The corners of Bounce fall on cell borders. */
const CELLS: Record<EasingFamily, number> = {
  Quad: 1,
  Cubic: 1,
  Quart: 16,
  Quint: 32,
  Sine: 16,
  Circ: 1,
  Expo: 56,
  Elastic: 160,
  Back: 32,
  Bounce: 110,
};
/** Of the In, Out and InOut forms. */
const CIRC_CENTRES = [1, 0, 0.5];

interface Fit {
  readonly rows: readonly number[];
  /** The bits of a mode, but for the row. */
  readonly mode: number;
}

function fit(easing: number): Fit {
  const family = familyOf(easing);
  const cells = family === undefined ? 1 : CELLS[family] * (formOf(easing) === FORM_IN_OUT ? 2 : 1);
  const centre = family === 'Circ' ? CIRC_CENTRES[formOf(easing)] : undefined;
  const valueAt = (position: number) => {
    const s = ease(easing, position / cells);
    return centre === undefined ? s : (s - centre) * Math.abs(s - centre);
  };
  const rows: number[] = [];
  for (let cell = 0; cell < cells; cell++) {
    // The cubic through the values at 0, 1/4, 3/4 and 1 of the cell, from its divided differences.
    const start = valueAt(cell);
    const slope = (x: number) => (valueAt(cell + x) - start) / x;
    const early = slope(0.25);
    const late = slope(0.75);
    const bend = (late - early) / 0.5;
    const cubic = ((slope(1) - late) / 0.25 - bend) / 0.75;
    rows.push(start, early - bend / 4 + (3 / 16) * cubic, bend - cubic, cubic);
  }
  rows.push(valueAt(cells), 0, 0, 0);
  return { rows, mode: cells | (centre === undefined ? 0 : (1 + 2 * centre) << MODE_CIRC_SHIFT) };
}

const fits: Fit[] = [];

/** The rows of just those easings that one set of curves uses. */
export class EasingRows {
  readonly words: number[] = [];
  readonly #modes: number[] = [];

  constructor() {
    this.modeOf(EASE_LINEAR);
  }

  /** The bits of a piece's mode that select `easing`, which is never step. */
  modeOf(easing: number): number {
    if (this.#modes[easing] === undefined) {
      fits[easing] ??= fit(easing);
      this.#modes[easing] = fits[easing].mode | ((this.words.length / ROW_WORDS) << MODE_ROW_SHIFT);
      this.words.push(...fits[easing].rows);
    }
    return this.#modes[easing];
  }
}
