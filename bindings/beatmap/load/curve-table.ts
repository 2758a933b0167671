import { NONE } from '../../../assembly/beatmap/layout.js';
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { BaseStore } from '../../points/base-store.js';
import { basesOf, type Definition } from '../../points/definition.js';
import { parseDefinition } from '../../points/parse.js';
import type { Kind } from '../../points/types.js';
import type { Difficulty, NamedDefinition } from '../format/difficulty.js';
import { definitionTable, type PointUse } from '../format/uses.js';
import { formatPath, listOr } from '../format/values.js';
import { checkPoints, explainRefusal, type Finding, type FirstSuffixes } from './check-points.js';
import type { Report } from './report.js';
import { areSameDefinitions, areSamePoints, hashDefinition } from './same-points.js';

interface Parsed {
  /** NONE if the points were refused; the one finding then says why. */
  curve: number;
  findings: readonly Finding[];
  hasRepeatedTimes: boolean;
}

function hasRepeats(times: readonly number[]): boolean {
  for (let key = 1; key < times.length; key++) if (times[key] === times[key - 1]) return true;
  return false;
}

/** Parses and checks definitions, and numbers the distinct ones. */
export class CurveTable {
  readonly definitions: Definition[] = [];
  readonly bases = new BaseStore();
  readonly #report: Report;
  readonly #named: Map<string, NamedDefinition>;
  readonly #byHash = new Map<number, number>();
  readonly #pointsWithBases = new Map<number, unknown>();
  readonly #byName = new Map<NamedDefinition, Partial<Record<Kind, Parsed>>>();
  readonly #firstSuffixes: FirstSuffixes = new Map();

  constructor(difficulty: Difficulty, report: Report) {
    this.#report = report;
    this.#named = definitionTable(difficulty, (repeated, first) => {
      if (areSamePoints(repeated.points, first.points)) return;
      const message = `The game ignores this definition, because an earlier one is also named ${describe(first.name)}`;
      report.warn('repeated-definition', repeated.path, message);
    });
    report.counts.namedDefinitions = this.#named.size;
  }

  /**
   * The curve of one use: NONE for null and for an unknown name, and undefined for points that the game refuses.
   * @param loss What the game does then, to end the message.
   */
  read(use: Pick<PointUse, 'points' | 'kind' | 'path'>, loss: string): number | undefined {
    const { points, kind } = use;
    if (points === null) return NONE;
    const report = this.#report;
    const named = typeof points === 'string' ? this.#named.get(points) : undefined;
    report.counts.uses++;
    if (typeof points === 'string' && named === undefined) {
      const message = `No point definition is named ${describe(points)}; the game takes it for null, which unsets the property`;
      report.error('unknown-definition', use.path, message, report.suggest(points, this.#named));
      return NONE;
    }
    const { curve, findings, hasRepeatedTimes } = named ? this.#parseNamed(named, kind) : this.#parse(points, kind);
    for (const { code, subpath, message, suggestion } of findings) {
      const place = formatPath(named?.path ?? use.path) + subpath;
      if (curve === NONE) report.error(code, place, `${message}; the game ${loss}`, suggestion);
      else report.warn(code, place, message, suggestion);
    }
    const written = listOr(named ? named.points : points);
    const keys = Array.isArray(written[0]) ? written.length : 1;
    report.counts.keys += keys;
    report.counts.maxKeys = Math.max(report.counts.maxKeys, keys);
    report.counts.usesWithRepeatedTimes += Number(hasRepeatedTimes);
    return curve === NONE ? undefined : curve;
  }

  /** The curve of a plain number. */
  constant(value: number): number {
    return this.#parse([value], 'linear').curve;
  }

  #parseNamed(named: NamedDefinition, kind: Kind): Parsed {
    const byKind = this.#byName.get(named) ?? {};
    if (byKind[kind] !== undefined) return byKind[kind];
    const parsed = this.#parse(named.points, kind);
    // Its warnings point into the definition, so once is enough. A refusal costs each use something.
    byKind[kind] = parsed.curve === NONE ? parsed : { ...parsed, findings: [] };
    this.#byName.set(named, byKind);
    return parsed;
  }

  #parse(points: unknown, kind: Kind): Parsed {
    let definition: Definition;
    try {
      definition = parseDefinition(points, kind, '', this.bases);
    } catch (error) {
      if (!(error instanceof KinevoxError)) throw error;
      return {
        curve: NONE,
        findings: [explainRefusal(error, points, this.#report)],
        hasRepeatedTimes: false,
      };
    }
    return {
      curve: this.#intern(definition, points),
      findings: checkPoints(points as unknown[], definition, this.#report, this.#firstSuffixes),
      hasRepeatedTimes: hasRepeats(definition.times),
    };
  }

  /** The number of an equal definition, or else a new one. */
  #intern(definition: Definition, points: unknown): number {
    const hash = hashDefinition(definition, points);
    const known = this.#byHash.get(hash);
    if (known !== undefined && areSameDefinitions(definition, this.definitions[known])) {
      // Only those with bases need their JSON to be told apart, so the rest of it can be let go.
      if (definition.expressions === undefined || areSamePoints(points, this.#pointsWithBases.get(known))) return known;
    }
    const curve = this.definitions.push(definition) - 1;
    // A collision costs one curve too many, and nothing else.
    this.#byHash.set(hash, curve);
    if (definition.expressions !== undefined) this.#pointsWithBases.set(curve, points);
    // The store advances only the smoothed bases that it has seen.
    for (const expression of definition.expressions?.values() ?? []) {
      for (const base of basesOf(expression)) this.bases.read(base);
    }
    return curve;
  }
}
