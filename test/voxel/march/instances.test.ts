import fc from 'fast-check';
import { GridInstance, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { NODE_LOW, NODE_LOWER, NODE_PARENT } from '../../../assembly/voxel/boxes/layout.js';
import { boxesOf } from '../../../bindings/voxel/boxes/scene-boxes.js';
import { RangeSet } from '../../../bindings/voxel/storage/range-set.js';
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

/** The boxes whose rows have changed since the last call, without bringing the tree up to date. */
function watchRows(scene) {
  const [tree, changed] = [treeOf(scene), new RangeSet()];
  tree.reportChanges();
  tree.watchers.add(changed);
  return () => {
    let rows = 0;
    tree.reportChanges();
    changed.drain(tree.end, (start, end) => {
      rows += end - start;
    });
    return rows;
  };
}

test('a query does no work for layers that it leaves out, and the next that takes them in sees it all', () => {
  const scene = parade(45);
  const [figure] = scene.grids;
  const floor = scene.addGrid({ vsid: 8, poolDims: [1, 1, 1] });
  floor.fillBox([0, 0, 0], [7, 7, 0], 1);
  const { instances } = scene;
  for (const instance of instances) instance.layers = 2;
  const changedRows = watchRows(scene);
  const positions = Float64Array.from(instances.flatMap(({ pose }) => [...pose.position.with(2, 20), 0]));
  const box = Float64Array.of(6, 6, 40, 7, 7, 41, 0, 0, -99);
  for (const [change, cell] of [
    [() => scene.setPoses(instances, { positions }), 10],
    [() => figure.fillBox([6, 6, 15], [6, 6, 15], 1), 15],
    [() => Object.assign(scene.addInstance(figure, { position: [0, 0, 22] }), { layers: 2 }), 15],
  ]) {
    change();
    const options = { layers: 4 };
    scene.render({ camera: { position: [0, 0, 99], target: [9, 9, 0] }, width: 1, height: 1, ...options });
    const ids = [
      scene.raycast(down(6.5, 6.5), undefined, options).grid,
      scene.moveBoxes(box, undefined, options).ground,
    ];
    expect([...ids, changedRows()]).toEqual([Int32Array.of(-1), Int32Array.of(-1), 0]);
    expect(scene.raycast(down(6.5, 6.5), undefined, { layers: 1 }).grid[0]).toBe(floor.id);
    expect(changedRows()).toBe(0);
    expect(scene.raycast(down(6.5, 6.5), undefined, { layers: 3 }).cell[2]).toBe(cell);
    expect(changedRows()).toBeGreaterThan(0);
  }
});

test('a crowd that mixes keeps a tight tree, which is refitted in most frames', () => {
  const random = seededRandom(2);
  const scene = parade(32);
  const { instances } = scene;
  const speeds = instances.map(() => [4 * random() - 2, 4 * random() - 2, 0]);
  const nodeNumbers = (node, offset, count, view) => {
    const at = (treeOf(scene).nodeAt(node) + offset) / treeOf(scene).heap[view].BYTES_PER_ELEMENT;
    return treeOf(scene).heap[view].subarray(at, at + count);
  };
  function totalArea(node) {
    if (node % 2 === 0) return 0;
    const [x0, y0, , x1, y1] = nodeNumbers(node, NODE_LOW, 6, 'f64');
    return [...nodeNumbers(node, NODE_LOWER, 2, 'i32')].reduce(
      (sum, child) => sum + totalArea(child),
      (x1 - x0) * (y1 - y0),
    );
  }
  const parents = () => instances.map((_, box) => nodeNumbers(2 * box, NODE_PARENT, 1, 'i32')[0]);
  const fresh = totalArea(treeOf(scene).root);
  let [before, rebuilds] = [parents(), 0];
  for (let frame = 0; frame < 100; frame++) {
    // They leave the square on one side, and come back on the other.
    const next = ({ pose }, index) => [...pose.position.map((at, axis) => (at + speeds[index][axis] + 512) % 512), 0];
    const positions = Float64Array.from(instances.flatMap(next));
    scene.setPoses(instances, { positions });
    expect(totalArea(treeOf(scene).root)).toBeLessThan(3 * fresh);
    const after = parents();
    rebuilds += Number(after.filter((parent, box) => parent !== before[box]).length > instances.length / 2);
    before = after;
    const box = Float64Array.from([6, 6, 6, 7, 7, 7], (offset, at) => positions[4 * frame + (at % 3)] + offset);
    expect(scene.overlapBoxes(box)[0]).toSatisfy((id) => id > 0 && id <= instances[frame].id);
  }
  expect([rebuilds > 0, rebuilds < 15], `${rebuilds}`).toEqual([true, true]);
});

test('the tree moves with a scene that it makes outgrow its memory', () => {
  const { scene, grid } = dot();
  const { heap } = stateOf(scene);
  expect(scene.raycast(down(0.5, 0.5)).grid[0]).toBe(0);
  for (let index = 1; index <= 6000; index++) scene.addInstance(grid, { position: [2 * index, 0, 0] });
  expect(stateOf(scene).heap).not.toBe(heap);
  expect([0.5, 12_000.5, 1.5].map((x) => scene.raycast(down(x, 0.5)).grid[0])).toEqual([0, 6000, -1]);
});

test('a pose whose numbers overflow hides nothing else', () => {
  const { scene, grid } = dot();
  for (let index = 0; index < 20; index++) scene.addInstance(grid, { position: [9 + index, 0, 0] });
  scene.addInstance(grid, { position: [1e308, 1e308, 1e308], voxelSize: 1e308 });
  expect(scene.raycast(down(0.5, 0.5)).grid[0]).toBe(0);
  expect(scene.moveBoxes(Float64Array.of(0, 0, 5, 1, 1, 6, 0, 0, -9)).position).toEqual(Float64Array.of(0, 0, 1));
});

test('a hit reports an id above 2^30', () => {
  const scene = new VoxelScene();
  stateOf(scene).nextId = 2 ** 31 - 2;
  scene.addGrid({ vsid: 1, poolDims: [1, 1, 1] }).fillBox([0, 0, 0], [0, 0, 0], 1);
  expect(scene.raycast(Float64Array.of(0.5, 0.5, 3, Infinity, 0, 0, -1, 0)).grid[0]).toBe(2 ** 31 - 2);
});
