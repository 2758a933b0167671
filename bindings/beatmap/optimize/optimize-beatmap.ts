import { expectArray, expectFinite, expectObject } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { chooseKeys, type Reading } from '../../points/authoring/choose-keys.js';
import { DEFAULT_TOLERANCE } from '../../points/authoring/optimize.js';
import { parseDefinition } from '../../points/parse.js';
import { arePointsRuntime } from '../../points/shapes.js';
import { parseJson } from '../files/json.js';
import { Difficulty } from '../format/difficulty.js';
import { type Candidate, candidates, kindsOf } from './candidates.js';
import { findCuts, type Removal } from './cuts.js';
import { sourceOf } from './source.js';

export interface OptimizeBeatmapOptions {
  /** How far a definition may move at any time, as a distance. Default 0.001. */
  tolerance?: number;
  /** The same for rotations, in degrees. By default the same number as `tolerance`. */
  angleTolerance?: number;
}

export interface OptimizedBeatmap<Output> {
  /** The difficulty with some keys cut out, and otherwise the same. */
  output: Output;
  /** Over every array of points in the file; a named one counts once. */
  keysBefore: number;
  keysAfter: number;
  /** No definition has moved further than this. Between linear keys it is the exact figure. */
  maxError: number;
  /** The same for rotations, in degrees. */
  maxAngleError: number;
}

/**
 * Applies `optimizePoints` to every definition of a difficulty, as each kind that it is used for. Only keys are cut
 * from the text: encoding, spacing and the spelling of numbers stay. Points that the game would refuse stay too.
 * @throws KinevoxError `invalid-json`, `not-a-difficulty` or `unsupported-version`.
 * @example
 * const { output, keysBefore, keysAfter } = optimizeBeatmap(await readFile('ExpertStandard.dat'), { tolerance: 0.01 });
 */
export function optimizeBeatmap(difficulty: string, options?: OptimizeBeatmapOptions): OptimizedBeatmap<string>;
export function optimizeBeatmap(
  difficulty: Uint8Array,
  options?: OptimizeBeatmapOptions,
): OptimizedBeatmap<Uint8Array<ArrayBuffer>>;
export function optimizeBeatmap(
  difficulty: string | Uint8Array,
  options: OptimizeBeatmapOptions = {},
): OptimizedBeatmap<string | Uint8Array<ArrayBuffer>> {
  if (typeof difficulty !== 'string') expectArray('difficulty', difficulty, 'Uint8Array');
  expectObject('options', options);
  const { tolerance = DEFAULT_TOLERANCE, angleTolerance = tolerance } = options;
  expectFinite('tolerance', tolerance, 0);
  expectFinite('angleTolerance', angleTolerance, 0);

  const { removals, totals } = planRemovals(parseJson(difficulty), tolerance, angleTolerance);
  const source = sourceOf(difficulty);
  return { output: source.without(findCuts(source, removals)), ...totals };
}

/** Apart from the cutting, so that the parsed file, which is several times the size of its text, is free by then. */
function planRemovals(json: unknown, tolerance: number, angleTolerance: number) {
  const totals = { keysBefore: 0, keysAfter: 0, maxError: 0, maxAngleError: 0 };
  const removals: Removal[] = [];
  for (const candidate of candidates(new Difficulty(json))) {
    const { points, path } = candidate;
    const keyCount = Array.isArray(points[0]) ? points.length : Math.min(points.length, 1);
    const readings = keyCount > 1 ? readingsOf(candidate, tolerance, angleTolerance) : undefined;
    const choice = readings && chooseKeys(readings);
    totals.keysBefore += keyCount;
    totals.keysAfter += choice?.kept.length ?? keyCount;
    if (!choice || choice.kept.length === keyCount) continue;
    removals.push({ path, kept: choice.kept });
    for (const [index, error] of choice.errors.entries()) {
      const total = readings[index].definition.kind === 'rotation' ? 'maxAngleError' : 'maxError';
      totals[total] = Math.max(totals[total], error);
    }
  }
  return { removals, totals };
}

/** Undefined for points that must stay as they are. */
function readingsOf(candidate: Candidate, tolerance: number, angleTolerance: number): Reading[] | undefined {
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
