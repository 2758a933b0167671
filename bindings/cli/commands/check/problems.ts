import type { BeatmapCounts, Diagnostic } from '../../../beatmap/index.js';

/** The diagnostics that differ only in their place. */
export interface Problem extends Omit<Diagnostic, 'path' | 'beat' | 'line' | 'column'> {
  count: number;
  /** Empty where the file could not be loaded at all. */
  places: Pick<Diagnostic, 'path' | 'beat' | 'line' | 'column'>[];
}

export interface Tally {
  errors: number;
  warnings: number;
}

export interface DifficultyReport extends Tally {
  file: string;
  version?: number;
  bpm?: number;
  njs?: number;
  offset?: number;
  counts?: BeatmapCounts & { objects: number; tracks: number };
  problems: Problem[];
}

/** Errors first, then by code; equal codes and their places go by beat. */
export function groupProblems(diagnostics: readonly Diagnostic[]): Problem[] {
  const problems = new Map<string, Problem>();
  for (const { path, beat, line, column, ...fault } of diagnostics.toSorted((a, b) => (a.beat ?? 0) - (b.beat ?? 0))) {
    const key = [fault.severity, fault.code, fault.message, fault.suggestion].join('\n');
    const problem = problems.get(key) ?? { ...fault, count: 0, places: [] };
    problems.set(key, problem);
    problem.count = problem.places.push({ path, beat, line, column });
  }
  const rank = ({ severity, code }: Problem) => `${severity} ${code}`;
  return [...problems.values()].sort((a, b) => Number(rank(a) > rank(b)) - Number(rank(a) < rank(b)));
}

export function tally(problems: readonly Problem[]): Tally {
  const total = (severity: Problem['severity']) =>
    problems.reduce((sum, problem) => sum + (problem.severity === severity ? problem.count : 0), 0);
  return { errors: total('error'), warnings: total('warning') };
}
