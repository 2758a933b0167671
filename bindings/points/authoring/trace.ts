// Samples a curve for a chart.
import type { Kind } from '../types.js';
import type { ChartPoint } from './chart.js';

/** Far less than a pixel, as a share of the range. */
const BESIDE_KEY = 1e-7;

export function componentNames(kind: Kind): string[] {
  return kind === 'linear' ? ['value'] : [...(kind === 'vec4' ? 'rgba' : 'xyz')];
}

/** Of all the Euler angles of one rotation, those nearest to `previous`, so that a steady turn draws no jumps. */
function nearestEuler([x, y, z]: readonly number[], previous: readonly number[]): number[] {
  const [plain, flipped] = [
    [x, y, z],
    [180 - x, y + 180, z + 180],
  ].map((angles) => angles.map((angle, i) => angle + 360 * Math.round((previous[i] - angle) / 360)));
  const gap = (angles: number[]) => Math.hypot(...angles.map((angle, i) => angle - previous[i]));
  return gap(flipped) < gap(plain) ? flipped : plain;
}

export interface Trace {
  kind: Kind;
  /** Euler degrees for rotations; undefined where the curve is unset. */
  valueAt(time: number): number[] | undefined;
  keyTimes: readonly number[];
  from: number;
  to: number;
  /** Even steps. Each key adds samples of its own, on both sides, so that no peak or jump is missed. */
  steps: number;
}

export function traceCurve({ kind, valueAt, keyTimes, from, to, steps }: Trace) {
  const beside = (to - from) * BESIDE_KEY;
  const times = [
    ...Array.from({ length: steps }, (_, step) => from + ((to - from) * step) / steps),
    ...keyTimes.flatMap((time) => [time - beside, time, time + beside]),
    to,
  ];
  let previous: number[] | undefined;
  const points = [...new Set(times)]
    .filter((time) => time >= from && time <= to)
    .sort((a, b) => a - b)
    .map((time): ChartPoint => {
      const values = valueAt(time);
      const isTurning = kind === 'rotation' && values && previous?.every(Number.isFinite);
      previous = isTurning ? nearestEuler(values, previous as number[]) : values;
      return { time, values: previous };
    });

  // Keys that share a time show on its two sides.
  const keyCounts = new Map<number, number>();
  for (const time of keyTimes) keyCounts.set(time, (keyCounts.get(time) ?? 0) + 1);
  const isShared = (point?: ChartPoint) => (keyCounts.get(point?.time as number) ?? 0) > 1;
  const keys = points.filter(
    (point, i) => keyCounts.has(point.time) || isShared(points[i - 1]) || isShared(points[i + 1]),
  );
  return { names: componentNames(kind), points, keys };
}
