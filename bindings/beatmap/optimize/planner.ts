// Decides, on the parsed file, which keys go and which numbers are rounded.
import { KinevoxError } from '../../core/errors.js';
import { chooseKeys, type Reading } from '../../points/authoring/choose-keys.js';
import { parseDefinition } from '../../points/parse.js';
import { arePointsRuntime } from '../../points/shapes.js';
import type { Difficulty } from '../format/difficulty.js';
import { type Candidate, candidates, kindsOf } from './candidates.js';
import { type Change, Plan } from './changes.js';
import { roundWithin } from './digits.js';
import { movement, reachOf, roundKeys } from './round-keys.js';
import { staticValues } from './static-values.js';

export interface Limits {
  tolerance: number;
  angleTolerance: number;
  round: boolean;
}

/** With a bound, for each reading, on how far it moves. */
type PointsChange = Change & { errors: number[] };

/** With rounding, what removing keys may use of the tolerance. Rounding gets all that it has not used. */
const REMOVAL_SHARE = 0.75;

export function planChanges(difficulty: Difficulty, limits: Limits) {
  const totals = { keysBefore: 0, keysAfter: 0, maxError: 0, maxAngleError: 0 };
  const addError = (isRotation: boolean, error: number) => {
    const total = isRotation ? 'maxAngleError' : 'maxError';
    totals[total] = Math.max(totals[total], error);
  };
  const plan = new Plan();

  for (const candidate of candidates(difficulty)) {
    const { points, path } = candidate;
    const keyCount = Array.isArray(points[0]) ? points.length : Math.min(points.length, 1);
    const readings = keyCount > 1 || limits.round ? readingsOf(candidate, limits) : undefined;
    const { errors, ...change }: PointsChange = readings
      ? planPoints(candidate, readings, limits.round)
      : { errors: [] };
    totals.keysBefore += keyCount;
    totals.keysAfter += change.kept?.length ?? keyCount;
    // Even an empty change keeps the numbers from being shortened as floats, which no tolerance accounts for.
    if (change.kept !== undefined || limits.round) plan.add(path, change);
    for (const [index, error] of errors.entries()) addError(readings?.[index].definition.kind === 'rotation', error);
  }

  for (const { path, numbers, isRotation } of limits.round ? staticValues(difficulty) : []) {
    const reach = reachOf(isRotation ? limits.angleTolerance : limits.tolerance, numbers.length, isRotation);
    const rounded = numbers.map((value) => roundWithin(value, reach));
    const error = movement(numbers, rounded, isRotation);
    if (error > 0) plan.add(path, { numbers: rounded });
    addError(isRotation, error);
  }
  return { plan, totals };
}

/** Undefined for points that must stay as they are. */
function readingsOf(candidate: Candidate, { tolerance, angleTolerance }: Limits): Reading[] | undefined {
  if (arePointsRuntime(candidate.points)) return undefined;
  try {
    return kindsOf(candidate).map((kind) => ({
      definition: parseDefinition(candidate.points, kind),
      tolerance: candidate.mustBeExact ? 0 : kind === 'rotation' ? angleTolerance : tolerance,
    }));
  } catch (error) {
    if (error instanceof KinevoxError) return undefined;
    throw error;
  }
}

function planPoints({ points }: Candidate, readings: Reading[], round: boolean): PointsChange {
  const isSimple = !Array.isArray(points[0]);
  const share = round ? REMOVAL_SHARE : 1;
  const { kept, errors } = chooseKeys(readings.map((each) => ({ ...each, tolerance: each.tolerance * share })));
  const removal = { kept: isSimple || kept.length === points.length ? undefined : kept, errors };
  const keys = (isSimple ? [points] : kept.map((key) => points[key])) as unknown[][];
  if (!round || !keys.every(hasNumbersFirst)) return removal;

  const rounding = roundKeys(
    readings.map(({ definition, tolerance }, i) => ({
      definition: removal.kept === undefined ? definition : parseDefinition(keys, definition.kind),
      tolerance: tolerance - errors[i],
    })),
  );
  if (rounding === undefined) return removal;
  const byKey: number[][] = [];
  for (const [index, key] of kept.entries()) byKey[key] = rounding.keys[index];
  return {
    kept: removal.kept,
    numbers: isSimple ? rounding.keys[0].slice(0, -1) : byKey,
    errors: errors.map((error, i) => error + rounding.errors[i]),
  };
}

/** Whether a key's flags all follow its numbers, so that each number has the place of its component. */
function hasNumbersFirst(key: readonly unknown[]): boolean {
  return key.every(
    (item, i) => typeof item === 'string' || (typeof item === 'number' && typeof key[i - 1] !== 'string'),
  );
}
