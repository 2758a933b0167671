import fc from 'fast-check';
import { readVox, VoxelScene, writeVox } from 'kinevox/voxel';
import { expect, test, vi } from 'vitest';
import { thrownBy } from '../../support/errors.js';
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
  for (let at = 0; at < 130; at++) grid.setMaterial((at * 0x0a0703) & 0xffffff, { emission: 6 });
  const onWarning = vi.fn();
  expect(readVox(writeVox(grid, { onWarning })).materials.size).toBe(128);
  expect(onWarning.mock.calls.join()).toMatch(/,2 of the merged colours had a material.*emission of up to 5/);
});

test('what no file could hold is refused', () => {
  expect(thrownBy(() => writeVox(gridOf([[2 ** 29 + 1, 0, 0, 1]]))).code).toBe('too-large');
  expect(() => writeVox(gridOf([]), { up: [1, 1, 0] })).toThrow('up must be an axis');
  expect(() => writeVox({})).toThrow('grid must be a Grid');
});
