import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../generate.js';
import { expectWords } from '../reference.js';
import { quarry, quarryRays } from './crowds.js';
import { courtyard, SIZE, shareDiffering } from './pictures.js';

const CAMERA = { position: [110, -95, 70], target: [0, 0, -10], fov: 55 };

test.each([4, 32, 128])('at vsid %i, every bit of every hit is that of a dense grid', (vsid) => {
  const property = fc.property(fc.noShrink(fc.nat()), (seed) => {
    const rays = quarryRays(seededRandom(seed), 12_000);
    const [dense, sparse] = ['dense', 'sparse'].map((storage) =>
      quarry(seededRandom(seed), storage, vsid).raycast(rays),
    );
    expect(dense.t.filter((t) => t > 0 && t < Infinity).length).toBeGreaterThan(1000);
    for (const field of Object.keys(dense)) expectWords(sparse[field], dense[field], field);
  });
  fc.assert(property, { numRuns: 1 });
});

test('without LOD, the picture is the same in any mix of stores', () => {
  const draw = (stores) => {
    const { scene, camera } = courtyard(undefined, stores);
    return scene.render({ camera, ...SIZE, lodDistance: 0 });
  };
  const dense = draw(['dense', 'dense']);
  expect(draw(['sparse', 'dense'])).toEqual(dense);
  expect(draw(['sparse', 'sparse'])).toEqual(dense);
});

test('LOD draws cells of every mip, in about their colours, and never coarser than a dense grid', () => {
  const scenes = ['dense', 'sparse'].map((storage) => quarry(seededRandom(2), storage, 32));
  const fine = scenes[1].render({ camera: CAMERA, ...SIZE, lodDistance: 0 });
  let before = fine;
  for (const lodDistance of [40, 20, 10, 5, 1]) {
    const [dense, sparse] = scenes.map((scene) => scene.render({ camera: CAMERA, ...SIZE, lodDistance }));
    expect(sparse.depth.filter((t, at) => t < dense.depth[at] || t > fine.depth[at])).toHaveLength(0);
    expect(shareDiffering(sparse.pixels, before.pixels)).toBeGreaterThan(0.1);
    before = sparse;
  }

  const { scene, camera } = courtyard(undefined, ['sparse', 'sparse']);
  const options = {
    camera: { ...camera, position: [15, -15, 60], target: [15, -15, 0], fov: 3 },
    ...SIZE,
    shadows: false,
  };
  scene.grids[1].layers = 0;
  const flat = { ...options, ambientOcclusion: false };
  expect(scene.render({ ...flat, lodDistance: 10 }).pixels).toEqual(scene.render({ ...flat, lodDistance: 0 }).pixels);
});
