import fc from 'fast-check';
import { Arena, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { guarded } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';
import { flat, randomCells, seededRandom, voxelsIn } from './generate.js';
import { chunkOf, expectWords, ReferenceGrid } from './reference.js';

const VSID = 2;
const ALL = voxelsIn([-3, -1, -257], [2, 2, 256]);
const SIDES = [0, 1, 2].flatMap((axis) => [-1, 1].map((step) => [0, 0, 0].with(axis, step)));

describe.each(['dense', 'sparse'])('a %s grid', (storage) => {
  /** Three chunks that touch, and one that is missing beside them. */
  function setUp(seed) {
    const random = seededRandom(seed);
    const options = { vsid: VSID, poolDims: [2, 1, 2], storage };
    const [grid, model] = [new VoxelScene().addGrid(options), new ReferenceGrid(options)];
    for (const index of [
      [0, 0, 0],
      [-1, 0, 0],
      [0, 0, -1],
    ]) {
      const cells = randomCells(random, VSID, { bareTops: true });
      grid.refreshChunk(index, chunkOf(cells));
      model.refresh(index, cells);
    }
    return { grid, model };
  }

  test('gives the colours of a list of voxels, in ordinary and arena arrays', () => {
    const arena = new Arena(1 << 20);
    const check = (seed) => {
      const { grid, model } = setUp(seed);
      const expected = Int32Array.from(ALL, (voxel) => (model.wordAt(voxel) ?? -1) % 2 ** 24);
      expectWords(grid.getVoxels(flat(ALL)), expected, 'the colours');
      arena.reset();
      const out = guarded(Int32Array, new Int32Array(ALL.length + 1).fill(7), arena);
      expectWords(grid.getVoxels(guarded(Int32Array, flat(ALL), arena).array, out.array), expected, 'out');
      expect(out.array.at(-1)).toBe(7);
      out.expectIntact();
      const xyz = flat(ALL);
      expectWords(grid.getVoxels(xyz, xyz.subarray(2 * ALL.length)), expected, 'out within xyz');
    };
    fc.assert(fc.property(fc.noShrink(fc.integer()), check), { seed: 1, numRuns: 4 });
  });

  test('visits just the voxels that have air beside them, across chunks', () => {
    const check = (seed) => {
      const { grid, model } = setUp(seed);
      grid.fillBox([-2, 0, 0], [1, 1, 3], 9);
      grid.fillBox([0, 0, -3], [1, 1, -1], 9);
      model.set(voxelsIn([-2, 0, 0], [1, 1, 3]), Array(32).fill(9));
      model.set(voxelsIn([0, 0, -3], [1, 1, -1]), Array(12).fill(9));
      const visited = [];
      grid.forEachVoxel((...voxel) => visited.push(String(voxel)), { surfaceOnly: true });
      const isAir = (voxel) => model.wordAt(voxel) === undefined;
      const isOpen = (voxel) => SIDES.some((side) => isAir(voxel.map((value, axis) => value + side[axis])));
      const surface = ALL.filter((voxel) => !isAir(voxel) && isOpen(voxel));
      expect(visited.sort()).toEqual(surface.map((voxel) => String([...voxel, model.wordAt(voxel) % 2 ** 24])).sort());
    };
    fc.assert(fc.property(fc.noShrink(fc.integer()), check), { seed: 2, numRuns: 3 });
  });

  test('leaves out the inside of a cube that spans eight chunks', () => {
    const grid = new VoxelScene().addGrid({ vsid: 128, poolDims: [2, 2, 2], storage });
    grid.fillBox([-10, -10, -10], [9, 9, 9], 1);
    let count = 0;
    grid.forEachVoxel(() => count++, { surfaceOnly: true });
    expect(count).toBe(20 ** 3 - 18 ** 3);
  });

  test('refuses a wrong list, a small out and a wrong option', () => {
    const { grid } = setUp(1);
    expect(() => grid.getVoxels([1, 2, 3])).toThrow(TypeError);
    expect(() => grid.getVoxels(new Int32Array(4))).toThrow('xyz.length must be a multiple of 3, got 4');
    expect(thrownBy(() => grid.getVoxels(new Int32Array(6), new Int32Array(1)))).toBeInstanceOf(RangeError);
    expect(() => grid.forEachVoxel(() => {}, { surfaceOnly: 1 })).toThrow('surfaceOnly');
    expect([...grid.getVoxels(Int32Array.of(-(2 ** 31), -(2 ** 31), -(2 ** 31)))]).toEqual([-1]);
  });
});
