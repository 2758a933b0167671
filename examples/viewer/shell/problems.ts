import type { Diagnostic } from 'kinevox/beatmap';
import { create } from './dom.js';

export type Problem = Pick<Diagnostic, 'severity' | 'message' | 'suggestion'>;

/** The heading and the words of an entry in a list of problems. `place` reads on from "Error" or "Warning". */
export function describeProblem({ severity, message, suggestion }: Problem, place: string): (Node | string)[] {
  const heading = create('b', { className: severity }, `${severity === 'error' ? 'Error' : 'Warning'} ${place}`.trim());
  return [heading, suggestion === undefined ? message : `${message}. Try ${suggestion}`];
}
