import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { defaultRange } from '../../points/authoring/plot.js';
import type { BaseStore } from '../../points/base-store.js';
import { guessKind, parseDefinition } from '../../points/parse.js';
import { kindOfProperty } from '../../points/properties.js';
import { sampleAsWritten, sampleDefinition } from '../../points/sample.js';
import type { Kind } from '../../points/types.js';
import { Difficulty } from '../format/difficulty.js';
import { allUses, definitionTable } from '../format/uses.js';
import { formatPath } from '../format/values.js';
import { type Course, type CurveOptions, lookUp, noSuchCurve, notFound } from './course.js';

function chosenKind({ kind, property }: CurveOptions): Kind | undefined {
  if (property === undefined) return kind;
  const known = kindOfProperty(property);
  if (known === undefined) throw noSuchCurve(`Heck has no property ${describe(property)}; try the option kind`);
  return known;
}

export function pointsCourse(points: unknown, options: CurveOptions, bases: BaseStore, usedAs?: Kind): Course {
  const kind = chosenKind(options) ?? usedAs ?? guessKind(points);
  const definition = parseDefinition(points, kind, 'points', bases);
  return {
    title: options.definition ?? options.property ?? kind,
    kind,
    timeLabel: 'time',
    ...defaultRange(definition),
    valueAt: (time) => sampleDefinition(definition, time, bases),
    writtenAt: (time) => sampleAsWritten(definition, time, bases),
    keyTimes: () => definition.times,
  };
}

/** @param wanted The name of a definition, or the JSON path of a use. */
export function definitionCourse(json: unknown, wanted: string, options: CurveOptions, bases: BaseStore): Course {
  const difficulty = new Difficulty(json);
  const table = definitionTable(difficulty);
  // `check` prints the paths of keys, which should lead to their definition too.
  const isWanted = (path: string) => wanted === path || wanted.replace(/\[\d+\]$/, '') === path;
  const named = lookUp(table, wanted) ?? [...table.values()].find(({ path }) => isWanted(formatPath(path)));
  const kinds = new Set<Kind>();
  for (const { points, kind, path } of allUses(difficulty)) {
    if (named === undefined && isWanted(formatPath(path))) {
      if (typeof points !== 'string') return pointsCourse(points, options, bases, kind);
      if (table.has(points)) return pointsCourse(table.get(points)?.points, options, bases, kind);
      throw new KinevoxError('unknown-definition', `No point definition is named ${describe(points)}`);
    }
    if (named !== undefined && points === named.name) kinds.add(kind);
  }
  if (named === undefined) throw notFound(`no definition has the name or path ${describe(wanted)}`, table.keys());
  if (kinds.size > 1 && chosenKind(options) === undefined) {
    throw noSuchCurve(`${describe(wanted)} is used as ${[...kinds].join(' and as ')}; pick one with the option kind`);
  }
  return pointsCourse(named.points, options, bases, [...kinds][0]);
}
