import { VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { CAMERA_MODES } from '../../examples/viewer/world/cameras.js';
import { Debris } from '../../examples/viewer/world/debris.js';
import { readStage } from '../../examples/viewer/world/file-stages.js';
import { Lamps } from '../../examples/viewer/world/lamps.js';
import { TOOLS } from '../../examples/viewer/world/tools.js';
import { Viewpoint } from '../../examples/viewer/world/viewpoint.js';

const STILL = { ahead: 0, left: 0, rise: 0, turn: 0, tilt: 0, panX: 0, panY: 0, zoom: 0 };
const EYE_HEIGHT = 3.2;

/** Along x: a floor, a step of 1 at 10, a ledge of 2 more at 20, and a wall at 30. `place` takes x, aside and height. */
function course(up, place) {
  const scene = new VoxelScene();
  scene.up = up;
  const grid = scene.addGrid({ vsid: 64, poolDims: [2, 2, 2], storage: 'sparse' });
  for (const [from, height] of [
    [0, 0],
    [10, 1],
    [20, 3],
    [30, 20],
  ]) {
    const corners = [place(from, 0, -1), place(40, 40, height)];
    const [min, max] = [Math.min, Math.max].map((pick) =>
      [0, 1, 2].map((axis) => pick(corners[0][axis], corners[1][axis])),
    );
    grid.fillBox(
      min,
      max.map((far) => far - 1),
      0x808080,
    );
  }
  return readStage(scene.save()).stage;
}

test.each([
  [[0, 0, 1], (x, aside, height) => [x, aside, height], 1 / 60],
  [[0, 0, -1], (x, aside, height) => [x, aside, -height], 0.5],
  [[0, 1, 0], (x, aside, height) => [x, height, aside], 0.1],
])('with up %j, a walker lands, climbs a step, jumps a ledge and stops at a wall', (up, place, seconds) => {
  const stage = course(up, place);
  const view = new Viewpoint({ position: place(-6, 20, 10), target: place(-1, 20, 5), up, fov: 50 });
  function expectAfter(keys, x, floor) {
    for (let time = 0; time < 3; time += seconds) {
      CAMERA_MODES.Walk(view, { ...STILL, ...keys, rise: time === 0 ? (keys.rise ?? 0) : 0, seconds }, stage);
    }
    expect(view.eye).toEqual(place(x, 20, floor + EYE_HEIGHT).map((at) => expect.closeTo(at, 3)));
  }
  expectAfter({}, 4, 0);
  expectAfter({ ahead: 1 }, 19.4, 1);
  expectAfter({ ahead: 1, rise: 1 }, 29.4, 3);
  // Off the end it falls, and comes back.
  const height = () => view.eye.reduce((sum, at, axis) => sum + at * up[axis], 0);
  for (let time = 0; time < 9 && height() > 0; time += seconds) {
    CAMERA_MODES.Walk(view, { ...STILL, ahead: -1, seconds }, stage);
  }
  expect(height()).toBeLessThan(0);
  for (let time = 0; time < 3; time += seconds) CAMERA_MODES.Walk(view, { ...STILL, seconds }, stage);
  expect(height()).toBeCloseTo(EYE_HEIGHT, 3);
});

test('a walker rides on ground that moves and turns', () => {
  const stage = course([0, 0, 1], (...point) => point);
  const [deck] = stage.scene.grids;
  const view = new Viewpoint({ position: [-6, 20, 10], target: [-1, 20, 5], up: [0, 0, 1], fov: 50 });
  CAMERA_MODES.Walk(view, { ...STILL, seconds: 1 }, stage);
  for (let frame = 1; frame <= 60; frame++) {
    deck.setPose({ position: [frame, 0, 9 * Math.sin(frame / 9)], rotation: [0, 0, frame / 200, 1] });
    CAMERA_MODES.Walk(view, { ...STILL, seconds: 1 / 60 }, stage);
  }
  expect(deck.worldToGrid(view.eye)).toEqual([4, 20, EYE_HEIGHT].map((at) => expect.closeTo(at, 3)));
});

test('glass lets the floor show, and a lamp shines until it is dug away, also after saving', () => {
  const stage = course([0, 0, 1], (...point) => point);
  const { scene } = stage;
  const [grid] = scene.grids;
  const lamps = new Lamps(scene);
  const debris = new Debris(scene, [0, 0, 1]);
  const camera = { position: [5.5, 5.4, 9], target: [5.5, 5.5, 0] };
  function use(label, ...cell) {
    const aim = {
      stage,
      eye: camera.position,
      brush: 1,
      debris,
      lamps,
      grid,
      placed: grid,
      normal: [0, 0, 1],
      color: 0,
    };
    TOOLS.find((tool) => tool.label === label).use({ ...aim, cell: Int32Array.from(cell) });
  }
  const seen = (lights) => [...scene.render({ camera, lights, width: 1, height: 1 }).pixels.subarray(0, 3)];
  const bare = seen([]);

  use('Lamp', 3, 5, -1);
  const lights = lamps.lightsNear([0, 0, 0]);
  expect(lights.map(({ position }) => position)).toEqual([[3.5, 5.5, 0.5]]);
  expect(seen(lights)[0]).toBeGreaterThan(bare[0]);
  expect(new Lamps(VoxelScene.load(scene.save())).lightsNear([0, 0, 0])).toEqual(lights);

  // Lamps move with what they are built on, and each instance has its own.
  grid.setPose({ position: [0, 0, 100] });
  expect(lamps.lightsNear([0, 0, 0]).map(({ position }) => position)).toEqual([[3.5, 5.5, 100.5]]);
  grid.setPose({ position: [0, 0, 0] });
  const copy = VoxelScene.load(scene.save());
  copy.grids[0].layers = 0;
  for (const x of [200, 100]) copy.addInstance(copy.grids[0], { position: [x, 0, 0], voxelSize: 2 });
  expect(new Lamps(copy).lightsNear([0, 0, 0])).toEqual(
    [107, 207].map((x) => ({ ...lights[0], position: [x, 11, 1], range: 2 * lights[0].range })),
  );

  use('Dig', 3, 5, 0);
  debris.clear();
  expect(lamps.lightsNear([0, 0, 0])).toEqual([]);

  use('Glass', 5, 5, -1);
  const overGrey = seen([]);
  grid.fillBox([5, 5, -1], [5, 5, -1], 0x000000);
  expect(seen([])[1]).toBeLessThan(overGrey[1] - 10);

  // A tower ends just short of the camera.
  use('Build', 5, 5, 7);
  expect(() => use('Build', 5, 5, 8)).toThrow('You cannot build further from here');
  expect([8, 9].map((z) => grid.getVoxel(5, 5, z))).toEqual([0xd9683c, undefined]);
});
