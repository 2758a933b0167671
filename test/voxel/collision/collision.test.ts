import fc from 'fast-check';
import { Arena, createHits, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { HEAP_START } from '../../../assembly/core/layout.js';
import { BLOCK_BODIES, COLLISION_END } from '../../../assembly/voxel/collision/layout.js';
import { guarded } from '../../support/arrays.js';
import { thrownBy } from '../../support/errors.js';
import { integerIn, pick, seededRandom } from '../generate.js';
import { contactsOf, facesAlong, solidsOf } from './reference.js';

const STORES = ['dense', 'sparse'];
const three = (make) => [0, 1, 2].map(make);
const slice3 = (array, index) => [...array.subarray(3 * index, 3 * index + 3)];

/** On a lattice, faces touch and times tie. Off it, grids are askew. */
function randomScene(seed, storage, isOnLattice) {
  const random = seededRandom(seed);
  const scene = new VoxelScene();
  const quarterTurns = [
    [0, 0, 0, 1],
    [0, 0, 1, 1],
    [1, 0, 0, 0],
    [1, 1, 1, 1],
  ];
  const pose = () => ({
    position: three(() => (isOnLattice ? integerIn(random, -8, 8) / 4 : 4 * random() - 2)),
    rotation: pick(
      random,
      isOnLattice ? quarterTurns : [quarterTurns[0], [0, 0, random(), 1], [0, 1, 2, 3].map(() => random() - 0.5)],
    ),
    voxelSize: pick(random, isOnLattice ? [1, 1, 0.5, 2] : [1, 0.3 + random()]),
  });
  for (let count = integerIn(random, 1, 2); count > 0; count--) {
    const vsid = pick(random, [1, 2, 8, 64]);
    const grid = scene.addGrid({
      vsid,
      poolDims: [32, 32, 2].map((side, axis) => (axis < 2 ? Math.max(2, side / vsid) : side)),
      storage,
    });
    const xyz = Int32Array.from({ length: 3 * 40 }, () => integerIn(random, -9, 9));
    grid.setVoxels(
      xyz,
      Uint32Array.from({ length: 40 }, () => random() * 2 ** 24),
    );
    grid.fillBox([-3, 1, 2], [3, 5, 2], 0x804020);
    grid.setPose(pose());
    if (random() < 0.5) scene.addInstance(grid, pose()).layers = 2;
  }
  return scene;
}

function randomSweeps(seed, count, isOnLattice) {
  const random = seededRandom(seed + 1);
  const within = (reach) =>
    isOnLattice ? integerIn(random, -4 * reach, 4 * reach) / 4 : Math.fround(reach * (2 * random() - 1));
  return Array.from({ length: count }, () => {
    const [side, reach] = [pick(random, [1, 1, 3, 12]), pick(random, [1, 4, 40])];
    const min = three(() => within(10));
    const max = min.map((low) => Math.fround(low + 0.25 + Math.abs(within(side))));
    return [...min, ...max, ...three(() => (random() < 0.25 ? 0 : within(reach)))];
  });
}

function expectFirstContact(hits, index, contacts) {
  const [cell, face, normal] = [hits.cell, hits.normal, hits.worldNormal].map((array) => slice3(array, index));
  const found = { id: hits.grid[index], t: hits.t[index], cell, face, normal, color: hits.color[index] };
  const zeros = [0, 0, 0];
  if (contacts.length === 0)
    return expect(found).toEqual({ id: -1, t: Infinity, cell: zeros, face: zeros, normal: zeros, color: 0 });
  const first = Math.min(...contacts.map(({ t }) => t));
  const contact = contacts.find((each) => each.id === found.id && `${each.cell}` === `${cell}`);
  expect(contact).toMatchObject({ t: expect.closeTo(first, 7), color: found.color });
  expect(found.t).toBeLessThanOrEqual(first + 1e-9);
  expect(found.t).toBeGreaterThanOrEqual(first * (1 - 2 ** -22) - 1e-9);
  expect(contact.normals).toContainEqual(normal.map((value) => expect.closeTo(value, 7)));
  expect(facesAlong(contact, normal)).toContainEqual(face);
}

test.each([true, false])('sweeps and overlaps equal brute force in both stores; on a lattice: %s', (isOnLattice) => {
  const property = fc.property(
    fc.nat(),
    fc.integer({ min: 1, max: 24 }),
    fc.constantFrom(-1, -1, 1, 2),
    fc.constantFrom(Float32Array, Float64Array),
    (seed, count, layers, Type) => {
      const [dense, sparse] = STORES.map((storage) => randomScene(seed, storage, isOnLattice));
      const [solids, sweeps] = [solidsOf(dense), randomSweeps(seed, count, isOnLattice)];
      const hits = dense.sweepBoxes(Type.from(sweeps.flat()), undefined, { layers });
      for (const [index, sweep] of sweeps.entries()) expectFirstContact(hits, index, contactsOf(solids, sweep, layers));
      expect(sparse.sweepBoxes(Type.from(sweeps.flat()), undefined, { layers })).toEqual(hits);

      const boxes = sweeps.map((sweep) => sweep.slice(0, 6));
      const lowestIds = boxes.map(
        (box) =>
          contactsOf(solids, box, layers)
            .map(({ id }) => id)
            .sort()[0] ?? -1,
      );
      for (const scene of [dense, sparse])
        expect([...scene.overlapBoxes(Type.from(boxes.flat()), undefined, { layers })]).toEqual(lowestIds);
    },
  );
  fc.assert(property, { numRuns: 30 });
});

test('many instances that come, move and go give the first contact of any of them alone', () => {
  const random = seededRandom(3);
  const [scene, alone] = [new VoxelScene(), new VoxelScene()];
  const [grid, twin] = [scene, alone].map((each) => each.addGrid({ vsid: 4, poolDims: [2, 2, 2] }));
  for (const each of [grid, twin]) each.fillSphere([0, 0, 0], 1.5, 7);
  grid.layers = 0;
  const pose = () => ({ position: three(() => 80 * random() - 40), rotation: [...three(random), 1] });
  const sweeps = Float64Array.from(randomSweeps(3, 40, false).flat());
  for (let round = 0; round < 3; round++) {
    for (let count = 0; count < 100; count++) scene.addInstance(grid, pose());
    const first = Array(40).fill([Infinity, -1]);
    for (const instance of scene.instances) {
      twin.setPose(instance.pose);
      for (const [at, t] of alone.sweepBoxes(sweeps).t.entries()) if (t < first[at][0]) first[at] = [t, instance.id];
    }
    const hits = scene.sweepBoxes(sweeps);
    expect(Array.from(hits.t, (t, at) => [t, hits.grid[at]])).toEqual(first);
    for (const instance of scene.instances.slice(0, 20)) scene.removeInstance(instance);
    for (const instance of scene.instances.slice(0, 10)) instance.setPose(pose());
  }
});

test.each([0, BLOCK_BODIES - 1, BLOCK_BODIES, 2 * BLOCK_BODIES + 3])(
  '%i boxes in any array give what each gives alone',
  (count) => {
    const scene = randomScene(5, 'sparse', false);
    const sweeps = randomSweeps(count, count, false);
    const alone = sweeps.map((sweep) => scene.sweepBoxes(Float64Array.from(sweep)));
    for (const arena of [undefined, new Arena(2 ** 20)]) {
      const input = guarded(Float64Array, sweeps.flat(), arena).array;
      const fields = Object.entries(scene.sweepBoxes(input)).map(([name, array]) => [
        name,
        guarded(array.constructor, array.length, arena),
      ]);
      const out = scene.sweepBoxes(input, Object.fromEntries(fields.map(([name, { array }]) => [name, array])));
      for (const [name, { expectIntact }] of fields) {
        expect([...out[name]]).toEqual(alone.flatMap((hits) => [...hits[name]]));
        expectIntact();
      }
    }
    expect(COLLISION_END).toBeLessThanOrEqual(HEAP_START);
  },
);

describe.each(STORES)('in a %s grid', (storage) => {
  function room(pose = {}) {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 16, poolDims: [8, 8, 2], storage });
    grid.fillBox([-60, -60, -1], [59, 59, -1], 1);
    grid.fillBox([-60, 50, 0], [59, 50, 9], 2);
    grid.setPose(pose);
    return { scene, grid };
  }

  test('of floor voxels on both sides of a chunk border, the one with the least x and y is met', () => {
    const scene = new VoxelScene();
    scene.addGrid({ vsid: 16, poolDims: [2, 2, 1], storage }).fillBox([0, 0, 34], [31, 31, 34], 1);
    const random = seededRandom(1);
    const sweeps = Array.from({ length: 500 }, () => {
      const [x, y] = [15.5 + 0.4 * random(), 15.5 + 0.4 * random()];
      return [x, y, 35, x + 0.6, y + 0.6, 36.8, 0.4 * random() - 0.2, 0.4 * random() - 0.2, -0.08];
    });
    const { cell } = scene.sweepBoxes(Float64Array.from(sweeps.flat()));
    expect([...cell]).toEqual(sweeps.flatMap(() => [15, 15, 34]));
  });

  /** The loop of the manual. Returns the normals that it met. */
  function slide(scene, position, wanted, size = [0.6, 0.6, 1.8]) {
    const [move, normals] = [[...wanted], []];
    for (let turn = 0; turn < 3; turn++) {
      const sweep = [...position, ...size.map((side, axis) => position[axis] + side), ...move];
      const { t, worldNormal } = scene.sweepBoxes(Float64Array.from(sweep));
      const share = Math.min(t[0] / Math.hypot(...move), 1);
      const into = move.reduce((sum, value, axis) => sum + value * worldNormal[axis], 0);
      for (const axis of [0, 1, 2]) {
        position[axis] += move[axis] * share;
        move[axis] = (move[axis] - into * worldNormal[axis]) * (1 - share);
      }
      if (share === 1) break;
      normals.push([...worldNormal]);
    }
    return normals;
  }

  test.each([
    ['level', {}],
    ['shifted and scaled', { position: [0.1, 0.7, 0.3], voxelSize: 0.9 }],
    ['sloping', { rotation: [0.05, 0.1, 0.02, 1] }],
    ['far away', { position: [3e7 + 0.1, -3e7, 0.7], rotation: [0, 0, 0.03, 1] }],
  ])('a box slides along a %s floor and wall, and meets nothing else', (_, pose) => {
    const { scene, grid } = room(pose);
    const position = grid.gridToWorld([-45, 45, 3]);
    const along = (direction) => grid.gridToWorld(direction).map((value, axis) => value - grid.pose.position[axis]);
    const normals = Array.from({ length: 900 }, () => slide(scene, position, along([0.1, 0.07, -0.3]))).flat();
    const inGrid = normals.map((normal) =>
      grid.worldToGrid(normal.map((value, axis) => value * grid.pose.voxelSize + grid.pose.position[axis])),
    );
    expect(new Set(inGrid.map((normal) => `${normal.map((value) => Number(value.toFixed(5)) + 0)}`))).toEqual(
      new Set(['0,0,1', '0,-1,0']),
    );
    expect(grid.worldToGrid(position)[0]).toBeCloseTo(45, 3);
  });

  test.each([[[0.6, 0.6, 1.8]], [[0, 0, 0]]])('a body of %j that comes to rest against a wall can walk on', (size) => {
    for (const rotation of [
      [0, 0, 0, 1],
      [0, 0, 0.2, 1],
    ]) {
      const { scene, grid } = room({ rotation });
      const position = grid.gridToWorld([58, 47, 1]);
      for (let step = 0; step < 200; step++) slide(scene, position, grid.gridToWorld([0, 0.8 ** step, -0.3]), size);
      for (let step = 0; step < 20; step++) slide(scene, position, grid.gridToWorld([-1, 0, -0.3]), size);
      expect(grid.worldToGrid(position)[0]).toBeCloseTo(38, 5);
    }
  });

  test('a point at the origin stands on the floor, and stops short of a wall', () => {
    const { t, normal } = room().scene.sweepBoxes(
      Float64Array.of(0, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0, 0, 99, 0),
    );
    expect([...t, ...normal]).toEqual([0, 50 - 2 ** -18, 0, 0, 1, 0, -1, 0]);
  });

  test('a box slides over the seam of two grids', () => {
    const { scene, grid } = room();
    scene.addInstance(grid, { position: [90, 0, 0], voxelSize: 0.5 });
    const position = [58.4, 0, 0];
    expect(new Set([...Array(9)].flatMap(() => slide(scene, position, [0.5, 0, -0.5]).map(String)))).toEqual(
      new Set(['0,0,1']),
    );
    expect(position).toEqual([expect.closeTo(62.9, 9), 0, 0]);
  });

  test('nothing tunnels, however fast or thin', () => {
    const { scene } = room();
    for (const side of [0, 1e-9, 1]) {
      for (const speed of [5.001, 1e3, 1e12, 1e30]) {
        const { t, normal } = scene.sweepBoxes(Float64Array.of(2, 3, 5, 2 + side, 3 + side, 5 + side, 0, -0, -speed));
        expect([...t, ...normal]).toEqual([5, 0, 0, 1]);
      }
    }
    expect(scene.sweepBoxes(Float64Array.of(2, 3, 5, 3, 4, 6, 0, 0, -5)).grid[0]).toBe(-1);
  });

  test('a box larger than the world finds chunks that lie far apart in a small pool', () => {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 1, poolDims: [2, 1, 1], storage });
    grid.setVoxels(Int32Array.of(0, 0, 0, 60_001, 60_000, 60_000), Uint32Array.of(1, 2));
    const { t, color } = scene.sweepBoxes(
      Float64Array.of(-1e5, -1e5, -1e5, 1e5, 1e5, -9, 0, 0, 1e6, 1, -1e5, -1e5, 1e5, 1e5, 1, 0, 0, 1e6),
    );
    expect([...t, ...color]).toEqual([9, 59_999, 1, 2]);
  });
});

