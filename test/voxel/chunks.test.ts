import fc from 'fast-check';
import { Arena, packChunk, readGridStaticMeta, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { detached, guarded, shared } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';
import { expectUnchanged, groundCells, randomCells, seededRandom, snapshot } from './generate.js';
import {
  AIR,
  airCells,
  BARE,
  chunkOf,
  expectGrid,
  expectWords,
  NEUTRAL,
  ReferenceGrid,
  residentWords,
} from './reference.js';

function setUp(vsid, poolDims = [2, 2, 2]) {
  const scene = new VoxelScene();
  return { scene, grid: scene.addGrid({ vsid, poolDims }), model: new ReferenceGrid({ vsid, poolDims }) };
}

describe('refreshChunk', () => {
  test.each([
    [1, 30],
    [2, 30],
    [4, 30],
    [8, 20],
    [16, 10],
    [32, 4],
    [64, 2],
    [128, 1],
  ])(
    'builds every mip as the model does at vsid %i',
    (vsid, numRuns) => {
      const { scene, grid, model } = setUp(vsid);
      const check = (seed) => {
        const cells = randomCells(seededRandom(seed), vsid, { bareTops: seed % 4 === 0 });
        grid.refreshChunk([-1, 3, -2], chunkOf(cells));
        model.refresh([-1, 3, -2], cells);
        expectGrid(scene, grid, model);
      };
      fc.assert(fc.property(fc.noShrink(fc.integer()), check), { seed: vsid, numRuns });
    },
    60_000,
  );

  test('rounds the mean down for every count of children and every sum', () => {
    const { scene, grid } = setUp(8);
    for (let count = 1; count <= 8; count++) {
      const cells = airCells(8);
      const expected = [];
      for (let sum = 0; sum <= 255 * count; sum++) {
        const [x, y, z] = [(sum >> 7) & 3, sum >> 9, sum & 127];
        for (let child = 0; child < count; child++) {
          const at = (2 * x + (child & 1) + (2 * y + ((child >> 1) & 1)) * 8) * 256 + 2 * z + (child >> 2);
          cells[at] = Math.floor((sum + child) / count) * 0x01010101;
        }
        expected.push(Math.floor(sum / count) * 0x01010101);
      }
      grid.refreshChunk([0, 0, 0], chunkOf(cells));
      const { colors } = residentWords(scene, grid, [0, 0, 0]);
      expectWords(
        colors.subarray(count * expected.length).subarray(0, expected.length),
        Uint32Array.from(expected),
        'mip 1',
      );
    }
  });

  test('never cuts colours short', () => {
    const { scene, grid } = setUp(64);
    const colors = Uint32Array.from({ length: 64 * 64 * 256 }, (_, at) => at);
    for (const x of [0, 1])
      grid.refreshChunk([x, 0, 0], { solid: new Uint32Array(colors.length / 32).fill(~0), colors });
    expectWords(grid.getChunk([0, 0, 0]).colors, colors, 'the first chunk');
    expect(residentWords(scene, grid, [1, 0, 0]).colors.length).toBe(
      2 ** 20 + 2 ** 17 + 2 ** 14 + 2 ** 11 + 2 ** 8 + 2 ** 5,
    );
    expect(grid.getVoxel(127, 63, 255)).toBe(colors.length - 1);
  });

  test('reports another chunk that it displaces, and evictChunk goes by identity', () => {
    const { grid } = setUp(4);
    const chunk = chunkOf(groundCells(4, 9, 1));
    expect(grid.refreshChunk([-1, 0, 0], chunk)).toStrictEqual({});
    expect(grid.refreshChunk([-1, -0, 0], chunk)).toStrictEqual({});
    expect(grid.refreshChunk([1, 2, -2], chunk)).toStrictEqual({ displaced: [-1, 0, 0] });
    expect([grid.evictChunk([-1, 0, 0]), grid.getChunk([-1, 0, 0]), grid.hasChunk([1, 2, -2])]).toEqual([
      false,
      undefined,
      true,
    ]);
    expect([grid.evictChunk([1, 2, -2]), grid.evictChunk([1, 2, -2]), grid.chunkIndices()]).toEqual([true, false, []]);
  });

  test('counts a chunk of air in the box, but not in the pyramid', () => {
    const { scene, grid } = setUp(4);
    grid.refreshChunk([5, -3, 1], chunkOf(airCells(4)));
    expect(readGridStaticMeta(scene.buffers.staticMeta)).toMatchObject({ aabbMin: [5, -3, 1], aabbMax: [5, -3, 1] });
    expect([...scene.buffers.chunkOccupancy]).toEqual([0, 0]);
  });

  test('takes arena arrays, shared ones, and views of the slot that it overwrites', () => {
    const { scene, grid } = setUp(4);
    const chunk = chunkOf(groundCells(4, 9, 5));
    const arena = new Arena(1 << 16);
    for (const convert of [
      (words) => guarded(Uint32Array, words, arena).array,
      (words) => shared(Uint32Array, words),
    ]) {
      grid.refreshChunk([0, 0, 0], {
        solid: convert(chunk.solid),
        textured: convert(chunk.textured),
        colors: convert(chunk.colors),
      });
      expect(grid.getChunk([0, 0, 0])).toEqual(chunk);
    }
    const solid = scene.buffers.occupancy.subarray(0, 128);
    grid.refreshChunk([0, 0, 0], { solid, textured: new Uint32Array(128), colors: new Uint32Array(0) });
    expect(grid.getChunk([0, 0, 0]).solid).toEqual(chunk.textured);
  });

  test('refuses a bad chunk or index, and changes nothing', () => {
    const { scene, grid } = setUp(32);
    const chunk = chunkOf(groundCells(32, 9, 5));
    grid.refreshChunk([0, 0, 0], chunk);
    const before = snapshot(scene);
    const refusal = (change, index = [2, 0, 0]) => thrownBy(() => grid.refreshChunk(index, { ...chunk, ...change }));
    const stray = refusal({ textured: chunk.textured.with(8 * (3 + 30 * 32), 1 << 8) });
    expect(stray).toMatchObject({ code: 'bad-chunk', index: 7704, message: expect.stringContaining('(3, 30, 8)') });
    expect(refusal({ colors: chunk.colors.subarray(1) }).message).toBe(
      'The chunk has 1024 textured voxels but 1023 colours',
    );
    expect(refusal({ textured: undefined }).code).toBe('bad-chunk');
    expect(refusal({ solid: new Uint32Array(128) }).message).toBe(
      'chunk.solid.length must be 8192 at vsid 32, got 128',
    );
    for (const change of [{ colors: [] }, { solid: detached(Uint32Array) }, { textured: null }]) {
      expect(refusal(change)).toBeInstanceOf(TypeError);
    }
    for (const index of [
      [0, 0],
      [0.5, 0, 0],
      [2 ** 25, 0, 0],
      [0, 0, -(2 ** 22) - 1],
      [0, NaN, 0],
    ]) {
      expect(refusal({}, index)).toBeInstanceOf(RangeError);
    }
    expectUnchanged(scene, before);
  });
});

test('getVoxel and forEachVoxel agree with the model, also where colours are borrowed or absent', () => {
  const { grid, model } = setUp(2);
  const check = (seed) => {
    const cells = randomCells(seededRandom(seed), 2, { bareTops: true });
    grid.refreshChunk([-1, 1, -1], chunkOf(cells));
    model.refresh([-1, 1, -1], cells);
    const all = Array.from(cells, (_, at) => [((at >> 8) & 1) - 2, 2 + (at >> 9), (at & 255) - 256]);
    const colors = all.map((voxel) => model.wordAt(voxel)).map((word) => (word === undefined ? word : word & 0xffffff));
    expect(all.map((voxel) => grid.getVoxel(...voxel))).toEqual(colors);
    const visited = [];
    grid.forEachVoxel((...voxel) => visited.push(String(voxel)));
    expect(visited).toEqual(
      all.flatMap((voxel, at) => (colors[at] === undefined ? [] : String([...voxel, colors[at]]))),
    );
  };
  fc.assert(fc.property(fc.noShrink(fc.integer()), check), { seed: 1, numRuns: 25 });
  expect(() => grid.getVoxel(0.5, 0, 0)).toThrow(RangeError);
});

describe('packChunk', () => {
  test.each([1, 4, 8, 16])('equals the model at vsid %i, on ordinary and arena arrays', (vsid) => {
    const arena = new Arena(1 << 20);
    const check = (seed) => {
      const cells = randomCells(seededRandom(seed), vsid).map((cell) => (cell === BARE ? AIR : cell));
      const expected = chunkOf(cells);
      for (const memory of [undefined, arena]) {
        arena.reset();
        const { array, expectIntact } = guarded(
          Uint32Array,
          cells.map((cell) => Math.max(cell, 0)),
          memory,
        );
        const packed = packChunk(array, vsid);
        for (const part of ['solid', 'textured', 'colors']) expectWords(packed[part], expected[part], part);
        expectIntact();
      }
    };
    fc.assert(fc.property(fc.noShrink(fc.integer()), check), { seed: vsid, numRuns: 8 });
  });

  test.each([1, 2, 8, 32])('with surfaceOnly drops just the colours of buried voxels, at vsid %i', (vsid) => {
    const random = seededRandom(vsid);
    const cells = airCells(vsid).map((air) => (random() < 0.1 ? air : NEUTRAL + Math.floor(random() * 2 ** 31)));
    const isInside = (value, side) => value > 0 && value < side - 1;
    const isBuried = (at) =>
      isInside(at & 255, 256) &&
      isInside((at >> 8) % vsid, vsid) &&
      isInside(Math.floor(at / 256 / vsid), vsid) &&
      [0, 1, 256, 256 * vsid].every((step) => cells[at - step] !== AIR && cells[at + step] !== AIR);
    const dense = Uint32Array.from(cells, (cell) => Math.max(cell, 0));
    const expected = chunkOf(cells.map((cell, at) => (isBuried(at) ? BARE : cell)));
    const inArena = guarded(Uint32Array, dense, new Arena(dense.byteLength + 1024));
    for (const voxels of [dense, inArena.array]) {
      const packed = packChunk(voxels, vsid, { surfaceOnly: true });
      for (const part of ['solid', 'textured', 'colors']) expectWords(packed[part], expected[part], part);
    }
    inArena.expectIntact();
  });

  test('with a solid outside colours only the top of flat ground, and the sides of a pit', () => {
    const dense = new Uint32Array(32 * 32 * 256).map((_, at) => (at % 256 >= 128 ? NEUTRAL : 0));
    const count = (outside) => packChunk(dense, 32, { surfaceOnly: true, outside }).colors.length;
    expect([count('air'), count('solid')]).toEqual([17_672, 1024]);
    dense.fill(0, 128, 138);
    expect(count('solid')).toBe(1024 + 2 * 9);
    dense.fill(NEUTRAL);
    expect(count('solid')).toBe(1024);
    expect(() => count('water')).toThrow('outside must be');
  });

  test.each([false, true])(
    'with rgb takes plain colours, and any top byte for black (surfaceOnly: %s)',
    (surfaceOnly) => {
      const dense = new Uint32Array(256);
      dense.set([0xff8000, 0, 0x01000000, 0xff123456, 1, 2], 30);
      const { colors } = packChunk(dense, 1, { rgb: true, surfaceOnly });
      expect([...colors]).toEqual([0xff8000, 0, 0x123456, 1, 2].map((color) => NEUTRAL + color));
    },
  );

  test('gives plain colours the neutral brightness, unless one has its own or rgb is false', () => {
    const colorsOf = (words, options) => [
      ...packChunk(
        Uint32Array.from({ length: 256 }, (_, z) => words[z]),
        1,
        options,
      ).colors,
    ];
    expect(colorsOf([0xff8000, 0, 1])).toEqual([NEUTRAL + 0xff8000, NEUTRAL + 1]);
    expect([colorsOf([5, 0x40000006]), colorsOf([5], { rgb: false })]).toEqual([[5, 0x40000006], [5]]);
  });

  test('keeps black, and a chunk without any air', () => {
    const packed = packChunk(new Uint32Array(16 * 16 * 256).fill(NEUTRAL), 16);
    const { grid } = setUp(16);
    grid.refreshChunk([0, 0, 0], packed);
    expect([
      packed.colors.length,
      packed.solid.every((word) => word === 2 ** 32 - 1),
      grid.getVoxel(15, 15, 255),
    ]).toEqual([65536, true, 0]);
  });

  test('refuses a wrong size', () => {
    expect(() => packChunk(new Uint32Array(256), 2)).toThrow('dense.length must be 1024 at vsid 2, got 256');
    expect(() => packChunk(new Uint32Array(9 * 256), 3)).toThrow('vsid must be a power of two');
    expect(() => packChunk(new Int32Array(256), 1)).toThrow(TypeError);
  });
});
