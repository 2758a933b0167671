// What the game would ignore or misread in the points of one definition.
import { describe } from '../../core/arguments.js';
import type { KinevoxError } from '../../core/errors.js';
import { baseWidths } from '../../points/base-names.js';
import { basesOf, type Definition, type Expression, OPERATIONS } from '../../points/definition.js';
import { EASING_NAMES, easingNumber } from '../../points/easings.js';
import { dot, eulerToQuaternion } from '../../points/rotation.js';
import { isBase } from '../../points/shapes.js';
import type { Kind } from '../../points/types.js';
import { listOr } from '../format/values.js';
import { unquoted } from './fields.js';
import type { Report } from './report.js';

export interface Finding {
  code: string;
  /** What to add to the path of the points, such as `[2]`. */
  subpath: string;
  message: string;
  suggestion?: string;
}

/** For each base of a map, the first text that adds a suffix to it. */
export type FirstSuffixes = Map<string, string>;

type Note = (key: number, code: string, message: string, suggestion?: string) => void;

const NO_FINDINGS: readonly Finding[] = [];

const KINDS_BY_FLAG = /* @__PURE__ */ new Map<string, Kind>([
  ['splineCatmullRom', 'vec3'],
  ['lerpHSV', 'vec4'],
]);
const FLAGS = /* @__PURE__ */ (() => [...EASING_NAMES, ...KINDS_BY_FLAG.keys()])();
/** Below this dot product, about a thousandth of a degree from a half turn, rounding decides its sign. */
const HALF_TURN_DOT = 1e-5;
const NEARLY_HALF_TURN = 179;

/** Turns the parser's refusal of `points`, whose path was given as '', into a finding. */
export function explainRefusal({ code, path = '', message }: KinevoxError, points: unknown, report: Report): Finding {
  const key = listOr(path === '' ? points : listOr(points)[Number(path.slice(1, -1))]);
  const strings = key.flat().filter((item) => typeof item === 'string');
  let suggestion: string | undefined;
  let cause = '';
  if (code === 'unknown-easing') {
    suggestion = report.suggest(
      strings.find((text) => text.startsWith('ease')),
      EASING_NAMES,
    );
  } else if (code === 'unknown-base') {
    const names = strings.filter(isBase).map((text) => text.split('.', 1)[0]);
    suggestion = report.suggest(
      names.find((name) => !baseWidths().has(name)),
      baseWidths(),
    );
  } else if (code === 'bad-operation') {
    const isWrong = (text: string) => /^op/i.test(text) && !OPERATIONS.some((operation) => operation === text);
    suggestion = report.suggest(strings.find(isWrong), OPERATIONS);
  } else if (code === 'wrong-count') {
    suggestion = strings.map(unquoted).find((text) => text !== undefined);
    if (suggestion !== undefined) cause = `, since ${suggestion} in quotes counts as a flag`;
  }
  return { code, subpath: path, message: message.replace(/^(key \d+: )?e/, 'E') + cause, suggestion };
}

/** The warnings for points that the parser has accepted as `definition`, each at the first key that earns it. */
export function checkPoints(
  points: readonly unknown[],
  definition: Definition,
  report: Report,
  firstSuffixes: FirstSuffixes,
): readonly Finding[] {
  let findings: Map<string, Finding> | undefined;
  const isSimple = !Array.isArray(points[0]);
  const note: Note = (key, code, message, suggestion) => {
    findings ??= new Map();
    if (!findings.has(message))
      findings.set(message, { code, subpath: isSimple ? '' : `[${key}]`, message, suggestion });
  };
  const { kind, times, expressions } = definition;
  for (let key = 0; key < times.length; key++) {
    const items = isSimple ? points : (points[key] as unknown[]);
    checkItems(items, key, kind, note, report);
    const expression = expressions?.get(key);
    if (expression === undefined) continue;
    checkSuffixes(expression, key, firstSuffixes, note);
    if (kind === 'rotation') checkRotationBases(expression, key, note);
  }
  checkTimes(definition, note);
  if (kind === 'rotation') checkHalfTurns(definition, note);
  return findings === undefined ? NO_FINDINGS : [...findings.values()];
}

