// Properties of `moveBoxes` on random walks.
import fc from 'fast-check';
import { Arena, VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { HEAP_START } from '../../../assembly/core/layout.js';
import { BLOCK_BODIES } from '../../../assembly/voxel/collision/layout.js';
import { BATCH_BODIES, MOVER_END } from '../../../assembly/voxel/collision/mover/layout.js';
import { guarded } from '../../support/arrays.js';
import { flat, integerIn, pick, STORAGES, seededRandom, voxelsIn } from '../generate.js';
import { cubesOf, plainMoves } from './plain-mover.js';

const three = (make) => [0, 1, 2].map(make);
const slice3 = (array, index) => [...array.subarray(3 * index, 3 * index + 3)];
const UPS = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => three((each) => (each === axis ? sign : 0))));
// biome-ignore format: a quaternion in each pair of brackets
const QUARTER_TURNS = [[0, 0, 0, 1], [0, 0, 0, 1], [0, 0, 1, 1], [1, 0, 0, 1], [0, 1, 0, 0], [1, 1, 1, 1], [1, -1, 1, 1]];
const HALF_ROOM = 6;

/** A closed room with walls one voxel thick, around `middle`, with blocks and specks in it. */
function addRoom(scene, random, storage, middle) {
  const vsid = pick(random, [1, 2, 4, 8, 32, 32]);
  const side = Math.max(2, 32 / vsid);
  const grid = scene.addGrid({ vsid, poolDims: [side, side, 2], storage });
  const [low, high] = [-HALF_ROOM, HALF_ROOM - 1];
  const voxels = voxelsIn([low, low, low], [high, high, high], (voxel) => voxel.includes(low) || voxel.includes(high));
  for (let count = integerIn(random, 20, 50); count > 0; count--) {
    const corner = three(() => integerIn(random, low, high - 2));
    // Half of them lie on a wall, as steps.
    if (count % 2) corner[count % 3] = pick(random, [low + 1, high - 1]);
    const opposite = corner.map((value, axis) =>
      count % 2 && axis === count % 3 ? value : value + pick(random, [0, 1, 2]),
    );
    voxels.push(...voxelsIn(corner, opposite));
  }
  const placed = voxels.map((voxel) => voxel.map((value, axis) => value + middle[axis]));
  grid.setVoxels(flat(placed), new Uint32Array(placed.length));
  return grid;
}

/** Bodies in such a room, and at times an instance of a lump in it. */
function randomWorld(seed, storage, isAskew, farthest = -3000.25) {
  const random = seededRandom(seed);
  const scene = new VoxelScene();
  const middle = pick(random, [[0, 0, 0], [16, -16, 100], three(() => integerIn(random, -300, 300))]);
  const room = addRoom(scene, random, storage, middle);
  const turn = () =>
    isAskew ? [...three(() => pick(random, [0, 0.2, 1]) * (random() - 0.5)), 0.5] : pick(random, QUARTER_TURNS);
  const voxelSize = pick(random, [1, 1, 0.5, 0.7]);
  room.setPose({ position: three(() => pick(random, [0, 0, 0.3, farthest])), rotation: turn(), voxelSize });
  const inRoom = (reach) => room.gridToWorld(middle.map((value) => value + reach * (2 * random() - 1)));
  if (random() < 0.4) {
    const lump = scene.addGrid({ vsid: 4, poolDims: [1, 1, 1], storage });
    lump.fillBox([0, 0, 0], [2, 1, 1], 1);
    lump.layers = 0;
    scene.addInstance(lump, { position: inRoom(3), rotation: turn(), voxelSize: 0.8 * voxelSize }).layers = 2;
  }
  const up = isAskew && random() < 0.3 ? three(() => random() - 0.5) : pick(random, UPS);
  const bodies = Array.from({ length: 12 }, () => {
    const [width, height] = pick(random, [
      [0.6, 1.8],
      [0.6, 1.8],
      [1, 2],
      [1, 1],
      [0.25, 0.25],
      [1.7, 3.1],
    ]);
    const size = up.map((part) => (Math.abs(part) === 1 ? height : width) * voxelSize);
    return {
      size,
      place: inRoom(3.5).map((value, axis) => value - size[axis] / 2),
      ignored: pick(random, [-1, -1, 2]),
    };
  });
  const options = {
    up,
    stepHeight: voxelSize * pick(random, [0, 0.6, 1, 1, 1, 2.2, 2.2]),
    layers: pick(random, [-1, -1, 1]),
    ignore: random() < 0.5 ? Int32Array.from(bodies, ({ ignored }) => ignored) : undefined,
  };
  const randomMove = () => {
    const reach = voxelSize * pick(random, [0.3, 1, 1, 1.5, 1.5, 3, 40]);
    const fall = voxelSize * pick(random, [0, 0.1, 1.5, 1.5, 3, 30, -1]) * random();
    return up.map((part) => (random() < 0.1 || Math.abs(part) === 1 ? 0 : reach * (2 * random() - 1)) - part * fall);
  };
  /** Moves all bodies once. Returns their numbers and their results. */
  function tick() {
    const moves = bodies.map(({ place, size }) => [...place, ...three((at) => place[at] + size[at]), ...randomMove()]);
    const moved = scene.moveBoxes(Float64Array.from(moves.flat()), undefined, options);
    return moves.map((numbers, index) => {
      const [position, normal] = [slice3(moved.position, index), slice3(moved.normal, index)];
      bodies[index].place = position;
      const result = { position, ground: moved.ground[index], normal, stuck: moved.stuck[index] };
      return { numbers, result, size: bodies[index].size, ignored: options.ignore?.[index] ?? -1 };
    });
  }
  return { scene, room, middle, options, tick };
}

