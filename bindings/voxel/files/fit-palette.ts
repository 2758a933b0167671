import { loadQuantizer } from './quantizer.deferred.js';

export const PALETTE_COLORS = 255;
/** The quantizer sees 5, 6 and 5 bits of a colour, and its time grows with the square of the count of such bins. */
const [BIN_MASK, BIN_MIDDLE] = [0xf8fcf8, 0x040204];
const MOST_SAMPLES = 8192;
/** Colours with a material may take this many entries from the others. */
const MOST_KEPT = 128;

export interface FittedPalette {
  /** 0xRRGGBB. */
  palette: number[];
  /** For each colour, its place in `palette`. */
  places: ArrayLike<number>;
  /** The most that a channel has changed. */
  largestChange: number;
}

/** The library takes bytes as red, green and blue. Here blue comes first, in and out, and it is none the wiser. */
const channelsOf = (colors: Uint32Array) => new Uint8Array(colors.buffer);

/** Fits distinct colours into a palette. Those that `isKept` picks stay exact, and no other becomes one of them. */
export function fitPalette(colors: readonly number[], isKept: (color: number) => boolean): FittedPalette {
  if (colors.length <= PALETTE_COLORS) return { palette: [...colors], places: [...colors.keys()], largestChange: 0 };
  const { quantize, applyPalette } = loadQuantizer();
  const kept = colors.filter(isKept).slice(0, MOST_KEPT);
  const bins = [...new Set(colors.map((color) => (color & BIN_MASK) | BIN_MIDDLE))];
  const stride = Math.ceil(bins.length / MOST_SAMPLES);
  const samples = Uint32Array.from(bins.filter((_, at) => at % stride === 0));
  const entries = quantize(channelsOf(samples), PALETTE_COLORS - kept.length);
  const places = applyPalette(channelsOf(Uint32Array.from(colors)), entries);
  const palette = entries.map(([blue, green, red]) => {
    let color = (red << 16) | (green << 8) | blue;
    for (let step = 1; isKept(color) && step < 256; step++) color = (red << 16) | (green << 8) | (blue ^ step);
    return color;
  });
  for (const color of kept) places[colors.indexOf(color)] = palette.push(color) - 1;

  const [before, after] = [Uint32Array.from(colors), Uint32Array.from(places, (at) => palette[at])].map(channelsOf);
  const largestChange = before.reduce((most, value, at) => Math.max(most, Math.abs(value - after[at])), 0);
  return { palette, places, largestChange };
}
