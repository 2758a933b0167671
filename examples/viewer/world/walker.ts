import type { VoxelScene } from 'kinevox/voxel';
import { vec3n } from 'wgpu-matrix';
import { SOLID_LAYERS } from './debris.js';
import type { Triple } from './viewpoint.js';

// In voxels and seconds.
const [HALF_WIDTH, HALF_HEIGHT, EYE_OVER_MIDDLE] = [0.6, 1.8, 1.4];
/** A ledge that needs no jump. */
const STEP_HEIGHT = 1.2;
const [SPEED, JUMP_SPEED, GRAVITY] = [12, 19, 56];
/** Slow frames are cut into steps, so that a jump is as high on any machine. */
const MAX_STEP_SECONDS = 1 / 60;
const FAR = 1e5;
const MAX_LIFTS = 1000;

/** The largest brush whose blocks a walker can jump onto, and whose holes it can leave. */
export const WALKING_BRUSH = 2;

/** A box that walks, climbs steps, jumps and falls. */
export class Walker {
  readonly #scene: VoxelScene;
  readonly #up: number[];
  /** The world size of a voxel. */
  readonly #unit: number;
  #middle: number[];
  #riseSpeed = 0;
  #isOnGround = false;

  /** Starts at `point`, or as little above it as there is room. */
  constructor(scene: VoxelScene, up: number[], point: number[]) {
    this.#scene = scene;
    this.#up = up;
    this.#unit = scene.grids.at(0)?.pose.voxelSize ?? 1;
    this.#middle = point;
  }

  get eye(): Triple {
    return vec3n.addScaled(this.#middle, this.#up, EYE_OVER_MIDDLE * this.#unit) as Triple;
  }

  /** `heading` is level, and 1 long for full speed. */
  advance(heading: number[], wantsJump: boolean, seconds: number): void {
    // A block was built here, a ship flew in, or finer ground has arrived.
    for (let lifts = 0; lifts < MAX_LIFTS && this.#isStuck(); lifts++) {
      this.#middle = vec3n.addScaled(this.#middle, this.#up, this.#unit);
    }
    if (wantsJump && this.#isOnGround) this.#riseSpeed = JUMP_SPEED;
    const steps = Math.ceil(seconds / MAX_STEP_SECONDS);
    for (let step = 0; step < steps; step++) {
      if (vec3n.length(heading) > 0) this.#walk(vec3n.scale(heading, (SPEED * this.#unit * seconds) / steps));
      this.#fall(seconds / steps);
    }
  }

  #walk(move: number[]): void {
    const lifted = this.#isOnGround ? this.#rise(STEP_HEIGHT) : 0;
    // As far as it can, and then along what it has met.
    for (let turn = 0, rest = move; turn < 3; turn++) {
      const { share, normal } = this.#go(rest);
      if (share === 1) break;
      rest = vec3n.scale(vec3n.addScaled(rest, normal, -vec3n.dot(rest, normal)), 1 - share);
    }
    this.#rise(-lifted);
  }

  #fall(seconds: number): void {
    this.#riseSpeed -= GRAVITY * seconds;
    // Past the edge of a model, or over ground that is not loaded yet, a fall would never end.
    const isOverNothing = this.#riseSpeed < 0 && this.#sweep(vec3n.scale(this.#up, -FAR * this.#unit)).share === 1;
    const height = this.#riseSpeed * seconds;
    const isStopped = isOverNothing || this.#rise(height) !== height;
    this.#isOnGround = isStopped && height < 0;
    if (isStopped) this.#riseSpeed = 0;
  }

  /** Returns how many of the voxels it got up. */
  #rise(voxels: number): number {
    return voxels * this.#go(vec3n.scale(this.#up, voxels * this.#unit)).share;
  }

  #go(move: number[]): { share: number; normal: number[] } {
    const contact = this.#sweep(move);
    this.#middle = vec3n.addScaled(this.#middle, move, contact.share);
    return contact;
  }

  #sweep(move: number[]): { share: number; normal: number[] } {
    const sweep = Float64Array.of(...this.#box(), ...move);
    const { t, worldNormal } = this.#scene.sweepBoxes(sweep, undefined, SOLID_LAYERS);
    return { share: t[0] === Infinity ? 1 : t[0] / vec3n.length(move) || 0, normal: [...worldNormal] };
  }

  #isStuck(): boolean {
    return this.#scene.overlapBoxes(Float64Array.from(this.#box()), undefined, SOLID_LAYERS)[0] >= 0;
  }

  #box(): number[] {
    const half = this.#up.map((part) => (HALF_WIDTH + Math.abs(part) * (HALF_HEIGHT - HALF_WIDTH)) * this.#unit);
    return [...vec3n.subtract(this.#middle, half), ...vec3n.add(this.#middle, half)];
  }
}
