import fc from 'fast-check';
import { readVoxelModel, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { mat4 } from 'wgpu-matrix';
import { chunk, dictionary, ints, model, palette, writeVox } from '../files/vox-writer.js';
import { seededRandom } from '../generate.js';
import { drawLit } from './lit-reference.js';
import { glassworks } from './lit-scenes.js';
import { courtyard, expectSamePicture, pixelAt, SIZE, shareDiffering } from './pictures.js';

const GLASS = 0x60a0ff;
const DARK = { sun: { intensity: 0 }, sky: { intensity: 0 } };
const DOWN = { camera: { position: [0.3, 0.4, 200], target: [0.3, 0.4, 0], up: [0, 1, 0] }, width: 1, height: 1 };
const colorBelow = (scene, options) => pixelAt(scene.render({ ...DOWN, lodDistance: 0, ...options }), 0, 0).slice(0, 3);

test('glass, glow and lights are those of a plain renderer, in grids and instances that overlap', () => {
  const stores = fc.array(fc.constantFrom('dense', 'sparse'), { minLength: 1, maxLength: 2 });
  const property = fc.property(fc.nat(), stores, (seed, storages) => {
    const { scene, options } = glassworks(seededRandom(seed), storages);
    expectSamePicture(scene.render(options), drawLit(scene, options), 0.005);
  });
  fc.assert(property, { numRuns: 8, endOnFailure: true });
});

describe.each(['dense', 'sparse'])('over a white floor in a %s grid', (storage) => {
  function floorWith(...boxes) {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 16, poolDims: [2, 2, 2], storage });
    grid.fillBox([-16, -16, -4], [15, 15, -1], 0xffffff);
    for (const box of boxes) grid.fillBox(...box);
    grid.setMaterial(GLASS, { opacity: 0.25 });
    return { scene, grid };
  }
  const slab = (low, high, color = GLASS) => [[-16, -16, low], [15, 15, high], color];

  test('a pane is the same however thick, also lying on the floor, and two are darker', () => {
    const thin = colorBelow(floorWith(slab(9, 9)).scene);
    expect(colorBelow(floorWith(slab(3, 9)).scene, { sun: { direction: [0, 0, 1] } })).toEqual(
      colorBelow(floorWith(slab(0, 0)).scene, { sun: { direction: [0, 0, 1] } }),
    );
    expect(colorBelow(floorWith(slab(0, 9)).scene)).toEqual(thin);
    expect(colorBelow(floorWith(slab(9, 9), slab(7, 7)).scene)[0]).toBeLessThan(thin[0] - 20);
  });

  test('glass casts a tinted shadow', () => {
    const { scene, grid } = floorWith([[5, -3, 0], [7, 3, 12], GLASS]);
    const light = { sky: { intensity: 0 }, sun: { direction: [3, 0, 4], color: 0xffffff, intensity: 1 / (1.2 * 0.8) } };
    // 0.75 * (1 + colour) / 2, in sRGB
    expect(colorBelow(scene, light)).toEqual([173, 189, 225]);
    grid.setMaterial(GLASS, {});
    expect(colorBelow(scene, light)).toEqual([0, 0, 0]);
  });

  test('the sixteenth pane is opaque', () => {
    const panes = (count) => {
      const { scene, grid } = floorWith(...Array.from({ length: count }, (_, at) => slab(2 * at, 2 * at, 0)));
      grid.setMaterial(0, { opacity: 0 });
      grid.setMaterial(0xffffff, { emission: 1 });
      return colorBelow(scene, DARK);
    };
    expect([panes(15), panes(16)]).toEqual([
      [255, 255, 255],
      [0, 0, 0],
    ]);
  });

  test('a light shines out of its lamp and from a ceiling, but not out of a wall or through another lamp', () => {
    const { scene, grid } = floorWith([[2, -1, 3], [4, 1, 5], 0xffe0a0]);
    const litFrom = (position, more) => colorBelow(scene, { ...DARK, lights: [{ position }], ...more })[0];
    const [inside, beneath, behind] = [
      [3.3, 0.4, 4],
      [3, 0, 3],
      [6.3, 0.4, 8],
    ];
    expect([litFrom(inside), litFrom(beneath) > 200, litFrom(behind)]).toEqual([0, true, 0]);
    // 0.8 * (1 - (5 / 32) ** 2) ** 2, in sRGB
    expect(litFrom(inside, { shadows: false })).toBe(226);
    grid.setMaterial(0xffe0a0, { emission: 0.1 });
    expect([litFrom(inside), litFrom(behind)]).toEqual([226, 0]);
  });

  test('distant glass stays glass, and with a projection the depth is that of what lies behind it', () => {
    const { scene } = floorWith(slab(16, 18));
    expect(scene.render({ ...DOWN, lodDistance: 30, debug: 'mips' }).depth[0]).toBe(180);
    const far = scene.render({ ...DOWN, lodDistance: 30 });
    expect(pixelAt(far, 0, 0).slice(0, 3)).toEqual(colorBelow(scene));
    expect(far.depth[0]).toBeCloseTo(181, 2);
    expect(scene.render({ ...DOWN, projection: mat4.ortho(-1, 1, -1, 1, 0, 400) }).depth[0]).toBeCloseTo(0.5, 4);
  });

  test('a face flush with the glass of an older grid is lit as the glass is', () => {
    const { scene, grid } = floorWith(slab(0, 3));
    grid.setMaterial(GLASS, { opacity: 0 });
    scene.addGrid({ vsid: 16, poolDims: [2, 2, 1], storage }).fillBox(...slab(3, 3, 0xc08040));
    const behindGlass = colorBelow(scene);
    scene.removeGrid(grid);
    expect(behindGlass).toEqual(colorBelow(scene));
  });
});

