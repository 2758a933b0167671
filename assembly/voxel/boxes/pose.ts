// What follows from the pose of a box: its axes, and the bounds of its leaf.
import { later, sooner } from '../query/lanes';
import {
  BOX_AXES,
  BOX_HIGH,
  BOX_LOW,
  BOX_POSITION,
  BOX_ROTATION,
  BOX_TRANSFORMED,
  BOX_VOXEL_SIZE,
  NODE_HIGH,
  NODE_LOW,
} from './layout';

/** A quarter turn as a quaternion is off by rounding, which would tilt rays that run along an axis. */
const SNAP_TOLERANCE: f64 = 1e-14;
/** Room for rounding: a share of the half sides, and one of the distance from the world's origin. */
const SIDE_PADDING: f64 = 1.001;
const CENTER_PADDING: f64 = 1e-14;
/** Bounds end here, so that a pose whose numbers overflow cannot spoil the branches above it. */
const FARTHEST: f64 = 1e300;

// @inline
function numberOf(box: usize, index: i32): f64 {
  return load<f64>(box + 8 * index);
}

function snapQuarterTurns(axes: usize): void {
  for (let at = axes; at < axes + 72; at += 8) {
    if (abs(load<f64>(at) - nearest(load<f64>(at))) >= SNAP_TOLERANCE) return;
  }
  for (let at = axes; at < axes + 72; at += 8) store<f64>(at, nearest(load<f64>(at)));
}

/** The rows of the rotation matrix are the world's axes in the grid's frame. */
export function findAxes(box: usize): void {
  const x = numberOf(box, BOX_ROTATION);
  const y = numberOf(box, BOX_ROTATION + 1);
  const z = numberOf(box, BOX_ROTATION + 2);
  const w = numberOf(box, BOX_ROTATION + 3);
  const axes = box + 8 * BOX_AXES;
  store<f64>(axes, 1 - 2 * (y * y + z * z));
  store<f64>(axes, 2 * (x * y - z * w), 8);
  store<f64>(axes, 2 * (x * z + y * w), 16);
  store<f64>(axes, 2 * (x * y + z * w), 24);
  store<f64>(axes, 1 - 2 * (x * x + z * z), 32);
  store<f64>(axes, 2 * (y * z - x * w), 40);
  store<f64>(axes, 2 * (x * z - y * w), 48);
  store<f64>(axes, 2 * (y * z + x * w), 56);
  store<f64>(axes, 1 - 2 * (x * x + y * y), 64);
  snapQuarterTurns(axes);
  const isTransformed = numberOf(box, BOX_VOXEL_SIZE) !== 1 || x !== 0 || y !== 0 || z !== 0;
  store<f64>(box, f64(isTransformed), 8 * BOX_TRANSFORMED);
}

/** `leaf` is the address of the node. */
export function findBounds(box: usize, leaf: usize): void {
  const size = numberOf(box, BOX_VOXEL_SIZE);
  for (let axis = 0; axis < 3; axis++) {
    let doubledMiddle: f64 = 0;
    let side: f64 = 0;
    for (let along = 0; along < 3; along++) {
      const part = numberOf(box, BOX_AXES + 3 * axis + along);
      doubledMiddle += part * (numberOf(box, BOX_HIGH + along) + numberOf(box, BOX_LOW + along));
      side += abs(part) * (numberOf(box, BOX_HIGH + along) - numberOf(box, BOX_LOW + along));
    }
    const center = numberOf(box, BOX_POSITION + axis) + 0.5 * doubledMiddle * size;
    const half = 0.5 * side * size * SIDE_PADDING + abs(center) * CENTER_PADDING;
    store<f64>(leaf + 8 * axis, sooner(later(-FARTHEST, center - half), FARTHEST), NODE_LOW);
    store<f64>(leaf + 8 * axis, later(sooner(FARTHEST, center + half), -FARTHEST), NODE_HIGH);
  }
}
