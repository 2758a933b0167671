// The ways in which the camera can move. The panel offers whatever is listed here.
import type { Motion } from './controls.js';
import type { Stage } from './stage.js';
import type { Viewpoint } from './viewpoint.js';
import { walk } from './walking.js';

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

export const CAMERA_MODES: Record<string, CameraMode<Stage>> = { ...AERIAL_MODES, Walk: walk };
