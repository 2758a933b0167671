import { expectChoice, expectFinite, expectFunction, expectObject, expectSize } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { BaseStore } from '../base-store.js';
import { parseDefinition } from '../parse.js';
import { sampleAsWritten } from '../sample.js';
import { expectPoints } from '../shapes.js';
import type { ComplexPointsVec3, RawPointsVec3, Vec3 } from '../types.js';
import { type AnimationDomain, getAnimationDomain, keysOf } from './key-lists.js';
import { type OptimizeSettings, optimizePoints } from './optimize.js';

/** An absent part stands still: at the origin, unturned, or at scale 1. */
export interface AnimatedTransform {
  position?: RawPointsVec3 | readonly unknown[];
  rotation?: RawPointsVec3 | readonly unknown[];
  scale?: RawPointsVec3 | readonly unknown[];
}

/** A transform at one time. The rotation is in Euler degrees. */
export interface TransformPoint {
  position: Vec3;
  rotation: Vec3;
  scale: Vec3;
  time: number;
}

/** How finely animations are sampled when they are baked, and how the keys are thinned afterwards. */
export interface AnimationSettings {
  /** How many samples lie from time 0 to 1, both included. Default 32. */
  bakeSampleFrequency?: number;
  optimizeSettings?: Omit<OptimizeSettings, 'kind'>;
}

const PARTS = ['position', 'rotation', 'scale'] as const;
type Part = (typeof PARTS)[number];

const MAX_BAKED_SAMPLES = 1_000_000;
/** A time that rounding has moved off a sample does not call for another one. */
const STEP_ROUNDING = 1e-9;

const kindOf = (part: Part) => (part === 'rotation' ? part : 'vec3');
const forParts = <Result>(make: (part: Part) => Result) =>
  Object.fromEntries(PARTS.map((part) => [part, make(part)])) as Record<Part, Result>;

/** JSON writes NaN as null, which the game reads as 0, so a slip in `forPoint` would otherwise pass unseen. */
function keyOf(point: TransformPoint, part: Part): ComplexPointsVec3[number] {
  const name = `the ${part} at time ${point.time}`;
  expectPoints(name, point[part]);
  expectChoice(`the length of ${name}`, point[part].length, [3]);
  for (const value of point[part]) expectFinite(`each value of ${name}`, value);
  return [...point[part], point.time];
}

/**
 * Samples a transform at even steps, lets `forPoint` change each sample, and optimizes the keys that result.
 * @param domain The times to cover, rounded outward to whole steps. By default, from the first key to the last; a
 * constant or absent part counts as a key at 0.
 * @throws KinevoxError if the game would refuse the points; `runtime-points` if they read a base.
 * @throws RangeError for more than a million samples, and for a sample that is not finite.
 * @example
 * bakeAnimation({ position: [[0, 0, 0, 0], [0, 0, 9, 1]] }, (point) => { point.position[1] += 2; });
 */
export function bakeAnimation(
  animation: AnimatedTransform,
  forPoint?: (point: TransformPoint) => void,
  settings: AnimationSettings = {},
  domain?: AnimationDomain,
): Record<Part, RawPointsVec3> {
  expectObject('animation', animation);
  if (forPoint !== undefined) expectFunction('forPoint', forPoint);
  expectObject('settings', settings);
  const { bakeSampleFrequency = 32, optimizeSettings = {} } = settings;
  expectObject('optimizeSettings', optimizeSettings);
  expectSize('bakeSampleFrequency', bakeSampleFrequency, 2, MAX_BAKED_SAMPLES);

  const pointsOf = (part: Part) => animation[part] ?? Array(3).fill(part === 'scale' ? 1 : 0);
  const definitions = forParts((part) => {
    const definition = parseDefinition(pointsOf(part), kindOf(part), part);
    if (definition.expressions === undefined) return definition;
    throw new KinevoxError('runtime-points', `${part} reads a base, which only the game knows`, { path: part });
  });
  const { min, max } = domain ?? getAnimationDomain(PARTS.flatMap((part) => keysOf(pointsOf(part))));
  expectFinite('domain.min', min);
  expectFinite('domain.max', max, min);

  const steps = bakeSampleFrequency - 1;
  const first = Math.floor(min * steps + STEP_ROUNDING);
  const count = Math.ceil(max * steps - STEP_ROUNDING) - first + 1;
  expectSize('the number of samples', count, 1, MAX_BAKED_SAMPLES);

  const bases = new BaseStore();
  const baked = forParts((): ComplexPointsVec3 => []);
  for (let step = 0; step < count; step++) {
    const time = (first + step) / steps;
    const point = { ...forParts((part) => sampleAsWritten(definitions[part], time, bases) as Vec3), time };
    forPoint?.(point);
    for (const part of PARTS) baked[part].push(keyOf(point, part));
  }
  return forParts((part) => optimizePoints<Vec3>(baked[part], { ...optimizeSettings, kind: kindOf(part) }));
}
