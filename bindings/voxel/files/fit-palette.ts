// Fits colours into a palette by splitting the group that differs most from its mean, until the palette is full.
// Quantizers for GIF and PNG see only 5 or 6 bits of a channel, which turns a ramp of 256 greys into 32.

export const PALETTE_COLORS = 255;
/** Colours with a material may take this many entries from the others. */
const MOST_KEPT = 128;
const CHANNEL_SHIFTS = [16, 8, 0];

export interface FittedPalette {
  /** 0xRRGGBB. */
  palette: number[];
  /** For each entry, the colours that become it. */
  members: Iterable<number>[];
  /** The most that a channel has changed. */
  largestChange: number;
}

interface Group {
  colors: Uint32Array;
  /** By channel. */
  means: number[];
  /** By channel: the sum of the squared distances from the mean. */
  errors: number[];
  error: number;
}

const channelOf = (color: number, channel: number) => (color >> CHANNEL_SHIFTS[channel]) & 255;

function groupOf(colors: Uint32Array): Group {
  const means = [0, 1, 2].map(
    (channel) => colors.reduce((sum, color) => sum + channelOf(color, channel), 0) / colors.length,
  );
  const errors = means.map((mean, channel) =>
    colors.reduce((sum, color) => sum + (channelOf(color, channel) - mean) ** 2, 0),
  );
  return { colors, means, errors, error: errors[0] + errors[1] + errors[2] };
}

/** Cuts a group of several colours at the mean of the channel in which they differ most. */
function split({ colors, means, errors }: Group): Group[] {
  const channel = errors.indexOf(Math.max(...errors));
  const isLow = (color: number) => channelOf(color, channel) <= means[channel];
  return [groupOf(colors.filter(isLow)), groupOf(colors.filter((color) => !isLow(color)))];
}

/** Fits distinct colours into a palette. Those that `isKept` picks stay exact, and no other becomes one of them. */
export function fitPalette(colors: readonly number[], isKept: (color: number) => boolean): FittedPalette {
  const kept = colors.length <= PALETTE_COLORS ? colors : colors.filter(isKept).slice(0, MOST_KEPT);
  const exact = new Set(kept);
  const others = Uint32Array.from(colors).filter((color) => !exact.has(color));
  const groups = others.length === 0 ? [] : [groupOf(others)];
  while (groups.length > 0 && kept.length + groups.length < PALETTE_COLORS) {
    groups.sort((a, b) => a.error - b.error);
    groups.push(...split(groups.pop() as Group));
  }
  let largestChange = 0;
  const merged = groups.map(({ colors: own, means }) => {
    const mean = means.reduce((color, value) => (color << 8) | Math.round(value), 0);
    let entry = mean;
    for (let step = 1; own.length > 1 && isKept(entry) && step < 256; step++) entry = mean ^ step;
    for (const color of own) {
      for (let channel = 0; channel < 3; channel++) {
        largestChange = Math.max(largestChange, Math.abs(channelOf(color, channel) - channelOf(entry, channel)));
      }
    }
    return entry;
  });
  const members = [...kept.map((color) => [color]), ...groups.map((group) => group.colors)];
  return { palette: [...kept, ...merged], members, largestChange };
}
