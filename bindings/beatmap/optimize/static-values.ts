// The lists of numbers that place, size, turn or colour something without animating it.
import type { Difficulty, Site } from '../format/difficulty.js';
import type { JsonPath } from '../format/values.js';

export interface StaticValue {
  path: JsonPath;
  numbers: readonly number[];
  /** Euler degrees. */
  isRotation: boolean;
}

type Field = readonly [v3Key: string, v2Key: string, isRotation?: boolean];

const OBJECT_FIELDS: readonly Field[] = [
  ['color', '_color'],
  ['worldRotation', '_rotation', true],
  ['localRotation', '_localRotation', true],
];
/** The game compares the coordinates of notes to stack and flip them, so those stay. */
const WALL_FIELDS: readonly Field[] = /* @__PURE__ */ OBJECT_FIELDS.concat([
  ['coordinates', '_position'],
  ['size', '_scale'],
]);
/** A scale is left out: it multiplies a mesh of unknown size. */
const ENVIRONMENT_FIELDS: readonly Field[] = [
  ['position', '_position'],
  ['localPosition', '_localPosition'],
  ['rotation', '_rotation', true],
  ['localRotation', '_localRotation', true],
];

export function* staticValues(difficulty: Difficulty): Generator<StaticValue> {
  function* valuesOf(site: Site, fields: readonly Field[]): Generator<StaticValue> {
    for (const [v3Key, v2Key, isRotation = false] of fields) {
      const key = difficulty.key(v3Key, v2Key);
      const numbers = site.data[key];
      const isPlain = Array.isArray(numbers) && numbers.length <= 4 && numbers.every(Number.isFinite);
      if (isPlain) yield { path: [...site.path, key], numbers, isRotation };
    }
  }
  for (const { custom, list } of difficulty.objects()) {
    yield* valuesOf(custom, list.holds === 'walls' ? WALL_FIELDS : OBJECT_FIELDS);
  }
  for (const piece of difficulty.items(difficulty.custom, difficulty.key('environment'))) {
    yield* valuesOf(piece, ENVIRONMENT_FIELDS);
  }
}
