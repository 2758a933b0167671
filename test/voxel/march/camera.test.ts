import fc from 'fast-check';
import { frameBox, pixelRay } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { mat4d, vec3d } from 'wgpu-matrix';

const SIZE = { width: 200, height: 100 };
const closeTo = (values) => values.map((value) => expect.closeTo(value, 9));
const directionOf = (ray) => [...ray.subarray(4, 7)];

/** A world point as x and y from -1 to 1, by another library's matrices. */
function project({ position, target, up, fov }, aspect, point) {
  const matrix = mat4d.multiply(
    mat4d.perspective((fov * Math.PI) / 180, aspect, 0.01, 1e4),
    mat4d.lookAt(position, target, up),
  );
  return vec3d.transformMat4(point, matrix);
}

const cornersOf = ({ min, max }) =>
  Array.from({ length: 8 }, (_, index) => [0, 1, 2].map((axis) => ((index >> axis) & 1 ? max : min)[axis]));
const triple = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 3 });
const ups = triple(-2, 2).filter((up) => up.some(Boolean));

test('a framed box is all in the picture, and nearly fills it', () => {
  const options = fc.record({
    up: ups,
    fov: fc.integer({ min: 5, max: 120 }),
    aspect: fc.constantFrom(0.3, 1, 2.5),
    azimuth: fc.integer({ min: -360, max: 360 }),
    elevation: fc.integer({ min: -89, max: 89 }),
  });
  const property = fc.property(triple(-500, 500), triple(1, 200), options, (min, sides, frame) => {
    const box = { min, max: min.map((low, axis) => low + sides[axis]) };
    const camera = frameBox(box, frame);
    const points = cornersOf(box).map((corner) => project(camera, frame.aspect, corner));
    expect(Math.max(...points.flatMap(([x, y]) => [Math.abs(x), Math.abs(y)]))).toBeCloseTo(0.94, 6);
  });
  fc.assert(property);
});

test.each([
  { up: [0, 0, 1], from: [0, -1, 0] },
  { up: [0, 1, 0], from: [0, 0, 1] },
  { up: [0, 0, -1], from: [0, 1, 0] },
])('with $up up, the front has +x to the right', ({ up, from }) => {
  const box = { min: [-1, -1, -1], max: [1, 1, 1] };
  const camera = frameBox(box, { up, azimuth: 0, elevation: 0 });
  expect([...vec3d.normalize(camera.position)]).toEqual(closeTo(from));
  expect(directionOf(pixelRay(camera, SIZE, 200, 50))[0]).toBeGreaterThan(0);
  expect([...vec3d.normalize(frameBox(box, { up, azimuth: 90, elevation: 0 }).position)]).toEqual(closeTo([1, 0, 0]));
});

test('the ray of a pixel projects back onto it', () => {
  const property = fc.property(ups, fc.nat(200), fc.nat(100), (up, x, y) => {
    const camera = { position: [3, -7, 11], target: [20, 6, 2], up, fov: 70 };
    const ray = pixelRay(camera, SIZE, x, y);
    expect([...ray.subarray(0, 4)]).toEqual([3, -7, 11, Infinity]);
    const [right, top] = project(camera, 2, vec3d.addScaled(camera.position, directionOf(ray), 5));
    expect([(right + 1) * 100, (1 - top) * 50]).toEqual(closeTo([x, y]));
  });
  fc.assert(property);
});

test('looking straight down, +x is to the right and +y to the top', () => {
  const camera = { position: [0, 0, 9], target: [0, 0, 0], fov: 90 };
  expect(directionOf(pixelRay(camera, SIZE, 200, 0))).toEqual(closeTo([2, 1, -1].map((part) => part / Math.sqrt(6))));
});

test('a box of no size still gives a camera', () => {
  const camera = frameBox({ min: [1, 2, 3], max: [1, 2, 3] });
  expect(vec3d.distance(camera.position, [1, 2, 3])).toBeCloseTo(1);
});

test('wrong cameras and boxes are named', () => {
  const camera = { position: [0, 0, 0], target: [1, 0, 0] };
  const rayOf = (change) => () => pixelRay({ ...camera, ...change }, SIZE, 0, 0);
  expect(rayOf({ target: [0, 0, 0] })).toThrow('camera.target must differ from camera.position');
  expect(rayOf({ position: [0, NaN, 0] })).toThrow('camera.position[1] must be finite');
  expect(rayOf({ up: [0, 0, 0] })).toThrow('camera.up must be a direction');
  expect(rayOf({ fov: 180 })).toThrow(RangeError);
  expect(rayOf({ target: undefined })).toThrow(TypeError);
  expect(() => frameBox({ min: [0, 0, 0], max: [1, -1, 1] })).toThrow('box.max[1] must be finite and at least 0');
});
