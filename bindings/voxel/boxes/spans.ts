// The parts of a grid that rays are tested against. Most grids have one.
import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import type { GridState } from '../storage/scene-state.js';
import type { Triple } from '../types.js';

/**
 * A grid whose chunks lie further apart than this many voxels gets several boxes. That bounds the steps of a ray,
 * and keeps the coordinates within a box exact in f32.
 */
const MAX_BOX_SIDE = 65536;

/** Inclusive, in chunk indices. */
export interface Cluster {
  min: Triple;
  max: Triple;
}

/** In voxels of the grid. */
export interface Span {
  low: number[];
  /** Exclusive. */
  high: number[];
  /** The middle of its chunks, from which the shaders measure. It is the same in both stores, so they round alike. */
  anchor: number[];
}

function chunkSide(grid: GridState, axis: number): number {
  return axis === 2 ? CHUNK_HEIGHT : grid.meta.vsid;
}

function overlongAxis(grid: GridState, { min, max }: Cluster): number {
  return min.findIndex((low, axis) => (max[axis] - low + 1) * chunkSide(grid, axis) > MAX_BOX_SIDE);
}

/** Halves the chunks' box until every part is short enough. */
function divide(grid: GridState, chunks: Triple[]): Cluster[] {
  const cluster: Cluster = { min: [...chunks[0]], max: [...chunks[0]] };
  for (const chunk of chunks) {
    for (let axis = 0; axis < 3; axis++) {
      cluster.min[axis] = Math.min(cluster.min[axis], chunk[axis]);
      cluster.max[axis] = Math.max(cluster.max[axis], chunk[axis]);
    }
  }
  const axis = overlongAxis(grid, cluster);
  if (axis < 0) return [cluster];
  const middle = (cluster.min[axis] + cluster.max[axis]) / 2;
  const lower = chunks.filter((chunk) => chunk[axis] <= middle);
  const upper = chunks.filter((chunk) => chunk[axis] > middle);
  return divide(grid, lower).concat(divide(grid, upper));
}

/** They change only with the set of resident chunks. */
export function clustersOf(grid: GridState): Cluster[] {
  const whole: Cluster = { min: [...grid.meta.aabbMin], max: [...grid.meta.aabbMax] };
  if (whole.min[0] > whole.max[0]) return [];
  return overlongAxis(grid, whole) < 0 ? [whole] : divide(grid, grid.chunkIndices());
}

/** The clusters, cut down to where the grid has voxels. */
export function spansOf(grid: GridState, clusters: Cluster[]): Span[] {
  const solid = grid.solidBounds();
  if (solid === undefined) return [];
  const spans = clusters.map(({ min, max }) => ({
    low: min.map((first, axis) => Math.max(first * chunkSide(grid, axis), solid.min[axis])),
    high: max.map((last, axis) => Math.min((last + 1) * chunkSide(grid, axis), solid.max[axis] + 1)),
    anchor: min.map((first, axis) => Math.floor(((first + max[axis] + 1) * chunkSide(grid, axis)) / 2)),
  }));
  return spans.filter(({ low, high }) => low.every((first, axis) => first < high[axis]));
}

export function areSameSpans(spans: Span[], others: Span[]): boolean {
  const isSame = ({ low, high, anchor }: Span, other: Span) =>
    low.every((first, axis) => {
      return first === other.low[axis] && high[axis] === other.high[axis] && anchor[axis] === other.anchor[axis];
    });
  return spans.length === others.length && spans.every((span, index) => isSame(span, others[index]));
}
