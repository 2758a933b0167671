// Rapier at its best: its colliders are asked directly where that is possible, and every object is used again.
import type { Grid, Triple } from 'kinevox/voxel';
import type { Environment } from '../harness/case.js';
import { SWEEP_NUMBERS } from '../inputs/players.js';
import { RAY_NUMBERS } from '../inputs/voxel-rays.js';

export const RAPIER = 'Rapier';
/** With fewer results like ours, it has not been given the same job. */
const LEAST_AGREEMENT = 0.8;

type Vector = { x: number; y: number; z: number };
type Ray = { origin: Vector; dir: Vector };
type Description = { setSensor(isSensor: boolean): Description };

interface Collider {
  handle: number;
  setTranslation(translation: Vector): void;
  setRotation(rotation: Vector & { w: number }): void;
  castRayAndGetNormal(ray: Ray, most: number, isSolid: boolean, target?: object): { timeOfImpact: number } | null;
  castCollider(
    ...how: [
      velocity: Vector,
      other: Collider,
      velocity: Vector,
      gap: number,
      most: number,
      stops: boolean,
      target?: object,
    ]
  ): { time_of_impact: number } | null;
}

interface Controller {
  setUp(up: Vector): void;
  enableAutostep(height: number, leastWidth: number, onDynamicBodies: boolean): void;
  disableSnapToGround(): void;
  computeColliderMovement(collider: Collider, move: Vector): void;
  computedMovement(target: Vector): Vector;
  computedGrounded(): boolean;
}

interface World {
  createCollider(description: Description): Collider;
  createCharacterController(gap: number): Controller;
  castRay(ray: Ray, most: number, isSolid: boolean): { collider: Collider; timeOfImpact: number } | null;
  step(): void;
  free(): void;
}

/** The part of @dimforge/rapier3d-compat that is used here. */
export interface Rapier {
  init(): Promise<void>;
  World: new (gravity: Vector) => World;
  ColliderDesc: {
    voxels(cells: Int32Array, size: Vector): Description;
    cuboid(...halfSides: Triple): Description;
  };
}

/** A grid as Rapier's voxel collider, in a world of its own. */
export interface RapierGrid {
  rapier: Rapier;
  world: World;
  voxels: Collider;
}

const vector = (x = 0, y = 0, z = 0): Vector => ({ x, y, z });

let loading: Promise<Rapier | undefined> | undefined;

export function loadRapier(environment: Environment): Promise<Rapier | undefined> {
  loading ??= environment.peer<{ default: Rapier }>('@dimforge/rapier3d-compat').then(async (peer) => {
    await peer?.default.init();
    return peer?.default;
  });
  return loading;
}

/** It gets only the voxels of the surface, which is all that a query from outside meets. */
export function toRapier(rapier: Rapier, grid: Grid): RapierGrid {
  const cells: number[] = [];
  grid.forEachVoxel((x, y, z) => cells.push(x, y, z), { surfaceOnly: true });
  const world = new rapier.World(vector());
  const voxels = world.createCollider(rapier.ColliderDesc.voxels(Int32Array.from(cells), vector(1, 1, 1)));
  world.step();
  return { rapier, world, voxels };
}

/**
 * Rapier works in f32 and with tolerances, so the harness cannot hold its results against ours. This does, and says for
 * how many items they agree.
 */
export function agreement(ours: ArrayLike<number>, theirs: ArrayLike<number>, width: number, within: number): string {
  const count = ours.length / width;
  const isSame = (at: number) => ours[at] === theirs[at] || Math.abs(ours[at] - theirs[at]) <= within;
  let same = 0;
  for (let item = 0; item < count; item++) {
    same += Number(Array.from({ length: width }, (_, part) => item * width + part).every(isSame));
  }
  const text = `Rapier is within ${within} voxels of kinevox for ${((100 * same) / count).toFixed(1)}%`;
  if (count >= 100 && same < LEAST_AGREEMENT * count) throw new Error(`${text} only`);
  return text;
}

/** Finds the distance and the normal, and neither the voxel nor its colour. */
export function createRapierCaster({ voxels }: RapierGrid): (rays: Float32Array, t: Float32Array) => void {
  const ray = { origin: vector(), dir: vector() };
  const { origin, dir } = ray;
  let target: object | undefined;
  return (rays, t) => {
    for (let index = 0, at = 0; at < rays.length; index++, at += RAY_NUMBERS) {
      const length = Math.sqrt(rays[at + 4] ** 2 + rays[at + 5] ** 2 + rays[at + 6] ** 2);
      origin.x = rays[at];
      origin.y = rays[at + 1];
      origin.z = rays[at + 2];
      dir.x = rays[at + 4] / length;
      dir.y = rays[at + 5] / length;
      dir.z = rays[at + 6] / length;
      const hit = voxels.castRayAndGetNormal(ray, rays[at + 3], true, target);
      t[index] = hit === null ? Infinity : hit.timeOfImpact;
      target = hit ?? target;
    }
  };
}

