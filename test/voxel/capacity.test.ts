import { readGridStaticMeta, VoxelScene } from 'kinevox/voxel';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { stateOf } from '../../bindings/voxel/storage/scene-state.js';
import { thrownBy } from '../support/errors.js';
import { expectUnchanged, Mirror, snapshot } from './generate.js';

afterEach(() => vi.restoreAllMocks());

/** As an engine does that is short of address space. */
function capMemories(bytes) {
  const { Memory } = WebAssembly;
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(
    class {
      constructor(limits) {
        if (limits.initial * 65536 > bytes) throw new RangeError('could not allocate memory');
        // biome-ignore lint/correctness/noConstructorReturn: stands in for the real constructor
        return new Memory(limits);
      }
    },
  );
}

describe('where the engine caps a memory', () => {
  test('a scene of 329 MB fits 512 MiB, and a larger one is refused with a code', () => {
    capMemories(2 ** 29);
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 128, poolDims: [16, 16, 1] });
    grid.fillBox([0, 0, 0], [127, 127, 9], 5);
    const error = thrownBy(() => scene.addGrid({ vsid: 128, poolDims: [16, 16, 1] }));
    expect(error).toMatchObject({ name: 'RangeError', code: 'scene-too-large' });
    expect(error.message).toMatch(/would need 65\d{7} bytes, and the engine refused/);
    expect([scene.grids.length, grid.getVoxel(127, 127, 9)]).toEqual([1, 5]);
  });

  test.each(['dense', 'sparse'])('a list too long to sort is refused with the same code in a %s grid', (storage) => {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 64, poolDims: [1, 1, 1], storage });
    const xyz = new Int32Array(3 * 200_000).map((_, at) => Math.imul(at, 0x9e3779b1) >>> 26);
    capMemories(0);
    expect(thrownBy(() => grid.setVoxels(xyz, new Uint32Array(200_000))).code).toBe('scene-too-large');
    expect(grid.chunkCount).toBe(0);
  });

  test('a sparse chunk or edit that does not fit changes nothing', () => {
    capMemories(6 * 2 ** 20);
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 64, poolDims: [32, 32, 1], storage: 'sparse' });
    const solid = new Uint32Array(64 * 64 * 8).fill(2 ** 32 - 1);
    grid.fillBox([0, 0, 0], [9, 9, 9], 5);
    const before = snapshot(scene);
    const colors = new Uint32Array(32 * solid.length).map((_, at) => Math.imul(at, 0x9e3779b1));
    expect(thrownBy(() => grid.refreshChunk([0, 0, 0], { solid, colors })).code).toBe('scene-too-large');
    expect(thrownBy(() => grid.fillBox([0, 0, 3], [2047, 2047, 4], 6)).code).toBe('scene-too-large');
    expectUnchanged(scene, before);
    expect([grid.chunkCount, grid.getVoxel(3, 3, 3)]).toEqual([1, 5]);
  });
});

test('a sparse box of 67 million columns is filled, and one that no scene holds is refused', () => {
  const grid = new VoxelScene().addGrid({ poolDims: [1024, 1024, 1], storage: 'sparse' });
  expect(thrownBy(() => grid.fillBox([0, 0, 0], [131071, 131071, 255], 1)).code).toBe('scene-too-large');
  grid.fillBox([200, 200, 20], [200, 200, 20], 2);
  grid.fillBox([-3, -5, 0], [8191, 8200, 15], 3);
  const probes = [-3, -5, 0, -4, 0, 0, 5000, 8200, 15, 5000, 8201, 15, 5000, 5000, 16, 200, 200, 20, 330, 200, 20];
  expect([...grid.getVoxels(Int32Array.from(probes))]).toEqual([3, -1, 3, -1, -1, 2, -1]);
});

test('a sphere that covers whole chunks has just the voxels within its radius', () => {
  const grid = new VoxelScene().addGrid({ vsid: 16, poolDims: [64, 64, 4], storage: 'sparse' });
  const [center, radius] = [[3.3, -7, 128.5], 140];
  grid.fillSphere(center, radius, 3);
  // The corners of the chunks are the first voxels to go wrong.
  const sides = Array.from({ length: 40 }, (_, at) => 8 * at - 160 + 7 * (at & 1));
  const voxels = sides.flatMap((x) => sides.flatMap((y) => [-1, 0, 128, 255, 256].map((z) => [x, y, z])));
  const isInside = (voxel) => Math.hypot(...voxel.map((value, axis) => value - center[axis])) <= radius;
  expect([...grid.getVoxels(Int32Array.from(voxels.flat()))]).toEqual(voxels.map((each) => (isInside(each) ? 3 : -1)));
});

describe.each(['dense', 'sparse'])('removing %s grids', (storage) => {
  function setUp(count) {
    const scene = new VoxelScene();
    const grids = Array.from({ length: count }, () => scene.addGrid({ vsid: 1, poolDims: [2, 1, 1], storage }));
    return { scene, grids };
  }

  test('oldest first moves each meta a few times at most', () => {
    const { scene, grids } = setUp(2000);
    const { u32 } = stateOf(scene).heap;
    const moves = vi.spyOn(u32, 'copyWithin');
    for (const grid of grids) scene.removeGrid(grid);
    expect(moves.mock.calls.length).toBeGreaterThan(0);
    expect(moves.mock.calls.length).toBeLessThan(2000);
    expect(scene.buffers.staticMeta).toEqual(new Uint32Array(44));
  });

  test('keeps the metas of the others right, whatever is done before they are read', () => {
    const { scene, grids } = setUp(6);
    const mirror = new Mirror(scene);
    mirror.sync();
    scene.removeGrid(grids[0]);
    grids[3].fillBox([1, 0, 0], [1, 0, 0], 3);
    scene.removeGrid(grids[2]);
    scene.addGrid({ vsid: 2, poolDims: [1, 1, 1] }).fillBox([4, 4, 4], [4, 4, 4], 6);
    mirror.sync();
    mirror.expectEqual();
    expect(scene.grids.map(({ id }) => id)).toEqual([1, 3, 4, 5, 6]);
    expect(scene.buffers.staticMeta.length).toBe(5 * 44);
    expect(readGridStaticMeta(scene.buffers.staticMeta, 4).aabbMin).toEqual([2, 2, 0]);
    expect(grids[3].getVoxel(1, 0, 0)).toBe(3);
  });
});