test.each([
  [[0, 0, 0, 1, -1, 1, 0, 0, 0]],
  [[0, 0, 2, 1, 1, 1, 0, 0, 0]],
  ...[...Array(9).keys()].map((at) => [
    [0, 0, 0, 1, 1, 1, 0, 0, 0].with(at, at < 3 ? -Infinity : at < 6 ? 2e30 : Number.NaN),
  ]),
])('%j is refused with its index, and nothing is written', (bad) => {
  const sweeps = new Float64Array(9 * 300);
  sweeps.set(bad, 9 * 299);
  const out = createHits(300);
  out.grid.fill(7);
  expect(thrownBy(() => new VoxelScene().sweepBoxes(sweeps, out))).toMatchObject({ name: 'RangeError', index: 299 });
  expect(new Set(out.grid)).toEqual(new Set([7]));
});

test.each([Float32Array, Float64Array])('every number of a box is checked, up to the limit: %o', (Type) => {
  const scene = new VoxelScene();
  // The limit as the type holds it, and the next number.
  const [most, tooMuch] = Type === Float32Array ? [9.999999e29, 1e30] : [1e30, 1.0000000000000002e30];
  const widest = [-most, -most, -most, most, most, most, most, -most, most];
  for (const [method, width] of [
    ['overlapBoxes', 6],
    ['sweepBoxes', 9],
    ['moveBoxes', 9],
  ]) {
    const box = widest.slice(0, width);
    expect(() => scene[method](Type.from([...box, ...box]))).not.toThrow();
    for (let at = 0; at < width; at++) {
      for (const bad of [Number.NaN, Infinity, -Infinity, tooMuch, -tooMuch]) {
        const boxes = Type.from([...box, ...box.with(at, bad), ...box]);
        expect(thrownBy(() => scene[method](boxes))).toMatchObject({ name: 'RangeError', index: 1 });
      }
    }
  }
});

test('arrays of a wrong length are refused, and the filled part of out is returned', () => {
  const scene = new VoxelScene();
  expect(() => scene.sweepBoxes(new Float32Array(8))).toThrow('sweeps must hold 9 numbers a box, got 8');
  expect(thrownBy(() => scene.overlapBoxes(new Float32Array(12), new Int32Array(1))).code).toBe('out-too-small');
  expect(() => scene.sweepBoxes(new Float32Array(9), { ...createHits(1), worldNormal: new Float64Array(2) })).toThrow(
    'out.worldNormal',
  );
  expect(scene.overlapBoxes(new Float32Array(6), new Int32Array(3))).toEqual(Int32Array.of(-1));
});