const seeds = fc.noShrink(fc.nat());

test('on square grids, walks equal a plain reference in both stores', () => {
  const seen = { stuck: 0, grounded: 0, climbed: 0 };
  const isSame = (a, b) =>
    `${[a.ground, a.normal, a.stuck]}` === `${[b.ground, b.normal, b.stuck]}` &&
    a.position.every((value, axis) => Math.abs(value - b.position[axis]) < 1e-6);
  const property = fc.property(seeds, fc.constantFrom(...STORAGES), (seed, storage) => {
    const { scene, options, tick } = randomWorld(seed, storage, false);
    const cubes = cubesOf(scene);
    for (let round = 0; round < 12; round++) {
      for (const { numbers, result, ignored } of tick()) {
        const outcomes = plainMoves(cubes, numbers, { ...options, ignored });
        if (!outcomes.some((outcome) => isSame(outcome, result))) expect(result, `${numbers}`).toEqual(outcomes[0]);
        const rise = options.up.reduce((sum, part, at) => sum + part * (result.position[at] - numbers[at]), 0);
        seen.stuck += result.stuck;
        seen.grounded += Number(result.ground >= 0);
        seen.climbed += Number(round > 0 && result.ground >= 0 && rise > 0.1);
      }
    }
  });
  fc.assert(property, { numRuns: 30 });
  expect(Math.min(...Object.values(seen)), JSON.stringify(seen)).toBeGreaterThan(20);
});

test.each([false, true])('no walk ends in a voxel, or leaves a room with thin walls; askew: %s', (isAskew) => {
  const property = fc.property(seeds, fc.constantFrom(...STORAGES), (seed, storage) => {
    const { scene, room, middle, options, tick } = randomWorld(seed, storage, isAskew, 3e7 + 0.1);
    const wasFree = [];
    for (let round = 0; round < 60; round++) {
      for (const [index, { numbers, result, size, ignored }] of tick().entries()) {
        if (result.stuck && !wasFree[index]) continue;
        const layers = ignored < 0 ? options.layers : 1;
        const box = [...result.position, ...three((at) => result.position[at] + size[at])];
        const center = room.worldToGrid(three((at) => result.position[at] + size[at] / 2));
        const isInRoom = center.every((value, axis) => Math.abs(value - middle[axis]) < HALF_ROOM - 1);
        const [inside] = scene.overlapBoxes(Float64Array.from(box), undefined, { layers });
        if (result.stuck || inside >= 0 || !isInRoom)
          expect({ ...result, inside, isInRoom, round, index }).toBe('free');
        // A body with room to spare makes its whole move.
        const wider = numbers.map((value, at) => value + [-1e-4, 1e-4, 0][Math.floor(at / 3)]);
        const isClear = scene.sweepBoxes(Float64Array.from(wider), undefined, { layers }).grid[0] < 0;
        if (isClear) expect(result.position).toEqual(three((at) => numbers[at] + numbers[6 + at]));
        // None is frozen without a contact to show for it.
        const hasMoved = result.position.some((value, at) => value !== numbers[at]);
        expect(hasMoved || result.normal.some(Boolean) || !numbers.slice(6).some(Boolean)).toBe(true);
        wasFree[index] = true;
      }
    }
    expect(wasFree).toContain(true);
  });
  fc.assert(property, { numRuns: 12 });
});

