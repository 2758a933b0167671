import { expectNumber, expectObject, expectString } from '../core/arguments.js';
import { BaseStore } from './base-store.js';
import type { Definition } from './definition.js';
import { guessKind, parseDefinition, pathOf, resolvePoints } from './parse.js';
import { KINDS, kindOfProperty } from './properties.js';
import { sampleAsWritten } from './sample.js';
import type { BaseValues, PointDefinitions, PointsInput } from './types.js';

/** What points may refer to. */
export interface PointContext {
  /** The definitions that points may name. */
  definitions?: PointDefinitions;
  /** A base that is not given is zero, but `baseMultiplier` is 1. */
  bases?: BaseValues;
}

export function expectContext(options: PointContext): void {
  expectObject('options', options);
  if (options.definitions !== undefined) expectObject('definitions', options.definitions);
}

/** Reads points as the kind that `property` stands for, or else as their count of values suggests. */
export function readProperty(
  property: string,
  points: PointsInput,
  options: PointContext,
): { definition: Definition; bases: BaseStore } {
  expectString('property', property);
  expectContext(options);
  const bases = new BaseStore(options.bases);
  const raw = resolvePoints(points, options.definitions);
  const kind = kindOfProperty(property) ?? KINDS.find((name) => name === property) ?? guessKind(raw);
  return { definition: parseDefinition(raw, kind, pathOf(points), bases), bases };
}

/**
 * The value that the game shows at `time`, in a new array. Rotations are Euler degrees: as written outside the keys,
 * and from -180 to 180 between them. A NaN time gives NaNs.
 *
 * @param property A v2 or v3 property, or a kind. For any other name, such as that of a material property, the count
 * of values decides between linear, vec3 and vec4.
 * @throws KinevoxError if the game would refuse the points. Its `path` names the key.
 * @example
 * getPointValuesAtTime('dissolve', [[0, 0], [1, 1, 'easeInQuad']], 0.5); // [0.25]
 */
export function getPointValuesAtTime(
  property: string,
  points: PointsInput,
  time: number,
  options: PointContext = {},
): number[] {
  expectNumber('time', time);
  const { definition, bases } = readProperty(property, points, options);
  return sampleAsWritten(definition, time, bases);
}
