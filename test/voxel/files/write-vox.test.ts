import fc from 'fast-check';
import { ChunkStreamer, readVox, readVxl, VoxelScene, writeVox } from 'kinevox/voxel';
import { expect, test, vi } from 'vitest';
import { thrownBy } from '../../support/errors.js';
import { sampleVxl } from './sample-files.js';
import { voxelsOf } from './voxels.js';

/** A voxel is [x, y, z, colour]. */
function gridOf(voxels, storage = 'sparse') {
  const grid = new VoxelScene().addGrid({ vsid: 32, poolDims: [32, 32, 4], storage });
  const xyz = voxels.flatMap((voxel) => voxel.slice(0, 3));
  grid.setVoxels(
    Int32Array.from(xyz),
    Uint32Array.from(voxels, (voxel) => voxel[3]),
  );
  return grid;
}

test('a grid of any size reads back equal, from both stores', () => {
  const coordinate = fc.oneof(fc.integer({ min: -400, max: 400 }), fc.constantFrom(-400, -145, -144));
  const voxels = fc.array(fc.tuple(coordinate, coordinate, coordinate, fc.nat(0xffffff)), { maxLength: 40 });
  const property = fc.property(voxels, fc.constantFrom('dense', 'sparse'), (list, storage) => {
    const grid = gridOf(list, storage);
    const model = readVox(writeVox(grid));
    expect([voxelsOf(model), model.warnings]).toEqual([voxelsOf(grid), []]);
  });
  fc.assert(property, { numRuns: 20 });
});

test.each([
  [[0, 0, -1], '1,-3,-4'],
  [[0, 1, 0], '1,-4,2'],
  [[0, -1, 0], '1,3,-3'],
  [[1, 0, 0], '2,3,1'],
  [[-1, 0, 0], '-3,3,-2'],
])('up %j is turned to +z', (up, cell) => {
  expect(voxelsOf(readVox(writeVox(gridOf([[1, 2, 3, 9]]), { up })))).toEqual({ [cell]: 9 });
});

test('materials go along', () => {
  const grid = gridOf([0, 1, 2, 3].map((x) => [x, 0, 0, x]));
  grid.setMaterial(0, { opacity: 0.25 });
  grid.setMaterial(1, { emission: 1.5 });
  grid.setMaterial(2, { emission: 0.5, opacity: 0.5 });
  expect(new VoxelScene().addModel(readVox(writeVox(grid))).materials).toEqual(grid.materials);
});

test('255 colours stay exact; more are merged, with a warning that is true', () => {
  const ramp = (count) =>
    gridOf(Array.from({ length: count }, (_, at) => [at % 50, (at / 50) | 0, 0, (at * 0x0a0703) & 0xffffff]));
  const onWarning = vi.fn();
  expect(voxelsOf(readVox(writeVox(ramp(255), { onWarning })))).toEqual(voxelsOf(ramp(255)));
  expect(onWarning).not.toHaveBeenCalled();

  const grid = ramp(2000);
  grid.setMaterial(0x0a0703, { emission: 1 });
  const model = readVox(writeVox(grid, { onWarning }));
  const [before, after] = [voxelsOf(grid), voxelsOf(model)];
  const changes = Object.keys(before).flatMap((cell) =>
    [0, 8, 16].map((shift) => Math.abs(((before[cell] >> shift) & 255) - ((after[cell] >> shift) & 255))),
  );
  expect(onWarning.mock.calls).toEqual([[expect.stringMatching(`2000 were merged.* than ${Math.max(...changes)} of`)]]);
  expect(Math.max(...changes)).toBeLessThan(48);
  expect(Object.keys(after).filter((cell) => model.materials.has(after[cell]))).toEqual(['1,0,0']);
});

test('materials that the file cannot hold are warned of', () => {
  const grid = gridOf(Array.from({ length: 300 }, (_, at) => [at % 50, (at / 50) | 0, 0, (at * 0x0a0703) & 0xffffff]));
  for (let at = 0; at < 290; at++) grid.setMaterial((at * 0x0a0703) & 0xffffff, { emission: 6 });
  const onWarning = vi.fn();
  const { size } = readVox(writeVox(grid, { onWarning })).materials;
  expect(size).toBeGreaterThanOrEqual(128);
  expect(onWarning.mock.calls.join()).toMatch(
    new RegExp(`,${290 - size} of the merged colours had a material.*emission of up to 5`),
  );
});

test.each([
  ['greys', (at) => at * 0x010101],
  ['close greens', (at) => 0x208020 + (at & 7) * 0x010000 + ((at >> 3) & 3) * 0x0100 + (at >> 5)],
])('of 256 %s, only one changes, by one step', (_, colorAt) => {
  const grid = gridOf(Array.from({ length: 256 }, (_, at) => [at, 0, 0, colorAt(at)]));
  const onWarning = vi.fn();
  const after = voxelsOf(readVox(writeVox(grid, { onWarning })));
  expect(Object.entries(voxelsOf(grid)).filter(([cell, color]) => after[cell] !== color)).toHaveLength(1);
  expect(onWarning.mock.calls).toEqual([
    [expect.stringContaining('merged into 255. No channel moved by more than 1 ')],
  ]);
});

