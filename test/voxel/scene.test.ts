import { compileCurves } from 'kinevox/points';
import { Grid, readGridStaticMeta, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { stateOf } from '../../bindings/voxel/storage/scene-state.js';
import { thrownBy } from '../support/errors.js';
import { expectUnchanged, Mirror, snapshot } from './generate.js';

const SMALL = { vsid: 4, poolDims: [2, 2, 1] };
const close = (values) => values.map((value) => expect.closeTo(value, 6));

describe('grids', () => {
  test('keep their ids, voxels and places when an earlier one is removed', () => {
    const scene = new VoxelScene();
    const [first, second] = [scene.addGrid(SMALL), scene.addGrid({ vsid: 8, poolDims: [1, 1, 1] })];
    for (const grid of [first, second]) grid.fillBox([0, 0, 0], [7, 7, 7], grid.id + 1);
    const meta = readGridStaticMeta(scene.buffers.staticMeta, 1);
    scene.removeGrid(first);
    expect([scene.buffers.staticMeta.length, readGridStaticMeta(scene.buffers.staticMeta)]).toEqual([44, meta]);

    const third = scene.addGrid(SMALL);
    expect(scene.grids.map(({ id }) => id)).toEqual([1, 2]);
    expect([scene.getGrid(0), scene.getGrid(2) === third]).toEqual([undefined, true]);
    expect(readGridStaticMeta(scene.buffers.staticMeta, 1).occupancyOffset).toBe(0);
    expect(scene.buffers.occupancy.subarray(0, meta.occupancyOffset).some((word) => word !== 0)).toBe(false);
    expect([second.getVoxel(7, 7, 7), third.getVoxel(7, 7, 7)]).toEqual([2, undefined]);
  });

  test('refuse to be used once removed, or in another scene', () => {
    const [scene, other] = [new VoxelScene(), new VoxelScene()];
    const [grid] = [scene.addGrid(SMALL), other.addGrid(SMALL)];
    expect(() => other.removeGrid(grid)).toThrow('grid must belong to this scene');
    scene.removeGrid(grid);
    for (const use of [
      () => grid.getVoxel(0, 0, 0),
      () => grid.fillBox([0, 0, 0], [0, 0, 0], 0),
      () => scene.removeGrid(grid),
    ]) {
      expect(thrownBy(use)).toMatchObject({ code: 'grid-removed', message: 'Grid 0 was removed from its scene' });
    }
    expect(() => new Grid()).toThrow('must be made by scene.addGrid');
    expect(() => scene.removeGrid(0)).toThrow('grid must be a Grid, got 0');
  });

  test('that come and go do not grow the scene', () => {
    const scene = new VoxelScene();
    const memory = scene.buffers.occupancy.buffer;
    for (let turn = 0; turn < 300; turn++) {
      scene.addGrid({ vsid: 4 << (turn % 3), poolDims: [2, 2, 1] }).fillBox([0, 0, 0], [7, 7, 99], turn);
      if (turn >= 4) scene.removeGrid(scene.grids[0]);
    }
    expect(scene.buffers.occupancy.buffer === memory).toBe(true);
    expect(scene.buffers.occupancy.length).toBeLessThan(70_000);
  });

  test.each([
    [undefined, TypeError],
    [{}, TypeError],
    [{ poolDims: [1, 1] }, RangeError],
    [{ poolDims: [1, 3, 1] }, RangeError],
    [{ poolDims: [1, 0, 1] }, RangeError],
    [{ vsid: 48, poolDims: [1, 1, 1] }, RangeError],
    [{ vsid: 2048, poolDims: [1, 1, 1] }, RangeError],
    [{ vsid: '4', poolDims: [1, 1, 1] }, TypeError],
  ])('are refused for the options %j', (options, Type) => {
    expect(() => new VoxelScene().addGrid(options)).toThrow(Type);
  });
});

describe('memory', () => {
  test('a pool that cannot fit is refused with its bytes, and the scene stays as it was', () => {
    const scene = new VoxelScene();
    scene.addGrid(SMALL).fillBox([0, 0, 0], [1, 1, 1], 1);
    const [before, { buffers }] = [snapshot(scene), scene];
    const errors = [
      [64, 64, 1],
      [2 ** 30, 2 ** 30, 1],
    ].map((poolDims) => thrownBy(() => scene.addGrid({ poolDims })));
    for (const error of errors) expect(error).toMatchObject({ name: 'RangeError', code: 'scene-too-large' });
    expect(errors[0].message).toMatch(/would need 52680\d{5} bytes, and can hold 214\d{7}: use smaller poolDims/);
    expect(scene.buffers === buffers).toBe(true);
    expectUnchanged(scene, before);
    expect(scene.addGrid(SMALL).id).toBe(1);
  });

  test('an edit whose colours cannot fit is refused before it starts', () => {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 64, poolDims: [1, 1, 512] });
    const mirror = stateOf(scene).watch();
    expect(thrownBy(() => grid.fillBox([0, 0, 0], [63, 63, 512 * 256 - 1], 1)).code).toBe('scene-too-large');
    mirror.drain('occupancy', () => expect.unreachable());
    expect(grid.chunkCount).toBe(0);
  });

  test('a scene that outgrows its memory moves seldom, and keeps every word', () => {
    const scene = new VoxelScene();
    const mirror = new Mirror(scene);
    const memories = new Set();
    for (let turn = 0; turn < 40; turn++) {
      scene.addGrid({ vsid: 32, poolDims: [4, 2, 1] }).fillBox([40, 0, 0], [71, 31, 59], turn);
      memories.add(scene.buffers.colors.buffer);
      if (turn % 10 === 9) mirror.sync();
    }
    mirror.expectEqual();
    expect(memories.size).toBeGreaterThan(1);
    expect(memories.size).toBeLessThan(5);
    expect(scene.grids.map((grid) => grid.getVoxel(71, 31, 59))).toEqual(scene.grids.map(({ id }) => id));
  });

  test('a new watcher skips slots that were never used, and a released one hears nothing', () => {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ poolDims: [8, 8, 1] });
    grid.setVoxels(Int32Array.of(500, 500, 5), Uint32Array.of(1));
    const mirror = new Mirror(scene);
    const first = mirror.sync();
    expect(first).toBeLessThan(150_000);
    for (const name of Object.keys(scene.buffers)) mirror.watcher.restart(name);
    expect(mirror.sync()).toBe(first);
    mirror.watcher.release();
    grid.clearVoxels(Int32Array.of(500, 500, 5));
    expect(mirror.sync()).toBe(0);
  });
});

