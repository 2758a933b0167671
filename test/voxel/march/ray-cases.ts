// What both back ends must do. `cast(scene, rays)` resolves to the hits of a Float64Array of rays, and `storage` is that
// of the grids.
import fc from 'fast-check';
import { expect } from 'vitest';
import { seededRandom, voxelsIn } from '../generate.js';
import { countHits, expectHits, MISS, World } from './brute-force.js';
import { awkwardRays, randomPose, randomRays, randomWorld, ray, roundPose } from './worlds.js';

const SMALL_POOL = { vsid: 8, poolDims: [2, 2, 2] };
const hit = (t, cell, normal, color, grid = 0) => ({ grid, t, cell, normal, color });

function worldOf({ storage }, voxels, pool = SMALL_POOL, pose = {}) {
  const world = new World(storage);
  world.add(pool, voxels, pose);
  return world;
}

async function expectPairs({ cast, tolerance }, { scene }, pairs) {
  const rays = pairs.map(([each]) => each);
  const expected = pairs.map(([, each]) => each);
  expectHits(await cast(scene, Float64Array.from(rays.flat())), expected, rays, { tolerance });
}

async function expectBruteForce({ cast, tolerance, runs, storage }, makePose, makeRays, allowed = 0) {
  let hitCount = 0;
  const property = fc.asyncProperty(fc.noShrink(fc.nat()), async (seed) => {
    const random = seededRandom(seed);
    const world = randomWorld(random, makePose, storage);
    const rays = makeRays(random, world, 300);
    const expected = rays.map((each) => world.cast(each));
    hitCount += countHits(expected);
    expectHits(await cast(world.scene, Float64Array.from(rays.flat())), expected, rays, { tolerance, allowed });
  });
  await fc.assert(property, { numRuns: runs });
  expect(hitCount).toBeGreaterThan(runs * 60);
}

