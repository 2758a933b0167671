// Reads points as Heck does: the type of an item decides its role, not its position.
import { describe } from '../core/arguments.js';
import { KinevoxError } from '../core/errors.js';
import { type BaseReference, parseBase } from './base-names.js';
import { BaseStore } from './base-store.js';
import {
  basesOf,
  type Definition,
  type Expression,
  evaluate,
  evaluateTerms,
  HSV_FLAG,
  OPERATIONS,
  type Operation,
  SPLINE_FLAG,
} from './definition.js';
import { EASE_LINEAR, easingNumber } from './easings.js';
import { widthOf } from './properties.js';
import { isBase } from './shapes.js';
import type { Kind, PointDefinitions } from './types.js';

const MAX_KEYS = 4_000_000;
const MAX_MODIFIER_DEPTH = 64;
/** Key times, and the gaps between them, must fit a 32-bit float. */
const MAX_TIME = 1e38;

type Fail = (code: string, expected: string, got: string | number) => never;

function failAtKey(key: number, path: string, ...[code, expected, got]: Parameters<Fail>): never {
  throw new KinevoxError(code, `key ${key}: expected ${expected}, got ${got}`, { path });
}

interface Items extends Expression {
  readonly flags: string[];
  /** How many numbers the terms stand for. */
  readonly count: number;
}

function readItems(items: readonly unknown[], width: number, depth: number, fail: Fail): Items {
  const terms: (number | BaseReference)[] = [];
  const modifiers: Expression['modifiers'][number][] = [];
  const flags: string[] = [];
  let count = 0;
  for (const item of items) {
    if (Array.isArray(item)) modifiers.push(readModifier(item, width, depth + 1, fail));
    else if (isBase(item)) {
      const base = parseBase(item, fail);
      terms.push(base);
      count += base.width;
    } else if (typeof item === 'string') flags.push(item);
    else if (typeof item === 'number' || typeof item === 'boolean' || item === null) {
      terms.push(Number(item));
      count++;
    } else fail('bad-shape', 'a number, a string or a modifier', describe(item));
  }
  return { terms, modifiers, flags, count };
}

function readModifier(items: unknown[], width: number, depth: number, fail: Fail): Expression['modifiers'][number] {
  if (depth > MAX_MODIFIER_DEPTH) fail('too-deep', `modifiers nested at most ${MAX_MODIFIER_DEPTH} deep`, 'more');
  const { terms, modifiers, flags, count } = readItems(items, width, depth, fail);
  const operation = flags[0] as Operation;
  if (flags.length !== 1 || !OPERATIONS.includes(operation)) {
    const got = flags.length === 1 ? describe(operation) : `${flags.length} flags`;
    fail('bad-operation', `one of ${OPERATIONS.join(', ')} in a modifier`, got);
  }
  if (count !== width) fail('wrong-count', `${numbers(width)} in a modifier`, count);
  return { operation, operand: { terms, modifiers } };
}

const numbers = (count: number) => (count === 1 ? '1 number' : `${count} numbers`);

/** The mode of a key whose flags are `items` from `start` on. Undefined if its easing is unknown. */
function modeOf(items: readonly unknown[], start: number, kind: Kind): number | undefined {
  let easing: number | undefined;
  let flag = 0;
  for (let i = start; i < items.length; i++) {
    const item = items[i] as string;
    if (item === 'splineCatmullRom' && kind === 'vec3') flag = SPLINE_FLAG;
    else if (item === 'lerpHSV' && kind === 'vec4') flag = HSV_FLAG;
    else if (easing === undefined) {
      easing = easingNumber(item);
      if (easing === undefined && item.startsWith('ease')) return undefined;
    }
  }
  return (easing ?? EASE_LINEAR) | flag;
}

/** Whether a key is `count` numbers followed by nothing but flags, as nearly all are. */
function isPlain(key: readonly unknown[], count: number): boolean {
  for (let i = 0; i < count; i++) if (typeof key[i] !== 'number') return false;
  for (let i = count; i < key.length; i++) if (typeof key[i] !== 'string' || isBase(key[i])) return false;
  return true;
}

