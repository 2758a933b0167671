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
import { areSamePoints, hashPoints } from './same-points.js';

interface Parsed {
  kind: Kind;
  points: unknown;
  /** NONE if the points were refused; the one finding then says why. */
  curve: number;
  findings: readonly Finding[];
  hasRepeatedTimes: boolean;
}

const NO_FINDINGS: readonly Finding[] = [];

/** Parses and checks each distinct definition once, and numbers them. */
export class CurveTable {
  readonly definitions: Definition[] = [];
  readonly bases = new BaseStore();
  readonly #report: Report;
  readonly #named: Map<string, NamedDefinition>;
  readonly #byHash = new Map<number, Parsed>();
  readonly #byName = new Map<string, Parsed>();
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
  read({ points, kind, path }: Pick<PointUse, 'points' | 'kind' | 'path'>, loss: string): number | undefined {
    if (points === null) return NONE;
    const report = this.#report;
    const named = typeof points === 'string' ? this.#named.get(points) : undefined;
    report.counts.uses++;
    if (typeof points === 'string' && named === undefined) {
      const message = `No point definition is named ${describe(points)}; the game takes it for null, which unsets the property`;
      report.error('unknown-definition', path, message, report.suggest(points, this.#named));
      return NONE;
    }
    const { curve, findings, hasRepeatedTimes } = named
      ? this.#parseNamed(named, kind)
      : this.#parseInline(points, kind);
    for (const { code, subpath, message, suggestion } of findings) {
      const place = formatPath(named?.path ?? path) + subpath;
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
    return this.#parseInline([value], 'linear').curve;
  }

  #parseNamed({ name, points }: NamedDefinition, kind: Kind): Parsed {
    const known = this.#byName.get(`${kind} ${name}`);
    if (known !== undefined) return known;
    const parsed = this.#parseInline(points, kind);
    // Its warnings point into the definition, so once is enough. A refusal costs each use something.
    this.#byName.set(`${kind} ${name}`, parsed.curve === NONE ? parsed : { ...parsed, findings: NO_FINDINGS });
    return parsed;
  }

  #parseInline(points: unknown, kind: Kind): Parsed {
    const hash = hashPoints(kind, points);
    const known = this.#byHash.get(hash);
    if (known?.kind === kind && areSamePoints(known.points, points)) return known;
    // A collision costs one curve too many, and nothing else.
    const parsed = this.#parse(points, kind);
    this.#byHash.set(hash, parsed);
    return parsed;
  }

  #parse(points: unknown, kind: Kind): Parsed {
    let definition: Definition;
    try {
      definition = parseDefinition(points, kind, '', this.bases);
    } catch (error) {
      if (!(error instanceof KinevoxError)) throw error;
      return {
        kind,
        points,
        curve: NONE,
        findings: [explainRefusal(error, points, this.#report)],
        hasRepeatedTimes: false,
      };
    }
    // The store advances only the smoothed bases that it has seen.
    for (const expression of definition.expressions?.values() ?? []) {
      for (const base of basesOf(expression)) this.bases.read(base);
    }
    const findings = checkPoints(points as unknown[], definition, this.#report, this.#firstSuffixes);
    return {
      kind,
      points,
      curve: this.definitions.push(definition) - 1,
      findings: findings.length > 0 ? findings : NO_FINDINGS,
      hasRepeatedTimes: definition.times.some((time, key, times) => time === times[key - 1]),
    };
  }
}