describe('poses', () => {
  test('keep f64 positions, and normalise rotations', () => {
    const grid = new VoxelScene().addGrid(SMALL);
    expect(grid.pose).toEqual({ position: [0, 0, 0], rotation: [0, 0, 0, 1], voxelSize: 1 });
    grid.setPose({ position: [1e9 + 0.1, 0, 0], rotation: [0, 0, 1e-200, 1e-200] });
    grid.setPose({ voxelSize: 2 });
    grid.pose.position[0] = 0;
    expect(grid.pose).toEqual({
      position: [1e9 + 0.1, 0, 0],
      rotation: close([0, 0, Math.SQRT1_2, Math.SQRT1_2]),
      voxelSize: 2,
    });
    expect(grid.gridToWorld([1, 2, 3])).toEqual(close([1e9 - 3.9, 2, 6]));
    expect(grid.worldToGrid([1e9 - 3.9, 2, 6])).toEqual(close([1, 2, 3]));
  });

  test('are set in bulk from sampled curves', () => {
    const scene = new VoxelScene();
    const grids = [scene.addGrid(SMALL), scene.addGrid(SMALL)];
    const sample = (kind, ...curves) => compileCurves(curves.map((points) => ({ kind, points }))).sampleAll(0.5);
    const { layoutVersion } = stateOf(scene);
    scene.setPoses(grids.toReversed(), {
      positions: sample(
        'vec3',
        [
          [0, 0, 0, 0],
          [2, 4, 6, 1],
        ],
        [7, 8, 9],
      ),
      rotations: sample('rotation', [0, 0, 0], [0, 90, 0]),
      voxelSizes: sample('linear', [0.5], [3]),
    });
    expect(grids.map(({ pose }) => pose)).toEqual([
      { position: [7, 8, 9], rotation: close([0, Math.SQRT1_2, 0, Math.SQRT1_2]), voxelSize: 3 },
      { position: [1, 2, 3], rotation: close([0, 0, 0, 1]), voxelSize: 0.5 },
    ]);
    expect(stateOf(scene).layoutVersion).toBe(layoutVersion);
  });

  test('stay as they were when any part is refused', () => {
    const scene = new VoxelScene();
    const grids = [scene.addGrid(SMALL), scene.addGrid(SMALL)];
    const { pose } = grids[0];
    const positions = Float32Array.of(1, 1, 1, NaN, 2, 2, 2, NaN);
    const refuse = (samples) => () => scene.setPoses(grids, { positions, ...samples });
    expect(refuse({ rotations: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 0) })).toThrow('rotations[4] to [7]');
    expect(refuse({ voxelSizes: Float64Array.of(1, 0, 0, 0, 0, 0, 0, 0) })).toThrow('voxelSizes[4]');
    expect(refuse({ positions: positions.with(5, Infinity) })).toThrow('positions[5] must be finite');
    expect(refuse({ positions: positions.subarray(1) })).toThrow('at least 8');
    expect(() => scene.setPoses([grids[0], 1], { positions })).toThrow(TypeError);
    for (const change of [{ rotation: [0, 0, 0, 0] }, { rotation: [0, 0, 1] }, { voxelSize: -1 }]) {
      expect(() => grids[0].setPose({ position: [1, 1, 1], ...change })).toThrow(RangeError);
    }
    expect(grids[0].pose).toEqual(pose);
  });
});
