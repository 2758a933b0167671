// Heck's easings. An easing's number is its place in EASING_NAMES: linear, step, then In, Out and InOut of each family.
import type { EASE } from './types.js';

export const EASE_LINEAR = 0;
export const EASE_STEP = 1;
const FIRST_OF_FAMILIES = 2;

const FORM_IN = 0;
const FORM_OUT = 1;
export const FORM_IN_OUT = 2;
const FORM_COUNT = 3;

const square = (x: number) => x * x;

/** The In curve of each family. Expo, Elastic, Back and Bounce differ from those of easings.net. */
const IN_CURVES = {
  Quad: square,
  Cubic: (p: number) => p * p * p,
  Quart: (p: number) => square(p * p),
  Quint: (p: number) => square(p * p) * p,
  Sine: (p: number) => 1 - Math.cos((Math.PI * p) / 2),
  Circ: (p: number) => 1 - Math.sqrt(Math.max(0, 1 - p * p)),
  Expo: (p: number) => (2 ** (10 * p) - 1) / 1023,
  Elastic: (p: number) => Math.sin(6.5 * Math.PI * p) * 2 ** (10 * p - 10),
  Back: (p: number) => p * p * p - p * Math.sin(Math.PI * p),
  Bounce: (p: number) =>
    1 -
    Math.min(
      7.5625 * square(1 - p),
      9.075 * square(5 / 11 - p) + 0.7,
      (4356 / 361) * square(41 / 220 - p) + 0.91,
      10.8 * square(0.05 - p) + 0.973,
    ),
};

export type EasingFamily = keyof typeof IN_CURVES;
const FAMILIES = /* @__PURE__ */ Object.keys(IN_CURVES) as EasingFamily[];
const CURVES = /* @__PURE__ */ Object.values(IN_CURVES);

export const EASING_NAMES: readonly EASE[] = /* @__PURE__ */ (() => [
  'easeLinear',
  'easeStep',
  ...FAMILIES.flatMap((family) => (['In', 'Out', 'InOut'] as const).map((form) => `ease${form}${family}` as const)),
])();

let numbersByName: Map<unknown, number> | undefined;

/** The number of an easing, or undefined for anything that is not exactly the name of one. */
export function easingNumber(name: unknown): number | undefined {
  numbersByName ??= new Map(EASING_NAMES.map((easing, number) => [easing, number]));
  return numbersByName.get(name);
}

const familyIndex = (easing: number) => Math.floor((easing - FIRST_OF_FAMILIES) / FORM_COUNT);

/** Undefined for linear and step. */
export function familyOf(easing: number): EasingFamily | undefined {
  return FAMILIES[familyIndex(easing)];
}

/** FORM_IN, FORM_OUT or FORM_IN_OUT; negative for linear and step. */
export function formOf(easing: number): number {
  return (easing - FIRST_OF_FAMILIES) % FORM_COUNT;
}

/** The eased fraction at `p`, for `p` from 0 to 1. Both ends are exact. */
export function ease(easing: number, p: number): number {
  if (easing === EASE_LINEAR || p === 0 || p === 1) return p;
  if (easing === EASE_STEP) return Math.floor(p);
  const curve = CURVES[familyIndex(easing)];
  const form = formOf(easing);
  if (form === FORM_IN) return curve(p);
  if (form === FORM_OUT) return 1 - curve(1 - p);
  return p < 0.5 ? curve(2 * p) / 2 : 1 - curve(2 - 2 * p) / 2;
}
