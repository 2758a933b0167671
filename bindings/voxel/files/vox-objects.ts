// What a .vox file shows of a grid or a scene: grids, each turned by quarters and moved by whole voxels.
import { type Grid, poolOf } from '../grid.js';
import { gridToWorld, worldToGrid } from '../placement/poses.js';
import { VoxelScene } from '../scene.js';
import type { Pool } from '../storage/pool.js';
import type { GridPose, Triple } from '../types.js';
import type { Placement } from './vox-nodes.js';
import { nearestAxis, nearestTurn, turned } from './vox-turns.js';

export interface VoxObject extends Placement {
  pool: Pool;
  /** False if its pose is not one that the file can hold. */
  isExact: boolean;
}

/** Well above what a rotation in 32-bit floats is off by. */
const TOLERANCE = 1e-5;
// biome-ignore format: a table
const UNIT_VECTORS: Triple[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

const rotationOf = ({ rotation }: GridPose): GridPose => ({ position: [0, 0, 0], rotation, voxelSize: 1 });
const isClose = (a: number[], b: number[]) => a.every((value, at) => Math.abs(value - b[at]) < TOLERANCE);

/** `unit` is the world size of the file's voxels. */
function placeObject(pool: Pool, pose: GridPose, unit: number): VoxObject {
  const images = UNIT_VECTORS.map((axis) => gridToWorld(rotationOf(pose), axis));
  const turn = nearestTurn(images);
  const position = pose.position.map((value) => value / unit);
  const shift = position.map(Math.round) as Triple;
  const isTurnExact = images.every((image, axis) => isClose(image, turned(turn, UNIT_VECTORS[axis])));
  return { pool, ...turn, shift, isExact: isTurnExact && isClose([...position, pose.voxelSize / unit], [...shift, 1]) };
}

/** A grid alone keeps its own coordinates. `up` is the axis of the objects that lies nearest to the scene's. */
export function objectsOf(source: Grid | VoxelScene): { objects: VoxObject[]; up: Triple } {
  if (!(source instanceof VoxelScene)) {
    const pool = poolOf('grid', source);
    const up = source.sceneUp ? nearestAxis(worldToGrid(rotationOf(pool.pose), [...source.sceneUp])) : UNIT_VECTORS[2];
    return { objects: [{ pool, axes: [0, 1, 2], signs: [1, 1, 1], shift: [0, 0, 0], isExact: true }], up };
  }
  const shown = [...source.grids, ...source.instances].filter(({ layers }) => layers !== 0);
  const unit = shown.at(0)?.pose.voxelSize ?? 1;
  const objects = shown.map((each) => placeObject(poolOf('grid', 'grid' in each ? each.grid : each), each.pose, unit));
  return { objects, up: nearestAxis(source.up ?? UNIT_VECTORS[2]) };
}
