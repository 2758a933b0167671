import type { Grid, GridInstance, MoveOptions, VoxelScene } from 'kinevox/voxel';
import { vec3n } from 'wgpu-matrix';
import { SOLID_LAYERS } from './debris.js';
import type { Triple } from './viewpoint.js';

// In voxels and seconds.
const [WIDTH, HEIGHT, EYE_HEIGHT] = [1.2, 3.6, 3.2];
/** A ledge that needs no jump. */
const STEP_HEIGHT = 1.2;
const [SPEED, JUMP_SPEED, GRAVITY] = [12, 19, 56];
/** Slow frames are cut into steps, so that a jump is as high on any machine. */
const MAX_STEP_SECONDS = 1 / 60;
/** A walker that falls this fast, as after a second, is lost if nothing lies within FAR under it. */
const [LOST_SPEED, FAR] = [GRAVITY, 1e5];
const MAX_LIFTS = 1000;

/** The largest brush whose blocks a walker can jump onto, and whose holes it can leave. */
export const WALKING_BRUSH = 2;

/** A box that walks, climbs steps, jumps, falls, and rides on ships. */
export class Walker {
  readonly #scene: VoxelScene;
  readonly #up: number[];
  /** The world size of a voxel. */
  readonly #unit: number;
  readonly #size: number[];
  /** The min corner. */
  #place: number[];
  #riseSpeed = 0;
  #isOnGround = false;
  /** What it last stood on, and in the frame of that, where its feet began and ended that step, maybe past an edge. */
  #footing?: { ground: Grid | GridInstance; from: number[]; to: number[] };

  /** Starts at `point`, or as little above it as there is room. */
  constructor(scene: VoxelScene, up: number[], point: number[]) {
    this.#scene = scene;
    this.#up = up;
    this.#unit = scene.grids.at(0)?.pose.voxelSize ?? 1;
    this.#size = up.map((part) => (WIDTH + Math.abs(part) * (HEIGHT - WIDTH)) * this.#unit);
    this.#place = vec3n.addScaled(point, this.#size, -0.5);
    this.#findRoom();
  }

  get eye(): Triple {
    return vec3n.addScaled(this.#feet, this.#up, EYE_HEIGHT * this.#unit) as Triple;
  }

  /** The middle of its underside. A corner would not do for riding, since the box does not turn with a ship. */
  get #feet(): number[] {
    return vec3n.addScaled(vec3n.addScaled(this.#place, this.#size, 0.5), this.#up, -0.5 * HEIGHT * this.#unit);
  }

  /** Eight points just inside the corners of its box, so that what only touches it lies outside them. */
  get corners(): number[][] {
    return Array.from({ length: 8 }, (_, corner) =>
      this.#place.map((low, axis) => low + ((corner >> axis) & 1 ? 0.9999 : 0.0001) * this.#size[axis]),
    );
  }

  /** Whether it has fallen for a while, and will never land. */
  get isLost(): boolean {
    return this.#riseSpeed < -LOST_SPEED && !this.#hasGroundUnder();
  }

  /** Goes back to where it last stood. Returns false if it never did, or there is no ground there any more. */
  goBack(): boolean {
    const footing = this.#liveFooting();
    if (!footing) return false;
    this.#place = vec3n.add(this.#place, vec3n.subtract(footing.ground.gridToWorld(footing.from), this.#feet));
    this.#riseSpeed = 0;
    return this.#hasGroundUnder();
  }

  /** `heading` is level, and 1 long for full speed. */
  advance(heading: number[], wantsJump: boolean, seconds: number): void {
    if (this.#isOnGround) this.#ride();
    if (wantsJump && this.#isOnGround) this.#riseSpeed = JUMP_SPEED;
    const steps = Math.ceil(seconds / MAX_STEP_SECONDS);
    for (let step = 0; step < steps; step++) this.#step(heading, seconds / steps);
  }

  #step(heading: number[], seconds: number): void {
    const speed = this.#riseSpeed - GRAVITY * seconds;
    const move = vec3n.scale(vec3n.addScaled(vec3n.scale(heading, SPEED), this.#up, speed), seconds * this.#unit);
    const from = this.#feet;
    const { ground, waiting, stuck } = this.#move(move, { stepHeight: STEP_HEIGHT * this.#unit });
    if (waiting[0]) return;
    // A ship has flown in, or finer ground has arrived.
    if (stuck[0]) this.#findRoom();
    const risen = vec3n.dot(vec3n.subtract(this.#feet, from), this.#up);
    const hasHitCeiling = speed > 0 && risen < 0.5 * vec3n.dot(move, this.#up);
    const floor = this.#scene.getGrid(ground[0]) ?? this.#scene.getInstance(ground[0]);
    this.#isOnGround = floor !== undefined;
    this.#riseSpeed = floor || hasHitCeiling || stuck[0] ? 0 : speed;
    if (floor) this.#footing = { ground: floor, from: floor.worldToGrid(from), to: floor.worldToGrid(this.#feet) };
  }

  /** Follows the ground by as much as that has moved. */
  #ride(): void {
    const footing = this.#liveFooting();
    if (!footing) return;
    const way = vec3n.subtract(footing.ground.gridToWorld(footing.to), this.#feet);
    if (vec3n.length(way) > 1e-6 * this.#unit) this.#move(way, { ignore: Int32Array.of(footing.ground.id) });
  }

  /** Another frame of a model has other grids. */
  #liveFooting() {
    const id = this.#footing?.ground.id ?? -1;
    return (this.#scene.getGrid(id) ?? this.#scene.getInstance(id)) && this.#footing;
  }

  #move(move: number[], options: MoveOptions) {
    const numbers = Float64Array.of(...this.#boxAt(this.#place), ...move);
    const moved = this.#scene.moveBoxes(numbers, undefined, { ...SOLID_LAYERS, up: this.#up, ...options });
    this.#place = [...moved.position];
    return moved;
  }

  #findRoom(): void {
    const places = Array.from({ length: MAX_LIFTS }, (_, lifts) =>
      vec3n.addScaled(this.#place, this.#up, lifts * this.#unit),
    );
    const boxes = Float64Array.from(places.flatMap((place) => this.#boxAt(place)));
    this.#place = places.at(this.#scene.overlapBoxes(boxes, undefined, SOLID_LAYERS).indexOf(-1)) as number[];
  }

  #hasGroundUnder(): boolean {
    const fall = Float64Array.of(...this.#boxAt(this.#place), ...vec3n.scale(this.#up, -FAR * this.#unit));
    return this.#scene.sweepBoxes(fall, undefined, SOLID_LAYERS).grid[0] >= 0;
  }

  #boxAt(place: number[]): number[] {
    return [...place, ...vec3n.add(place, this.#size)];
  }
}
