import { Arena, poolSize, readVxl, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { terrainChunk } from '../../bench/inputs/voxel-chunks.js';
import { detached, guarded, shared } from '../support/arrays.js';
import { hasCorpus, readCorpus } from '../support/corpus.js';
import { thrownBy } from '../support/errors.js';
import {
  expectUnchanged,
  flat,
  groundCells,
  integerIn,
  Mirror,
  randomCells,
  STORAGES,
  seededRandom,
  snapshot,
  voxelsIn,
  voxelsInSphere,
} from './generate.js';
import { chunkOf, expectGrid, expectSameSlot, NEUTRAL, ReferenceGrid, residentWords } from './reference.js';

function setUpIn(storage, vsid, poolDims = [2, 2, 2]) {
  const scene = new VoxelScene();
  return { scene, grid: scene.addGrid({ vsid, poolDims, storage }), model: new ReferenceGrid({ vsid, poolDims }) };
}

const countVoxels = (grid) => {
  let count = 0;
  grid.forEachVoxel(() => count++);
  return count;
};

describe.each(STORAGES)('in a %s grid', (storage) => {
  const setUp = (...shape) => setUpIn(storage, ...shape);

  test('black is a colour, z = 255 can be carved, and the farthest coordinates work', () => {
    const { grid } = setUp(4);
    const voxels = [
      [0, 0, 255],
      [-(2 ** 30), 2 ** 30 - 1, -(2 ** 30)],
      [2 ** 30 - 1, -(2 ** 30), 2 ** 30 - 1],
    ];
    grid.setVoxels(flat(voxels), new Uint32Array(3));
    expect(voxels.map((voxel) => grid.getVoxel(...voxel))).toEqual([0, 0, 0]);
    grid.clearVoxels(flat(voxels));
    expect(countVoxels(grid)).toBe(0);
  });

  test('clearing a corner voxel colours its six neighbours, three of them in other chunks', () => {
    const { grid } = setUp(4);
    const indices = [
      [0, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
      [1, 1, 0],
    ];
    for (const [color, index] of indices.entries()) {
      const { solid, textured, colors } = chunkOf(groundCells(4, 0, NEUTRAL + color));
      grid.refreshChunk(
        index,
        index[2] === 0 ? { solid, textured, colors } : { solid, textured: textured.map((word) => word << 1), colors },
      );
    }
    grid.clearVoxels(Int32Array.of(3, 3, 255));
    expect(indices.map((index) => grid.getChunk(index).colors.length - 16)).toEqual([3, 1, 1, 1, 0]);
    expect(indices.map((index) => grid.isEdited(index))).toEqual([true, true, true, true, false]);
    expect([grid.getVoxel(4, 3, 255), grid.getVoxel(3, 4, 255), grid.getVoxel(3, 3, 256)]).toEqual([1, 2, 3]);
    grid.refreshChunk([0, 0, 0], grid.getChunk([0, 0, 0]));
    expect(grid.isEdited([0, 0, 0])).toBe(false);
  });

  test('clearing air, or where no chunk is resident, changes nothing', () => {
    const { scene, grid } = setUp(4);
    grid.refreshChunk([0, 0, 0], chunkOf(groundCells(4, 100, 1)));
    const mirror = new Mirror(scene);
    mirror.sync();
    grid.clearVoxels(Int32Array.of(0, 0, 99, 8, 0, 150, -1, 0, 150));
    grid.clearBox([-9, -9, -9], [9, 9, 99]);
    grid.fillSphere([0.5, 0.5, 0.5], 0.8, 1);
    grid.setVoxels(new Int32Array(0), new Uint32Array(0));
    expect([mirror.sync(), grid.isEdited([0, 0, 0]), grid.chunkCount]).toEqual([0, false, 1]);
  });

  test('a shape far larger than the pool clears what is there', () => {
    const { grid } = setUp(4);
    grid.fillBox([-3, -3, -3], [3, 3, 3], 1);
    grid.clearSphere([1e8, 0, 0], 1e8 - 0.5);
    expect(countVoxels(grid)).toBe(4 * 49);
    grid.clearBox([-1e9, -1e9, -1e9], [1e9, 1e9, 1e9]);
    expect(countVoxels(grid)).toBe(0);
  });

  test('edits larger than the staging window equal the model', () => {
    const { scene, grid, model } = setUp(32, [2, 1, 1]);
    const random = seededRandom(7);
    const mirror = new Mirror(scene);
    const cells = randomCells(seededRandom(4), 32);
    grid.refreshChunk([0, 0, 0], chunkOf(cells));
    model.refresh([0, 0, 0], cells);
    const scattered = Array.from({ length: 9000 }, () => [
      integerIn(random, -32, 31),
      integerIn(random, 0, 31),
      integerIn(random, 0, 255),
    ]);
    const repeated = Array.from({ length: 5000 }, (_, at) => [5, 5, at % 7]);
    const check = () => {
      expectGrid(scene, grid, model);
      mirror.sync();
      mirror.expectEqual();
    };
    for (const voxels of [scattered, repeated]) {
      const colors = voxels.map((_, at) => at);
      grid.setVoxels(flat(voxels), Uint32Array.from(colors));
      model.set(voxels, colors);
      check();
    }
    const box = voxelsIn([3, 0, 0], [9, 31, 255]);
    grid.fillBox([3, 0, 0], [9, 31, 255], 9);
    model.set(
      box,
      box.map(() => 9),
    );
    check();
    grid.clearVoxels(flat(scattered));
    grid.clearSphere([0, 16, 128], 12.5);
    model.clear([...scattered, ...voxelsInSphere([0, 16, 128], 12.5)]);
    check();
  }, 60_000);

  test('coordinates and colours may lie in an arena or a shared buffer', () => {
    const { grid } = setUp(4);
    const xyz = guarded(Int32Array, [1, 2, 3], new Arena(1024));
    grid.setVoxels(xyz.array, shared(Uint32Array, [7]));
    expect(grid.getVoxel(1, 2, 3)).toBe(7);
    xyz.expectIntact();
  });

  describe('a refused edit changes nothing', () => {
    const { scene, grid } = setUp(4);
    grid.setVoxels(Int32Array.of(0, 0, 0), Uint32Array.of(1));
    const before = snapshot(scene);
    const refusal = (edit) => {
      const error = thrownBy(edit);
      expectUnchanged(scene, before);
      return error;
    };

    test('a slot that holds another chunk, with a pool that would do', () => {
      const xyz = Int32Array.of(1, 1, 1, 8, 0, 0, 0, -20, 0);
      const error = refusal(() => grid.setVoxels(xyz, new Uint32Array(3)));
      expect(error).toMatchObject({ name: 'KinevoxError', code: 'slot-collision', index: 1, poolDims: [4, 8, 2] });
      expect(error.message).toBe(
        'Chunk [2, 0, 0] needs the slot of chunk [0, 0, 0] in a pool of [2, 2, 2]: the edit takes poolDims [4, 8, 2]',
      );
      setUp(4, error.poolDims).grid.setVoxels(xyz, new Uint32Array(3));
    });

    test('two new chunks for one slot', () => {
      expect(refusal(() => grid.setVoxels(Int32Array.of(4, 0, 0, -4, 0, 0), new Uint32Array(2))).poolDims).toEqual([
        4, 2, 2,
      ]);
    });

    test('a shape that collides, however large', () => {
      expect(refusal(() => grid.fillBox([7, 0, 0], [8, 0, 0], 1)).poolDims).toEqual([4, 2, 2]);
      expect(refusal(() => grid.fillSphere([0, 0, 0], 1e9, 1)).poolDims).toEqual([2 ** 29, 2 ** 29, 2 ** 23]);
    });

    test.each([
      [() => grid.setVoxels(Int32Array.of(1, 1, 1, 2, 2, 2), Uint32Array.of(1, 2 ** 24)), RangeError, 'colors[1]'],
      [() => grid.setVoxels(Int32Array.of(1, 1, 1), new Uint32Array(2)), RangeError, 'colors.length must be 1'],
      [() => grid.setVoxels([1, 1, 1], Uint32Array.of(1)), TypeError, 'xyz must be an Int32Array'],
      [() => grid.clearVoxels(Int32Array.of(0, 0, 0, 1)), RangeError, 'a multiple of 3'],
      [() => grid.clearVoxels(Int32Array.of(0, 0, 0, 1, 2 ** 30, 1)), RangeError, 'xyz[4]'],
      [() => grid.clearVoxels(detached(Int32Array)), TypeError, 'detached'],
      [() => grid.fillBox([1, 0, 0], [0, 0, 0], 1), RangeError, 'min must not exceed max'],
      [() => grid.fillBox([0, 0, 0], [1, 1, 1], '#fff'), TypeError, 'color'],
      [() => grid.clearBox([0, 0, 0.5], [1, 1, 1]), RangeError, 'min[2]'],
      [() => grid.clearSphere([0, NaN, 0], 1), RangeError, 'center[1]'],
      [() => grid.clearSphere([0, 0, 0], -1), RangeError, 'radius'],
      [() => grid.clearSphere([0, 0, 0], 1e300), RangeError, 'plus radius'],
    ])('wrong arguments %#', (edit, Type, text) => {
      const error = refusal(edit);
      expect([error.constructor, error.message]).toEqual([Type, expect.stringContaining(text)]);
    });
  });
});

/** Recolours, covers, uncovers and digs the top voxel of columns on each chunk's rim, which changes several slots. */
function expectSmallUploads(scene, grid, mostShare) {
  const { slotBytes } = poolSize(grid);
  const mirror = new Mirror(scene);
  mirror.sync();
  const shareOf = (edit) => {
    edit();
    return mirror.sync() / slotBytes;
  };
  const columns = grid.chunkIndices().flatMap(([x, y]) => [0, 1, 64].map((row) => [128 * x, 128 * y + row]));
  for (const [x, y] of columns) {
    const z = Array.from({ length: 256 }, (_, depth) => grid.getVoxel(x, y, depth)).findIndex(
      (color) => color !== undefined,
    );
    const [top, floating] = [Int32Array.of(x, y, z), Int32Array.of(x, y, 0)];
    // The first time, the voxel below takes over the colour that it borrowed.
    expect(shareOf(() => grid.setVoxels(top, Uint32Array.of(1)))).toBeLessThan(mostShare);
    expect(shareOf(() => grid.setVoxels(top, Uint32Array.of(2)))).toBeLessThan(0.001);
    expect(shareOf(() => grid.setVoxels(floating, Uint32Array.of(1)))).toBeLessThan(mostShare);
    expect(shareOf(() => grid.clearVoxels(floating))).toBeLessThan(mostShare);
    expect(shareOf(() => grid.clearVoxels(top))).toBeLessThan(mostShare);
  }
  mirror.expectEqual();
}

describe('a sync after an edit of one voxel of a dense grid uploads a small share of the slot', () => {
  test('on generated terrain, whose colour block seldom moves', () => {
    const { scene, grid } = setUpIn('dense', 128, [4, 1, 1]);
    for (const x of [0, 1]) grid.refreshChunk([2 * x, 0, 0], terrainChunk(128, x));
    // It has 40% more colours than the real map.
    expectSmallUploads(scene, grid, 0.25);
    const random = seededRandom(1);
    let moves = 0;
    for (let step = 0; step < 3000; step++) {
      const base = scene.buffers.chunkColorsBase[0];
      grid.setVoxels(Int32Array.of(128 * random(), 128 * random(), 50 * random()), Uint32Array.of(step));
      if (Math.abs(scene.buffers.chunkColorsBase[0] - base) > 6) moves++;
    }
    expect(moves).toBe(1);
    const edited = Object.entries(residentWords(scene, grid, [0, 0, 0])).map(([part, words]) => [part, words.slice()]);
    grid.refreshChunk([0, 0, 0], grid.getChunk([0, 0, 0]));
    expectSameSlot(Object.fromEntries(edited), residentWords(scene, grid, [0, 0, 0]));
  });

  test.runIf(hasCorpus)('in every chunk of aceofspades.vxl', () => {
    const scene = new VoxelScene();
    expectSmallUploads(scene, scene.addModel(readVxl(readCorpus('models', 'aceofspades.vxl')), { vsid: 128 }), 0.2);
  });
});
