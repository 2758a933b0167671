import { readGridStaticMeta, VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { flat, groundCells, integerIn, pick, seededRandom } from './generate.js';
import { chunkOf, expectWords, pyramidWords, slotOf } from './reference.js';

const SIDES = [1, 2, 4, 8, 32];
const POOLS = [
  ...SIDES.flatMap((x) => SIDES.flatMap((y) => SIDES.map((z) => [x, y, z]))),
  ...[
    [64, 64, 16],
    [64, 8, 2],
    [64, 4, 2],
    [64, 64, 1],
    [128, 4, 4],
    [256, 2, 8],
    [512, 2, 2],
    [16, 16, 16],
    [1, 1, 4096],
  ],
];

test('the pyramid and the box follow single chunks and large edits, in pools of every shape', () => {
  const random = seededRandom(1);
  const scene = new VoxelScene();
  const chunk = chunkOf(groundCells(1, 3, 1));
  for (const poolDims of POOLS) {
    const grid = scene.addGrid({ vsid: 1, poolDims });
    const neighbour = scene.addGrid({ vsid: 1, poolDims: [1, 1, 1] });
    neighbour.refreshChunk([0, 0, 0], chunk);
    const resident = new Map();
    const randomIndex = () => poolDims.map((side) => integerIn(random, -side, -1));
    const voxelsOf = (indices) => flat(indices.map(([x, y, z]) => [x, y, 256 * z]));
    const expectState = (filled = [...resident.values()]) => {
      const expected = Uint32Array.from([...pyramidWords(poolDims, filled), 1]);
      expectWords(scene.buffers.chunkOccupancy, expected, `the pyramid of ${poolDims}`);
      const along = (axis) => [...resident.values()].map((index) => index[axis]);
      const { aabbMin, aabbMax } = readGridStaticMeta(scene.buffers.staticMeta);
      expect(aabbMin).toEqual([0, 1, 2].map((axis) => Math.min(2 ** 31 - 1, ...along(axis))));
      expect(aabbMax).toEqual([0, 1, 2].map((axis) => Math.max(-(2 ** 31), ...along(axis))));
    };

    const indices = Array.from({ length: 60 }, randomIndex);
    grid.setVoxels(voxelsOf(indices), new Uint32Array(indices.length));
    for (const index of indices) resident.set(slotOf(poolDims, index), index);
    expectState();
    const kept = [...resident.values()].slice(0, 3);
    grid.clearVoxels(voxelsOf([...resident.values()].slice(3)));
    expectState(kept);

    for (const index of resident.values()) grid.evictChunk(index);
    resident.clear();
    expectState();
    for (let step = 0; step < 24; step++) {
      const isEviction = resident.size > 0 && random() < 0.45;
      const index = isEviction
        ? pick(random, [...resident.values()])
        : randomIndex().map((value, axis) => value + poolDims[axis] * integerIn(random, 0, 1));
      if (isEviction) {
        grid.evictChunk(index);
        resident.delete(slotOf(poolDims, index));
      } else {
        grid.refreshChunk(index, chunk);
        resident.set(slotOf(poolDims, index), index);
      }
      expectState();
    }
    scene.removeGrid(grid);
    scene.removeGrid(neighbour);
  }
}, 60_000);
