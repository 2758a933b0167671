// Finds equal points among millions, without the memory that their JSON texts would take. Both functions take nested
// arrays of numbers and strings.

/** Points that nest deeper than this count as different from all others. */
const MAX_DEPTH = 8;
const FNV_PRIME = 0x01000193;

const floats = /* @__PURE__ */ new Float64Array(1);
const words = /* @__PURE__ */ (() => new Int32Array(floats.buffer))();

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, FNV_PRIME);
  return mixed ^ (mixed >>> 15);
}

function mixIn(seed: number, value: unknown, depth: number): number {
  let hash = seed;
  if (typeof value === 'number') {
    floats[0] = value;
    hash = mix(mix(hash, words[0]), words[1]);
  } else if (typeof value === 'string') {
    for (let i = 0; i < value.length; i++) hash = mix(hash, value.charCodeAt(i));
  } else if (Array.isArray(value) && depth < MAX_DEPTH) {
    for (let i = 0; i < value.length; i++) hash = mixIn(hash, value[i], depth + 1);
  }
  return mix(hash, depth + 1);
}

/** It has 30 bits, which engines store without boxing. */
export function hashPoints(points: unknown): number {
  return mixIn(0, points, 0) >>> 2;
}

export function areSamePoints(a: unknown, b: unknown, depth = 0): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return Object.is(a, b);
  return depth < MAX_DEPTH && a.length === b.length && a.every((item, i) => areSamePoints(item, b[i], depth + 1));
}
