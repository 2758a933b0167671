/** As .NET rounds: halves go to the even neighbour. A value within `slack` of a half counts as one. */
export function roundToEven(value: number, slack = 0): number {
  return Math.abs(Math.abs(value % 1) - 0.5) <= slack ? 2 * Math.round(value / 2) : Math.round(value);
}
