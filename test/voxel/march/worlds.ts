// Seeded scenes and rays, for the tests of both back ends.
import { integerIn, pick, randomCells } from '../generate.js';
import { chunkOf } from '../reference.js';
import { World } from './brute-force.js';

export const ray = (origin, direction, maxDistance = Infinity) => [...origin, maxDistance, ...direction, 0];
const triple = (make) => [0, 1, 2].map((axis) => make(axis));
const spread = (random, size) => (2 * random() - 1) * size;

/** Clumps of voxels in a few chunks of a range that is larger than the pool, so that rays cross aliased slots. */
function clumps(random, { vsid, poolDims }) {
  const sizes = [vsid, vsid, 256];
  const owners = new Map();
  const voxels = [];
  for (let clump = integerIn(random, 4, 30); clump > 0; clump--) {
    const middle = triple((axis) => Math.round(spread(random, Math.min(sizes[axis] * poolDims[axis], 140))));
    const radius = integerIn(random, 0, 5);
    for (let count = integerIn(random, 1, 200); count > 0; count--) {
      const voxel = middle.map((value) => value + integerIn(random, -radius, radius));
      const chunk = voxel.map((value, axis) => Math.floor(value / sizes[axis]));
      const slot = String(chunk.map((value, axis) => value & (poolDims[axis] - 1)));
      if (!owners.has(slot)) owners.set(slot, String(chunk));
      if (owners.get(slot) === String(chunk)) voxels.push([...voxel, integerIn(random, 0, 0xffffff)]);
    }
  }
  return voxels;
}

function randomPool(random) {
  const vsid = pick(random, [1, 2, 4, 8, 16, 32, 64, 128, 256]);
  const sides = [1, 2, 4, 8, 32].filter((side) => side * vsid <= 256);
  return { vsid, poolDims: [pick(random, sides), pick(random, sides), pick(random, [1, 2])] };
}

export function randomPose(random) {
  const rotation = [0, 0, 0, 0].map(() => spread(random, 1));
  return { position: triple(() => spread(random, 60)), rotation, voxelSize: 0.4 + 1.5 * random() };
}

/** A pose under which round numbers stay round. */
export function roundPose(random) {
  const rotation = pick(random, [
    [0, 0, 0, 1],
    [1, 0, 0, 0],
    [0.5, 0.5, 0.5, 0.5],
    [0.5, -0.5, 0.5, 0.5],
  ]);
  return { position: triple(() => integerIn(random, -80, 80) / 2), rotation, voxelSize: pick(random, [0.5, 1, 1, 2]) };
}

/** One to three grids of clumps, and at times one of whole columns, whose voxels borrow their colours. */
export function randomWorld(random, makePose = () => ({}), storage = 'dense') {
  const world = new World(storage);
  for (let count = integerIn(random, 1, 3); count > 0; count--) {
    const pool = randomPool(random);
    world.add(pool, clumps(random, pool), makePose(random));
  }
  if (random() < 0.4) {
    const grid = world.addGrid({ vsid: 4, poolDims: [2, 1, 1] });
    grid.setPose(makePose(random));
    for (const x of [-1, 2]) grid.refreshChunk([x, 0, -1], chunkOf(randomCells(random, 4, { bareTops: true })));
    world.track(grid);
  }
  return world;
}

function voxelCorner(random, world) {
  const { grid, cells } = pick(
    random,
    world.grids.filter((entry) => entry.cells.length > 0),
  );
  return grid.gridToWorld(pick(random, cells));
}

/** Aimed near voxels, with numbers that an f32 holds. */
export function randomRays(random, world, count) {
  return Array.from({ length: count }, () => {
    const target = voxelCorner(random, world).map((value) => value + spread(random, 2));
    const distance = pick(random, [3, 30, 200]);
    const origin = target.map((value) => value + spread(random, distance));
    const length = pick(random, [1, 0.003, 700]);
    const direction = triple((axis) => (target[axis] - origin[axis]) * length);
    return ray(origin, direction, pick(random, [Infinity, Infinity, 2 * distance * random()])).map(Math.fround);
  });
}

/** Along axes and diagonals, from and through corners, edges and faces of voxels: nearly every step is a tie. */
export function awkwardRays(random, world, count) {
  return Array.from({ length: count }, () => {
    const direction = triple(() => pick(random, [0, -0, 0, 1, -1, 1, -1, 2, -2, 3, -3, 5, -7]));
    if (direction.every((value) => value === 0)) direction[integerIn(random, 0, 2)] = pick(random, [1, -1]);
    const through = voxelCorner(random, world).map((value) => value + pick(random, [0, 0, 1, 1, 0.5, -1, 2]));
    const back = pick(random, [0, 0, 0.5, 1, 2, 7, 30]);
    return ray(
      triple((axis) => through[axis] - back * direction[axis] || pick(random, [0, -0])),
      direction,
    );
  });
}
