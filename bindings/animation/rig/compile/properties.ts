// What clips animate, with the keys that each clip has for it.
import type { Keyframes } from '../../tracks/keyframes.js';
import { keyValue, type Width } from '../../tracks/pieces.js';

const ONE_TIME = /* @__PURE__ */ new Float32Array(1);
const NO_ROTATION = [0, 0, 0, 1];

/** One node's translation, rotation, scale or morph weights, in all clips. */
export interface Property {
  readonly node: number;
  readonly width: Width;
  /** A single key. */
  readonly rest: Keyframes;
  /** A single key, which changes nothing in an additive clip. */
  readonly neutral: Keyframes;
  /** By clip, rising, of those that change it. A channel that holds one value has a single key here. */
  readonly channels: Map<number, Keyframes>;
}

export interface NodeProperties {
  translation: Property;
  rotation: Property;
  scale: Property;
  /** None, one for all weights, or one for each if some channel is for a single weight. */
  weights: Property[];
}

export function numbersIn({ width }: Property): number {
  return width === 'quaternion' ? 4 : width;
}

export function atRest(node: number, width: Width, values: Float32Array): Property {
  const neutral = width === 'quaternion' ? Float32Array.from(NO_ROTATION) : new Float32Array(width);
  const [rest, channels] = [{ times: ONE_TIME, values }, new Map()];
  return { node, width, rest, neutral: { times: ONE_TIME, values: neutral }, channels };
}

export function keyframesIn(property: Property, clip: number, isAdditive: boolean): Keyframes {
  return property.channels.get(clip) ?? (isAdditive ? property.neutral : property.rest);
}

export function haveSameNumbers(a: Float32Array, b: Float32Array): boolean {
  return a.length === b.length && a.every((value, i) => value === b[i]);
}

/** Exporters key every property of every joint, and most of those never change. */
function simplified({ times, values, interpolation }: Keyframes, numbers: number): Keyframes {
  if (interpolation === 'CUBICSPLINE') {
    if (times.length === 1) return { times, values: values.subarray(numbers, 2 * numbers) };
  } else if (values.every((value, i) => i < numbers || value === values[i - numbers])) {
    return { times: ONE_TIME, values: values.subarray(0, numbers) };
  }
  return { times, values, interpolation };
}

/** Keys that give what the clip would give without them are left out. */
export function addKeyframes(property: Property, clip: number, isAdditive: boolean, keyframes: Keyframes): void {
  const simple = simplified(keyframes, numbersIn(property));
  const without = isAdditive ? property.neutral : property.rest;
  if (!haveSameNumbers(simple.values, without.values)) property.channels.set(clip, simple);
}

/** The value, if it is the same in every clip and at every time. */
export function fixedValue({ channels, rest, width }: Property, isAdditive: readonly boolean[]): number[] | undefined {
  if (channels.size === 0) return keyValue(rest, width, 0);
  if (channels.size < isAdditive.length || isAdditive.includes(true)) return undefined;
  const [first, ...others] = channels.values();
  const isSame = first.times.length === 1 && others.every(({ values }) => haveSameNumbers(values, first.values));
  return isSame ? keyValue(first, width, 0) : undefined;
}
