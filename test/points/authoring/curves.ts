import fc from 'fast-check';
import { BaseStore } from '../../../bindings/points/base-store.js';
import { EASING_NAMES } from '../../../bindings/points/easings.js';
import { parseDefinition } from '../../../bindings/points/parse.js';
import { sampleDefinition } from '../../../bindings/points/sample.js';

export const WIDTHS = { linear: 1, vec3: 3, vec4: 4, rotation: 3 };

export function sampler(points, kind) {
  const definition = parseDefinition(points, kind);
  const bases = new BaseStore();
  return Object.assign((time) => sampleDefinition(definition, time, bases), { times: definition.times });
}

/** A distance, or for two quaternions the angle in degrees. */
export function gapBetween(a, b, kind) {
  const apart = Math.hypot(...a.map((value, i) => value - b[i]));
  if (kind !== 'rotation') return apart;
  const together = Math.hypot(...a.map((value, i) => value + b[i]));
  return (720 / Math.PI) * Math.atan2(Math.min(apart, together), Math.max(apart, together));
}

/** The largest gap found by sampling every segment of `before` at its ends, just inside them, and at even steps. */
export function measuredGap(before, after, kind, steps = 24) {
  const [was, is] = [sampler(before, kind), sampler(after, kind)];
  const fractions = [1e-7, 1 - 1e-7, ...Array.from({ length: steps }, (_, step) => step / steps)];
  const edges = [was.times[0] - 1, ...was.times, was.times.at(-1) + 1].sort((a, b) => a - b);
  let worst = 0;
  for (let i = 1; i < edges.length; i++) {
    for (const fraction of fractions) {
      const time = edges[i - 1] + (edges[i] - edges[i - 1]) * fraction;
      worst = Math.max(worst, gapBetween(was(time), is(time), kind));
    }
  }
  return worst;
}

const unit = fc.integer({ min: -1000, max: 1000 }).map((n) => n / 1000);
const seldom = (common, rare, odds) =>
  fc.oneof({ arbitrary: fc.constant(common), weight: odds }, { arbitrary: rare, weight: 1 });

/**
 * Keys that drift along a line with noise of about `size`, so that many are close to removable. Among them are holds,
 * jumps, repeated times, easings, steps, splines and HSV blends. Times are exact in binary, and end at 1 or before.
 */
export function curves(kind, size, flagOdds = 5) {
  const vector = fc.array(unit, { minLength: WIDTHS[kind], maxLength: WIDTHS[kind] });
  const step = fc.record({
    ticks: fc.nat(4),
    noise: vector,
    leap: seldom(0, fc.constantFrom(5, 90, 180), 12),
    holds: seldom(false, fc.constant(true), 8),
    easing: seldom(
      [],
      fc.oneof(fc.constant('easeStep'), fc.constantFrom(...EASING_NAMES)).map((name) => [name]),
      flagOdds,
    ),
    blend: seldom([], fc.constantFrom(['splineCatmullRom'], ['lerpHSV']), 2 * flagOdds),
  });
  const steps = fc.array(step, { minLength: 1, maxLength: 16, size: 'max' });
  const pace = fc.constantFrom(0, size / 4, size, 2, 15);
  return fc.tuple(vector, vector, pace, steps).map(([start, direction, speed, list]) => {
    let ticks = 0;
    let line = start;
    let values = start;
    return list.map(({ noise, leap, holds, easing, blend, ...rest }) => {
      ticks += rest.ticks;
      line = line.map((value, i) => value + direction[i] * speed * rest.ticks + (i === 0 ? leap : 0));
      if (!holds) values = line.map((value, i) => value + (noise[i] * size) / 2);
      return [...values, ticks / 64, ...easing, ...blend];
    });
  });
}
