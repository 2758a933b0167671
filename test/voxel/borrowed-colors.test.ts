import fc from 'fast-check';
import { ChunkStreamer, packChunk, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { flat, groundCells, integerIn, randomCells, STORAGES, seededRandom, voxelsIn } from './generate.js';
import { AIR, chunkOf, NEUTRAL } from './reference.js';

const VSID = 2;
const [GREEN, RED] = [0x00ff00, 0xff0000];
const ALL = voxelsIn([-VSID, 0, 0], [VSID - 1, VSID - 1, 255]);

const ground = (surface) => groundCells(VSID, surface, NEUTRAL + GREEN);
const colorsOf = (grid) => ALL.map((voxel) => grid.getVoxel(...voxel));
const paint = (grid, ...voxel) => grid.setVoxels(Int32Array.from(voxel), Uint32Array.of(RED));
const inBox = (min, max) => (voxel) => voxel.every((value, axis) => value >= min[axis] && value <= max[axis]);

describe.each(STORAGES)('in a %s grid', (storage) => {
  const newGrid = () => new VoxelScene().addGrid({ vsid: VSID, poolDims: [2, 1, 1], storage });

  test('painting the top of a cliff leaves its face alone, where the air lies in another chunk', () => {
    const grid = newGrid();
    grid.refreshChunk([0, 0, 0], chunkOf(ground(100)));
    grid.refreshChunk([-1, 0, 0], chunkOf(ground(120)));
    paint(grid, 0, 0, 100);
    expect([100, 101, 119].map((z) => grid.getVoxel(0, 0, z))).toEqual([RED, GREEN, GREEN]);
  });

  test('painting the roof of a cave leaves its ceiling alone', () => {
    const grid = newGrid();
    const cells = ground(100).fill(AIR, 110, 120);
    cells[120] = NEUTRAL;
    grid.refreshChunk([0, 0, 0], chunkOf(cells));
    paint(grid, 0, 0, 100);
    expect(grid.getVoxel(0, 0, 109)).toBe(GREEN);
  });

  test('painting the ground leaves what is buried alone, for one more colour', () => {
    const grid = newGrid();
    grid.refreshChunk([0, 0, 0], chunkOf(ground(100)));
    paint(grid, 0, 0, 100);
    expect([grid.getVoxel(0, 0, 101), grid.getChunk([0, 0, 0]).colors.length]).toEqual([GREEN, VSID * VSID + 1]);
    paint(grid, 1, 1, 150);
    expect([149, 150, 151, 255].map((z) => grid.getVoxel(1, 1, z))).toEqual([GREEN, RED, GREEN, GREEN]);
  });

  test('a block of glass that is sunk into the ground changes its 125 voxels', () => {
    const grid = new VoxelScene().addGrid({ vsid: 16, poolDims: [1, 1, 1], storage });
    const cells = Uint32Array.from({ length: 16 * 16 * 256 }, (_, at) => (at % 256 >= 200 ? GREEN : 0));
    grid.refreshChunk([0, 0, 0], packChunk(cells, 16, { rgb: true, surfaceOnly: true }));
    const all = flat(voxelsIn([0, 0, 190], [15, 15, 255]));
    const before = grid.getVoxels(all);
    grid.fillBox([4, 4, 196], [8, 8, 200], 0x80c0ff);
    expect(grid.getVoxels(all).filter((color, at) => color !== before[at])).toHaveLength(125);
  });

  function expectOthersKept(seed) {
    const random = seededRandom(seed);
    const grid = newGrid();
    for (const x of [-1, 0]) grid.refreshChunk([x, 0, 0], chunkOf(randomCells(random, VSID, { bareTops: true })));
    for (let step = 0; step < 8; step++) {
      const min = [integerIn(random, -2, 0), integerIn(random, 0, 1), integerIn(random, 0, 235)];
      const max = [min[0] + integerIn(random, 0, 1), min[1], min[2] + integerIn(random, 0, 20)];
      const voxels = voxelsIn(min, max).sort(() => random() - 0.5);
      const [before, isTouched] = [colorsOf(grid), inBox(min, max)];
      const edits = [
        () => grid.fillBox(min, max, RED),
        () => grid.clearBox(min, max),
        () => grid.setVoxels(flat(voxels), new Uint32Array(voxels.length).fill(RED)),
        () => grid.clearVoxels(flat(voxels)),
      ];
      edits[step % 4]();
      const after = colorsOf(grid);
      const changed = ALL.filter((voxel, at) => !isTouched(voxel) && after[at] !== before[at]);
      expect(changed).toEqual([]);
    }
  }

  test('no edit changes a voxel that it does not name', () => {
    fc.assert(fc.property(fc.noShrink(fc.integer()), expectOthersKept), { seed: 1, numRuns: 25 });
  });

  function expectMergeKeepsOthers(seed) {
    const random = seededRandom(seed);
    const chunk = chunkOf(randomCells(random, VSID, { bareTops: true }));
    const [plain, grid] = [newGrid(), newGrid()];
    plain.refreshChunk([0, 0, 0], chunk);
    const voxels = ALL.filter(([x]) => x >= 0 && random() < 0.005);
    grid.setVoxels(flat(voxels), new Uint32Array(voxels.length).fill(RED));
    new ChunkStreamer(grid, { source: () => chunk, radius: 0 }).update([1, 1, 1]);
    expect(colorsOf(grid)).toEqual(colorsOf(plain).map((color, at) => (voxels.includes(ALL[at]) ? RED : color)));
  }

  test('voxels that were set before their chunk arrived change no other', () => {
    fc.assert(fc.property(fc.noShrink(fc.integer()), expectMergeKeepsOthers), { seed: 1, numRuns: 25 });
  });
});
