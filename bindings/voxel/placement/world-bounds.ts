import { include, nowhere } from '../geometry/bounds.js';
import type { Grid } from '../grid.js';
import type { Triple } from '../types.js';
import type { GridInstance } from './instance.js';

/** A box in the world, as `frameBox` takes it. */
export interface WorldBounds {
  min: Triple;
  max: Triple;
}

/** The eight corners of the box around a grid's voxels, or none. */
function cornersOf(grid: Grid): Triple[] {
  const cells = nowhere();
  grid.forEachVoxel((x, y, z) => include(cells, x, y, z), { surfaceOnly: true });
  return Array.from({ length: cells.min[0] === Infinity ? 0 : 8 }, (_, corner) => {
    return cells.min.map((first, axis) => (corner & (1 << axis) ? cells.max[axis] + 1 : first)) as Triple;
  });
}

export function findWorldBounds(placed: (Grid | GridInstance)[], layers: number): WorldBounds | undefined {
  const bounds = nowhere();
  const corners = new Map<Grid, Triple[]>();
  for (const each of placed.filter((candidate) => candidate.layers & layers)) {
    const grid = 'grid' in each ? each.grid : each;
    const own = corners.get(grid) ?? cornersOf(grid);
    corners.set(grid, own);
    for (const corner of own) include(bounds, ...each.gridToWorld(corner));
  }
  return bounds.min[0] === Infinity ? undefined : bounds;
}
