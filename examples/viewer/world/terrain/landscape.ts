// An endless landscape, as functions of the column. Heights count upwards from the bottom of the world.
import { fractal, hash, mix, mixColors, smoothstep } from './noise.js';

export const SEA_LEVEL = 40;
export const SNOW_LINE = 112;
/** Puts the origin on an island in a bay, with mountains towards +x. */
const HOME = { x: 880, y: -560 };
const BEACH_TOP = SEA_LEVEL + 2.2;
const CLIFF_SLOPE = 1.25;
const STRATA = [0x8b8580, 0x7d7874, 0x978f86, 0x837c7a, 0x726e6e];

/** The height of the ground, which may lie under water. */
export function groundHeight(east: number, south: number): number {
  const x = east + HOME.x;
  const y = south + HOME.y;
  const land = fractal(x, y, 240, 5, 11) + 0.1;
  if (land < 0) return SEA_LEVEL + land * 60;
  const hills = (fractal(x, y, 70, 3, 21) + 0.7) * 16 * smoothstep(0.03, 0.3, land);
  const crests = Math.max(0, fractal(x, y, 130, 5, 31, true) + 0.75) ** 1.6;
  return SEA_LEVEL + land * 30 + hills + crests * 46 * smoothstep(0.2, 0.68, land);
}

/** Whether grass grows on ground of this height and slope. */
export function isFertile(height: number, slope: number): boolean {
  return height > BEACH_TOP && height < SNOW_LINE - 10 && slope < CLIFF_SLOPE;
}

export function rockColor(x: number, y: number, height: number): number {
  const band = Math.floor(height / 3 + 2 * Math.sin(x / 31 + y / 23)) % STRATA.length;
  return mixColors(STRATA.at(band) as number, 0x5c5858, hash(x, y, height) * 0.25);
}

/** The colour of a column's top voxel, or undefined for bare rock. */
export function surfaceColor(x: number, y: number, height: number, slope: number): number | undefined {
  const grain = hash(x, y, 1);
  if (height < SEA_LEVEL) {
    const depth = SEA_LEVEL - height;
    const water = mixColors(mixColors(0x63dcd0, 0x1fa2cc, smoothstep(0, 6, depth)), 0x145ea8, smoothstep(4, 22, depth));
    const glitter = smoothstep(0.5, 0.9, fractal(x * 0.4, y, 2, 1, 41) + grain * 0.25) * 0.25;
    return mixColors(water, 0xf0fcff, depth < 0.5 ? 0.7 : glitter);
  }
  if (height <= BEACH_TOP + grain * 0.5) return mixColors(0xf2e0ac, 0xe2c88c, grain);
  const patch = fractal(x, y, 36, 2, 51);
  if (height + patch * 14 - slope * 4 > SNOW_LINE) return mixColors(0xffffff, 0xe4eef8, grain);
  if (!isFertile(height + patch * 14 * smoothstep(60, 90, height), slope + grain * 0.3)) return undefined;
  if (patch > 0.3 && grain > 0.975) return grain > 0.99 ? 0xffe066 : 0xfaf4ff;
  const meadow = mixColors(0x62a63c, 0x9cc44c, smoothstep(-0.5, 0.6, patch));
  return mixColors(meadow, 0x4c7a40, mix(smoothstep(58, 104, height), grain, 0.18));
}
