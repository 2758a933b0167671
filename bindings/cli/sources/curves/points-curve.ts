import { Difficulty } from '../../../beatmap/format/difficulty.js';
import { allUses, definitionTable } from '../../../beatmap/format/uses.js';
import { formatPath } from '../../../beatmap/format/values.js';
import { describe } from '../../../core/arguments.js';
import { KinevoxError } from '../../../core/errors.js';
import { defaultRange } from '../../../points/authoring/plot.js';
import type { BaseStore } from '../../../points/base-store.js';
import { guessKind, parseDefinition } from '../../../points/parse.js';
import { kindOfProperty } from '../../../points/properties.js';
import { sampleAsWritten, sampleDefinition } from '../../../points/sample.js';
import type { Kind } from '../../../points/types.js';
import { UsageError } from '../../failure.js';
import type { CurveFlags } from './arguments.js';
import { type Curve, notFound } from './curve.js';

function kindFromFlags({ kind, property }: CurveFlags): Kind | undefined {
  if (property === undefined) return kind;
  const known = kindOfProperty(property);
  if (known === undefined) throw new UsageError(`Heck has no property ${describe(property)}; try --kind`);
  return known;
}

export function pointsCurve(points: unknown, flags: CurveFlags, bases: BaseStore, usedAs?: Kind): Curve {
  const kind = kindFromFlags(flags) ?? usedAs ?? guessKind(points);
  const definition = parseDefinition(points, kind, 'points', bases);
  return {
    title: flags.definition ?? flags.property ?? kind,
    kind,
    timeLabel: 'time',
    ...defaultRange(definition),
    valueAt: (time) => sampleDefinition(definition, time, bases),
    writtenAt: (time) => sampleAsWritten(definition, time, bases),
    keyTimes: () => definition.times,
  };
}

/** @param wanted The name of a definition, or the JSON path of a use. */
export function definitionCurve(json: unknown, wanted: string, flags: CurveFlags, bases: BaseStore): Curve {
  const difficulty = new Difficulty(json);
  const table = definitionTable(difficulty);
  // `check` prints the paths of keys, which should lead to their definition too.
  const isWanted = (path: string) => wanted === path || wanted.replace(/\[\d+\]$/, '') === path;
  const named = table.get(wanted) ?? [...table.values()].find(({ path }) => isWanted(formatPath(path)));
  const kinds = new Set<Kind>();
  for (const { points, kind, path } of allUses(difficulty)) {
    if (named === undefined && isWanted(formatPath(path))) {
      if (typeof points !== 'string') return pointsCurve(points, flags, bases, kind);
      if (table.has(points)) return pointsCurve(table.get(points)?.points, flags, bases, kind);
      throw new KinevoxError('unknown-definition', `No point definition is named ${describe(points)}`);
    }
    if (named !== undefined && points === named.name) kinds.add(kind);
  }
  if (named === undefined) throw notFound(`no definition has the name or path ${describe(wanted)}`, table.keys());
  if (kinds.size > 1 && kindFromFlags(flags) === undefined) {
    throw new UsageError(`${describe(wanted)} is used as ${[...kinds].join(' and as ')}; pick one with --kind`);
  }
  return pointsCurve(named.points, flags, bases, [...kinds][0]);
}