/**
 * Checks raw points and folds every key that reads no base.
 * @param path Where the points are. An error's `path` is this, with the index of the key added for complex points.
 * @param bases Read only where a base supplies the time of a key, which the game also reads just once.
 * @throws KinevoxError `bad-shape`, `wrong-count`, `bad-time`, `unknown-easing`, `unknown-base`, `bad-suffix`,
 * `bad-operation`, `too-deep` or `too-large`.
 */
export function parseDefinition(points: unknown, kind: Kind, path = 'points', bases?: BaseStore): Definition {
  if (!Array.isArray(points)) {
    throw new KinevoxError('bad-shape', `expected an array of values or of keys, got ${describe(points)}`, { path });
  }
  if (points.length > MAX_KEYS) {
    throw new KinevoxError('too-large', `expected at most ${MAX_KEYS} keys, got ${points.length}`, { path });
  }
  const isSimple = !Array.isArray(points[0]);
  const keys: unknown[] = isSimple ? [[...points, 0]] : points;
  const width = widthOf(kind);
  const times = new Array<number>(keys.length);
  const modes = new Array<number>(keys.length);
  const values = new Array<number>(keys.length * width);
  let expressions: Map<number, Expression> | undefined;
  let index = 0;
  const fail: Fail = (...fault) => failAtKey(index, isSimple ? path : `${path}[${index}]`, ...fault);

  for (; index < keys.length; index++) {
    const written = keys[index];
    if (!Array.isArray(written)) fail('bad-shape', 'an array, as the first key is', describe(written));
    let key: unknown[] = written;
    if (!isPlain(key, width + 1)) {
      const { terms, modifiers, flags, count } = readItems(key, width, 0, fail);
      if (count !== width + 1) {
        if (isSimple) fail('wrong-count', `${numbers(width)} for a simple ${kind} point`, count - 1);
        fail('wrong-count', `${numbers(width + 1)} for a ${kind} key (the last is its time)`, count);
      }
      bases ??= new BaseStore();
      const expression = { terms, modifiers };
      const isLive = basesOf(expression).length > 0;
      if (isLive) expressions = (expressions ?? new Map()).set(index, expression);
      const folded = isLive ? Array(width).fill(0) : evaluate(expression, width, bases);
      key = [...folded, evaluateTerms(terms, bases)[width], ...flags];
    }
    for (let i = 0; i < width; i++) values[index * width + i] = key[i] as number;
    times[index] = key[width] as number;
    if (!(Math.abs(times[index]) <= MAX_TIME)) fail('bad-time', `a time within ${MAX_TIME} of 0`, times[index]);
    modes[index] =
      modeOf(key, width + 1, kind) ??
      fail('unknown-easing', 'one of the 32 easings', describe(key.find((item) => String(item).startsWith('ease'))));
  }
  return { kind, times, modes, values, expressions };
}

/**
 * The points that a name stands for. Anything but a string is returned as it is.
 * @throws KinevoxError `unknown-definition`.
 */
export function resolvePoints(points: unknown, definitions: PointDefinitions | undefined, path = 'points'): unknown {
  if (typeof points !== 'string') return points;
  if (definitions instanceof Map) {
    if (definitions.has(points)) return definitions.get(points);
  } else if (definitions && Object.hasOwn(definitions, points)) return (definitions as Record<string, unknown>)[points];
  throw new KinevoxError('unknown-definition', `expected a name in definitions, got ${describe(points)}`, { path });
}

/** Where faults of `points` are reported: a name leads to its definition. */
export function pathOf(points: unknown): string {
  return typeof points === 'string' ? `definitions.${points}` : 'points';
}

/** The kind that the first key's count of numbers suggests. Three values are a vec3, never a rotation. */
export function guessKind(points: unknown): Kind {
  if (!Array.isArray(points)) return 'linear';
  const isSimple = !Array.isArray(points[0]);
  let width = isSimple ? 0 : -1;
  const fail: Fail = (...fault) => failAtKey(0, isSimple ? 'points' : 'points[0]', ...fault);
  for (const item of isSimple ? points : points[0]) {
    if (isBase(item)) width += parseBase(item, fail).width;
    else if (typeof item !== 'string' && !Array.isArray(item)) width++;
  }
  return width > 3 ? 'vec4' : width > 1 ? 'vec3' : 'linear';
}