/** One collider stands in for every box in turn, so none has to be kept up to date in the world. */
function createStandIn({ rapier, world }: RapierGrid, [x, y, z]: Triple) {
  const collider = world.createCollider(rapier.ColliderDesc.cuboid(x / 2, y / 2, z / 2).setSensor(true));
  const [middle, move] = [vector(), vector()];
  function place(boxes: Float64Array, at: number, lift: number): void {
    middle.x = boxes[at] + x / 2;
    middle.y = boxes[at + 1] + y / 2;
    middle.z = boxes[at + 2] + z / 2 + lift;
    move.x = boxes[at + 6];
    move.y = boxes[at + 7];
    move.z = boxes[at + 8];
    collider.setTranslation(middle);
  }
  return { collider, move, place };
}

/** For boxes of one size. Like the caster, it finds neither the voxel nor its colour. */
export function createRapierSweeper(grid: RapierGrid, sides: Triple): (sweeps: Float64Array, t: Float32Array) => void {
  const { collider, move, place } = createStandIn(grid, sides);
  const still = vector();
  let target: object | undefined;
  return (sweeps, t) => {
    for (let index = 0, at = 0; at < sweeps.length; index++, at += SWEEP_NUMBERS) {
      place(sweeps, at, 0);
      const hit = grid.voxels.castCollider(still, collider, move, 0, 1, true, target);
      t[index] = hit === null ? Infinity : hit.time_of_impact * Math.sqrt(move.x ** 2 + move.y ** 2 + move.z ** 2);
      target = hit ?? target;
    }
  };
}

/** The controller keeps this far from everything, so its characters start that much higher. */
const CONTROLLER_GAP = 0.01;

/** For boxes of one size. `up` is 1 or -1 along z. */
export function createRapierMover(
  grid: RapierGrid,
  sides: Triple,
  up: number,
  stepHeight: number,
): (moves: Float64Array, position: Float64Array, ground: Int32Array) => void {
  const { collider, move, place } = createStandIn(grid, sides);
  const controller = grid.world.createCharacterController(CONTROLLER_GAP);
  controller.setUp(vector(0, 0, up));
  controller.enableAutostep(stepHeight + 2 * CONTROLLER_GAP, CONTROLLER_GAP, false);
  controller.disableSnapToGround();
  const made = vector();
  return (moves, position, ground) => {
    for (let index = 0, at = 0; at < moves.length; index++, at += SWEEP_NUMBERS) {
      place(moves, at, up * CONTROLLER_GAP);
      controller.computeColliderMovement(collider, move);
      controller.computedMovement(made);
      position[3 * index] = moves[at] + made.x;
      position[3 * index + 1] = moves[at + 1] + made.y;
      position[3 * index + 2] = moves[at + 2] + made.z;
      ground[index] = controller.computedGrounded() ? 0 : -1;
    }
  };
}

/**
 * Cuboids without rigid bodies, which Rapier moves fastest and never tests against each other. `move` takes four numbers
 * for each in both arrays, and gives the index and the distance of what a ray then hits.
 */
export function createRapierCrowd(rapier: Rapier, count: number, [x, y, z]: Triple) {
  const world = new rapier.World(vector());
  const colliders = Array.from({ length: count }, () =>
    world.createCollider(rapier.ColliderDesc.cuboid(x / 2, y / 2, z / 2)),
  );
  const indices = new Map(colliders.map(({ handle }, index) => [handle, index]));
  const [translation, rotation] = [vector(), { ...vector(), w: 1 }];
  function move(positions: Float32Array, rotations: Float32Array, ray: Float64Array): number[] {
    for (let index = 0, at = 0; index < count; index++, at += 4) {
      translation.x = positions[at];
      translation.y = positions[at + 1];
      translation.z = positions[at + 2];
      rotation.x = rotations[at];
      rotation.y = rotations[at + 1];
      rotation.z = rotations[at + 2];
      rotation.w = rotations[at + 3];
      colliders[index].setTranslation(translation);
      colliders[index].setRotation(rotation);
    }
    world.step();
    const hit = world.castRay(
      { origin: vector(ray[0], ray[1], ray[2]), dir: vector(ray[4], ray[5], ray[6]) },
      ray[3],
      true,
    );
    return hit === null ? [-1, Infinity] : [indices.get(hit.collider.handle) as number, hit.timeOfImpact];
  }
  return { move, free: () => world.free() };
}
