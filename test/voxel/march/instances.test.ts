import fc from 'fast-check';
import { GridInstance, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { boxesOf } from '../../../bindings/voxel/boxes/scene-boxes.js';
import { stateOf } from '../../../bindings/voxel/storage/scene-state.js';
import { thrownBy } from '../../support/errors.js';
import { pick, seededRandom } from '../generate.js';
import { countHits, expectHits, hitAt, MISS } from './brute-force.js';
import { Crowd, parade } from './crowds.js';
import { courtyard, SIZE } from './pictures.js';
import { randomPose, randomRays, ray } from './worlds.js';

const down = (x, y) => Float64Array.from(ray([x, y, 50], [0, 0, -1]));
const treeOf = (scene) => boxesOf(stateOf(scene)).tree;

function dot(storage = 'dense') {
  const scene = new VoxelScene();
  const grid = scene.addGrid({ vsid: 8, poolDims: [2, 2, 1], storage });
  grid.fillBox([0, 0, 0], [0, 0, 0], 7);
  return { scene, grid };
}

test('through random changes, rays in random layers agree with brute force', () => {
  const property = fc.property(fc.noShrink(fc.nat()), (seed) => {
    const random = seededRandom(seed);
    const crowd = new Crowd(random, 60);
    let hitCount = 0;
    for (let step = 0; step < 25; step++) {
      crowd.change();
      const layers = pick(random, [undefined, undefined, 1, ~1]);
      const rays = randomRays(random, crowd.world, 8);
      const expected = rays.map((each) => crowd.world.cast(each, layers));
      hitCount += countHits(expected);
      expectHits(crowd.world.scene.raycast(Float64Array.from(rays.flat()), undefined, { layers }), expected, rays);
    }
    expect(hitCount).toBeGreaterThan(20);
  });
  fc.assert(property, { numRuns: 1 });
});

describe.each(['dense', 'sparse'])('an instance of a %s grid', (storage) => {
  test('has an id and a pose of its own, and shows every edit', () => {
    const { scene, grid } = dot(storage);
    grid.setPose({ position: [-20, 0, 0] });
    const instance = scene.addInstance(grid, { position: [10, 0, 0], voxelSize: 2 });
    expect([instance.id, scene.addGrid({ poolDims: [1, 1, 1], vsid: 1 }).id]).toEqual([1, 2]);
    expect([instance.grid, scene.getInstance(1), scene.getGrid(1)]).toEqual([grid, instance, undefined]);
    expect(hitAt(scene.raycast(down(11.5, 1.5)), 0)).toMatchObject({ grid: 1, t: 48, color: 7 });
    grid.fillBox([9, 0, 20], [9, 0, 20], 8);
    expect(hitAt(scene.raycast(down(29, 1)), 0)).toMatchObject({ grid: 1, t: 8, cell: [9, 0, 20], color: 8 });
    expect(instance.worldToGrid(instance.gridToWorld([9, 0, 20]))).toEqual([9, 0, 20]);
    scene.setPoses([instance, grid], { positions: Float64Array.of(100, 0, 0, 0, 200, 0, 0, 0) });
    expect([101, 200.5, 11].map((x) => scene.raycast(down(x, 0.5)).grid[0])).toEqual([1, 0, -1]);
  });

  test('goes with its grid', () => {
    const { scene, grid } = dot(storage);
    const [first, second] = [scene.addInstance(grid), scene.addInstance(grid)];
    grid.layers = 0;
    scene.removeInstance(first);
    expect([scene.instances, scene.raycast(down(0.5, 0.5)).grid[0]]).toEqual([[second], 2]);
    scene.removeGrid(grid);
    expect([scene.instances, hitAt(scene.raycast(down(0.5, 0.5)), 0)]).toEqual([[], MISS]);
    for (const use of [() => first.pose, () => second.setPose({}), () => scene.removeInstance(second)]) {
      expect(thrownBy(use).code).toBe('instance-removed');
    }
    expect(thrownBy(() => scene.addInstance(grid)).code).toBe('grid-removed');
  });
});

test('wrong arguments are named, and change nothing', () => {
  const { scene, grid } = dot();
  const other = dot();
  expect(() => scene.addInstance(grid, { voxelSize: 0 })).toThrow(/voxelSize/);
  expect(() => scene.addInstance(other.grid)).toThrow('grid must belong to this scene');
  const instance = scene.addInstance(grid);
  expect(instance.id).toBe(1);
  expect(() => scene.addInstance(instance)).toThrow('grid must be a Grid');
  expect(() => scene.removeInstance(grid)).toThrow('instance must be a GridInstance');
  expect(() => other.scene.removeInstance(instance)).toThrow('got instance 1 of another');
  expect(() => other.scene.setPoses([instance], {})).toThrow('got instance 1 of another');
  expect(() => new GridInstance(grid, {})).toThrow('made by scene.addInstance');
  for (const layers of [2 ** 32, 0.5, '1', null]) {
    expect(() => Object.assign(instance, { layers })).toThrow(/^layers must be/);
    expect(() => scene.raycast(down(0, 0), undefined, { layers })).toThrow(/^layers must be/);
  }
  expect(() => scene.raycast(down(0, 0), undefined, 1)).toThrow('options must be an object');
  expect([instance.layers, Object.assign(instance, { layers: ~0 }).layers]).toEqual([1, 0xffffffff]);
});

test('a pose that is read and set again keeps every bit', () => {
  const random = seededRandom(6);
  const { scene, grid } = dot();
  for (let round = 0; round < 200; round++) {
    grid.setPose(randomPose(random));
    expect(scene.addInstance(grid, grid.pose).pose).toEqual(grid.pose);
  }
});

test('a picture has neither the voxels nor the shadows of other layers', () => {
  const { scene, camera } = courtyard();
  const whole = scene.render({ camera, ...SIZE });
  scene.grids[1].layers = 2 ** 31;
  expect(scene.render({ camera, ...SIZE })).toEqual(whole);
  const part = scene.render({ camera, ...SIZE, layers: 1 });
  scene.removeGrid(scene.grids[1]);
  expect(part).toEqual(scene.render({ camera, ...SIZE }));
  expect(part).not.toEqual(whole);
});

test('the tree stays low when instances come one by one, in a row or on one spot', () => {
  for (const step of [16, 0]) {
    const scene = parade(4);
    const [figure] = scene.grids;
    let highest = 0;
    for (let index = 0; index < 1000; index++) {
      scene.addInstance(figure, { position: [100 + step * index, 0, 0] });
      highest = Math.max(highest, treeOf(scene).height);
    }
    expect(highest).toBeLessThan(22);
    for (const instance of scene.instances.slice(20)) {
      scene.removeInstance(instance);
      treeOf(scene);
    }
    expect(treeOf(scene).end).toBeLessThanOrEqual(4 * 20);
  }
});

test('a hit reports an id above 2^30', () => {
  const scene = new VoxelScene();
  stateOf(scene).nextId = 2 ** 31 - 2;
  scene.addGrid({ vsid: 1, poolDims: [1, 1, 1] }).fillBox([0, 0, 0], [0, 0, 0], 1);
  expect(scene.raycast(Float64Array.of(0.5, 0.5, 3, Infinity, 0, 0, -1, 0)).grid[0]).toBe(2 ** 31 - 2);
});
