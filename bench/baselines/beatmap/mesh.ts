// The rotation of one note's mesh. Unlike the kernel's lanes, it can skip what the note's phase does not need.
import { LOOK_NUDGE, LOOK_RISE } from '../../../assembly/beatmap/layout.js';

const RISE = LOOK_RISE;
const NUDGE = LOOK_NUDGE;

/** Floats of a leap: shift, drop, hop and turn; the middle rotation; z and w of the last; its own offset at the hit. */
export const LEAP_FLOATS = 16;

/** In: the phase, then the line from the eye. Out: the matrix, by columns. Arguments that are doubles would be boxed. */
export const meshScratch = new Float64Array(9);
const scratch = meshScratch;

/** For up to a quarter turn, which beats Math.sin. */
export function quarterSine(x: number): number {
  const s = x * x;
  return x * (1 + s * (-0.16666657 + s * (8.3330173e-3 + s * (-1.9806615e-4 + s * 2.6000548e-6))));
}

export function turnMesh(leaps: Float32Array, at: number, looks: boolean): void {
  const phase = Math.min(scratch[0], 0.5);
  const lastZ = leaps[at | 8];
  const lastW = leaps[at | 9];
  let middle: number;
  let z = 0;
  let w: number;
  if (phase < 0.125) {
    const done = quarterSine(4 * Math.PI * phase);
    const angle = leaps[at | 3];
    middle = angle > 0 ? quarterSine(angle * done) : done;
    w = angle > 0 ? quarterSine(angle - angle * done) : 1 - done;
  } else {
    const done = quarterSine(2 * Math.PI * (0.25 - Math.abs(phase - 0.375)));
    middle = 1 - done;
    z = lastZ * done;
    w = lastW * done;
  }
  let x = leaps[at | 4] * middle;
  let y = leaps[at | 5] * middle;
  z += leaps[at | 6] * middle;
  w += leaps[at | 7] * middle;

  if (looks) {
    const factor = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    x *= factor;
    y *= factor;
    z *= factor;
    w *= factor;
    const sx = scratch[1] + NUDGE;
    const sy = scratch[2] * RISE;
    const sz = scratch[3];
    const across = sx * sx + sy * sy;
    const length = Math.sqrt(across + sz * sz);
    const arcW = sz < 0 ? across / (length - sz) : length + sz;
    const lookX = sx * lastZ - sy * lastW;
    const lookY = sx * lastW + sy * lastZ;
    const lookZ = arcW * lastZ;
    const lookW = arcW * lastW;
    const from = 1 - 2 * phase;
    // From the hit on it is all look, and the matrix below makes that unit.
    let to = from > 0 ? (2 * phase) / Math.sqrt(across + arcW * arcW) : 1;
    if (x * lookX + y * lookY + z * lookZ + w * lookW < 0) to = -to;
    x = x * from + lookX * to;
    y = y * from + lookY * to;
    z = z * from + lookZ * to;
    w = w * from + lookW * to;
  }

  const twice = 2 / (x * x + y * y + z * z + w * w);
  const t = x * twice;
  const u = y * twice;
  const v = z * twice;
  scratch[0] = 1 - y * u - z * v;
  scratch[1] = x * u + w * v;
  scratch[2] = x * v - w * u;
  scratch[3] = x * u - w * v;
  scratch[4] = 1 - x * t - z * v;
  scratch[5] = y * v + w * t;
  scratch[6] = x * v + w * u;
  scratch[7] = y * v - w * t;
  scratch[8] = 1 - x * t - y * u;
}
