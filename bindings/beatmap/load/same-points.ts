// Finds equal points among millions, without the memory that their JSON texts would take.
import type { Definition } from '../../points/definition.js';

/** Points that nest deeper than this count as different from all others. */
const MAX_DEPTH = 8;
const FNV_PRIME = 0x01000193;

const floats = /* @__PURE__ */ new Float64Array(1);
const words = /* @__PURE__ */ (() => new Int32Array(floats.buffer))();

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, FNV_PRIME);
  return mixed ^ (mixed >>> 15);
}

function mixNumbers(seed: number, numbers: readonly number[]): number {
  let hash = seed;
  for (let i = 0; i < numbers.length; i++) {
    floats[0] = numbers[i];
    hash = mix(mix(hash, words[0]), words[1]);
  }
  return hash;
}

/** It has 30 bits, which engines store without boxing. `points` count only where they have a base. */
export function hashDefinition({ kind, times, modes, values, expressions }: Definition, points: unknown): number {
  let hash = mixNumbers(mixNumbers(mixNumbers(kind.length, times), modes), values);
  const text = expressions === undefined ? '' : String(points);
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return hash >>> 2;
}

function areSameNumbers(a: readonly number[], b: readonly number[]): boolean {
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return a.length === b.length;
}

/** But for the keys that read a base, which `areSamePoints` compares. */
export function areSameDefinitions(a: Definition, b: Definition): boolean {
  const isSameSort = a.kind === b.kind && a.expressions?.size === b.expressions?.size;
  return (
    isSameSort &&
    areSameNumbers(a.times, b.times) &&
    areSameNumbers(a.modes, b.modes) &&
    areSameNumbers(a.values, b.values)
  );
}

/** For nested arrays of numbers and strings. */
export function areSamePoints(a: unknown, b: unknown, depth = 0): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return Object.is(a, b);
  return depth < MAX_DEPTH && a.length === b.length && a.every((item, i) => areSamePoints(item, b[i], depth + 1));
}
