// The table of boxes that rays are tested against: where each grid's chunks lie, and how the grid is posed.
import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import {
  BOX_AXES,
  BOX_GRID_ID,
  BOX_HIGH,
  BOX_LOW,
  BOX_META_INDEX,
  BOX_NUMBERS,
  BOX_POSITION,
  BOX_TRANSFORMED,
  BOX_VOXEL_SIZE,
} from '../../../assembly/voxel/march/layout.js';
import type { ChangeWatcher, GridState, SceneState } from '../storage/scene-state.js';
import type { GridPose, Triple } from '../types.js';
import { type BoxTree, buildBoxTree } from './box-tree.js';

/**
 * A grid whose chunks lie further apart than this many voxels gets several boxes. That bounds the steps of a ray,
 * and keeps the coordinates within a box exact in f32.
 */
const MAX_BOX_SIDE = 65536;
/** A quarter turn as a quaternion is off by rounding, which would tilt rays that run along an axis. */
const SNAP_TOLERANCE = 1e-14;

/** Inclusive, in chunk indices. */
interface Span {
  min: Triple;
  max: Triple;
}

interface Table {
  tree: BoxTree;
  poseVersion: number;
  /** Each grid's AABB when the table was made, and its boxes. */
  grids: Map<GridState, { whole: Span; parts: Span[] }>;
  /** Only while some grid has several boxes, which can change while its AABB does not. */
  watcher: ChangeWatcher | undefined;
}

const tables = /* @__PURE__ */ new WeakMap<SceneState, Table>();

function chunkSide(grid: GridState, axis: number): number {
  return axis === 2 ? CHUNK_HEIGHT : grid.meta.vsid;
}

function overlongAxis(grid: GridState, { min, max }: Span): number {
  return min.findIndex((low, axis) => (max[axis] - low + 1) * chunkSide(grid, axis) > MAX_BOX_SIDE);
}

/** Halves the chunks' box until every part is short enough. */
function cluster(grid: GridState, chunks: Triple[]): Span[] {
  const span: Span = { min: [...chunks[0]], max: [...chunks[0]] };
  for (const chunk of chunks) {
    for (let axis = 0; axis < 3; axis++) {
      span.min[axis] = Math.min(span.min[axis], chunk[axis]);
      span.max[axis] = Math.max(span.max[axis], chunk[axis]);
    }
  }
  const axis = overlongAxis(grid, span);
  if (axis < 0) return [span];
  const middle = (span.min[axis] + span.max[axis]) / 2;
  const lower = chunks.filter((chunk) => chunk[axis] <= middle);
  const upper = chunks.filter((chunk) => chunk[axis] > middle);
  return cluster(grid, lower).concat(cluster(grid, upper));
}

function partsOf(grid: GridState, whole: Span): Span[] {
  if (whole.min[0] > whole.max[0]) return [];
  return overlongAxis(grid, whole) < 0 ? [whole] : cluster(grid, grid.chunkIndices());
}

/** The rows of the rotation matrix, which are the world's axes in the grid's frame. */
function worldAxes([x, y, z, w]: GridPose['rotation']): number[] {
  // biome-ignore format: one row a line
  const rows = [
    1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w),
    2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w),
    2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y),
  ];
  const isSquare = rows.every((value) => Math.abs(value - Math.round(value)) < SNAP_TOLERANCE);
  return isSquare ? rows.map(Math.round) : rows;
}

function writeBox(boxes: Float64Array, at: number, grid: GridState, { min, max }: Span): void {
  const { position, rotation, voxelSize } = grid.pose;
  boxes.set(position, at + BOX_POSITION);
  boxes[at + BOX_VOXEL_SIZE] = voxelSize;
  boxes.set(worldAxes(rotation), at + BOX_AXES);
  boxes[at + BOX_TRANSFORMED] = Number(voxelSize !== 1 || rotation[0] !== 0 || rotation[1] !== 0 || rotation[2] !== 0);
  for (let axis = 0; axis < 3; axis++) {
    boxes[at + BOX_LOW + axis] = min[axis] * chunkSide(grid, axis);
    boxes[at + BOX_HIGH + axis] = (max[axis] + 1) * chunkSide(grid, axis);
  }
  boxes[at + BOX_GRID_ID] = grid.id;
  boxes[at + BOX_META_INDEX] = grid.metaIndex;
}

function hasAabb({ meta }: GridState, span: Span | undefined): boolean {
  if (span === undefined) return false;
  for (let axis = 0; axis < 3; axis++) {
    if (meta.aabbMin[axis] !== span.min[axis] || meta.aabbMax[axis] !== span.max[axis]) return false;
  }
  return true;
}

function slotsChanged(watcher: ChangeWatcher | undefined): boolean {
  let changed = false;
  watcher?.drain('slotChunkIdx', () => {
    changed = true;
  });
  return changed;
}

function buildTable(state: SceneState, previous: Table | undefined, keepsParts: boolean): Table {
  const grids: Table['grids'] = new Map();
  let count = 0;
  for (const grid of state.grids) {
    let known = keepsParts ? previous?.grids.get(grid) : undefined;
    if (known === undefined || !hasAabb(grid, known.whole)) {
      const whole: Span = { min: [...grid.meta.aabbMin], max: [...grid.meta.aabbMax] };
      known = { whole, parts: partsOf(grid, whole) };
    }
    grids.set(grid, known);
    count += known.parts.length;
  }
  const boxes = new Float64Array(count * BOX_NUMBERS);
  let index = 0;
  let isSplit = false;
  for (const [grid, { parts }] of grids) {
    for (const part of parts) writeBox(boxes, index++ * BOX_NUMBERS, grid, part);
    isSplit ||= parts.length > 1;
  }
  if (!isSplit) previous?.watcher?.release();
  const watcher = isSplit ? (previous?.watcher ?? state.watch()) : undefined;
  slotsChanged(watcher);
  return { tree: buildBoxTree(boxes), poseVersion: state.poseVersion, grids, watcher };
}

/** The same object is returned until a pose or a box changes. */
export function boxTreeOf(state: SceneState): BoxTree {
  let table = tables.get(state);
  const keepsParts = !slotsChanged(table?.watcher);
  let isFresh = keepsParts && table?.poseVersion === state.poseVersion;
  for (const grid of state.grids) isFresh &&= hasAabb(grid, table?.grids.get(grid)?.whole);
  if (table === undefined || !isFresh) {
    table = buildTable(state, table, keepsParts);
    tables.set(state, table);
  }
  return table.tree;
}