function checkItems(items: readonly unknown[], key: number, kind: Kind, note: Note, report: Report): void {
  let hasEasing = false;
  for (let i = 0; i < items.length; i++) {
    const item = items.at(i);
    if (typeof item === 'number') continue;
    if (item === null || typeof item === 'boolean') {
      note(key, 'not-a-number', `The game reads ${item} in a key as ${Number(item)}`, String(Number(item)));
    } else if (Array.isArray(item)) {
      if (kind === 'vec4' && divides(item))
        note(key, 'division-drops-alpha', 'In the game, opDiv sets the fourth value to 0');
    } else if (typeof item !== 'string' || isBase(item)) continue;
    else if (easingNumber(item) !== undefined) {
      if (hasEasing) note(key, 'ignored-flag', `The game ignores ${item}, because the key has an easing before it`);
      hasEasing = true;
    } else if (!KINDS_BY_FLAG.has(item)) {
      note(key, 'unknown-flag', `The game ignores the unknown flag ${describe(item)}`, report.suggest(item, FLAGS));
    } else if (KINDS_BY_FLAG.get(item) !== kind) {
      note(key, 'ignored-flag', `The game ignores ${item} on a ${kind}: it acts on a ${KINDS_BY_FLAG.get(item)} only`);
    }
  }
}

function divides(modifier: readonly unknown[]): boolean {
  return modifier.some((item) => item === 'opDiv' || (Array.isArray(item) && divides(item)));
}

function checkSuffixes(expression: Expression, key: number, firstSuffixes: FirstSuffixes, note: Note): void {
  for (const base of basesOf(expression)) {
    for (let step = base; step.source !== undefined; step = step.source) {
      const first = firstSuffixes.get(step.source.text) ?? step.text;
      firstSuffixes.set(step.source.text, first);
      if (first === step.text) continue;
      note(
        key,
        'shared-suffix',
        `The game keeps one suffix per base and map, so it reads ${describe(step.text)} and ${describe(first)} alike`,
      );
    }
  }
}

function checkRotationBases({ terms, modifiers }: Expression, key: number, note: Note): void {
  const third = terms.flatMap((term) => Array(typeof term === 'number' ? 1 : Math.min(term.width, 3)).fill(term))[2];
  if (modifiers.length > 0 && typeof third !== 'number') {
    note(
      key,
      'rotation-base-with-modifier',
      'The game throws on a rotation key that has a modifier and takes its third angle from a base; put the base inside the modifier',
    );
  }
}

function risesFromZeroToOne(times: readonly number[]): boolean {
  for (let key = 1; key < times.length; key++) if (times[key] < times[key - 1]) return false;
  return times[0] >= 0 && times[times.length - 1] <= 1;
}

function checkTimes({ times }: Definition, note: Note): void {
  // A lone key holds at every time.
  if (times.length === 1 || risesFromZeroToOne(times)) return;
  const late = times.findIndex((time) => time > 1);
  if (late >= 0) note(late, 'time-above-one', 'A key lies after time 1, where the animation ends');
  const early = times.findIndex((time) => time < 0);
  if (early >= 0) note(early, 'time-below-zero', 'A key lies before time 0, where the animation starts');
  const unsorted = times.findIndex((time, key) => time < times[key - 1]);
  if (unsorted >= 0)
    note(
      unsorted,
      'unsorted-times',
      'A key is earlier than the one before; the game does not sort keys, and skips some',
    );
}

function checkHalfTurns({ times, values, expressions }: Definition, note: Note): void {
  const rotationAt = (key: number) => eulerToQuaternion(values.slice(3 * key, 3 * key + 3));
  for (let key = 1; key < times.length; key++) {
    // The turn is at most the sum of those about each axis, which spares most keys the trigonometry.
    let most = 0;
    for (let i = 3 * key; i < 3 * key + 3; i++) most += Math.abs(values[i] - values[i - 3]);
    const isKnown = !expressions?.has(key) && !expressions?.has(key - 1);
    const isJump = times[key] === times[key - 1];
    if (most < NEARLY_HALF_TURN || !isKnown || isJump) continue;
    if (Math.abs(dot(rotationAt(key - 1), rotationAt(key))) < HALF_TURN_DOT) {
      const message =
        'A key is half a turn from the one before, so rounding picks the direction; add a key between them';
      note(key, 'half-turn', message);
    }
  }
}