test('materials that no voxel has and lights out of range change nothing, and debug views ignore both', () => {
  const { scene, camera } = courtyard([0, 0, 0], ['sparse', 'dense']);
  const views = [{ supersample: 2, fog: { distance: 50 } }, { lodDistance: 7 }, { shadows: false }].map((more) => ({
    camera,
    ...SIZE,
    ...more,
  }));
  const plain = views.map((options) => scene.render(options));
  const chunks = scene.render({ ...views[0], debug: 'chunks' });
  scene.grids[0].setMaterial(0x4060e0, { opacity: 0.5 });
  const lights = [{ position: [0, 0, 1e300] }, { position: [0, 0, 60] }];
  for (const [at, options] of views.entries()) expectSamePicture(scene.render({ ...options, lights }), plain[at], 0);
  scene.grids[1].setMaterial(0x4060e0, { opacity: 0.5 });
  expect(shareDiffering(scene.render(views[0]).pixels, plain[0].pixels)).toBeGreaterThan(0.02);
  expect(scene.render({ ...views[0], debug: 'chunks', lights: [{ position: [0, 0, 5] }] })).toEqual(chunks);
});

test('each of 4096 materials is found, in a table that outgrows the scratch, and after an earlier grid has gone', () => {
  const scene = new VoxelScene();
  const colors = Array.from({ length: 4096 }, (_, at) => 0xff0000 | ((at * 40503) & 0xffff));
  for (let count = 0; count < 90; count++) {
    const grid = scene.addGrid({ vsid: 1, poolDims: [1, 1, 1] });
    for (const color of colors) grid.setMaterial(color, { emission: 1 });
  }
  const grid = scene.addGrid({ vsid: 64, poolDims: [1, 1, 1] });
  for (const [at, color] of colors.entries()) {
    grid.setVoxels(Int32Array.of(at % 64, 63 - (at >> 6), 0), Uint32Array.of(color));
    grid.setMaterial(color, { emission: at % 3 ? 1 : 1e-9 });
  }
  const camera = { position: [32, 32, 33], target: [32, 32, 0], up: [0, 1, 0], fov: 90 };
  const reds = () => [
    ...scene.render({ camera, width: 64, height: 64, lodDistance: 0, ...DARK }).pixels.filter((_, at) => at % 4 === 0),
  ];
  const expected = colors.map((_, at) => (at % 3 ? 255 : 0));
  expect(reds()).toEqual(expected);
  scene.removeGrid(scene.grids[0]);
  expect(reds()).toEqual(expected);
});

test('the red behind the glass of a .vox file shows through, and rays still hit the glass', () => {
  const scene = new VoxelScene();
  const row = model(
    [1, 4, 1],
    [1, 1, 1, 2].map((color, y) => [0, y, 0, color]),
  );
  const glass = chunk('MATL', ints(1), dictionary({ _type: '_glass', _trans: 0.8 }));
  scene.addModel(readVoxelModel(writeVox([row, palette([0xd0e8ff, 0xff0000]), glass])));
  const camera = { position: [0.5, -9, 0.5], target: [0.5, 0, 0.5] };
  const [red, green, blue] = pixelAt(scene.render({ camera, width: 1, height: 1 }), 0, 0);
  expect(red).toBeGreaterThan(Math.max(green, blue) + 30);
  expect(scene.raycast(Float64Array.of(...camera.position, Infinity, 0, 1, 0, 0)).color[0]).toBe(0xd0e8ff);
});

test('wrong lights are refused by name', () => {
  const draw = (lights) => () => new VoxelScene().render({ ...DOWN, lights });
  const position = [0, 0, 0];
  expect(draw({ position })).toThrow(/^lights must be an array/);
  expect(draw([null])).toThrow(/^lights\[0\] must be/);
  for (const [field, value] of Object.entries({
    position: [0, NaN, 0],
    range: 0,
    color: -1,
    intensity: -1,
    shadows: 1,
  })) {
    expect(draw([{ position }, { position, [field]: value }])).toThrow(`lights[1].${field}`);
  }
  expect(draw(Array(256).fill({ position }))).not.toThrow();
  expect(draw(Array(257).fill({ position }))).toThrow(expect.objectContaining({ code: 'too-large' }));
});
