import { expectArray, expectChoice, expectFinite, expectObject } from '../../core/arguments.js';
import { DEFAULT_TOLERANCE } from '../../points/authoring/optimize.js';
import { parseJson } from '../files/json.js';
import { Difficulty, refuseLongList } from '../format/difficulty.js';
import { applyPlan } from './changes.js';
import { minifyJson } from './minify.js';
import { type Limits, planChanges } from './planner.js';

/** How far `optimizeBeatmap` may go. */
export interface OptimizeBeatmapOptions {
  /** How far a definition may move at any time, as a distance. Default 0.001. */
  tolerance?: number;
  /** The same for rotations, in degrees. By default the same number as `tolerance`. */
  angleTolerance?: number;
  /** Also removes space, comments and trailing commas. */
  minify?: boolean;
  /**
   * Also drops digits: from keys and static placements within the tolerance, and from other numbers as far as the
   * game, which reads 32-bit floats, cannot tell.
   */
  round?: boolean;
}

/** What `optimizeBeatmap` made, as text or bytes like its input, and what that saved. */
export interface OptimizedBeatmap<Output> {
  /** The difficulty in its own encoding, and the same but for what was asked. */
  output: Output;
  /** Over every array of points in the file; a named one counts once. */
  keysBefore: number;
  keysAfter: number;
  /** No value has moved further than this. Between linear keys that are not rounded, it is the exact figure. */
  maxError: number;
  /** The same for rotations, in degrees. */
  maxAngleError: number;
}

/**
 * Applies `optimizePoints` to every definition of a difficulty, as each kind that it is used for. Without `minify` and
 * `round`, only keys are cut from the text, and every other byte stays. Points that the game would refuse stay too.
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
  const { tolerance = DEFAULT_TOLERANCE, angleTolerance = tolerance, minify = false, round = false } = options;
  expectFinite('tolerance', tolerance, 0);
  expectFinite('angleTolerance', angleTolerance, 0);
  expectChoice('minify', minify, [false, true]);
  expectChoice('round', round, [false, true]);

  const { output, totals } = cutAndRound(difficulty, { tolerance, angleTolerance, round });
  return { output: minify ? minifyJson(output) : output, ...totals };
}

/** The parsed file is several times the size of its text, so it is let go before the text is rewritten. */
function cutAndRound(input: string | Uint8Array, limits: Limits) {
  const { plan, totals } = planChanges(new Difficulty(parseJson(input, { onLongList: refuseLongList })), limits);
  return { output: applyPlan(input, plan, limits.round), totals };
}
