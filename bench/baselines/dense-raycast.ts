// fast-voxel-raycast over the fastest store that it can have: a dense array of the model's box. Its rays are
// clipped to that box, as ours are.
import type { Grid, Hits } from 'kinevox/voxel';
import { RAY_NUMBERS, type VoxelBox } from '../inputs/voxel-rays.js';

type Numbers = ArrayLike<number>;
export type FastVoxelRaycast = (
  getVoxel: (x: number, y: number, z: number) => number,
  origin: Numbers,
  direction: Numbers,
  maxDistance: number,
  position: Numbers,
  normal: Numbers,
) => number;

/** Keeps black apart from air. */
const SOLID = 0x1000000;
/** A clipped ray starts this far before the box, so that the peer sees the face through which it enters. */
const RUN_UP = 1e-3;

export interface DenseCaster {
  cast(rays: Float32Array): void;
  /** Works out cells and distances from the points of the last `cast`, which the peer leaves to its caller. */
  finish(rays: Float32Array, hits: Hits): void;
}

export function createDenseCaster(raycast: FastVoxelRaycast, grid: Grid, box: VoxelBox, count: number): DenseCaster {
  const [lowX, lowY, lowZ] = box.min;
  const [sideX, sideY, sideZ] = box.max.map((high, axis) => high + 1 - box.min[axis]);
  const indexOf = (x: number, y: number, z: number) => ((y - lowY) * sideX + x - lowX) * sideZ + z - lowZ;
  const dense = new Int32Array(sideX * sideY * sideZ);
  grid.forEachVoxel((x, y, z, color) => {
    dense[indexOf(x, y, z)] = SOLID | color;
  });
  const getVoxel = (x: number, y: number, z: number) =>
    (x - lowX) >>> 0 < sideX && (y - lowY) >>> 0 < sideY && (z - lowZ) >>> 0 < sideZ ? dense[indexOf(x, y, z)] : 0;

  const [origin, direction, position, normal] = Array.from({ length: 4 }, () => new Float64Array(3));
  const values = new Int32Array(count);
  const positions = new Float64Array(3 * count);
  const normals = new Int32Array(3 * count);
  return {
    cast(rays) {
      for (let index = 0, at = 0; index < count; index++, at += RAY_NUMBERS) {
        const perLength = 1 / Math.sqrt(rays[at + 4] ** 2 + rays[at + 5] ** 2 + rays[at + 6] ** 2);
        let enter = 0;
        let leave = rays[at + 3];
        for (let axis = 0; axis < 3; axis++) {
          direction[axis] = rays[at + 4 + axis] * perLength;
          const perPace = 1 / direction[axis];
          const toLow = (box.min[axis] - rays[at + axis]) * perPace;
          const toHigh = (box.max[axis] + 1 - rays[at + axis]) * perPace;
          enter = Math.max(enter, Math.min(toLow, toHigh) - RUN_UP);
          leave = Math.min(leave, Math.max(toLow, toHigh));
        }
        for (let axis = 0; axis < 3; axis++) origin[axis] = rays[at + axis] + enter * direction[axis];
        values[index] = enter > leave ? 0 : raycast(getVoxel, origin, direction, leave - enter, position, normal);
        for (let axis = 0; axis < 3; axis++) {
          positions[3 * index + axis] = position[axis];
          normals[3 * index + axis] = values[index] === 0 ? 0 : normal[axis];
        }
      }
    },
    finish(rays, hits) {
      hits.normal.set(normals);
      for (let index = 0; index < count; index++) {
        const isHit = values[index] !== 0;
        const point = positions.subarray(3 * index, 3 * index + 3);
        const way = point.map((value, axis) => value - rays[RAY_NUMBERS * index + axis]);
        hits.grid[index] = isHit ? grid.id : -1;
        hits.t[index] = isHit ? Math.hypot(...way) : Infinity;
        hits.color[index] = values[index] & ~SOLID;
        const cell = point.map((value, axis) => (isHit ? Math.floor(value - normals[3 * index + axis] / 2) : 0));
        hits.cell.set(cell, 3 * index);
      }
    },
  };
}
