// Writes the jump of one note, bomb or link.
import * as layout from '../../../assembly/beatmap/layout.js';
import { CHORD_BLEND_DOT, dot, eulerToQuaternion } from '../../points/rotation.js';
import { roundToEven } from '../format/rounding.js';
import type { CustomData } from '../load/custom-data.js';
import { type Launcher, NOTE_Z } from './launcher.js';

/** Of two notes that swap sides, one hops over the other, which ducks. */
const HOP_METRES = 0.45;
const DUCK_METRES = 0.15;

const WOBBLE_DEGREES = 20;
const WOBBLES = [
  [-0.954, -0.118, 0.274],
  [0.768, -0.088, 0.634],
  [-0.678, 0.307, -0.668],
  [0.126, 0.94, 0.318],
  [0.365, -0.366, -0.856],
  [-0.879, -0.062, -0.473],
  [0.019, -0.807, 0.591],
  [-0.146, 0.89, 0.432],
  [0.077, 0.947, -0.311],
  [0.131, -0.251, -0.959],
];
/** Grid places and round times often add up to a half, which must not go by the last bit. */
const ROUNDING_SLACK = 1e-6;

export interface Leap {
  startX: number;
  startY: number;
  x: number;
  y: number;
  /** Above 0 it hops, and below 0 it ducks. */
  flipSide: number;
  /** About z, at the hit. */
  degrees: number;
  wobbles: boolean;
}

/** The flags of something that jumps in the game. Noodle's `disableNoteLook` takes the turn away with the look. */
export function leapFlags({ settings }: Launcher, { disablesLook }: CustomData, looks: boolean): number {
  if (!settings.isGame) return 0;
  const turn = layout.FLAG_TURNS | (looks ? layout.FLAG_LOOKS : 0);
  return layout.FLAG_RUSHES | layout.FLAG_JUMPS | (disablesLook ? 0 : turn);
}

/** The body must have its style, its hit and its scale. */
export function setLeap(launcher: Launcher, body: number, leap: Leap): void {
  const { bodies } = launcher;
  const { x, y, startY, flipSide, degrees } = leap;
  launcher.place(body, x, y, NOTE_Z);
  const hop = flipSide * (flipSide > 0 ? HOP_METRES : DUCK_METRES);
  bodies.setFloats(body, layout.RECORD_JUMP, leap.startX - x, startY - y, hop, 0);
  if (!(bodies.styleOf(body).flags & layout.FLAG_TURNS)) {
    launcher.turn(body, degrees);
    return;
  }

  const last = eulerToQuaternion([0, 0, degrees]);
  let middle = last;
  if (leap.wobbles) {
    const seed = 10 * bodies.hitOf(body) * launcher.jumps.secondsPerTick + 2 * x + 2 * startY;
    const [pitch, yaw, roll] = WOBBLES[Math.abs(roundToEven(seed, ROUNDING_SLACK)) % WOBBLES.length] ?? WOBBLES[0];
    middle = eulerToQuaternion([WOBBLE_DEGREES * pitch, WOBBLE_DEGREES * yaw, degrees + WOBBLE_DEGREES * roll]);
  }
  // Of a rotation's two quaternions, each leg takes the nearer.
  const sign = middle[3] < 0 ? -1 : 1;
  const lastSign = dot(middle, last) < 0 ? -sign : sign;
  const cosine = sign * middle[3];
  bodies.setFloats(body, layout.RECORD_MIDDLE_ROTATION, sign * middle[0], sign * middle[1], sign * middle[2], cosine);
  bodies.setFloat(body, layout.RECORD_JUMP + 12, cosine < CHORD_BLEND_DOT ? Math.acos(cosine) : 0);
  const width = bodies.float(body, layout.RECORD_SHAPE);
  const height = bodies.float(body, layout.RECORD_SHAPE + 12);
  bodies.setFloats(body, layout.RECORD_SHAPE, width, height, lastSign * last[2], lastSign * last[3]);
}
