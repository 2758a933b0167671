// Reads the kinds of value that several of a picture's options have.
import { expectChoice, expectFinite } from '../../core/arguments.js';
import { expectColor } from '../geometry/arguments.js';

/** Keeps light and the depth of fog within f32. */
export const MAX_FACTOR = 1e9;

export function linearColor(name: string, color: number, factor = 1): number[] {
  expectColor(name, color);
  return [16, 8, 0].map((shift) => {
    const encoded = ((color >> shift) & 0xff) / 255;
    return factor * (encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4);
  });
}

export function readFlag(name: string, value = true): number {
  expectChoice(name, value, [true, false]);
  return Number(value);
}

export function readIntensity(name: string, value = 1): number {
  expectFinite(name, value, 0);
  return Math.min(value, MAX_FACTOR);
}
