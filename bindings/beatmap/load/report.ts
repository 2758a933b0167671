import { describe } from '../../core/arguments.js';
import type { Diagnostic } from '../diagnostic.js';
import { formatPath, type JsonPath } from '../format/values.js';
import { Speller } from './suggest.js';

export type { Diagnostic };

/** How often a difficulty does things that are not faults. Uses and keys count a named definition each time. */
export interface BeatmapCounts {
  /** Properties of objects and events that hold points or name a definition. */
  uses: number;
  keys: number;
  /** In one definition. */
  maxKeys: number;
  namedDefinitions: number;
  /** Uses in which two neighbouring keys share a time, which makes the value jump. */
  usesWithRepeatedTimes: number;
  /** Events that the file lists after one with a later beat. The game sorts them. */
  eventsOutOfOrder: number;
  repeatingEvents: number;
  /** Objects whose `track` is a list of names. */
  objectsWithTrackLists: number;
}

/** Each takes about 200 bytes, and one object can earn several. */
export const MAX_DIAGNOSTICS = 1_000_000;

/** What loading finds out along the way. */
export class Report {
  readonly diagnostics: Diagnostic[] = [];
  readonly counts: BeatmapCounts = {
    uses: 0,
    keys: 0,
    maxKeys: 0,
    namedDefinitions: 0,
    usesWithRepeatedTimes: 0,
    eventsOutOfOrder: 0,
    repeatingEvents: 0,
    objectsWithTrackLists: 0,
  };
  /** The beat of the object or event being read. */
  beat: number | undefined;
  /** Errors so far. A reader compares it before and after to learn whether the game would give up. */
  errorCount = 0;
  readonly #spellers = new Map<object, Speller>();

  error(code: string, path: JsonPath | string, message: string, suggestion?: string): void {
    this.errorCount++;
    this.#add('error', code, path, message, suggestion);
  }

  warn(code: string, path: JsonPath | string, message: string, suggestion?: string): void {
    this.#add('warning', code, path, message, suggestion);
  }

  badValue(path: JsonPath, expected: string, actual: unknown): void {
    this.error('bad-value', path, `Expected ${expected}, got ${describe(actual)}`);
  }

  /** The likeliest of `known` for a name that is not among them. `known` must not change afterwards. */
  suggest(name: unknown, known: readonly string[] | ReadonlyMap<string, unknown>): string | undefined {
    const speller = this.#spellers.get(known) ?? new Speller('get' in known ? known.keys() : known);
    this.#spellers.set(known, speller);
    return speller.suggest(name);
  }

  #add(
    severity: Diagnostic['severity'],
    code: string,
    path: JsonPath | string,
    message: string,
    suggestion?: string,
  ): void {
    if (this.diagnostics.length >= MAX_DIAGNOSTICS) {
      this.#omit(severity);
      return;
    }
    const diagnostic: Diagnostic = {
      severity,
      code,
      path: typeof path === 'string' ? path : formatPath(path),
      message,
    };
    if (this.beat !== undefined) diagnostic.beat = this.beat;
    if (suggestion !== undefined) diagnostic.suggestion = suggestion;
    this.diagnostics.push(diagnostic);
  }

  /** One last entry stands for all the rest, and is an error if any of them is. */
  #omit(severity: Diagnostic['severity']): void {
    this.diagnostics[MAX_DIAGNOSTICS] ??= {
      severity,
      code: 'too-many-diagnostics',
      path: '',
      message: `Only the first ${MAX_DIAGNOSTICS} problems are listed`,
    };
    if (severity === 'error') this.diagnostics[MAX_DIAGNOSTICS].severity = severity;
  }
}
