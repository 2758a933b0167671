// Once an event's easing reaches the time of the last key, the game holds that key for the rest of the cycle.
import { ease, familyOf } from '../../points/easings.js';
import { lastAtOrBefore } from './search.js';

/** The game tests once a frame, so it too misses an easing that only touches the last key, as Bounce does. */
const STEPS = 1024;
const BISECTIONS = 44;
/** The other easings never fall, so the last key holds without a latch. */
const WAVERING_FAMILIES: unknown[] = ['Back', 'Elastic', 'Bounce'];

export function isWavering(easing: number): boolean {
  return WAVERING_FAMILIES.includes(familyOf(easing));
}

/** By easing, the highest value so far at each step, negated and reversed so that it ascends. */
const peakTables: number[][] = [];

function peaksOf(easing: number): number[] {
  let peak = -Infinity;
  return Array.from({ length: STEPS + 1 }, (_, step) => {
    peak = Math.max(peak, ease(easing, step / STEPS));
    return -peak;
  }).reverse();
}

/** The fraction of a cycle from which the last key holds, or Infinity. */
export function findLatch(easing: number, lastKeyTime: number): number {
  if (!isWavering(easing)) return Infinity;
  peakTables[easing] ??= peaksOf(easing);
  const firstStep = STEPS - lastAtOrBefore(peakTables[easing], Number, -lastKeyTime);
  if (firstStep > STEPS) return Infinity;
  let before = Math.max(firstStep - 1, 0) / STEPS;
  let reached = firstStep / STEPS;
  for (let i = 0; i < BISECTIONS; i++) {
    const middle = (before + reached) / 2;
    if (ease(easing, middle) >= lastKeyTime) reached = middle;
    else before = middle;
  }
  return reached;
}
