// Unity's rotations. Euler angles are in degrees and turn about Z, then X, then Y. Quaternions are x, y, z, w.
import { CHORD_BLEND_DOT } from '../../assembly/points/layout.js';
import type { Vec3, Vec4 } from './types.js';

export { CHORD_BLEND_DOT };

type Numbers = ArrayLike<number>;

const RADIANS_PER_DEGREE = Math.PI / 180;
/** Below this cosine of the pitch, yaw and roll turn about the same axis. */
const POLE_COSINE = 1e-6;

/** Rounded as in the game. That rounding decides which way a half turn goes. */
function gameRadians(degrees: number): number {
  return Math.fround(Math.fround(degrees) * Math.fround(RADIANS_PER_DEGREE));
}

/** Free of the game's rounding, except for angles so large that the rounding shows in the game. */
export function cleanRadians(degrees: number): number {
  return Math.abs(degrees) > 720 ? gameRadians(degrees) : degrees * RADIANS_PER_DEGREE;
}

export function eulerToQuaternion(euler: Numbers, toRadians = gameRadians): Vec4 {
  const x = toRadians(euler[0]) / 2;
  const y = toRadians(euler[1]) / 2;
  const z = toRadians(euler[2]) / 2;
  const sx = Math.sin(x);
  const cx = Math.cos(x);
  const sy = Math.sin(y);
  const cy = Math.cos(y);
  const sz = Math.sin(z);
  const cz = Math.cos(z);
  return [
    sx * cy * cz + cx * sy * sz,
    cx * sy * cz - sx * cy * sz,
    cx * cy * sz - sx * sy * cz,
    cx * cy * cz + sx * sy * sz,
  ];
}

/** The way through a quaternion leaves noise in the last digits, which would turn 90 into 89.99999999999999. */
const STEPS_PER_DEGREE = 1e10;

/** Angles from -180 to 180, to ten decimals. */
export function quaternionToEuler(q: Numbers): Vec3 {
  const [x, y, z, w] = [q[0], q[1], q[2], q[3]];
  // Adding 0 turns -0 into 0.
  const angle = (sine: number, cosine: number) =>
    Math.round((Math.atan2(sine, cosine) / RADIANS_PER_DEGREE) * STEPS_PER_DEGREE) / STEPS_PER_DEGREE + 0;
  const pitchSine = 2 * (w * x - y * z);
  const yawSine = 2 * (x * z + w * y);
  const yawCosine = 1 - 2 * (x * x + y * y);
  const pitchCosine = Math.sqrt(yawSine * yawSine + yawCosine * yawCosine);
  const pitch = angle(pitchSine, pitchCosine);
  if (pitchCosine < POLE_COSINE) return [pitch, angle(2 * (w * y - x * z), 1 - 2 * (y * y + z * z)), 0];
  return [pitch, angle(yawSine, yawCosine), angle(2 * (x * y + w * z), 1 - 2 * (x * x + z * z))];
}

/** The same rotation as Unity reports it: angles from 0 to 360, with a pitch no more than 90 away from level. */
export function reportedEuler(euler: Numbers): Vec3 {
  // Just below 0, the difference rounds up to 360.
  const wrap = (degrees: number) => (degrees - 360 * Math.floor(degrees / 360)) % 360;
  const pitch = wrap(euler[0]);
  const turn = pitch > 90 && pitch < 270 ? 180 : 0;
  return [turn ? wrap(180 - pitch) : pitch, wrap(euler[1] + turn), wrap(euler[2] + turn)];
}

export function dot(a: Numbers, b: Numbers): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/** The rotation `b` followed by `a`. */
export function multiplyQuaternions(a: Numbers, b: Numbers): Vec4 {
  return [
    a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
    a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
    a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
    a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
  ];
}

export function conjugate(q: Numbers): Vec4 {
  return [-q[0], -q[1], -q[2], q[3]];
}

/** `vector` turned by the unit quaternion `q`. */
export function rotated(q: Numbers, vector: Numbers): Vec3 {
  const [x, y, z] = multiplyQuaternions(multiplyQuaternions(q, [vector[0], vector[1], vector[2], 0]), conjugate(q));
  return [x, y, z];
}

/** Unity's unclamped blend, the short way round. `gameDot` picks the way, and between arc and chord. */
export function slerp(a: Numbers, b: Numbers, s: number, gameDot = dot(a, b)): Vec4 {
  const sign = gameDot < 0 ? -1 : 1;
  let weightA = 1 - s;
  let weightB = s;
  if (sign * gameDot < CHORD_BLEND_DOT) {
    const angle = Math.acos(sign * dot(a, b));
    weightA = Math.sin(weightA * angle);
    weightB = Math.sin(weightB * angle);
  }
  weightB *= sign;
  const q: Vec4 = [0, 0, 0, 0];
  for (let i = 0; i < 4; i++) q[i] = a[i] * weightA + b[i] * weightB;
  const length = Math.sqrt(dot(q, q));
  for (let i = 0; i < 4; i++) q[i] /= length;
  return q;
}
