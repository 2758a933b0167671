// Unity's conversions, which clamp nothing. Hue is counted in sixths of a turn, and alpha passes through.
import type { Vec4 } from './types.js';

export function rgbToHsv([r, g, b, alpha]: readonly number[]): Vec4 {
  const value = Math.max(r, g, b);
  const range = value - Math.min(r, g, b);
  if (value === 0 || range === 0) return [0, 0, value, alpha];
  let hue = (g - b) / range;
  if (b > r && b > g) hue = 4 + (r - g) / range;
  else if (g > r) hue = 2 + (b - r) / range;
  return [hue < 0 ? hue + 6 : hue, range / value, value, alpha];
}

export function hsvToRgb([hue, saturation, value, alpha]: readonly number[]): Vec4 {
  if (saturation === 0) return [value, value, value, alpha];
  // An easing that overshoots can carry the hue past the sectors that Unity knows.
  if (hue < -1 || hue >= 7) return [0, 0, 0, alpha];
  const channel = (shift: number) => {
    const sector = (hue + shift) % 6;
    return value * (1 - saturation * Math.max(0, Math.min(sector, 4 - sector, 1)));
  };
  return [channel(5), channel(3), channel(1), alpha];
}
