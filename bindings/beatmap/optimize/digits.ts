// Numbers with fewer digits.

const MAX_DECIMALS = 15;
/** Nine digits tell any two 32-bit floats apart. */
const FLOAT_DIGITS = 9;
/** What is left of a cosine of 90 degrees and the like. A small scale that a mapper typed is far larger. */
const NOISE = 1e-9;

/** The number with the fewest decimals within `reach` of `value`. Only noise becomes 0, so no scale collapses. */
export function roundWithin(value: number, reach: number): number {
  if (Math.abs(value) <= Math.min(reach, NOISE)) return 0;
  for (let decimals = 0, scale = 1; decimals <= MAX_DECIMALS; decimals++, scale *= 10) {
    const rounded = Math.round(value * scale) / scale;
    if (rounded !== 0 && Math.abs(rounded - value) <= reach) return rounded;
  }
  return value;
}

/** The roundest number that the game, which reads 32-bit floats, takes for `value`. */
export function shortestFloat(value: number): number | undefined {
  // A whole number may be read as an integer, and a long one is not even exact here.
  if (Number.isInteger(value)) return Number.isSafeInteger(value) ? value : undefined;
  for (let digits = 1; digits <= FLOAT_DIGITS; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === Math.fround(value)) return rounded;
  }
  return value;
}
