// Fills a box: a span of a grid, with the pose of the grid or of one of its instances. `at` is its first f64 in the heap.
import {
  BOX_ANCHOR,
  BOX_GRID_ID,
  BOX_HIGH,
  BOX_LOW,
  BOX_META_INDEX,
  BOX_POSITION,
  BOX_ROTATION,
  BOX_SPARSE_META,
  BOX_VOXEL_SIZE,
} from '../../../assembly/voxel/boxes/layout.js';
import type { Placement } from '../placement/poses.js';
import type { GridState } from '../storage/scene-state.js';
import type { Span } from './spans.js';

export function writePlacement(f64: Float64Array, at: number, grid: GridState, { id, pose }: Placement): void {
  for (let axis = 0; axis < 3; axis++) f64[at + BOX_POSITION + axis] = pose.position[axis];
  for (let part = 0; part < 4; part++) f64[at + BOX_ROTATION + part] = pose.rotation[part];
  f64[at + BOX_VOXEL_SIZE] = pose.voxelSize;
  f64[at + BOX_GRID_ID] = id;
  f64[at + BOX_META_INDEX] = grid.metaIndex;
  f64[at + BOX_SPARSE_META] = grid.privateMeta;
}

export function writeSpan(f64: Float64Array, at: number, { low, high, anchor }: Span): void {
  for (let axis = 0; axis < 3; axis++) {
    f64[at + BOX_LOW + axis] = low[axis];
    f64[at + BOX_HIGH + axis] = high[axis];
    f64[at + BOX_ANCHOR + axis] = anchor[axis];
  }
}
