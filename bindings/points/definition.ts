// A point definition after parsing. Flat arrays keep the keys of a large map small.
import type { BaseReference } from './base-names.js';
import type { BaseStore } from './base-store.js';
import { widthOf } from './properties.js';
import type { Kind } from './types.js';

/** The bits of a key's mode: the number of its easing, and the one flag that acts on its kind. */
export const EASING_MASK = 31;
export const SPLINE_FLAG = 32;
export const HSV_FLAG = 64;

export interface Definition {
  readonly kind: Kind;
  /** One per key, at least one, in the order written. */
  readonly times: readonly number[];
  /** One per key. A key's mode shapes the way to that key. */
  readonly modes: readonly number[];
  /** `widthOf(kind)` per key, with modifiers applied; Euler degrees for rotations. Zeros for keys that read a base. */
  readonly values: readonly number[];
  /** The keys that read a base, by index. Undefined where there are none. */
  readonly expressions: ReadonlyMap<number, Expression> | undefined;
}

export const OPERATIONS = ['opAdd', 'opSub', 'opMul', 'opDiv'] as const;
export type Operation = (typeof OPERATIONS)[number];

export interface Expression {
  /** Numbers and bases, side by side. Those of a key may run on into its time. */
  readonly terms: readonly (number | BaseReference)[];
  /** Applied from left to right. */
  readonly modifiers: readonly { readonly operation: Operation; readonly operand: Expression }[];
}

/** Every base that `expression` reads, in the order written, repeats included. */
export function basesOf({ terms, modifiers }: Expression): BaseReference[] {
  return [...terms.filter((term) => typeof term !== 'number'), ...modifiers.flatMap(({ operand }) => basesOf(operand))];
}

export function evaluateTerms(terms: Expression['terms'], bases: BaseStore): number[] {
  const values: number[] = [];
  for (const term of terms) {
    if (typeof term === 'number') values.push(term);
    else values.push(...bases.read(term));
  }
  return values;
}

export function evaluate({ terms, modifiers }: Expression, width: number, bases: BaseStore): number[] {
  const values = evaluateTerms(terms, bases);
  values.length = width;
  for (const { operation, operand } of modifiers) {
    const others = evaluate(operand, width, bases);
    for (let i = 0; i < width; i++) {
      if (operation === 'opAdd') values[i] += others[i];
      else if (operation === 'opSub') values[i] -= others[i];
      else if (operation === 'opMul') values[i] *= others[i];
      // The game's division drops the fourth component.
      else values[i] = i === 3 ? 0 : values[i] / others[i];
    }
  }
  return values;
}

/** The numbers of one key in a new array; Euler degrees for rotations. */
export function keyValues(definition: Definition, key: number, bases: BaseStore): number[] {
  const width = widthOf(definition.kind);
  const expression = definition.expressions?.get(key);
  return expression ? evaluate(expression, width, bases) : definition.values.slice(key * width, (key + 1) * width);
}
