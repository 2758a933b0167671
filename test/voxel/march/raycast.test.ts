import { Arena, createHits, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { WINDOW_BYTES, WINDOW_START } from '../../../assembly/core/layout.js';
import { BLOCK_RAYS, MARCH_END } from '../../../assembly/voxel/march/layout.js';
import { detached, guarded, shared } from '../../support/arrays.js';
import { thrownBy } from '../../support/errors.js';
import { expectUnchanged, seededRandom, snapshot } from '../generate.js';
import { expectHits, hitAt, MISS } from './brute-force.js';
import { RAY_CASES } from './ray-cases.js';
import { randomRays, randomWorld } from './worlds.js';

const backEnd = { cast: (scene, rays) => scene.raycast(rays), allowed: 0 };
describe.each(['dense', 'sparse'])('%s grids', (storage) => {
  for (const [name, run] of Object.entries(RAY_CASES))
    test(name, () => run({ ...backEnd, storage, runs: storage === 'dense' ? 6 : 3 }));
});

describe('arrays', () => {
  const random = seededRandom(1);
  const world = randomWorld(random);
  const rays = randomRays(random, world, 2 * BLOCK_RAYS + 3);
  const expected = rays.map((ray) => world.cast(ray));

  test.each([0, 1, 2, BLOCK_RAYS - 1, BLOCK_RAYS, BLOCK_RAYS + 1, rays.length])(
    '%i rays touch only their hits',
    (count) => {
      const before = snapshot(world.scene);
      for (const Type of [Float32Array, Float64Array]) {
        for (const arena of [undefined, new Arena(1 << 17)]) {
          const fields = Object.entries(createHits(1)).map(([key, { constructor: Field, length }]) => {
            return { key, width: length, ...guarded(Field, (count + 2) * length, arena) };
          });
          const out = Object.fromEntries(fields.map(({ key, array }) => [key, array]));
          expect(world.scene.raycast(guarded(Type, rays.slice(0, count).flat(), arena).array, out)).toBe(out);
          expectHits(out, expected.slice(0, count), rays);
          for (const { width, expectIntact } of fields) expectIntact(count * width);
        }
      }
      expectUnchanged(world.scene, before);
    },
  );

  test('rays may lie in a shared buffer', () => {
    expectHits(world.scene.raycast(shared(Float32Array, rays.flat())), expected, rays);
  });

  test('the last cull queue lies inside the window', () => {
    expect(MARCH_END).toBeLessThanOrEqual(WINDOW_START + WINDOW_BYTES);
  });
});

describe('arguments', () => {
  const scene = new VoxelScene();
  const rays = new Float32Array(16);

  test('new hits are misses', () => {
    expect(hitAt(createHits(2), 1)).toEqual(MISS);
    expect(() => createHits(-1)).toThrow(RangeError);
  });

  test('rays are whole, live and of floats', () => {
    expect(() => scene.raycast([0, 0, 0, 1, 1, 0, 0, 0])).toThrow(/rays must be a Float32Array or Float64Array/);
    expect(() => scene.raycast(new Float32Array(9))).toThrow('rays must hold 8 numbers a ray, got 9 numbers');
    expect(() => scene.raycast(detached(Float32Array))).toThrow(/detached/);
  });

  test('a short array of out is named, with the first ray that does not fit', () => {
    const error = thrownBy(() => scene.raycast(rays, { ...createHits(2), normal: new Int32Array(5) }));
    expect(error).toBeInstanceOf(RangeError);
    expect(error).toMatchObject({ code: 'out-too-small', index: 1 });
    expect(error.message).toMatch(/^out\.normal must hold at least 6 elements, got 5/);
  });

  test('out has all five arrays, apart from each other and from the rays', () => {
    const out = createHits(2);
    expect(() => scene.raycast(rays, out.t)).toThrow(/out must be an object/);
    expect(() => scene.raycast(rays, { ...out, color: undefined })).toThrow(/out.color must be a Uint32Array/);
    expect(() => scene.raycast(rays, { ...out, t: rays })).toThrow(/out.t must not overlap rays/);
    expect(() => scene.raycast(rays, { ...out, normal: out.cell })).toThrow(/out.normal must not overlap out.cell/);
  });
});
