import type { Camera, Vector } from 'kinevox/voxel';
import { vec3n } from 'wgpu-matrix';

export type Triple = [number, number, number];

const MAX_PITCH = 1.55;

/** Two level directions, the second to the left of the first, and then up. All have length 1. */
export function axesFor(upward: Vector): [number[], number[], number[]] {
  const up = vec3n.normalize(Array.from(upward));
  const left = vec3n.normalize(vec3n.cross(up, Math.abs(up[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
  return [vec3n.cross(left, up), left, up];
}

/** A point, moved by so much along each of `axes`. */
export const movedAlong = (axes: number[][], [x, y, z]: Triple, lengths: number[]) =>
  axes.reduce((point, axis, at) => vec3n.addScaled(point, axis, lengths[at]), [x, y, z]) as Triple;

/** Where the camera is and what it looks at. */
export class Viewpoint {
  target: Triple;
  /** From the eye to the target. */
  distance: number;
  readonly startDistance: number;
  readonly fov: number;
  readonly #axes: number[][];
  #yaw: number;
  /** Positive looks down. */
  #pitch: number;

  constructor({ position, target, up, fov }: Required<Camera>) {
    this.target = [target[0], target[1], target[2]];
    this.fov = fov;
    this.#axes = axesFor(up);
    const sight = this.target.map((at, axis) => at - position[axis]);
    const [ahead, left, rise] = this.#axes.map((axis) => vec3n.dot(axis, sight));
    this.startDistance = this.distance = Math.hypot(ahead, left, rise);
    this.#yaw = Math.atan2(left, ahead);
    this.#pitch = Math.asin(-rise / this.distance);
  }

  get pitch(): number {
    return this.#pitch;
  }

  get up(): number[] {
    return this.#axes[2];
  }

  get eye(): Triple {
    return this.#moved(this.target, { ahead: -this.distance, pitch: this.#pitch });
  }

  set eye(eye: Triple) {
    this.target = this.#moved(eye, { ahead: this.distance, pitch: this.#pitch });
  }

  get camera(): Required<Camera> {
    return { position: this.eye, target: this.target, up: this.up, fov: this.fov };
  }

  /** A level direction in the world. */
  heading(ahead: number, left: number): Triple {
    return this.#moved([0, 0, 0], { ahead, left });
  }

  /** Swings the eye about the target. */
  turn(yaw: number, pitch: number): void {
    this.#yaw += yaw;
    this.#pitch = Math.min(MAX_PITCH, Math.max(-MAX_PITCH, this.#pitch + pitch));
  }

  /** Moves eye and target together. `ahead` is level, unless it is given a pitch. */
  move(step: { ahead?: number; pitch?: number; left?: number; rise?: number }): void {
    this.target = this.#moved(this.target, step);
  }

  #moved(point: Triple, { ahead = 0, pitch = 0, left = 0, rise = 0 }): Triple {
    const [level, sin, cos] = [Math.cos(pitch) * ahead, Math.sin(this.#yaw), Math.cos(this.#yaw)];
    const lengths = [cos * level - sin * left, sin * level + cos * left, rise - Math.sin(pitch) * ahead];
    return movedAlong(this.#axes, point, lengths);
  }
}
