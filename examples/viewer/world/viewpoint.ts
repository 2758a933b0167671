import type { Camera } from 'kinevox/voxel';

export type Triple = [number, number, number];

const MAX_PITCH = 1.55;

/** Where the camera is and what it looks at, in a world whose up is +z or -z. */
export class Viewpoint {
  target: Triple;
  /** From the eye to the target. */
  distance: number;
  readonly startDistance: number;
  readonly upZ: number;
  readonly fov: number;
  #yaw: number;
  /** Positive looks down. */
  #pitch: number;

  constructor({ position, target, up, fov }: Required<Camera>) {
    const [x, y, z] = [0, 1, 2].map((axis) => target[axis] - position[axis]);
    this.target = [target[0], target[1], target[2]];
    this.startDistance = this.distance = Math.hypot(x, y, z);
    this.upZ = up[2];
    this.fov = fov;
    this.#yaw = Math.atan2(y * this.upZ, x);
    this.#pitch = Math.asin((-z * this.upZ) / this.distance);
  }

  get pitch(): number {
    return this.#pitch;
  }

  get eye(): Triple {
    return this.#along(this.target, -this.distance, this.#pitch);
  }

  set eye(eye: Triple) {
    this.target = this.#along(eye, this.distance, this.#pitch);
  }

  get camera(): Required<Camera> {
    return { position: this.eye, target: this.target, up: [0, 0, this.upZ], fov: this.fov };
  }

  /** Swings the eye about the target. */
  turn(yaw: number, pitch: number): void {
    this.#yaw += yaw;
    this.#pitch = Math.min(MAX_PITCH, Math.max(-MAX_PITCH, this.#pitch + pitch));
  }

  /** Moves eye and target together. `ahead` is level, unless it is given a pitch. */
  move({ ahead = 0, pitch = 0, left = 0, rise = 0 }): void {
    const [x, y, z] = this.#along(this.target, ahead, pitch);
    this.target = [x - Math.sin(this.#yaw) * left, y + Math.cos(this.#yaw) * left * this.upZ, z + rise * this.upZ];
  }

  #along([x, y, z]: Triple, length: number, pitch: number): Triple {
    const level = Math.cos(pitch) * length;
    const rise = -Math.sin(pitch) * length;
    return [x + Math.cos(this.#yaw) * level, y + Math.sin(this.#yaw) * level * this.upZ, z + rise * this.upZ];
  }
}
