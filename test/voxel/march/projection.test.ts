import { Matrix4, OrthographicCamera, PerspectiveCamera, Vector3, WebGPUCoordinateSystem } from 'three';
import { expect, test } from 'vitest';
import { mat4d } from 'wgpu-matrix';
import { courtyard, expectSamePicture, SIZE } from './pictures.js';

const { scene, camera } = courtyard();
const { width, height } = SIZE;

function placed(lens, change = () => {}) {
  lens.coordinateSystem = WebGPUCoordinateSystem;
  lens.up.set(0, 0, 1);
  lens.position.fromArray(camera.position);
  lens.lookAt(...camera.target);
  change(lens);
  lens.updateProjectionMatrix();
  return { view: new Matrix4().compose(lens.position, lens.quaternion, lens.scale).invert(), lens };
}

const perspective = (change) => placed(new PerspectiveCamera(50, 1.2, 1, 200), change);
const orthographic = (change) => placed(new OrthographicCamera(-30, 22, 17, -20, 2, 120), change);
const REVERSED = new Matrix4().set(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 1, 0, 0, 0, 1);

test.each([
  ['zoom', perspective((lens) => Object.assign(lens, { zoom: 1.7 }))],
  ['a view offset', perspective((lens) => lens.setViewOffset(200, 100, 90, 10, 70, 60))],
  ['a roll and a mirroring scale', perspective((lens) => lens.rotateZ(0.7).scale.set(-2, 1.5, 2))],
  ['parallel rays', orthographic()],
  ['parallel rays and a near plane through the tower', orthographic((lens) => Object.assign(lens, { near: 52 }))],
  ['parallel rays and reversed depth', orthographic(), true],
  ['reversed depth', perspective(), true],
])('with %s, each pixel has the depth of the point that three.js sees there', (_, { view, lens }, isReversed) => {
  const projection = isReversed ? REVERSED.clone().multiply(lens.projectionMatrix) : lens.projectionMatrix;
  const toClip = projection.clone().multiply(view);
  const toWorld = lens.projectionMatrix.clone().multiply(view).invert();
  const expected = Array.from({ length: width * height }, (_, pixel) => {
    const [x, y] = [(2 * (pixel % width) + 1) / width - 1, 1 - (2 * Math.floor(pixel / width) + 1) / height];
    const [near, far] = [0, 1].map((depth) => new Vector3(x, y, depth).applyMatrix4(toWorld));
    const direction = far.sub(near).normalize();
    const [t] = scene.raycast(Float64Array.of(...near, Infinity, ...direction, 0)).t;
    return t === Infinity ? Number(!isReversed) : near.addScaledVector(direction, t).applyMatrix4(toClip).z;
  });
  expect(expected.filter((depth) => depth > 0 && depth < 1).length).toBeGreaterThan(100);
  const { depth } = scene.render({ view: view.elements, projection: projection.elements, ...SIZE, lodDistance: 0 });
  expect(depth.filter((value, pixel) => Math.abs(value - expected[pixel]) > 1e-5).length).toBeLessThan(3);
});

test('a camera and the matrices that stand for it give one picture, in either handedness', () => {
  const projection = mat4d.perspective((camera.fov * Math.PI) / 180, width / height, 1, 200);
  const view = mat4d.lookAt(camera.position, camera.target, [0, 0, 1]);
  const expected = scene.render({ view, projection, ...SIZE });
  expectSamePicture({ ...scene.render({ camera, ...SIZE }), depth: expected.depth }, expected);
  for (const each of [projection, mat4d.scale(projection, [1, 1, -1])]) {
    expectSamePicture(scene.render({ camera: { ...camera, fov: 5 }, projection: each, ...SIZE }), expected);
  }
});
