// The easings of the base game, by their numbers in v4. They are Penner's, and so not all the same as Heck's.

type Curve = (p: number) => number;

const NONE = -1;
const LINEAR = 0;
const FORMS = 3;
const FIRST_OWN = 100;

const back = (overshoot: number) => (p: number) => p * p * ((overshoot + 1) * p - overshoot);
const elastic = (period: number) => (p: number) =>
  p === 0 ? 0 : 2 ** (10 * p - 10) * Math.cos(((p - 1) * 2 * Math.PI) / period);

/** Four parabolas, each of which touches 0 at its ends. */
function bounce(p: number): number {
  const x = 2.75 * (1 - p);
  const [middle, half] = x < 1 ? [0, 1] : x < 2 ? [1.5, 0.5] : x < 2.5 ? [2.25, 0.25] : [2.625, 0.125];
  return half * half - (x - middle) ** 2;
}

/** The In curve of each family from number 1 on, and the one that its InOut is made of, where that differs. */
const FAMILIES: readonly (readonly [Curve, Curve?])[] = /* @__PURE__ */ (() => [
  [(p) => p ** 2],
  [(p) => 1 - Math.cos((Math.PI * p) / 2)],
  [(p) => p ** 3],
  [(p) => p ** 4],
  [(p) => p ** 5],
  [(p) => (p === 0 ? 0 : 2 ** (10 * p - 10))],
  [(p) => 1 - Math.sqrt(1 - p * p)],
  [back(1.70158), back(1.70158 * 1.525)],
  [elastic(0.3), elastic(0.45)],
  [bounce],
])();
/** The game's own InOut forms of Back, Elastic and Bounce are not public. The ordinary ones stand in. */
const OWN_STAND_INS = [24, 27, 30];

/** Undefined for a number that is no easing. */
export function gameEasing(number: number): Curve | undefined {
  if (number === NONE) return Math.floor;
  if (number === LINEAR) return (p) => p;
  const index = (OWN_STAND_INS[number - FIRST_OWN] ?? number) - 1;
  const family = Number.isInteger(index) ? FAMILIES[Math.floor(index / FORMS)] : undefined;
  if (family === undefined) return undefined;
  const [curve, half = curve] = family;
  const forms: Curve[] = [curve, (p) => 1 - curve(1 - p), (p) => (p < 0.5 ? half(2 * p) / 2 : 1 - half(2 - 2 * p) / 2)];
  return forms[index % FORMS];
}
