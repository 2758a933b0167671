import { expectFinite, expectObject, expectSize, expectString, mustBe } from '../../core/arguments.js';
import type { Definition } from '../definition.js';
import { sampleAsWritten } from '../sample.js';
import type { PointsInput } from '../types.js';
import { type PointContext, readProperty } from '../values-at-time.js';
import { drawChart } from './chart.js';
import { type Trace, traceCurve } from './trace.js';

/** The options of a plot. */
export interface ChartOptions {
  /** By default the property. */
  title?: string;
  /** The times at the left and right edge. By default 0 and 1, widened to take in every key. */
  from?: number;
  to?: number;
  /** In pixels, from 200 to 8192. By default 720 by 400. */
  width?: number;
  height?: number;
}

export interface PlotOptions extends PointContext, ChartOptions {}

/** What `plotTrace` draws, with the title and the range that it has by default. */
interface Plotted extends Omit<Trace, 'keyTimes' | 'steps'> {
  title: string;
  timeLabel: string;
  keyTimes(from: number, to: number): readonly number[];
}

const PLOT_SIZE = { width: 720, height: 400, min: 200, max: 8192 };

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
  const valueAt = (time: number) => sampleAsWritten(definition, time, bases);
  const keyTimes = () => definition.times;
  const labels = { title: property, timeLabel: 'time' };
  return plotTrace({ ...labels, ...defaultRange(definition), kind: definition.kind, valueAt, keyTimes }, options);
}

export function plotTrace(curve: Plotted, options: ChartOptions): string {
  expectObject('options', options);
  const { title = curve.title, from = curve.from, to = curve.to } = options;
  const { width = PLOT_SIZE.width, height = PLOT_SIZE.height } = options;
  expectString('title', title);
  expectFinite('from', from);
  expectFinite('to', to);
  if (!(to > from && to - from < Infinity)) throw new RangeError(mustBe('to', `above from (${from})`, to));
  expectSize('width', width, PLOT_SIZE.min, PLOT_SIZE.max);
  expectSize('height', height, PLOT_SIZE.min, PLOT_SIZE.max);

  const lines = traceCurve({ ...curve, keyTimes: curve.keyTimes(from, to), from, to, steps: width });
  return drawChart({ ...lines, title, timeLabel: curve.timeLabel, width, height });
}
