import { expectChoice, expectFinite, expectObject } from '../../core/arguments.js';
import { guessKind, parseDefinition } from '../parse.js';
import { KINDS } from '../properties.js';
import { arePointsRuntime, expectPoints } from '../shapes.js';
import type { Kind, RawPointsAbstract, RuntimeRawPointsBoundless } from '../types.js';
import { chooseKeys } from './choose-keys.js';
import { keysOf } from './key-lists.js';

export const DEFAULT_TOLERANCE = 0.001;

/** How far optimized points may stray from the original. */
export interface OptimizeSettings {
  /** How far the value may move at any time: a distance, or degrees for a rotation. Default 0.001. */
  tolerance?: number;
  /** How the points are used. Without it, three values keep the tolerance both as a vec3 and as a rotation. */
  kind?: Kind;
  /** Keeps every key. */
  disabled?: boolean;
}

/** What points may be read as, going by their count of values. */
export function possibleKinds(points: readonly unknown[]): Kind[] {
  const kind = guessKind(points);
  return kind === 'vec3' ? [kind, 'rotation'] : [kind];
}

/**
 * Removes the keys that can go without moving the curve by more than the tolerance at any time, as the game samples
 * it. The other keys are copied unchanged, and a constant becomes simple points. Points with a base or a modifier
 * are returned as they are.
 * @throws KinevoxError if the game would refuse the points.
 * @example
 * optimizePoints([[0, 0], [50, 0.25], [100, 0.5], [50, 1]]); // [[0, 0], [100, 0.5], [50, 1]]
 */
export function optimizePoints<T extends number[]>(
  points: RawPointsAbstract<T>,
  settings?: OptimizeSettings,
): RawPointsAbstract<T>;
export function optimizePoints(points: readonly unknown[], settings?: OptimizeSettings): RuntimeRawPointsBoundless;
export function optimizePoints(points: readonly unknown[], settings: OptimizeSettings = {}): readonly unknown[] {
  expectPoints('points', points);
  expectObject('settings', settings);
  const { tolerance = DEFAULT_TOLERANCE, kind, disabled } = settings;
  expectFinite('tolerance', tolerance, 0);
  if (kind !== undefined) expectChoice('kind', kind, KINDS);
  if (disabled || arePointsRuntime(points)) return points;

  const kinds = kind === undefined ? possibleKinds(points) : [kind];
  const readings = kinds.map((each) => ({ definition: parseDefinition(points, each), tolerance }));
  const { kept } = chooseKeys(readings);
  const keys = keysOf(points);
  if (kept.length > 1) return kept.map((index) => [...keys[index]]);
  const { values } = readings[0].definition;
  return values.slice(0, values.length / keys.length);
}
