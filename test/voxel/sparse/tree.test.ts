import fc from 'fast-check';
import { Arena, poolSize, readGridStaticMeta, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test, vi } from 'vitest';
import { stateOf } from '../../../bindings/voxel/storage/scene-state.js';
import { guarded } from '../../support/arrays.js';
import { thrownBy } from '../../support/errors.js';
import { expectUnchanged, groundCells, integerIn, Mirror, randomCells, seededRandom, snapshot } from '../generate.js';
import { airCells, chunkOf, expectWords, NEUTRAL } from '../reference.js';
import { boxCells, expectSameChunk, readTree } from './chunks.js';

const ORIGIN = [0, 0, 0];

function setUp(vsid, poolDims = [1, 1, 1]) {
  const scene = new VoxelScene();
  return { scene, grid: scene.addGrid({ vsid, poolDims, storage: 'sparse' }) };
}

describe('a sparse chunk', () => {
  test('is stored as its layout says, and reads back as it was given', () => {
    const check = (seed, vsid) => {
      const random = seededRandom(seed);
      const { scene, grid } = setUp(vsid);
      const cells = vsid < 8 ? randomCells(random, vsid, { bareTops: true }) : boxCells(random, vsid);
      cells[integerIn(random, 0, cells.length - 1)] = 0;
      const chunk = chunkOf(cells);
      grid.refreshChunk(ORIGIN, chunk);
      expectSameChunk(grid.getChunk(ORIGIN), chunk);
      expectWords(readTree(scene, grid, ORIGIN).cells, cells, 'the cells');
    };
    fc.assert(fc.property(fc.noShrink(fc.integer()), fc.constantFrom(1, 2, 4, 8, 16, 32), check), {
      seed: 1,
      numRuns: 24,
    });
  });

  test.each([
    [1, 0],
    [2, 1],
    [3, 2],
    [8, 3],
    [9, 4],
    [32, 5],
    [33, 6],
    [100, 7],
    [256, 8],
    [257, 24],
  ])('with %i colours in a brick takes %i bits for each', (count, width) => {
    const { scene, grid } = setUp(16);
    const cells = airCells(16).map((air, at) => (at % 256 < 16 ? NEUTRAL + (((at >> 4) + (at % 16)) % count) : air));
    grid.refreshChunk(ORIGIN, chunkOf(cells));
    const tree = readTree(scene, grid, ORIGIN);
    expectWords(tree.cells, cells, 'the cells');
    expectSameChunk(grid.getChunk(ORIGIN), chunkOf(cells));
    expect([...tree.widths]).toEqual([width]);
  });

  test('may be larger than the scratch, with a colour for every voxel', () => {
    const { grid } = setUp(64);
    const solid = new Uint32Array(64 * 64 * 8).fill(2 ** 32 - 1);
    const colors = new Uint32Array(32 * solid.length).map((_, at) => Math.imul(at, 0x9e3779b1));
    grid.refreshChunk(ORIGIN, { solid, colors });
    expectSameChunk(grid.getChunk(ORIGIN), { solid, textured: solid, colors });
    grid.fillBox([0, 0, 0], [63, 63, 0], 5);
    grid.clearBox([0, 0, 0], [63, 63, 0]);
    grid.fillBox([0, 0, 1], [0, 0, 255], 7);
    const kept = colors.filter((_, at) => at % 256 > 0).fill(NEUTRAL + 7, 0, 255);
    expectWords(grid.getChunk(ORIGIN).colors, kept, 'the colours');
  });

  test('may have the largest vsid', () => {
    const { grid } = setUp(1024);
    const xyz = Int32Array.of(0, 0, 0, 1023, 1, 255, 700, 1023, 64, 1023, 1023, 255);
    grid.setVoxels(xyz, Uint32Array.of(1, 2, 3, 4));
    const chunk = grid.getChunk(ORIGIN);
    expect([...chunk.colors]).toEqual([1, 2, 3, 4].map((color) => NEUTRAL + color));
    grid.refreshChunk([1, 0, 0], chunk);
    expect([...grid.getVoxels(xyz.map((value, at) => (at % 3 === 0 ? value + 1024 : value)))]).toEqual([1, 2, 3, 4]);
  });

  test('may come from an arena', () => {
    const { grid } = setUp(16);
    const chunk = chunkOf(boxCells(seededRandom(2), 16));
    const arena = new Arena(1 << 20);
    const parts = Object.entries(chunk).map(([name, words]) => [name, guarded(Uint32Array, words, arena).array]);
    grid.refreshChunk(ORIGIN, Object.fromEntries(parts));
    expectSameChunk(grid.getChunk(ORIGIN), chunk);
  });

  test('that is bad gets the error of a dense one, and changes nothing', () => {
    const { scene, grid } = setUp(32);
    const dense = new VoxelScene().addGrid({ vsid: 32, poolDims: [1, 1, 1] });
    const good = chunkOf(groundCells(32, 100, 7));
    grid.refreshChunk(ORIGIN, good);
    const before = snapshot(scene);
    for (const bad of [
      { ...good, colors: good.colors.subarray(1) },
      { ...good, colors: new Uint32Array(1025) },
      { ...good, textured: good.textured.with(8 * 1000, 4) },
      { ...good, solid: good.solid.subarray(1) },
    ]) {
      const [error, expected] = [grid, dense].map((each) => thrownBy(() => each.refreshChunk([1, 0, 0], bad)));
      expect([error.message, error.code, error.index]).toEqual([expected.message, expected.code, expected.index]);
    }
    expectUnchanged(scene, before);
  });

  test('reaches a synced copy whole, through edits that move and compact it', () => {
    const random = seededRandom(5);
    const { scene, grid } = setUp(32);
    grid.refreshChunk(ORIGIN, chunkOf(boxCells(random, 32, 12)));
    const mirror = new Mirror(scene);
    const lengths = [];
    for (let step = 0; step < 300; step++) {
      const center = [integerIn(random, 6, 25), integerIn(random, 6, 25), integerIn(random, 6, 249)];
      if (step % 3 === 0) grid.clearSphere(center, 6);
      else grid.fillSphere(center, 1 + (step % 5), step);
      mirror.sync();
      lengths.push(scene.buffers.occupancy.length);
    }
    expect(lengths.filter((length, step) => length < 0.9 * lengths[step - 1]).length).toBeGreaterThan(1);
    expectSameChunk(chunkOf(readTree(scene, grid, ORIGIN, mirror.copies).cells), grid.getChunk(ORIGIN));
  });
});

