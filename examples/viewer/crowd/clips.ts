// Looping clips, made by taking keys from formulas. Angles are radians; a positive x swings a hanging limb backwards.
import type { Clip } from 'kinevox/animation';
import { quat } from 'wgpu-matrix';
import { HIPS_HEIGHT, JOINT_NAMES, type JointName, type Point, SHIN, SIDES, THIGH } from './skeleton.js';

type Angles = Partial<Record<JointName, Point>>;
/** `hop` is how far the lower foot is off the ground. */
type Pose = { angles: Angles; hop?: number; sway?: number };

export interface Activity {
  seconds: number;
  /** Metres a second at which the feet do not slide. */
  speed: number;
  /** `turn` runs from 0 to 2 pi. */
  pose(turn: number): Pose;
}

const { abs, cos, max, PI, sin } = Math;
const KEYS = 25;

/** The joints of both sides. `x` is 1 on the left and -1 on the right. */
function limbs(angles: (x: number) => Record<string, Point>): Angles {
  const entries = SIDES.flatMap(([side, x]) => Object.entries(angles(x)).map(([limb, turn]) => [side + limb, turn]));
  return Object.fromEntries(entries);
}

/** Walking at `effort` 0, running at 1. */
function gait(turn: number, effort: number): Pose {
  const mix = (walking: number, running: number) => walking + (running - walking) * effort;
  const angles = limbs((x) => {
    const swing = x * sin(turn);
    const lift = max(0, x * cos(turn + 0.5)) ** 1.5;
    return {
      Hip: [-mix(0.42, 0.7) * swing - mix(0.12, 0.3), 0, 0],
      Knee: [mix(0.12, 0.4) + mix(0.9, 1.5) * lift, 0, 0],
      Ankle: [0.15 * swing, 0, 0],
      Toe: [-0.5 * max(0, -swing), 0, 0],
      Shoulder: [mix(0.45, 0.8) * swing, 0, 0.08 * x],
      Elbow: [-mix(0.4, 1.5) + 0.2 * swing, 0, 0],
    };
  });
  const twist = 0.12 * sin(turn);
  return {
    angles: {
      ...angles,
      hips: [0, -twist, 0],
      spine: [mix(0.03, 0.22), twist, 0],
      chest: [0, twist, 0],
      head: [-mix(0, 0.15), -twist, 0],
    },
    hop: effort * 0.16 * sin(turn) ** 2,
  };
}

function dance(turn: number): Pose {
  const [lean, dip] = [sin(turn), sin(turn) ** 2];
  const angles = limbs((x) => ({
    Hip: [-0.15 - 0.4 * dip, 0, 0.14 * x - 0.24 * lean],
    Knee: [0.3 + 0.8 * dip, 0, 0],
    Ankle: [-0.15 - 0.4 * dip, 0, -0.14 * x],
    Shoulder: [-0.5 - 0.5 * x * lean, 0, x * (0.7 + 0.5 * x * lean)],
    Elbow: [-1.4 + 0.6 * x * lean, 0, 0],
    Wrist: [0, 0, 0.4 * lean],
  }));
  return {
    angles: {
      ...angles,
      hips: [0, 0.2 * lean, 0.12 * lean],
      spine: [0.1 * dip, 0, -0.15 * lean],
      chest: [0, -0.5 * lean, -0.1 * lean],
      neck: [0.2 * dip, 0, 0.1 * lean],
    },
    sway: 0.1 * lean,
  };
}

function starJump(turn: number): Pose {
  const [open, crouch] = [(1 - cos(turn)) / 2, cos(turn) ** 4];
  const angles = limbs((x) => ({
    Hip: [-0.3 * crouch, 0, 0.36 * x * open],
    Knee: [0.6 * crouch, 0, 0],
    Ankle: [0.4 - 0.7 * crouch, 0, -0.3 * x * open],
    Shoulder: [0, 0, x * (0.15 + 2.2 * open)],
    Elbow: [0, 0, 0.4 * x * open],
  }));
  return { angles, hop: 0.16 * abs(sin(turn)) };
}

/** Only its upper body is ever used, so the legs of any activity keep their step. */
function cheer(turn: number): Pose {
  const arms = limbs((x) => ({
    Shoulder: [-0.3, 0, 2.55 * x + 0.2 * sin(turn)],
    Elbow: [0, 0, 0.25 * x + 0.3 * sin(turn)],
  }));
  return { angles: { ...arms, head: [-0.35, 0, 0] } };
}

/** Differences, which add to whatever else the spine does. */
function sway(turn: number): Pose {
  const lean: Point = [0, 0, 0.14 * sin(turn)];
  return { angles: { spine: lean, chest: lean, neck: [0, 0, -0.14 * sin(turn)] } };
}

/** Lowers the hips until the straighter leg reaches the ground. */
function hipsOf({ angles, hop = 0, sway = 0 }: Pose): Point {
  const reaches = SIDES.map(([side]) => {
    const [swing, , spread] = angles[`${side}Hip`] ?? [0, 0, 0];
    const [bend] = angles[`${side}Knee`] ?? [0];
    return (THIGH * cos(swing) + SHIN * cos(swing + bend)) * cos(spread);
  });
  return [sway, HIPS_HEIGHT - THIGH - SHIN + max(...reaches) + hop, 0];
}

function clipOf(seconds: number, poseAt: (turn: number) => Pose, additive = false): Clip {
  const times = Float32Array.from({ length: KEYS }, (_, key) => (seconds * key) / (KEYS - 1));
  const poses = Array.from(times, (time) => poseAt((2 * PI * time) / seconds));
  const channel = (node: number, path: 'translation' | 'rotation', valueIn: (pose: Pose) => Iterable<number>) => ({
    node,
    path,
    times,
    values: Float32Array.from(poses.flatMap((pose) => [...valueIn(pose)])),
  });
  const rotations = JOINT_NAMES.map((name, node) =>
    channel(node, 'rotation', ({ angles }) => quat.fromEuler(...(angles[name] ?? [0, 0, 0]), 'xyz')),
  );
  return { additive, channels: additive ? rotations : [channel(0, 'translation', hipsOf), ...rotations] };
}

export const ACTIVITIES: Activity[] = [
  { seconds: 1.05, speed: 1.3, pose: (turn) => gait(turn, 0) },
  { seconds: 0.68, speed: 3.4, pose: (turn) => gait(turn, 1) },
  { seconds: 1.1, speed: 0, pose: dance },
  { seconds: 0.95, speed: 0, pose: starJump },
];
export const [WALK, RUN, DANCE, STAR_JUMP] = ACTIVITIES.keys();
export const [CHEER, SWAY] = [ACTIVITIES.length, ACTIVITIES.length + 1];

/** An activity's number is that of its clip. */
export const makeClips = () => [
  ...ACTIVITIES.map(({ seconds, pose }) => clipOf(seconds, pose)),
  clipOf(0.9, cheer),
  clipOf(2.2, sway, true),
];
