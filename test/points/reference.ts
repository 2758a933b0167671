// Heck's rules for keys of numbers and flags, written out plainly. It shares no code with the library.
import { product } from '../support/quaternions.js';

const { PI, abs, acos, cos, floor, fround, max, min, sin, sqrt } = Math;

const bounce = (p) =>
  min(
    7.5625 * p ** 2,
    9.075 * (p - 6 / 11) ** 2 + 0.7,
    (4356 / 361) * (p - 179 / 220) ** 2 + 0.91,
    10.8 * (p - 0.95) ** 2 + 0.973,
  );
const FAMILIES = {
  Quad: (p) => p ** 2,
  Cubic: (p) => p ** 3,
  Quart: (p) => p ** 4,
  Quint: (p) => p ** 5,
  Sine: (p) => 1 - cos((PI * p) / 2),
  Circ: (p) => 1 - sqrt(max(0, 1 - p ** 2)),
  Expo: (p) => (2 ** (10 * p) - 1) / 1023,
  Elastic: (p) => sin(6.5 * PI * p) * 2 ** (10 * p - 10),
  Back: (p) => p ** 3 - p * sin(PI * p),
  Bounce: (p) => 1 - bounce(1 - p),
};

export const EASINGS = { easeLinear: (p) => p, easeStep: floor };
for (const [family, f] of Object.entries(FAMILIES)) {
  EASINGS[`easeIn${family}`] = f;
  EASINGS[`easeOut${family}`] = (p) => 1 - f(1 - p);
  EASINGS[`easeInOut${family}`] = (p) => (p < 0.5 ? f(2 * p) / 2 : 1 - f(2 - 2 * p) / 2);
}

export const WIDTHS = { linear: 1, vec3: 3, vec4: 4, rotation: 3 };

const lerp = (a, b, s) => a.map((value, i) => value + (b[i] - value) * s);

export function quaternionOf(euler) {
  const [x, y, z] = euler.map((degrees) => fround(fround(degrees) * fround(0.017453292)) / 2);
  return product(product([0, sin(y), 0, cos(y)], [sin(x), 0, 0, cos(x)]), [0, 0, sin(z), cos(z)]);
}

export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

function slerp(a, target, s) {
  const b = dot(a, target) < 0 ? target.map((value) => -value) : target;
  if (dot(a, b) >= 0.95) return lerp(a, b, s).map((value, _, q) => value / Math.hypot(...q));
  const angle = acos(dot(a, b));
  return a.map((value, i) => (value * sin((1 - s) * angle) + b[i] * sin(s * angle)) / sin(angle));
}

function toHsv([r, g, b, alpha]) {
  const v = max(r, g, b);
  const d = v - min(r, g, b);
  if (v === 0 || d === 0) return [0, 0, v, alpha];
  const h = (b > r && b > g ? 4 + (r - g) / d : g > r ? 2 + (b - r) / d : (g - b) / d) / 6;
  return [h < 0 ? h + 1 : h, d / v, v, alpha];
}

function toRgb([h, s, v, alpha]) {
  if (s === 0) return [v, v, v, alpha];
  const i = floor(6 * h);
  const f = 6 * h - i;
  const [p, q, t] = [v * (1 - s), v * (1 - s * f), v * (1 - s * (1 - f))];
  const sectors = [
    [v, p, q],
    [v, t, p],
    [q, v, p],
    [p, v, t],
    [p, q, v],
    [t, p, v],
    [v, p, q],
    [v, t, p],
  ];
  return [...(sectors[i + 1] ?? [0, 0, 0]), alpha];
}

/** The value at `t`, with a quaternion for a rotation. */
export function referenceSample(kind, keys, t) {
  const width = WIDTHS[kind];
  const time = (key) => keys[key][width];
  const value = (key) => {
    const numbers = keys[min(max(key, 0), keys.length - 1)].slice(0, width);
    return kind === 'rotation' ? quaternionOf(numbers) : numbers;
  };
  if (t >= time(keys.length - 1)) return value(keys.length - 1);
  if (t <= time(0)) return value(0);
  let [l, r] = [0, keys.length];
  while (r - l > 1) {
    const m = floor((l + r) / 2);
    if (time(m) < t) l = m;
    else r = m;
  }
  const flags = keys[r].slice(width + 1);
  const s = EASINGS[flags.find((flag) => flag.startsWith('ease')) ?? 'easeLinear']((t - time(l)) / (time(r) - time(l)));
  if (kind === 'rotation') return slerp(value(l), value(r), s);
  if (kind === 'vec4' && flags.includes('lerpHSV')) return toRgb(lerp(toHsv(value(l)), toHsv(value(r)), s));
  if (kind !== 'vec3' || !flags.includes('splineCatmullRom')) return lerp(value(l), value(r), s);
  const weights = [
    -(s ** 3) + 2 * s ** 2 - s,
    3 * s ** 3 - 5 * s ** 2 + 2,
    -3 * s ** 3 + 4 * s ** 2 + s,
    s ** 3 - s ** 2,
  ];
  return [0, 1, 2].map(
    (axis) =>
      dot(
        weights,
        [l - 1, l, r, r + 1].map((key) => value(key)[axis]),
      ) / 2,
  );
}

/** The largest difference between two samples, which are padded to four values. A rotation may be q or -q. */
export function difference(kind, actual, expected) {
  const gap = (sign) => max(...[0, 1, 2, 3].map((lane) => abs((actual[lane] ?? 0) - sign * (expected[lane] ?? 0))));
  return kind === 'rotation' ? min(gap(1), gap(-1)) : gap(1);
}

/** How far the bulk path may lie from the one-value path on a curve. */
export function boundOf(kind, keys) {
  const values = kind === 'rotation' ? [] : keys.flatMap((key) => key.slice(0, WIDTHS[kind]));
  const magnitude = max(1, ...values.filter(Number.isFinite).map(abs));
  return magnitude * (keys.flat().some((item) => String(item).endsWith('Circ')) ? 1e-3 : 1e-5);
}
