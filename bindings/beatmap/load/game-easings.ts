// The easings of the base game, by their numbers in v4. Most are Penner's, and so not all the same as Heck's.

type Curve = (p: number) => number;

const NONE = -1;
const LINEAR = 0;
const FORMS = 3;
const OVERSHOOT = 1.70158;

const back = (overshoot: number) => (p: number) => p * p * ((overshoot + 1) * p - overshoot);
const elastic = (period: number) => (p: number) =>
  p === 0 ? 0 : 2 ** (10 * p - 10) * Math.cos(((p - 1) * 2 * Math.PI) / period);

/** Four parabolas, each of which touches 0 at its ends. */
function bounce(p: number): number {
  const x = 2.75 * (1 - p);
  const [middle, half] = x < 1 ? [0, 1] : x < 2 ? [1.5, 0.5] : x < 2.5 ? [2.25, 0.25] : [2.625, 0.125];
  return half * half - (x - middle) ** 2;
}

/** The In curve of each family by its first number, and the one that its InOut is made of, where that differs. */
const FAMILIES: Readonly<Record<number, readonly [Curve, Curve?] | undefined>> = /* @__PURE__ */ (() => ({
  1: [(p) => p ** 2],
  19: [(p) => 1 - Math.sqrt(1 - p * p)],
  22: [back(OVERSHOOT), back(OVERSHOOT * 1.525)],
  25: [elastic(0.3), elastic(0.45)],
  28: [bounce],
}))();

/** The game's own InOut forms of Back, Elastic and Bounce: a cubic, and then much like the Out form. */
const OWN: Readonly<Record<number, Curve | undefined>> = {
  100: (p) => (p < 0.517 ? 5.014 * p ** 3 : 1 - back(OVERSHOOT)(1 - 1.665 * (p - 0.4))),
  101: (p) => (p < 0.3 ? 37.037 * p ** 3 : 1 + 2 ** (-10 * (p - 0.2)) * Math.sin((20 * Math.PI * p) / 3)),
  102: (p) => (p < 4 / 11 ? 20.796 * p ** 3 : 1 - bounce(1 - p)),
};

/** Keeps the value until the end. */
export const hold: Curve = (p) => Math.floor(p);

/** Undefined for a number that the game has no easing for. Those are also 4 to 18, which the format lists. */
export function gameEasing(number: number): Curve | undefined {
  if (number === NONE) return hold;
  if (number === LINEAR) return (p) => p;
  const form = (number - 1) % FORMS;
  const family = Number.isInteger(number) ? FAMILIES[number - form] : undefined;
  if (family === undefined) return OWN[number];
  const [curve, half = curve] = family;
  const forms: Curve[] = [curve, (p) => 1 - curve(1 - p), (p) => (p < 0.5 ? half(2 * p) / 2 : 1 - half(2 - 2 * p) / 2)];
  return forms[form];
}
