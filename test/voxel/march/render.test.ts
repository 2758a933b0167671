import { frameBox, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { mat4d, vec3d } from 'wgpu-matrix';
import { detached, guarded } from '../../support/arrays.js';
import { courtyard, expectSamePicture, pixelAt, pixelRays, SIZE, shareDiffering } from './pictures.js';

const { scene, camera } = courtyard();
const draw = (options) => scene.render({ camera, ...SIZE, ...options });
const rays = pixelRays(camera, SIZE);
const hits = scene.raycast(rays);
const pointAt = (pixel, t) => vec3d.addScaled(camera.position, rays.subarray(8 * pixel + 4), t);

const BLACK_SKY = { zenith: 0, horizon: 0, ground: 0 };
const linearOf = (byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);

/** One pixel straight down onto the point (x, y). */
function look(world, [x, y], options, height = 50) {
  const view = { position: [x, y, height], target: [x, y, 0] };
  return pixelAt(world.render({ camera: view, width: 1, height: 1, lodDistance: 0, ...options }), 0, 0);
}

function floorScene(color = 0x808080) {
  const world = new VoxelScene();
  const grid = world.addGrid({ vsid: 16, poolDims: [2, 2, 1] });
  grid.fillBox([0, 0, 0], [31, 31, 0], color);
  return { world, grid };
}

describe('depth', () => {
  test('is the distance that raycast gives for each pixel', () => {
    expect(new Set(hits.grid)).toEqual(new Set([-1, 0, 1]));
    const picture = draw({ lodDistance: 0 });
    expectSamePicture(picture, { ...picture, depth: hits.t }, 0);
  });

  const [FOV, ASPECT] = [(camera.fov * Math.PI) / 180, SIZE.width / SIZE.height];
  test.each([
    ['a usual', mat4d.perspective(FOV, ASPECT, 10, 70), 1],
    ['an infinite', mat4d.perspective(FOV, ASPECT, 10, Infinity), 1],
    ['a reversed', mat4d.perspectiveReverseZ(FOV, ASPECT, 10), 0],
  ])('follows %s projection', (_, projection, sky) => {
    const matrix = mat4d.multiply(projection, mat4d.lookAt(camera.position, camera.target, [0, 0, 1]));
    const expected = Array.from(hits.t, (t, pixel) =>
      t === Infinity ? sky : Math.min(vec3d.transformMat4(pointAt(pixel, t), matrix)[2], 1),
    );
    expect([...draw({ projection, lodDistance: 0 }).depth]).toEqual(expected.map((depth) => expect.closeTo(depth, 5)));
  });
});

describe('light', () => {
  test('shadows fall exactly where a ray to the sun is blocked, by either grid', () => {
    const sun = { direction: [-0.3, -0.41, 0.8] };
    const [shaded, unshaded] = [true, false].map((shadows) => draw({ sun, shadows, lodDistance: 0 }).pixels);
    const blockers = new Set();
    for (const [pixel, t] of hits.t.entries()) {
      const isOpenFloor = hits.color[pixel] === 0x70a050 && hits.normal[3 * pixel + 2] === 1;
      if (!isOpenFloor) continue;
      const [x, y] = pointAt(pixel, t);
      const [blocker] = scene.raycast(Float64Array.of(x, y, 0.004, Infinity, ...sun.direction, 0)).grid;
      blockers.add(blocker);
      expect(shaded[4 * pixel + 1] < unshaded[4 * pixel + 1]).toBe(blocker >= 0);
    }
    expect(blockers).toEqual(new Set([-1, 0, 1]));
  });

  test('adds up in linear light', () => {
    const { world } = floorScene(0xc08040);
    const under = (direction) =>
      look(world, [9.5, 9.5], { sky: BLACK_SKY, sun: { direction, color: 0xffffff, intensity: 1 / 1.2 } });
    expect(under([0, 0, 1])).toEqual([0xc0, 0x80, 0x40, 255]);
    const slanted = under([Math.sqrt(3), 0, 1])
      .slice(0, 3)
      .map(linearOf);
    expect(slanted).toEqual([0xc0, 0x80, 0x40].map((byte) => expect.closeTo(linearOf(byte) / 2, 2)));
    expect(under([0, 0, -1])).toEqual([0, 0, 0, 255]);
  });

  test('every byte of a sky colour comes out as it went in', () => {
    const empty = new VoxelScene();
    const shown = (byte) => look(empty, [0, 0], { sky: { ground: byte }, sun: { intensity: 0 } })[2];
    const bytes = Array.from({ length: 256 }, (_, byte) => byte);
    expect(bytes.map(shown)).toEqual(bytes);
  });

  test('brightness 0x80 is neutral, and scales the colour', () => {
    const { world, grid } = floorScene(0x604020);
    const neutral = look(world, [3.5, 3.5]);
    const chunk = grid.getChunk([0, 0, 0]);
    grid.refreshChunk([0, 0, 0], { ...chunk, colors: chunk.colors.fill(0x40c08040) });
    expect(look(world, [3.5, 3.5])).toEqual(neutral);
  });

  test('occlusion deepens towards a wall in the next chunk, and most in a corner', () => {
    const { world, grid } = floorScene();
    const green = (point, options) => look(world, point, { shadows: false, ...options })[1];
    const open = green([15.9, 8.5]);
    grid.fillBox([16, 0, 1], [16, 31, 3], 0);
    grid.fillBox([0, 16, 1], [31, 16, 3], 0);
    const shades = [
      [14.9, 8.5],
      [15.3, 8.5],
      [15.9, 8.5],
      [15.9, 15.9],
    ].map((point) => green(point));
    expect(shades[0]).toBe(open);
    for (let at = 1; at < shades.length; at++) expect(shades[at]).toBeLessThan(shades[at - 1]);
    expect(green([8.5, 15.9])).toBe(shades[2]);
    expect(green([15.9, 15.9], { ambientOcclusion: false })).toBe(open);
  });

  test('fog hides half at its distance', () => {
    const { world } = floorScene(0x000000);
    const fog = { distance: 49, color: 0xffffff };
    expect(linearOf(look(world, [9.5, 9.5], { fog })[0])).toBeCloseTo(0.5, 2);
    expect(look(world, [9.5, 9.5], { fog: { distance: 1e-300 } })).toEqual(look(new VoxelScene(), [9.5, 9.5]));
  });

  test('the defaults turn with the up axis', () => {
    const upright = courtyard().scene;
    upright.removeGrid(upright.grids[1]);
    const box = { min: [-20, -20, -20], max: [20, 20, 20] };
    const withZUp = upright.render({ camera: frameBox(box), ...SIZE });
    upright.grids[0].setPose({ rotation: [-1, 0, 0, 1] });
    expectSamePicture(upright.render({ camera: frameBox(box, { up: [0, 1, 0] }), ...SIZE }), withZUp);
  });
});

describe('detail', () => {
  test('mip m is drawn from lodDistance times 2^m', () => {
    const { world } = floorScene();
    const depthFrom = (height, lodDistance) => {
      const view = { position: [9.5, 9.5, height], target: [9.5, 9.5, 0] };
      return world.render({ camera: view, width: 1, height: 1, lodDistance }).depth[0];
    };
    // The floor is one voxel thick in mip 0, and 2^m in mip m. A vsid of 16 has mips 0 to 4.
    const heights = [39, 40, 79, 80, 160, 320, 5000];
    expect(heights.map((height) => height - depthFrom(height, 20))).toEqual([1, 2, 2, 4, 8, 16, 16]);
    expect(depthFrom(5000, 0)).toBe(4999);
  });

  test('coarse cells do not shadow themselves', () => {
    const { world } = floorScene();
    const options = { camera: { position: [-9, -4, 12], target: [16, 16, 0] }, ...SIZE, lodDistance: 6 };
    const sun = { direction: [0, 0, 1] };
    expect(
      shareDiffering(
        world.render({ ...options, sun }).pixels,
        world.render({ ...options, sun, shadows: false }).pixels,
      ),
    ).toBe(0);
  });

  test('supersampling averages a larger picture', () => {
    const large = draw({ width: 2 * SIZE.width, height: 2 * SIZE.height });
    const small = draw({ supersample: 2 });
    for (let pixel = 0; pixel < SIZE.width * SIZE.height; pixel += 7) {
      const [x, y] = [pixel % SIZE.width, Math.floor(pixel / SIZE.width)];
      const places = [0, 1, 2, 3].map((corner) => [2 * x + (corner & 1), 2 * y + (corner >> 1)]);
      const sum = places.reduce((total, place) => total + linearOf(pixelAt(large, ...place)[1]), 0);
      expect(Math.abs(linearOf(pixelAt(small, x, y)[1]) - sum / 4)).toBeLessThan(0.01);
      expect(small.depth[pixel]).toBe(
        Math.min(...places.map(([across, down]) => large.depth[across + down * large.width])),
      );
    }
  });

  test('debug views show steps, mips and chunk borders', () => {
    const { world } = floorScene();
    const red = (point) => look(world, point, { debug: 'steps' })[0];
    expect(red([9.5, 9.5])).toBeGreaterThan(red([-9.5, 9.5]));
    const mipColors = [30, 50, 100].map((height) =>
      look(world, [9.5, 9.5], { debug: 'mips', lodDistance: 20 }, height),
    );
    expect(new Set(mipColors.map(String)).size).toBe(3);
    const bordered = (x) => {
      const view = { position: [x, 8, 9], target: [x, 8, 0], fov: 1 };
      const [, green, blue] = world.render({ camera: view, width: 1, height: 1, debug: 'chunks' }).pixels;
      return green === 0 && blue === 255;
    };
    expect([15.5, 15.9, 16.1, 16.5].map(bordered)).toEqual([false, true, true, false]);
  });

  test('a picture is the same a million voxels from the origin', () => {
    const far = courtyard([2 ** 20, -(2 ** 20), 2 ** 20]);
    expectSamePicture(far.scene.render({ camera: far.camera, ...SIZE }), draw());
  });
});

describe('arguments', () => {
  test('out is filled and returned, and nothing around it is touched', () => {
    const count = SIZE.width * SIZE.height;
    const [pixels, depth] = [guarded(Uint8ClampedArray, 4 * count + 8), guarded(Float32Array, count + 2)];
    const out = { ...SIZE, pixels: pixels.array, depth: depth.array };
    expect(scene.render({ camera, ...SIZE }, out)).toBe(out);
    expectSamePicture({ pixels: out.pixels.subarray(0, 4 * count), depth: out.depth.subarray(0, count) }, draw(), 0);
    pixels.expectIntact(4 * count);
    depth.expectIntact(count);
  });

  test('an out that does not fit is refused', () => {
    const drawInto = (change) => () => scene.render({ camera, ...SIZE }, { ...draw(), ...change });
    expect(drawInto({ width: 3 })).toThrow('out must be a picture of 61 x 43, got 3 x 43');
    expect(drawInto({ pixels: new Uint8ClampedArray(8) })).toThrow(/^out.pixels must hold at least 10492/);
    expect(drawInto({ pixels: [] })).toThrow(TypeError);
    expect(drawInto({ depth: detached(Float32Array) })).toThrow(/detached/);
  });

  test.each([
    [{ width: 0 }, RangeError, 'width'],
    [{ height: 1e6 }, RangeError, 'height'],
    [{ camera: undefined }, TypeError, 'camera'],
    [{ camera: { position: [1e31, 0, 0], target: [0, 0, 0] } }, RangeError, 'camera.position[0]'],
    [{ sun: { color: 0x1000000 } }, RangeError, 'sun.color'],
    [{ sun: { direction: [0, 0, 0] } }, RangeError, 'sun.direction'],
    [{ sky: { intensity: -1 } }, RangeError, 'sky.intensity'],
    [{ fog: {} }, TypeError, 'fog.distance'],
    [{ shadows: 0 }, TypeError, 'shadows'],
    [{ lodDistance: NaN }, RangeError, 'lodDistance'],
    [{ supersample: 5 }, RangeError, 'supersample'],
    [{ debug: 'toString' }, RangeError, 'debug'],
    [{ projection: mat4d.transpose(mat4d.perspective(1, 1, 1, 9)).with(15, 2) }, RangeError, 'projection'],
    [{ projection: mat4d.scaling([1, 0, 1]) }, RangeError, 'projection'],
    [{ camera: undefined, view: mat4d.identity() }, TypeError, 'projection'],
    [{ camera: undefined, view: mat4d.perspective(1, 1, 1, 9), projection: mat4d.identity() }, RangeError, 'view'],
    [{ layers: 0.5 }, RangeError, 'layers'],
  ])('wrong option %# is named', (options, Type, name) => {
    expect(() => draw(options)).toThrow(Type);
    expect(() => draw(options)).toThrow(`${name} must be`);
  });
});