test("a map is upright by its scene's up, however the grid is turned", () => {
  const scene = new VoxelScene();
  const grid = scene.addModel(readVxl(sampleVxl(4)));
  const write = (source, up) => Buffer.from(writeVox(source, { up, onWarning() {} }));
  const upright = write(grid, [0, 0, -1]);
  expect([write(grid), write(scene), write(grid, [0, 0, 1])].map((file) => file.equals(upright))).toEqual([
    true,
    true,
    false,
  ]);
  scene.up = [0, 1, 0];
  grid.setPose({ rotation: [1, 0, 0, 1] });
  expect(write(grid).equals(upright)).toBe(true);
});

test("voxels beyond the editor's world are warned of", () => {
  const warningsAt = (x) => {
    const warnings = [];
    writeVox(gridOf([[x, 0, 0, 1]]), { onWarning: (warning) => warnings.push(warning) });
    return warnings;
  };
  expect([999, -1000, 5000].map(warningsAt)).toEqual([[], [], [expect.stringContaining('up to 5001 from the origin')]]);
});

test('models have even sizes', () => {
  const grid = gridOf(Array.from({ length: 257 }, (_, x) => [x, 0, 0, 1]));
  const file = Buffer.from(writeVox(grid));
  const sizeAt = (at) => [12, 16, 20].map((field) => file.readInt32LE(at + field));
  expect([file.indexOf('SIZE'), file.lastIndexOf('SIZE')].map(sizeAt)).toEqual([
    [256, 2, 2],
    [2, 2, 2],
  ]);
  expect(voxelsOf(readVox(file))).toEqual(voxelsOf(grid));
});

test('a scene is written with every grid and instance in its place, and without the hidden ones', () => {
  const quarter = fc.constantFrom(-1, 0, 0, 1);
  const rotation = fc
    .tuple(quarter, quarter, quarter, quarter)
    .filter((parts) => [1, 2, 4].includes(parts.filter(Boolean).length));
  const property = fc.property(fc.array(rotation, { minLength: 1, maxLength: 3 }), (rotations) => {
    const scene = new VoxelScene();
    const grids = [0, 1].map(() => scene.addGrid({ vsid: 8, poolDims: [2, 2, 2], storage: 'sparse' }));
    for (const [at, grid] of grids.entries()) {
      grid.setVoxels(Int32Array.of(1, 2, 3, -4, 2, 3, 1, 6, at), Uint32Array.of(1, 2, 3 + at));
      grid.setPose({ voxelSize: 0.5, position: [0, 100, 0] });
    }
    grids[1].layers = 0;
    const instances = rotations.map((turn, at) =>
      scene.addInstance(grids[1], { rotation: turn, voxelSize: 0.5, position: [20 * at, -1.5, 7] }),
    );
    const expected = {};
    for (const placed of [grids[0], ...instances]) {
      (placed.grid ?? placed).forEachVoxel((x, y, z, color) => {
        expected[placed.gridToWorld([x + 0.5, y + 0.5, z + 0.5]).map((value) => Math.floor(2 * value))] = color;
      });
    }
    expect(voxelsOf(readVox(writeVox(scene, { onWarning: expect.fail })))).toEqual(expected);
  });
  fc.assert(property, { numRuns: 25 });
});

test('poses and materials of a scene that the file cannot hold are warned of, and no voxel is lost', () => {
  const scene = new VoxelScene();
  const poses = [
    {},
    { position: [10.2, 0, 0] },
    { position: [20, 0, 0], rotation: [0, 0, 0.1, 1] },
    { position: [30, 0, 0], voxelSize: 2 },
  ];
  for (const pose of poses) {
    const grid = scene.addGrid({ vsid: 1, poolDims: [1, 1, 1] });
    grid.fillBox([0, 0, 0], [0, 0, 0], 5);
    grid.setPose(pose);
  }
  scene.grids[0].setMaterial(5, { opacity: 0.5 });
  const onWarning = vi.fn();
  expect(voxelsOf(readVox(writeVox(scene, { onWarning })))).toEqual({
    '0,0,0': 5,
    '10,0,0': 5,
    '20,0,0': 5,
    '30,0,0': 5,
  });
  expect(onWarning.mock.calls.join()).toMatch(
    /so 3 of the objects took the nearest,1 colours have different materials/,
  );
});

test('a streamed grid is written with the edits that have left its pool, and says if some still wait', () => {
  const grid = gridOf([[1, 2, 3, 9]]);
  const streamer = new ChunkStreamer(grid, { source: () => undefined, radius: 0 });
  streamer.update([900, 0, 0]);
  grid.fillBox([1, 2, 4], [1, 2, 4], 8);
  grid.clearBox([99, 0, 0], [99, 0, 0]);
  const onWarning = vi.fn();
  expect(voxelsOf(readVox(writeVox(grid, { onWarning })))).toEqual({ '1,2,3': 9, '1,2,4': 8 });
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining('Edits wait for 1 chunks')]]);
});

test('what no file could hold is refused', () => {
  expect(thrownBy(() => writeVox(gridOf([[2 ** 29 + 1, 0, 0, 1]]))).code).toBe('too-large');
  expect(() => writeVox(gridOf([]), { up: [1, 1, 0] })).toThrow('up must be an axis');
  expect(() => writeVox({})).toThrow('grid must be a Grid');
});