test.each([1, 2, 64, 256])('a sparse grid of vsid %i moves bodies as a dense one does, across its borders', (vsid) => {
  const random = seededRandom(vsid);
  // Each is a corner of leaves, bricks and sectors, and some are corners of chunks.
  const corners =
    vsid < 64
      ? [[0, 0, 0]]
      : [
          [64, 128, 192],
          [192, 64, 64],
          [128, 192, 256],
          [64, 64, 128],
        ];
  const near = (corner) => corner.map((value) => value + 12 * random() - 6);
  const specks = corners.flatMap((corner) => Array.from({ length: 120 }, () => near(corner).map(Math.floor)));
  const [dense, sparse] = ['dense', 'sparse'].map((storage) => {
    const scene = new VoxelScene();
    const side = Math.max(2, (vsid < 64 ? 16 : 256) / vsid);
    const grid = scene.addGrid({ vsid, poolDims: [side, side, 2], storage });
    grid.setVoxels(flat(specks), new Uint32Array(specks.length));
    // Leaves that are solid throughout store no mask.
    for (const [x, y, z] of corners) grid.fillBox([x + 4, y - 4, z - 4], [x + 7, y - 1, z + 3], 0);
    return scene;
  });
  for (const up of UPS) {
    const moves = Float64Array.from(
      Array.from({ length: 3 * BATCH_BODIES }, () => {
        const min = near(pick(random, corners));
        const max = min.map((value, axis) => value + 0.2 + random() * (up[axis] ? 4 : 1.5));
        return [...min, ...max, ...three(() => 2 * random() - 1)];
      }).flat(),
    );
    const moved = dense.moveBoxes(moves, undefined, { up, stepHeight: 1 });
    expect(sparse.moveBoxes(moves, undefined, { up, stepHeight: 1 })).toEqual(moved);
    expect(moved.normal.filter(Boolean).length).toBeGreaterThan(BATCH_BODIES / 4);
  }
});

test.each([1, 2, 1024])('a sparse grid of vsid %i moves a batch of bodies that each fill a patch', (vsid) => {
  const random = seededRandom(vsid);
  // Around the origin, a patch lies in the most chunks, and in the last sector of a wide one.
  const specks = voxelsIn([-6, -6, -6], [5, 5, 5], () => random() < 0.02);
  const [dense, sparse] = [16, vsid].map((side, index) => {
    const scene = new VoxelScene();
    const slots = Math.max(2, 16 / side);
    const grid = scene.addGrid({ vsid: side, poolDims: [slots, slots, 2], storage: STORAGES[index] });
    grid.setVoxels(flat(specks), new Uint32Array(specks.length));
    // No chunk of one column is air, so none is left out of the lists.
    for (const z of [-99, 99]) grid.fillBox([-8, -8, z], [7, 7, z], 0);
    return scene;
  });
  for (const up of UPS) {
    const moves = Float64Array.from(
      Array.from({ length: BATCH_BODIES }, () => {
        const min = three((axis) => (axis === 2 ? -2 : integerIn(random, -4, 0)) + 0.1);
        return [
          ...min,
          ...min.map((value, axis) => value + (up[axis] ? 6.5 : 2.5)),
          ...three(() => 0.5 + random() / 2),
        ];
      }).flat(),
    );
    const moved = dense.moveBoxes(moves, undefined, { up });
    expect(sparse.moveBoxes(moves, undefined, { up })).toEqual(moved);
    expect(moved.normal.some(Boolean)).toBe(true);
  }
});

test.each([0, 1, BATCH_BODIES + 1, BLOCK_BODIES, 2 * BLOCK_BODIES + 3])(
  '%i bodies in any array end where each ends alone',
  (count) => {
    const { scene, options, tick } = randomWorld(count + 3, 'sparse', false);
    const rounds = Array.from({ length: Math.ceil(count / 12) }, tick).flat();
    const moves = rounds.slice(0, count).map(({ numbers }) => numbers);
    const ignore = Int32Array.from(moves, (_, index) => (index % 7 === 3 ? 0 : -1));
    for (const [Type, arena] of [[Float64Array], [Float32Array], [Float64Array, new Arena(2 ** 20)]]) {
      const alone = moves.map((numbers, index) =>
        scene.moveBoxes(Type.from(numbers), undefined, { ...options, ignore: ignore.subarray(index) }),
      );
      const input = guarded(Type, moves.flat(), arena).array;
      const fields = Object.entries(scene.moveBoxes(input)).map(([name, array]) => [
        name,
        guarded(array.constructor, array.length + 3, arena),
      ]);
      const out = Object.fromEntries(fields.map(([name, { array }]) => [name, array]));
      const moved = scene.moveBoxes(input, out, { ...options, ignore });
      for (const [name, { expectIntact }] of fields) {
        expect([...moved[name]]).toEqual(alone.flatMap((each) => [...each[name]]));
        expectIntact(moved[name].length);
      }
    }
    expect(MOVER_END).toBeLessThanOrEqual(HEAP_START);
  },
);
