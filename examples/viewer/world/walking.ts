// The camera on foot: where its walker is set down, and how one that fell off the world comes back.
import { type Camera, pixelRay, type VoxelScene } from 'kinevox/voxel';
import { vec3n } from 'wgpu-matrix';
import type { Motion } from './controls.js';
import { SOLID_LAYERS } from './debris.js';
import type { Stage } from './stage.js';
import type { Viewpoint } from './viewpoint.js';
import { Walker } from './walker.js';

/** A walker looks this far ahead, so the ground is streamed, and later orbited, close by. */
const SIGHT_DISTANCE = 16;
/** It looks down by the first of these, in radians, at which enough of the picture is not sky. */
const PITCHES = [0.2, 0.6, 1, 1.4];
const ENOUGH_IN_VIEW = 0.1;
const COMPASS_POINTS = 8;
/** Rays along a side of the picture, to find a place to stand and to judge a view. Odd, so that one is in the middle. */
const [SEARCH_RAYS, GLANCE_RAYS] = [63, 9];

const walkers = new WeakMap<Viewpoint, Walker>();

/** The points that a square of rays through the picture hits, those nearest to its middle first. */
function pointsInView(scene: VoxelScene, camera: Camera, side: number): number[][] {
  const pixels = Array.from({ length: side * side }, (_, at) => [(at % side) + 0.5, Math.floor(at / side) + 0.5]);
  const offCenter = ([x, y]: number[]) => Math.hypot(x - side / 2, y - side / 2);
  const rays = pixels
    .sort((a, b) => offCenter(a) - offCenter(b))
    .map(([x, y]) => [...pixelRay(camera, { width: side, height: side }, x, y)]);
  const { t } = scene.raycast(Float64Array.from(rays.flat()), undefined, SOLID_LAYERS);
  const pointOn = (ray: number[], distance: number): number[] =>
    vec3n.addScaled(ray.slice(0, 3), vec3n.normalize(ray.slice(4, 7)), distance);
  return [...t.keys()].filter((at) => t[at] < Infinity).map((at) => pointOn(rays[at], t[at]));
}

/** Looks from the walker's eye, and turns as little as it takes to see more than sky. */
function faceSomething(view: Viewpoint, walker: Walker, scene: VoxelScene): void {
  view.distance = Math.min(view.distance, SIGHT_DISTANCE);
  for (const pitch of PITCHES) {
    for (let point = 0; point < COMPASS_POINTS; point++) {
      view.turn(0, pitch - view.pitch);
      view.eye = walker.eye;
      if (pointsInView(scene, view.camera, GLANCE_RAYS).length >= ENOUGH_IN_VIEW * GLANCE_RAYS ** 2) return;
      view.turn((2 * Math.PI) / COMPASS_POINTS, 0);
    }
  }
  // Nothing has been streamed yet.
  view.turn(0, PITCHES[0] - view.pitch);
}

/** On what the camera sees, or else on what the stage's first camera does. */
function setDown(view: Viewpoint, stage: Stage): Walker {
  const { scene } = stage;
  const seenBy = (camera: Camera) => pointsInView(scene, camera, SEARCH_RAYS).at(0);
  const point = seenBy(view.camera) ?? seenBy(stage.home(1)) ?? view.target;
  const walker = new Walker(scene, view.up, point);
  walkers.set(view, walker);
  faceSomething(view, walker, scene);
  return walker;
}

/** The walker of a camera that is still where it walked to. */
export function walkerOf(view: Viewpoint): Walker | undefined {
  const walker = walkers.get(view);
  return walker && vec3n.distance(walker.eye, view.eye) < 1e-3 ? walker : undefined;
}

export function walk(view: Viewpoint, { turn, tilt, ahead, left, rise, seconds }: Motion, stage: Stage): void {
  let walker = walkerOf(view) ?? setDown(view, stage);
  view.turn(turn, tilt);
  const excess = Math.max(1, Math.hypot(ahead, left));
  walker.advance(view.heading(ahead / excess, left / excess), rise > 0, seconds);
  if (walker.isLost) {
    if (walker.goBack()) faceSomething(view, walker, stage.scene);
    else walker = setDown(view, stage);
  }
  view.eye = walker.eye;
}
