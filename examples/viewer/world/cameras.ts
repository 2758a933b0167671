// The ways in which the camera can move. The panel offers whatever is listed here.
import { pixelRay } from 'kinevox/voxel';
import { vec3n } from 'wgpu-matrix';
import type { Motion } from './controls.js';
import { SOLID_LAYERS } from './debris.js';
import type { Stage } from './stage.js';
import type { Viewpoint } from './viewpoint.js';
import { Walker } from './walker.js';

/** Called in every frame, also when the user does nothing. */
type CameraMode<Place> = (view: Viewpoint, motion: Motion, stage: Place) => void;
/** All that a camera in the air asks of a stage. */
type Airspace = Pick<Stage, 'isLandscape' | 'confine'>;

const MIN_DISTANCE = 2;
const MAX_ZOOM_OUT = 5;
/** Voxels a second, close up; and the share of the distance to the target that a second covers otherwise. */
const [MIN_SPEED, SPEED_PER_DISTANCE] = [20, 0.6];
/** Ground seen at a flatter angle than this would race away under the fingers. */
const MIN_GROUND_SINE = 0.35;

function travel(view: Viewpoint, motion: Motion, stage: Airspace, pitch: number): void {
  const step = Math.max(MIN_SPEED, view.distance * SPEED_PER_DISTANCE) * motion.seconds;
  view.move({ ahead: motion.ahead * step, pitch, left: motion.left * step, rise: motion.rise * step });

  // What lies at the target follows the fingers: along the ground of a landscape, or else across the picture.
  const pictureHeight = 2 * view.distance * Math.tan((view.fov * Math.PI) / 360);
  const [left, down] = [motion.panX * pictureHeight, motion.panY * pictureHeight];
  if (stage.isLandscape) view.move({ left, ahead: down / Math.max(MIN_GROUND_SINE, Math.sin(view.pitch)) });
  else view.move({ left, ahead: down, pitch: view.pitch - Math.PI / 2 });
  stage.confine(view);
}

/** A walker looks this far ahead and down, so the ground is streamed, and later orbited, close by. */
const WALKING_SIGHT = { distance: 16, pitch: 0.2 };
const walkers = new WeakMap<Viewpoint, Walker>();

/** Unless the camera is still where it walked to, it is set down on what it looks at. */
function walkerFor(view: Viewpoint, { scene }: Stage): Walker {
  const known = walkers.get(view);
  if (known && vec3n.distance(known.eye, view.eye) < 1e-3) return known;
  const [t] = scene.raycast(pixelRay(view.camera, { width: 2, height: 2 }, 1, 1), undefined, SOLID_LAYERS).t;
  const point = t === Infinity ? view.target : vec3n.lerp(view.eye, view.target, t / view.distance);
  const walker = new Walker(scene, view.up, point);
  walkers.set(view, walker);
  view.distance = Math.min(view.distance, WALKING_SIGHT.distance);
  view.turn(0, WALKING_SIGHT.pitch - view.pitch);
  return walker;
}

export const AERIAL_MODES: Record<string, CameraMode<Airspace>> = {
  Orbit(view, motion, stage) {
    view.turn(motion.turn, motion.tilt);
    const farthest = view.startDistance * MAX_ZOOM_OUT;
    view.distance = Math.min(farthest, Math.max(MIN_DISTANCE, view.distance * Math.exp(motion.zoom)));
    travel(view, motion, stage, 0);
  },

  Fly(view, motion, stage) {
    if (motion.turn !== 0 || motion.tilt !== 0) {
      const { eye } = view;
      view.turn(motion.turn, motion.tilt);
      view.eye = eye;
    }
    view.move({ ahead: -motion.zoom * view.distance, pitch: view.pitch });
    travel(view, motion, stage, view.pitch);
  },
};

export const CAMERA_MODES: Record<string, CameraMode<Stage>> = {
  ...AERIAL_MODES,

  Walk(view, { turn, tilt, ahead, left, rise, seconds }, stage) {
    const walker = walkerFor(view, stage);
    view.turn(turn, tilt);
    const excess = Math.max(1, Math.hypot(ahead, left));
    walker.advance(view.heading(ahead / excess, left / excess), rise > 0, seconds);
    view.eye = walker.eye;
  },
};
