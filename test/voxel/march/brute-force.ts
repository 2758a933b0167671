// The plainest ray caster: single steps through a map of voxels, in f64.
import { VoxelScene } from 'kinevox/voxel';
import { expect } from 'vitest';

const AXES = [0, 1, 2];
export const MISS = { grid: -1, t: Infinity, cell: [0, 0, 0], normal: [0, 0, 0], color: 0 };

/** A scene, and beside it each grid's voxels in a map. */
export class World {
  scene = new VoxelScene();
  grids = [];

  /** `storage` is that of every grid, or 'mixed' for each in turn. */
  constructor(storage = 'dense') {
    this.storage = storage;
  }

  addGrid(pool) {
    const inTurn = this.scene.grids.length % 2 ? 'dense' : 'sparse';
    return this.scene.addGrid({ ...pool, storage: this.storage === 'mixed' ? inTurn : this.storage });
  }

  /** `voxels` are [x, y, z, color]. */
  add(pool, voxels, pose = {}) {
    const grid = this.addGrid(pool);
    grid.setPose(pose);
    grid.setVoxels(
      Int32Array.from(voxels.flatMap((voxel) => voxel.slice(0, 3))),
      Uint32Array.from(voxels, (voxel) => voxel[3]),
    );
    return this.track(grid);
  }

  /** Reads a grid's voxels afresh. */
  track(grid) {
    const entry = { grid, colors: new Map(), cells: [], min: AXES.map(() => Infinity), max: AXES.map(() => -Infinity) };
    grid.forEachVoxel((x, y, z, color) => {
      const cell = [x, y, z];
      entry.colors.set(String(cell), color);
      entry.cells.push(cell);
      for (const axis of AXES) {
        entry.min[axis] = Math.min(entry.min[axis], cell[axis]);
        entry.max[axis] = Math.max(entry.max[axis], cell[axis]);
      }
    });
    this.grids = [...this.grids.filter((other) => other.grid !== grid), entry].sort((a, b) => a.grid.id - b.grid.id);
    return grid;
  }

  /** The hit of a ray of 8 numbers. */
  cast(ray, layers = -1) {
    const [origin, maxDistance, direction] = [ray.slice(0, 3), ray[3], ray.slice(4, 7)];
    let best = MISS;
    for (const entry of this.grids) {
      if ((entry.grid.layers & layers) === 0) continue;
      const { rotation, voxelSize } = entry.grid.pose;
      const hit = walk(entry, entry.grid.worldToGrid(origin), turnBack(rotation, direction));
      const t = hit?.time * Math.hypot(...direction) * voxelSize;
      if (t <= maxDistance && t < best.t) best = { ...hit.fields, grid: entry.grid.id, t };
    }
    return best;
  }
}

function turnBack([x, y, z, w], vector) {
  const cross = ([a, b, c]) => [z * b - y * c, x * c - z * a, y * a - x * b];
  const once = cross(vector);
  const twice = cross(once);
  return vector.map((value, axis) => value + 2 * (w * once[axis] + twice[axis]));
}

function walk({ colors, min, max }, origin, direction) {
  const cell = origin.map((value) => Math.floor(value) + 0);
  const isPast = (axis) =>
    (direction[axis] >= 0 && cell[axis] > max[axis]) || (direction[axis] <= 0 && cell[axis] < min[axis]);
  const isWithin = (axis) => cell[axis] >= min[axis] && cell[axis] <= max[axis];
  const crossing = (axis) =>
    direction[axis] === 0 ? Infinity : (cell[axis] + Number(direction[axis] > 0) - origin[axis]) / direction[axis];
  let [time, axis] = [0, -1];
  while (!AXES.some(isPast)) {
    const color = AXES.every(isWithin) ? colors.get(String(cell)) : undefined;
    if (color !== undefined) {
      const normal = AXES.map((each) => (each === axis ? -Math.sign(direction[axis]) : 0));
      return { time: time + 0, fields: { cell, normal, color } };
    }
    const [x, y, z] = [crossing(0), crossing(1), crossing(2)];
    axis = x < y && x < z ? 0 : y < z ? 1 : 2;
    time = Math.min(x, y, z);
    cell[axis] += Math.sign(direction[axis]);
  }
  return undefined;
}

export function hitAt({ grid, t, cell, normal, color }, index) {
  const three = (array) => [...array.subarray(3 * index, 3 * index + 3)];
  return { grid: grid[index], t: t[index], cell: three(cell), normal: three(normal), color: color[index] };
}

function isSameHit(actual, expected, tolerance) {
  const isNear =
    actual.t === Math.fround(expected.t) || Math.abs(actual.t - expected.t) <= tolerance * (1 + expected.t);
  const fields = ({ grid, cell, normal, color }) => String([grid, cell, normal, color]);
  return isNear && actual.t < Infinity === expected.t < Infinity && fields(actual) === fields(expected);
}

/** Fails on more than `allowed` hits that differ in anything but the rounding of t. */
export function expectHits(hits, expected, rays, { tolerance = 2e-7, allowed = 0 } = {}) {
  const wrong = expected
    .map((hit, index) => ({ ray: rays[index], actual: hitAt(hits, index), expected: hit }))
    .filter((pair) => !isSameHit(pair.actual, pair.expected, tolerance));
  expect(wrong.slice(allowed, allowed + 2)).toEqual([]);
}

export const countHits = (hits) => hits.filter((hit) => hit.grid >= 0).length;
