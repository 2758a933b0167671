import { NEUTRAL_BRIGHTNESS } from '../../../assembly/voxel/layout.js';

const PALETTE_SIZE = 256;
const CUBE_LEVELS = [0xff, 0xcc, 0x99, 0x66, 0x33, 0x00];
const RAMP_LEVELS = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];
const RAMP_CHANNELS = [0x010000, 0x000100, 0x000001, 0x010101];

/**
 * Colour words by colour index. `rgba` is the content of an RGBA chunk, whose entry i - 1 is colour i. Colours that
 * it lacks are the editor's defaults: a cube of six levels without black, then red, green, blue and grey ramps.
 */
export function makePalette(rgba: Uint8Array = new Uint8Array(0)): Uint32Array {
  const cube = CUBE_LEVELS.flatMap((r) => CUBE_LEVELS.flatMap((g) => CUBE_LEVELS.map((b) => (r << 16) | (g << 8) | b)));
  const ramps = RAMP_CHANNELS.flatMap((channels) => RAMP_LEVELS.map((level) => channels * level));
  const colors = [0, ...cube.slice(0, -1), ...ramps];
  for (let index = 1, at = 0; index < PALETTE_SIZE && at + 4 <= rgba.length; index++, at += 4) {
    colors[index] = (rgba[at] << 16) | (rgba[at + 1] << 8) | rgba[at + 2];
  }
  return Uint32Array.from(colors, (color) => color | (NEUTRAL_BRIGHTNESS << 24));
}
