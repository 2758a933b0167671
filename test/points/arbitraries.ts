import fc from 'fast-check';
import { EASINGS, WIDTHS } from './reference.js';

export const KINDS = Object.keys(WIDTHS);
export const EASING_NAMES = Object.keys(EASINGS);

export const between = (low, high) =>
  fc.noBias(fc.integer({ min: 0, max: 2 ** 24 })).map((step) => Math.fround(low + ((high - low) * step) / 2 ** 24));
/** Eighths make repeated times and samples exactly on keys common. */
export const anyTime = fc.oneof(
  between(-0.5, 1.5),
  fc.integer({ min: -1, max: 9 }).map((eighth) => eighth / 8),
);
const anyFlags = fc.tuple(
  fc.subarray(['splineCatmullRom', 'lerpHSV']),
  fc.array(fc.noBias(fc.constantFrom(...EASING_NAMES)), { maxLength: 1 }),
);
const VALUES = { linear: between(-50, 50), vec3: between(-50, 50), vec4: between(0, 3), rotation: between(-400, 400) };

export const anyCurve = fc.constantFrom(...KINDS).chain((kind) => {
  const width = WIDTHS[kind];
  const key = fc
    .tuple(fc.array(VALUES[kind], { minLength: width, maxLength: width }), anyTime, anyFlags)
    .map(([values, time, flags]) => [...values, time, ...flags.flat()]);
  return fc
    .tuple(fc.array(key, { minLength: 1, maxLength: 30, size: 'max' }), fc.nat(3))
    .map(([keys, order]) => ({ kind, points: order === 0 ? keys : keys.toSorted((a, b) => a[width] - b[width]) }));
});

/** `time` and the 32-bit floats next to it. */
export function around(time) {
  if (time === 0) return [-(2 ** -149), -0, 0, 2 ** -149];
  const [bits] = new Int32Array(Float32Array.of(time).buffer);
  return [...new Float32Array(Int32Array.from([-2, -1, 0, 1, 2], (step) => bits + step).buffer)];
}
