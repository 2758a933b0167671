import fc from 'fast-check';
import { readVox, readVxl, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { sampleVox, sampleVxl } from './sample-files.js';
import { flatScene, model, writeVox } from './vox-writer.js';
import { voxelsOf } from './voxels.js';
import { span, writeVoxlap } from './vxl-writer.js';

/** One voxel at each of `cells`, in a colour of its own. */
function scattered(cells) {
  const dots = cells.map((_, at) => model([1, 1, 1], [[0, 0, 0, 1 + at]]));
  return readVox(writeVox([...dots, ...flatScene(cells.map((cell, at) => [at, { _t: cell.join(' ') }]))]));
}

const cells = (reach) =>
  fc.array(fc.array(fc.integer({ min: -reach, max: reach }), { minLength: 3, maxLength: 3 }), { maxLength: 12 });

describe('addModel', () => {
  test('the grid holds the voxels at their coordinates, in the pool and chunks of the plan', () => {
    const property = fc.property(cells(70), fc.constantFrom(undefined, 2, 8, 64), (places, vsid) => {
      const source = scattered(places);
      const plan = source.plan({ vsid });
      const grid = new VoxelScene().addModel(source, { vsid });
      expect(voxelsOf(grid)).toEqual(voxelsOf(source));
      expect([grid.vsid, grid.poolDims]).toEqual([vsid ?? plan.vsid, plan.poolDims]);
      const chunks = places.map(([x, y, z]) => `${[x / plan.vsid, y / plan.vsid, z / 256].map(Math.floor)}`);
      expect(plan.chunkCount).toBe(new Set(chunks).size);
    });
    fc.assert(property, { numRuns: 25 });
  });

  test('frame picks a frame', () => {
    const source = readVox(sampleVox());
    expect(source.frame(1).voxelCount).toBe(source.voxelCount + 3);
    expect(voxelsOf(new VoxelScene().addModel(source, { frame: 1 }))).toEqual(voxelsOf(source.frame(1)));
  });

  test('margin leaves room to build on every side', () => {
    const grid = new VoxelScene().addModel(scattered([[5, 5, 5]]), { margin: 40 });
    grid.setVoxels(Int32Array.of(-35, -35, -35, 45, 45, 45), Uint32Array.of(1, 2));
    expect(voxelsOf(grid)).toEqual({ '-35,-35,-35': 1, '5,5,5': 0xffffff, '45,45,45': 2 });
  });

  test('the inside of a map is solid, and borrows the colour above', () => {
    const map = readVxl(sampleVxl(20));
    const grid = new VoxelScene().addModel(map, { vsid: 16 });
    expect([249, 250, 255].map((z) => grid.getVoxel(19, 0, z))).toEqual([undefined, 0x2060c0, 0x2060c0]);
    expect(Object.keys(voxelsOf(grid)).sort()).toEqual(Object.keys(voxelsOf(map)).sort());
  });

  test('a model too wide for a pool is refused with advice, and the scene stays as it was', () => {
    const scene = new VoxelScene();
    const source = scattered([
      [0, 0, 0],
      [9e6, 9e6, 0],
    ]);
    expect(() => scene.addModel(source)).toThrow(/9000001 x 9000001 x 1 voxels.*model\.split\(\)/);
    expect(scene.grids).toEqual([]);
    expect(source.plan().poolBytes).toBeGreaterThan(2 ** 40);
  });

  test('wrong arguments are refused', () => {
    const scene = new VoxelScene();
    const source = scattered([[0, 0, 0]]);
    expect(() => scene.addModel(sampleVox())).toThrow(/^model must be a VoxelModel/);
    expect(() => scene.addModel(source, { frame: 1 })).toThrow(/^frame must be/);
    expect(() => scene.addModel(source, { margin: -1 })).toThrow(/^margin must be/);
    expect(() => scene.addModel(source, { vsid: 48 })).toThrow(/^vsid must be/);
    expect(() => source.split({ gap: 0 })).toThrow(/^gap must be/);
  });
});

describe('plan', () => {
  test('a small model gets small chunks, and a map large ones', () => {
    expect(readVox(sampleVox()).plan()).toMatchObject({ vsid: 16, poolDims: [2, 2, 1], chunkCount: 4 });
    const map = readVxl(writeVoxlap(256, () => span(0, 255, 255, 0, [1])));
    expect(map.plan()).toMatchObject({ vsid: 128, poolDims: [2, 2, 1], chunkCount: 4 });
  });
});

describe('split', () => {
  const distance = (a, b) => Math.max(...[0, 1, 2].flatMap((i) => [a.min[i] - b.max[i] - 1, b.min[i] - a.max[i] - 1]));

  test('the parts hold every voxel once, a gap apart', () => {
    const property = fc.property(cells(400), fc.integer({ min: 1, max: 300 }), (places, gap) => {
      const source = scattered(places);
      const parts = source.split({ gap });
      expect(voxelsOf(...parts)).toEqual(voxelsOf(source));
      for (const [at, part] of parts.entries()) {
        expect(part.split({ gap })).toHaveLength(1);
        for (const other of parts.slice(0, at)) expect(distance(part.bounds, other.bounds)).toBeGreaterThanOrEqual(gap);
      }
    });
    fc.assert(property);
  });

  test('gaps from 128 on are cut, the widest first', () => {
    const source = scattered([
      [0, 0, 0],
      [128, 0, 0],
      [257, 0, 0],
      [257, 0, -5e6],
    ]);
    const starts = (parts) => parts.map((part) => part.bounds.min);
    expect(starts(source.split())).toEqual([
      [257, 0, -5e6],
      [0, 0, 0],
      [257, 0, 0],
    ]);
    expect(starts(source.split({ maxParts: 2 }))).toEqual([
      [257, 0, -5e6],
      [0, 0, 0],
    ]);
  });
});
