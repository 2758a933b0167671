// voxel-aabb-sweep at its best: one flat bitmap with no test of bounds, and objects that are used again.
import type { Grid, OwnedSweepHits } from 'kinevox/voxel';
import { MAP_SIDE, SWEEP_NUMBERS } from '../inputs/players.js';

export type AabbSweep = (
  getVoxel: (x: number, y: number, z: number) => number,
  box: { base: number[]; max: number[] },
  move: number[],
  onContact: (distance: number, axis: number, direction: number) => boolean,
  noTranslate: boolean,
) => number;

/** The bitmap has 128 layers, of which this many lie below z = 0. */
const MARGIN = 16;

/** It finds `t` and `normal`, and neither the voxel nor its colour. */
export function createPeerSweeper(sweep: AabbSweep, grid: Grid): (sweeps: Float64Array, hits: OwnedSweepHits) => void {
  const bitmap = new Int32Array(4 * MAP_SIDE * MAP_SIDE);
  grid.forEachVoxel((x, y, z) => {
    bitmap[(y << 11) | (x << 2) | ((z + MARGIN) >> 5)] |= 1 << (z + MARGIN);
  });
  const getVoxel = (x: number, y: number, z: number) =>
    (bitmap[(y << 11) | (x << 2) | ((z + MARGIN) >> 5)] >> (z + MARGIN)) & 1;
  const [base, max, move] = [0, 1, 2].map(() => [0.5, 0.5, 0.5]);
  const box = { base, max };

  return (sweeps, { t, normal }) => {
    let index = 0;
    function onContact(distance: number, axis: number, direction: number): boolean {
      t[index] = distance;
      normal[3 * index + axis] = -direction;
      return true;
    }
    t.fill(Infinity);
    normal.fill(0);
    for (let at = 0; at < sweeps.length; index++, at += SWEEP_NUMBERS) {
      for (let axis = 0; axis < 3; axis++) {
        base[axis] = sweeps[at + axis];
        max[axis] = sweeps[at + 3 + axis];
        move[axis] = sweeps[at + 6 + axis];
      }
      sweep(getVoxel, box, move, onContact, true);
    }
  };
}
