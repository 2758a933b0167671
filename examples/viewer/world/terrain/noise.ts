/** A number in [0, 1) that depends only on the three integers. */
export function hash(x: number, y: number, seed: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(seed, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export const mix = (from: number, to: number, share: number) => from + (to - from) * share;

/** Rises smoothly from 0 at `start` to 1 at `end`. */
export function smoothstep(start: number, end: number, value: number): number {
  const share = Math.min(1, Math.max(0, (value - start) / (end - start)));
  return share * share * (3 - 2 * share);
}

function valueNoise(x: number, y: number, seed: number): number {
  const left = Math.floor(x);
  const top = Math.floor(y);
  const across = smoothstep(0, 1, x - left);
  const upper = mix(hash(left, top, seed), hash(left + 1, top, seed), across);
  const lower = mix(hash(left, top + 1, seed), hash(left + 1, top + 1, seed), across);
  return mix(upper, lower, smoothstep(0, 1, y - top)) * 2 - 1;
}

/** Noise from about -1 to 1, with features of `size` and finer. `ridged` folds each octave into sharp crests. */
export function fractal(x: number, y: number, size: number, octaves: number, seed: number, ridged = false): number {
  let sum = 0;
  for (let octave = 0, u = x / size, v = y / size; octave < octaves; octave++) {
    const value = valueNoise(u, v, seed + octave);
    sum += (ridged ? 1 - 2 * Math.abs(value) : value) * 0.6 * 0.47 ** octave;
    // Turning each octave hides the lattice.
    const turned = 1.6 * u + 1.2 * v;
    v = 1.6 * v - 1.2 * u;
    u = turned;
  }
  return sum;
}

/** Between two 0xRRGGBB colours. */
export function mixColors(from: number, to: number, share: number): number {
  const channel = (shift: number) => Math.round(mix((from >> shift) & 255, (to >> shift) & 255, share)) << shift;
  return channel(16) | channel(8) | channel(0);
}
