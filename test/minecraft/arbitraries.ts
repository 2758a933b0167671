import fc from 'fast-check';
import { uniform } from './writer.js';

/** Returns a function that gives whole numbers below its argument. Thousands of arbitraries would be slow. */
export function randomBelow(seed) {
  let state = seed | 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
}

const seed = fc.noBias(fc.integer({ min: 1, max: 2 ** 31 - 1 }));

function randomBiomes(below) {
  const width = [0, 1, 2, 3, 6, 7][below(6)];
  if (width === 0) return uniform(below(300));
  const palette = width > 3 ? undefined : Array.from({ length: 1 + below(1 << width) }, () => below(300));
  return { width, palette, values: Array.from({ length: 64 }, () => below(palette?.length ?? 1 << width)) };
}

/** Noise in every value, and ones in the bits that hold none. `states` picks the states of a palette. */
export function randomSection(below, width, pickState = () => below(65536)) {
  const biomes = randomBiomes(below);
  if (width === 0) return { ...uniform(pickState()), biomes };
  const entries = below(3) === 0 ? 1 << width : 1 + below(1 << width);
  const palette = width > 8 ? undefined : Array.from({ length: entries }, pickState);
  const values = Array.from({ length: 4096 }, () => below(palette ? entries : 1 << width));
  return { width, palette, values, biomes, filler: -1n };
}

export const WIDTHS = [0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];

export const randomness = seed.map((value) => ({ below: randomBelow(value), toString: () => `seed ${value}` }));