describe('a sparse grid', () => {
  test('has an empty documented meta, and an empty slot takes five words', () => {
    const { scene, grid } = setUp(128, [64, 64, 1]);
    grid.fillBox([0, 0, 0], [9, 9, 9], 1);
    expect(readGridStaticMeta(scene.buffers.staticMeta)).toMatchObject({
      vsid: 128,
      totalSlots: 0,
      aabbMin: Array(3).fill(2 ** 31 - 1),
      aabbMax: Array(3).fill(-(2 ** 31)),
    });
    const { bytes, slotBytes } = poolSize(grid);
    expect([grid.storage, slotBytes, Math.floor(bytes / 4096)]).toEqual(['sparse', 0, 20]);
  });

  test('knows the box of its voxels to the leaf', () => {
    const { scene, grid } = setUp(128, [2, 2, 2]);
    const [state] = stateOf(scene).grids;
    grid.setVoxels(Int32Array.of(-70, 5, 130, 90, -1, -3, 0, 77, 0), Uint32Array.of(1, 2, 3));
    expect(state.solidBounds()).toEqual({ min: [-72, -4, -4], max: [91, 79, 131] });
    grid.fillBox([1, 1, 1], [2, 2, 2], 4);
    expect(state.solidBounds()).toEqual({ min: [-72, -4, -4], max: [91, 79, 131] });
    grid.clearBox([-99, -99, -99], [99, 99, 99]);
    expect(state.solidBounds()).toEqual({ min: [-72, 4, 128], max: [-69, 7, 131] });
    grid.clearSphere([-70, 5, 130], 1);
    expect([state.solidBounds(), grid.chunkCount]).toEqual([undefined, 3]);
  });

  test('keeps that box through edits and evictions, and measures only the chunks that they change', () => {
    const { scene, grid } = setUp(8, [4, 4, 2]);
    const [state] = stateOf(scene).grids;
    const measures = vi.spyOn(state.chunks, 'boxOf');
    const random = seededRandom(5);
    let voxels = [];
    for (let step = 0; step < 150; step++) {
      const voxel = [16, 16, 256].map((reach) => integerIn(random, -reach, reach - 1));
      const old = voxels[integerIn(random, 0, 7)];
      if (old === undefined) grid.fillBox(voxel, voxel, 1);
      else if (step % 2) grid.evictChunk([old[0] >> 3, old[1] >> 3, old[2] >> 8]);
      else grid.clearBox(old, old);
      voxels = [];
      grid.forEachVoxel((x, y, z) => voxels.push([x, y, z]));
      const leaves = (most, round) => [0, 1, 2].map((axis) => most(...voxels.map((each) => round(each[axis]))));
      const box = { min: leaves(Math.min, (at) => at & ~3), max: leaves(Math.max, (at) => at | 3) };
      expect(state.solidBounds()).toEqual(voxels.length > 0 ? box : undefined);
    }
    expect(measures.mock.calls.length).toBeLessThan(200);
  });

  test('is asked for by name', () => {
    const add = (storage) => new VoxelScene().addGrid({ poolDims: [1, 1, 1], storage });
    expect(add(undefined).storage).toBe('dense');
    expect(() => add('tree')).toThrow(/storage must be .*sparse.*, got .tree./);
  });
});
