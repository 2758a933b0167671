import { possibleKinds } from '../../points/authoring/optimize.js';
import type { Kind } from '../../points/types.js';
import type { Difficulty } from '../format/difficulty.js';
import { allUses, definitionTable, type PointUse } from '../format/uses.js';
import type { JsonPath } from '../format/values.js';

/** One array of points in the file, with everything that reads it. */
export interface Candidate {
  path: JsonPath;
  points: readonly unknown[];
  /** Absent where nothing uses the points. */
  kinds?: Set<Kind>;
  /** The game compares or rounds the value, so the smallest change could flip a switch. */
  mustBeExact: boolean;
}

export const kindsOf = ({ kinds, points }: Candidate) => (kinds ? [...kinds] : possibleKinds(points));

function isSwitch({ place, kind, owner, properties }: PointUse): boolean {
  // An object leaves for good once its `time` reaches 1.
  if (place !== 'vivify') return properties.includes('interactable') || properties.includes('time');
  return kind === 'linear' && owner.data.type !== 'Float';
}

/** Inline points first. The named ones follow, once all their uses are known. */
export function* candidates(difficulty: Difficulty): Generator<Candidate> {
  const table = definitionTable(difficulty);
  const named = new Map<unknown, Candidate>();
  for (const { points, path } of difficulty.namedDefinitions()) {
    if (Array.isArray(points)) named.set(points, { path, points, mustBeExact: false });
  }
  for (const use of allUses(difficulty)) {
    const { points, path, kind, place } = use;
    const mustBeExact = isSwitch(use);
    if (Array.isArray(points)) yield { path, points, kinds: new Set([kind]), mustBeExact };
    const target = typeof points === 'string' && place !== 'vivify' && named.get(table.get(points)?.points);
    if (!target) continue;
    target.kinds = (target.kinds ?? new Set<Kind>()).add(kind);
    target.mustBeExact ||= mustBeExact;
  }
  yield* named.values();
}