export const RAY_CASES = {
  'random rays agree with brute force': (backEnd) => expectBruteForce(backEnd, undefined, randomRays, backEnd.allowed),

  'random rays through turned and scaled grids agree with brute force': (backEnd) =>
    expectBruteForce(backEnd, randomPose, randomRays, backEnd.allowed),

  'every ray along axes, edges and diagonals agrees with brute force': (backEnd) =>
    expectBruteForce(backEnd, undefined, awkwardRays),

  'every such ray agrees in grids with half and third turns too': (backEnd) =>
    expectBruteForce(backEnd, roundPose, awkwardRays),

  'ties step z, then y, then x': async (backEnd) => {
    const diagonal = ray([0.5, 0.5, 0.5], [1, 1, 1]);
    const t = Math.sqrt(3) / 2;
    const neighbours = [
      [1, 0, 0, 1],
      [0, 1, 0, 2],
      [1, 1, 0, 3],
      [1, 0, 1, 4],
      [1, 1, 1, 5],
    ];
    await expectPairs(backEnd, worldOf(backEnd, neighbours), [[diagonal, hit(t, [1, 1, 1], [-1, 0, 0], 5)]]);
    await expectPairs(backEnd, worldOf(backEnd, [...neighbours, [0, 1, 1, 6]]), [
      [diagonal, hit(t, [0, 1, 1], [0, -1, 0], 6)],
    ]);
    await expectPairs(backEnd, worldOf(backEnd, [...neighbours, [0, 0, 1, 7]]), [
      [diagonal, hit(t, [0, 0, 1], [0, 0, -1], 7)],
    ]);
  },

  'a ray starts in the cell that holds its origin': (backEnd) =>
    expectPairs(backEnd, worldOf(backEnd, [[0, 0, 0, 0]]), [
      [ray([0.5, 0.5, 0.5], [1, 2, 3]), hit(0, [0, 0, 0], [0, 0, 0], 0)],
      [ray([-0, -0, -0], [-1, -0, 0], 0), hit(0, [0, 0, 0], [0, 0, 0], 0)],
      [ray([1, 0.5, 0.5], [-1, 0, 0], -0), hit(0, [0, 0, 0], [1, 0, 0], 0)],
      [ray([1, 0.5, 0.5], [-1e-30, 1, 0]), hit(0, [0, 0, 0], [1, 0, 0], 0)],
      [ray([1, 0.5, 0.5], [1, 0, 0]), MISS],
      [ray([1, -3, 0.5], [-0, 1, 0]), MISS],
      [ray([-1e-20, -3, 0.5], [0, 1, 0]), MISS],
    ]),

  'the max distance is a world distance, and is included': (backEnd) =>
    expectPairs(backEnd, worldOf(backEnd, [[3, 4, 0, 9]], SMALL_POOL, { voxelSize: 3 }), [
      [ray([0, 13, 1], [49, 0, 0], 9), hit(9, [3, 4, 0], [-1, 0, 0], 9)],
      [ray([0, 13, 1], [49, 0, 0], 8.999), MISS],
      [ray([0, 1, 1], [0.3, 0.4, 0], 15.0001), hit(15, [3, 4, 0], [-1, 0, 0], 9)],
      [ray([0, 13, 1], [1e-300, 0, 0]), hit(9, [3, 4, 0], [-1, 0, 0], 9)],
      [ray([0, 13, 1], [Number.MIN_VALUE, 0, 0]), hit(9, [3, 4, 0], [-1, 0, 0], 9)],
      [ray([0, 13, 1], [Number.MAX_VALUE, 1, 1]), hit(9, [3, 4, 0], [-1, 0, 0], 9)],
    ]),

  'a ray without a direction, or that is not finite, is a miss': (backEnd) => {
    const good = ray([0.5, 0.5, 0.5], [1, 1, 1]);
    const spoiled = [0, 1, 2, 4, 5, 6].flatMap((at) => [NaN, Infinity, -Infinity].map((bad) => good.with(at, bad)));
    const others = [ray([0.5, 0.5, 0.5], [0, -0, 0]), ...[NaN, -1, -1e-30, -Infinity].map((bad) => good.with(3, bad))];
    const inside = hit(0, [0, 0, 0], [0, 0, 0], 1);
    const pairs = [...spoiled, ...others].flatMap((bad) => [
      [bad, MISS],
      [good.with(7, NaN), inside],
    ]);
    return expectPairs(backEnd, worldOf(backEnd, [[0, 0, 0, 1]]), pairs);
  },

  'an origin far outside gives the hit of a near one on the same line': async (backEnd) => {
    const random = seededRandom(5);
    const world = randomWorld(random, undefined, backEnd.storage);
    const pairs = awkwardRays(random, world, 120).flatMap((each) => {
      const direction = each.slice(4, 7);
      const back = (times) =>
        ray(
          direction.map((pace, axis) => each[axis] - times * pace),
          direction,
        );
      const near = world.cast(back(700));
      return [1e6, 1e11].map((times) => [
        back(times),
        { ...near, t: near.t + (times - 700) * Math.hypot(...direction) },
      ]);
    });
    expect(countHits(pairs.map(([, each]) => each))).toBeGreaterThan(100);
    await expectPairs(backEnd, world, pairs);
  },

  'origins up to the largest number end, with the right voxel along an axis': (backEnd) =>
    expectPairs(
      backEnd,
      worldOf(backEnd, [
        [2, 3, 4, 7],
        [5, 3, 4, 8],
      ]),
      [
        [ray([-1e30, 3.5, 4], [1, 0, 0]), hit(1e30, [2, 3, 4], [-1, 0, 0], 7)],
        [ray([3e38, 3.5, 4], [-3, 0, 0]), hit(3e38, [5, 3, 4], [1, 0, 0], 8)],
        [ray([-1e30, 3.5, 4], [1, 0, 0], 1e29), MISS],
        [ray([1e30, 3.5, 4], [1, 0, 0]), MISS],
        [ray([-1e30, 1e30, 4], [1, 0, 0]), MISS],
        [ray([-Number.MAX_VALUE, Number.MAX_VALUE, 1e300], [1, 1e-300, -1]), MISS],
      ],
    ),

  'a chunk is not found where another shares its slot': (backEnd) =>
    expectPairs(
      backEnd,
      worldOf(
        backEnd,
        [
          [1, 1, 1, 1],
          [22, 2, 1, 2],
        ],
        { vsid: 4, poolDims: [2, 1, 1] },
      ),
      [
        [ray([30, 1.5, 1.5], [-1, 0, 0]), hit(28, [1, 1, 1], [1, 0, 0], 1)],
        [ray([-9, 2.5, 1.5], [1, 0, 0]), hit(31, [22, 2, 1], [-1, 0, 0], 2)],
        [ray([9.5, 1.5, -4], [0, 0, 1]), MISS],
      ],
    ),

  'the older grid wins a tie': (backEnd) => {
    const world = worldOf(backEnd, [[2, 2, 2, 1]]);
    world.add({ vsid: 32, poolDims: [1, 1, 1] }, [
      [2, 2, 2, 2],
      [2, 2, 9, 3],
    ]);
    return expectPairs(backEnd, world, [
      [ray([2.3, 2.4, 1], [0.01, 0.02, 1]), hit(Math.hypot(0.01, 0.02, 1), [2, 2, 2], [0, 0, -1], 1)],
      [ray([2.5, 2.5, 2.5], [0, 0, 1]), hit(0, [2, 2, 2], [0, 0, 0], 1)],
      [ray([2.5, 2.5, 12], [0, 0, -1]), hit(2, [2, 2, 9], [0, 0, 1], 3, 1)],
    ]);
  },

  'a quarter turn keeps rays along an axis on their voxel boundary': (backEnd) =>
    expectPairs(backEnd, worldOf(backEnd, [[5, 0, 0, 1]], SMALL_POOL, { rotation: [0, 0, 1, 1] }), [
      [ray([0, -100, 0], [0, 1, 0]), hit(105, [5, 0, 0], [-1, 0, 0], 1)],
      [ray([0, 100, 0], [0, -1, 0]), hit(94, [5, 0, 0], [1, 0, 0], 1)],
      [ray([-1, 100, 0], [0, -1, 0]), MISS],
    ]),

  'chunks at the two ends of the coordinates are found without walking between them': async (backEnd) => {
    const [first, last] = [-(2 ** 30), 2 ** 30 - 1];
    const world = worldOf(
      backEnd,
      [
        [first, first, 0, 1],
        [last, first, 0, 2],
      ],
      { vsid: 1, poolDims: [4, 1, 1] },
    );
    const fromMiddle = (pace) => ray([0, first + 0.5, 0.5], [pace, 0, 0]);
    const towardsFirst = [fromMiddle(-1), hit(last, [first, first, 0], [1, 0, 0], 1)];
    await expectPairs(backEnd, world, [
      towardsFirst,
      [fromMiddle(1), hit(last, [last, first, 0], [-1, 0, 0], 2)],
      [ray([last + 0.25, first + 0.25, 9], [0, 0, -1]), hit(8, [last, first, 0], [0, 0, 1], 2)],
      [ray([first, first + 0.5, 1.5], [1, 0, 0]), MISS],
    ]);
    // A chunk between the two leaves the AABB as it was.
    world.scene.grids[0].setVoxels(Int32Array.of(1001, first, 0), Uint32Array.of(3));
    await expectPairs(backEnd, world, [towardsFirst, [fromMiddle(1), hit(1001, [1001, first, 0], [-1, 0, 0], 3)]]);
  },

  'rays follow edits, poses, and grids that come and go': async (backEnd) => {
    const world = new World(backEnd.storage);
    const along = ray([-50, 0.5, 0.5], [1, 0, 0]);
    const expectHit = (expected) => expectPairs(backEnd, world, [[along, expected]]);
    await expectHit(MISS);
    const first = world.add(SMALL_POOL, []);
    await expectHit(MISS);
    first.fillBox([3, 0, 0], [3, 0, 0], 1);
    await expectHit(hit(53, [3, 0, 0], [-1, 0, 0], 1));
    first.fillBox([-2, 0, 0], [-2, 0, 0], 2);
    await expectHit(hit(48, [-2, 0, 0], [-1, 0, 0], 2));
    const second = world.add(SMALL_POOL, [[0, 0, 0, 3]]);
    world.scene.setPoses([second], { positions: Float32Array.of(-10, 0, 0, 0) });
    await expectHit(hit(40, [0, 0, 0], [-1, 0, 0], 3, 1));
    world.scene.removeGrid(first);
    await expectHit(hit(40, [0, 0, 0], [-1, 0, 0], 3, 1));
    second.evictChunk([0, 0, 0]);
    await expectHit(MISS);
  },

  'the older grid wins a tie whichever the tree of boxes has first': async (backEnd) => {
    for (const sides of [
      [-9, 9],
      [9, -9],
    ]) {
      const world = new World(backEnd.storage);
      for (const [id, side] of sides.entries())
        world.add({ vsid: 4, poolDims: [8, 1, 1] }, [
          [0, 0, 0, id],
          [side, 0, 0, id],
        ]);
      await expectPairs(backEnd, world, [
        [ray([0.3, 0.4, 7.1], [0.01, 0.02, -1]), hit(6.1 * Math.hypot(0.01, 0.02, 1), [0, 0, 0], [0, 0, 1], 0)],
        [ray([0.5, 0.5, 0.5], [0, 0, 1]), hit(0, [0, 0, 0], [0, 0, 0], 0)],
      ]);
    }
  },

  'rays through a crowd of turned grids agree with brute force': async ({ cast, tolerance, allowed, storage }) => {
    const random = seededRandom(9);
    const world = new World(storage);
    for (let id = 0; id < 37; id++) {
      const voxels = voxelsIn([0, 0, 0], [3, 3, 3]).map((voxel) => [...voxel, id]);
      world.add({ vsid: 4, poolDims: [1, 1, 1] }, voxels, randomPose(random));
    }
    const rays = randomRays(random, world, 400);
    const expected = rays.map((each) => world.cast(each));
    expect(new Set(expected.map(({ grid }) => grid)).size).toBe(38);
    expectHits(await cast(world.scene, Float64Array.from(rays.flat())), expected, rays, { tolerance, allowed });
  },

  'hundreds of grids are all searched': (backEnd) => {
    const world = new World(backEnd.storage);
    const pairs = Array.from({ length: 600 }, (_, id) => {
      world.add({ vsid: 1, poolDims: [1, 1, 1] }, [[0, 0, 0, id]], { position: [2 * id, 0, 0] });
      return [ray([2 * id - 0.5, 0.5, 0.5], [1, 0, 0]), hit(0.5, [0, 0, 0], [-1, 0, 0], id, id)];
    });
    return expectPairs(backEnd, world, pairs);
  },
};
