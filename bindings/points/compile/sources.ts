import { type Arena, regionOf } from '../../core/arena.js';
import { expectChoice, expectObject, expectSize, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { BaseStore } from '../base-store.js';
import type { Definition } from '../definition.js';
import { parseDefinition, pathOf, resolvePoints } from '../parse.js';
import { KINDS } from '../properties.js';
import type { Kind, PointsInput } from '../types.js';
import { expectContext, type PointContext } from '../values-at-time.js';
import { CurveSetBuilder } from './builder.js';

export const MAX_CURVES = 16_000_000;

/** One curve to compile. */
export interface CurveSource {
  kind: Kind;
  /** Raw points, or a name in `definitions`. They are read once, so later changes have no effect. */
  points: PointsInput;
}

export interface CompileOptions extends PointContext {
  /** Where the curves live. They then work in place on this arena's arrays, and throw once it is reset. */
  arena?: Arena;
}

/** Checks what the caller gave, and compiles it. Curves of one kind that share their points share their pieces. */
export function compileSet(curves: readonly CurveSource[], options: CompileOptions): CurveSetBuilder {
  if (!Array.isArray(curves)) throw new TypeError(mustBe('curves', 'an array', curves));
  expectSize('curves.length', curves.length, 0, MAX_CURVES);
  expectContext(options);
  if (options.arena !== undefined) regionOf(options.arena);
  const bases = new BaseStore(options.bases);
  const builder = new CurveSetBuilder(bases);
  const idsByPoints = KINDS.map(() => new Map<unknown, number>());

  const parse = ({ kind, points }: CurveSource, index: number): Definition => {
    try {
      return parseDefinition(resolvePoints(points, options.definitions), kind, pathOf(points), bases);
    } catch (error) {
      if (!(error instanceof KinevoxError)) throw error;
      const path = error.path?.replace(/^points/, `curves[${index}].points`);
      throw new KinevoxError(error.code, `curve ${index}, ${error.message}`, { index, path });
    }
  };

  for (let index = 0; index < curves.length; index++) {
    const curve: CurveSource = curves[index];
    // Tested first, so that no name is built for a good curve.
    if (!KINDS.includes(curve?.kind)) {
      expectObject(`curves[${index}]`, curve);
      expectChoice(`curves[${index}].kind`, curve.kind, KINDS);
    }
    const ids = idsByPoints[KINDS.indexOf(curve.kind)];
    const id = ids.get(curve.points);
    if (id === undefined) ids.set(curve.points, builder.add(parse(curve, index)));
    else builder.addAlias(id);
  }
  return builder;
}
