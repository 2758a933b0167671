// Fills a box: a span of a grid, with the pose of the grid or of one of its instances.
import {
  BOX_ANCHOR,
  BOX_AXES,
  BOX_GRID_ID,
  BOX_HIGH,
  BOX_LOW,
  BOX_META_INDEX,
  BOX_NUMBERS,
  BOX_POSITION,
  BOX_SPARSE_META,
  BOX_TRANSFORMED,
  BOX_VOXEL_SIZE,
} from '../../../assembly/voxel/boxes/layout.js';
import type { Placement } from '../placement/poses.js';
import type { GridState } from '../storage/scene-state.js';
import type { GridPose } from '../types.js';
import type { BoxTree } from './box-tree.js';
import { BOUNDS_NUMBERS, HIGH, LAYERS, LINK_WORDS } from './nodes.js';
import type { Span } from './spans.js';

/** A quarter turn as a quaternion is off by rounding, which would tilt rays that run along an axis. */
const SNAP_TOLERANCE = 1e-14;
/** Room for rounding: a share of the half sides, and one of the distance from the world's origin. */
const SIDE_PADDING = 1.001;
const CENTER_PADDING = 1e-14;

/** The word of `chunkColorsBase` at which a sparse grid keeps its true meta. -1 for a dense grid. */
export function sparseMetaOf(grid: GridState): number {
  return grid.storage === 'sparse' ? grid.ranges.chunkColorsBase.start : -1;
}

/** One world coordinate of a point of the grid of the box at `at`. */
export function worldCoordinate(
  boxes: Float64Array,
  at: number,
  axis: number,
  x: number,
  y: number,
  z: number,
): number {
  const row = at + BOX_AXES + 3 * axis;
  const along = boxes[row] * x + boxes[row + 1] * y + boxes[row + 2] * z;
  return boxes[at + BOX_POSITION + axis] + along * boxes[at + BOX_VOXEL_SIZE];
}

/** The rows of the rotation matrix, which are the world's axes in the grid's frame. */
function writeAxes(boxes: Float64Array, at: number, [x, y, z, w]: GridPose['rotation']): void {
  boxes[at] = 1 - 2 * (y * y + z * z);
  boxes[at + 1] = 2 * (x * y - z * w);
  boxes[at + 2] = 2 * (x * z + y * w);
  boxes[at + 3] = 2 * (x * y + z * w);
  boxes[at + 4] = 1 - 2 * (x * x + z * z);
  boxes[at + 5] = 2 * (y * z - x * w);
  boxes[at + 6] = 2 * (x * z - y * w);
  boxes[at + 7] = 2 * (y * z + x * w);
  boxes[at + 8] = 1 - 2 * (x * x + y * y);
  for (let index = at; index < at + 9; index++) {
    if (Math.abs(boxes[index] - Math.round(boxes[index])) >= SNAP_TOLERANCE) return;
  }
  for (let index = at; index < at + 9; index++) boxes[index] = Math.round(boxes[index]);
}

function writeBounds({ boxes, bounds }: BoxTree, box: number, { low, high }: Span): void {
  const at = box * BOX_NUMBERS;
  const out = 2 * box * BOUNDS_NUMBERS;
  for (let axis = 0; axis < 3; axis++) {
    const center = worldCoordinate(
      boxes,
      at,
      axis,
      (low[0] + high[0]) / 2,
      (low[1] + high[1]) / 2,
      (low[2] + high[2]) / 2,
    );
    let half = 0;
    for (let side = 0; side < 3; side++) {
      half += (Math.abs(boxes[at + BOX_AXES + 3 * axis + side]) * (high[side] - low[side])) / 2;
    }
    half = half * boxes[at + BOX_VOXEL_SIZE] * SIDE_PADDING + Math.abs(center) * CENTER_PADDING;
    bounds[out + axis] = center - half;
    bounds[out + HIGH + axis] = center + half;
  }
}

/** Writes the box's numbers, and the bounds and layers of its leaf. */
export function fillBox(tree: BoxTree, box: number, grid: GridState, placement: Placement, span: Span): void {
  const { boxes } = tree;
  const at = box * BOX_NUMBERS;
  const { position, rotation, voxelSize } = placement.pose;
  for (let axis = 0; axis < 3; axis++) {
    boxes[at + BOX_POSITION + axis] = position[axis];
    boxes[at + BOX_LOW + axis] = span.low[axis];
    boxes[at + BOX_HIGH + axis] = span.high[axis];
    boxes[at + BOX_ANCHOR + axis] = span.anchor[axis];
  }
  writeAxes(boxes, at + BOX_AXES, rotation);
  boxes[at + BOX_VOXEL_SIZE] = voxelSize;
  boxes[at + BOX_TRANSFORMED] = Number(voxelSize !== 1 || rotation[0] !== 0 || rotation[1] !== 0 || rotation[2] !== 0);
  boxes[at + BOX_GRID_ID] = placement.id;
  boxes[at + BOX_META_INDEX] = grid.metaIndex;
  boxes[at + BOX_SPARSE_META] = sparseMetaOf(grid);
  tree.links[2 * box * LINK_WORDS + LAYERS] = placement.layers;
  writeBounds(tree, box, span);
}
