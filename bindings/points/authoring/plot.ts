import { expectFinite, expectInteger, expectString, mustBe } from '../../core/arguments.js';
import type { Definition } from '../definition.js';
import { sampleAsWritten } from '../sample.js';
import type { PointsInput } from '../types.js';
import { type PointContext, readProperty } from '../values-at-time.js';
import { drawChart } from './chart.js';
import { PLOT_SIZE } from './plot-size.js';
import { traceCurve } from './trace.js';

export interface PlotOptions extends PointContext {
  /** By default the property. */
  title?: string;
  /** The times at the left and right edge. By default 0 and 1, widened to take in every key. */
  from?: number;
  to?: number;
  /** In pixels, from 200 to 8192. By default 720 by 400. */
  width?: number;
  height?: number;
}

/** From 0 to 1, and further where a key lies outside. */
export function defaultRange({ times }: Definition): { from: number; to: number } {
  return { from: times.reduce((a, b) => Math.min(a, b), 0), to: times.reduce((a, b) => Math.max(a, b), 1) };
}

/**
 * Draws points as the game plays them: an SVG with axes, a dot for each key, and a legend. Rotations are drawn as
 * Euler degrees without jumps at 180. The title is escaped, so the text is safe to put in a page.
 * @param property As for `getPointValuesAtTime`: a v2 or v3 property, or a kind.
 * @throws KinevoxError if the game would refuse the points.
 * @example
 * element.innerHTML = plotPoints('dissolve', [[0, 0], [1, 1, 'easeOutBounce']]);
 */
export function plotPoints(property: string, points: PointsInput, options: PlotOptions = {}): string {
  const { definition, bases } = readProperty(property, points, options);
  const range = defaultRange(definition);
  const { title = property, from = range.from, to = range.to } = options;
  const { width = PLOT_SIZE.width, height = PLOT_SIZE.height } = options;
  expectString('title', title);
  expectFinite('from', from);
  expectFinite('to', to);
  if (!(to > from && to - from < Infinity)) throw new RangeError(mustBe('to', `above from (${from})`, to));
  expectInteger('width', width, PLOT_SIZE.min, PLOT_SIZE.max);
  expectInteger('height', height, PLOT_SIZE.min, PLOT_SIZE.max);

  const valueAt = (time: number) => sampleAsWritten(definition, time, bases);
  const curves = traceCurve({ kind: definition.kind, valueAt, keyTimes: definition.times, from, to, steps: width });
  return drawChart({ ...curves, title, timeLabel: 'time', width, height });
}
