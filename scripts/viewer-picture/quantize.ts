type Color = [number, number, number];

/** Distinct colours, each with its number of pixels. */
type Box = { color: Color; pixels: number }[];

interface Measured {
  box: Box;
  mean: Color;
  /** The channel that varies most, and the squared error along it. */
  channel: number;
  error: number;
}

const PALETTE_SIZE = 256;
const CHANNELS = [0, 1, 2];

function measure(box: Box): Measured {
  const total = (value: (color: Color) => number) =>
    box.reduce((sum, each) => sum + each.pixels * value(each.color), 0);
  const mean = CHANNELS.map((channel) => total((color) => color[channel]) / total(() => 1)) as Color;
  const errors = CHANNELS.map((channel) => total((color) => (color[channel] - mean[channel]) ** 2));
  const error = Math.max(...errors);
  return { box, mean, channel: errors.indexOf(error), error };
}

/**
 * Reduces a picture to 256 colours by halving the group of colours with the largest error, again and again.
 * `weightAt` says how much a pixel counts.
 */
export function quantize(colors: Color[], weightAt: (pixel: number) => number): { palette: Color[]; data: Uint8Array } {
  const keyOf = ([r, g, b]: Color) => (r << 16) | (g << 8) | b;
  const counts = new Map<number, Box[number]>();
  for (const [pixel, color] of colors.entries()) {
    counts.set(keyOf(color), { color, pixels: (counts.get(keyOf(color))?.pixels ?? 0) + weightAt(pixel) });
  }
  const groups = [measure([...counts.values()])];
  while (groups.length < Math.min(PALETTE_SIZE, counts.size)) {
    const { box, mean, channel } = groups.sort((a, b) => a.error - b.error).pop() as Measured;
    for (const isAbove of [false, true]) {
      groups.push(measure(box.filter(({ color }) => color[channel] > mean[channel] === isAbove)));
    }
  }
  const indices = new Map(groups.flatMap(({ box }, index) => box.map(({ color }) => [keyOf(color), index] as const)));
  return {
    palette: groups.map(({ mean }) => mean.map(Math.round) as Color),
    data: Uint8Array.from(colors, (color) => indices.get(keyOf(color)) as number),
  };
}
