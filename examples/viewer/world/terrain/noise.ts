/** A number in [0, 1) that depends only on the three integers. */
export function hash(x: number, y: number, seed: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(seed, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export const mix = (from: number, to: number, share: number) => from + (to - from) * share;

const ease = (share: number) => share * share * (3 - 2 * share);

/** Rises smoothly from 0 at `start` to 1 at `end`. */
export function smoothstep(start: number, end: number, value: number): number {
  return ease(Math.min(1, Math.max(0, (value - start) / (end - start))));
}

/** For each seed below 128, the lattice square that was last asked for and its corners. Neighbours mostly share it. */
const squares = Array.from({ length: 128 }, () => ({ left: NaN, top: NaN, nw: 0.5, ne: 0.5, sw: 0.5, se: 0.5 }));

function enterSquare(left: number, top: number, seed: number): void {
  const square = squares[seed];
  square.left = left;
  square.top = top;
  square.nw = hash(left, top, seed);
  square.ne = hash(left + 1, top, seed);
  square.sw = hash(left, top + 1, seed);
  square.se = hash(left + 1, top + 1, seed);
}

function valueNoise(x: number, y: number, seed: number): number {
  const left = Math.floor(x);
  const top = Math.floor(y);
  const square = squares[seed];
  if (square.left !== left || square.top !== top) enterSquare(left, top, seed);
  const across = ease(x - left);
  return mix(mix(square.nw, square.ne, across), mix(square.sw, square.se, across), ease(y - top)) * 2 - 1;
}

/** Noise from about -1 to 1, with features of `size` and finer. `ridged` folds each octave into sharp crests. */
export function fractal(x: number, y: number, size: number, octaves: number, seed: number, ridged = false): number {
  let sum = 0;
  for (let octave = 0, u = x / size, v = y / size, weight = 0.6; octave < octaves; octave++) {
    const value = valueNoise(u, v, seed + octave);
    sum += (ridged ? 1 - 2 * Math.abs(value) : value) * weight;
    weight *= 0.47;
    // Turning each octave hides the lattice.
    const turned = 1.6 * u + 1.2 * v;
    v = 1.6 * v - 1.2 * u;
    u = turned;
  }
  return sum;
}

/** Between two 0xRRGGBB colours. */
export function mixColors(from: number, to: number, share: number): number {
  // Red and blue lie far enough apart to be multiplied in one go.
  const more = (share * 256 + 0.5) | 0;
  const less = 256 - more;
  const redBlue = Math.imul(from & 0xff00ff, less) + Math.imul(to & 0xff00ff, more);
  return ((redBlue >> 8) & 0xff00ff) | ((((from & 0xff00) * less + (to & 0xff00) * more) >> 8) & 0xff00);
}
