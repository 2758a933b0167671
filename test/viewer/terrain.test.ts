import { gpuSceneSize } from 'kinevox/gpu';
import { VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { vec3 } from 'wgpu-matrix';
import { CAMERA_MODES } from '../../examples/viewer/world/cameras.js';
import { Debris } from '../../examples/viewer/world/debris.js';
import { TERRAIN_VSID, terrainChunk, toZ } from '../../examples/viewer/world/terrain/chunks.js';
import { Fleet } from '../../examples/viewer/world/terrain/fleet.js';
import { groundHeight, SEA_LEVEL } from '../../examples/viewer/world/terrain/landscape.js';
import { terrainStage } from '../../examples/viewer/world/terrain/stage.js';
import { Viewpoint } from '../../examples/viewer/world/viewpoint.js';

const STILL = { ahead: 0, left: 0, rise: 0, turn: 0, tilt: 0, panX: 0, panY: 0, zoom: 0 };

test('a chunk is solid from the ground down, and does not depend on those made before it', () => {
  const first = terrainChunk([-1, 0, 0]);
  terrainChunk([3, 1, 0]);
  expect(Buffer.from(terrainChunk([-1, 0, 0]).colors.buffer).equals(Buffer.from(first.colors.buffer))).toBe(true);
  const grid = new VoxelScene().addGrid({ vsid: TERRAIN_VSID, poolDims: [1, 1, 1] });
  grid.refreshChunk([-1, 0, 0], first);
  for (let step = 0; step < TERRAIN_VSID; step++) {
    const [x, y] = [-1 - step, step];
    const surface = toZ(Math.max(SEA_LEVEL, groundHeight(x, y)));
    const isSolid = (z) => grid.getVoxel(x, y, z) !== undefined;
    expect([surface - 25, surface, surface + 9, 255].map(isSolid)).toEqual([false, true, true, true]);
  }
});

test('the ground has no gap, overlap or edge that the camera could see, and bears a walker', {
  timeout: 300_000,
}, () => {
  const stage = terrainStage();
  const view = new Viewpoint(stage.home(2));
  const rings = stage.scene.grids.filter((grid) => grid.poolDims[0] > 2);
  const hold = (keys, seconds) => {
    CAMERA_MODES.Orbit(view, { ...STILL, ...keys, seconds }, stage);
  };
  const heightOverGround = () =>
    toZ(Math.max(SEA_LEVEL, groundHeight(...view.eye.slice(0, 2).map(Math.floor)))) - view.eye[2];

  // On foot, from where the camera starts.
  const walker = new Viewpoint(stage.home(2));
  const walk = (keys, seconds) => CAMERA_MODES.Walk(walker, { ...STILL, ...keys, seconds }, stage);
  const dropToGround = () => stage.scene.raycast(Float64Array.of(...walker.eye, 99, 0, 0, 1, 0)).t[0];
  while (stage.stream(view.camera, 30));
  walk({}, 1);
  const start = walker.eye;
  expect(dropToGround()).toBeCloseTo(3.2, 2);
  walk({ rise: 1 }, 0.3);
  expect(dropToGround()).toBeGreaterThan(6);
  walk({ ahead: 1 }, 2);
  // 24 on level ground, less what slides along ledges.
  expect(vec3.distance(start.with(2, 0), walker.eye.with(2, 0))).toSatisfy((way) => way > 22 && way < 24.001);
  expect(dropToGround()).toBeLessThan(5);

  for (const [keys, seconds, lowest, highest] of [
    [{ rise: -1 }, 100, 2, 4],
    [{ left: 1 }, 0.7, 2, 100],
    [{ rise: 1, zoom: 0.2 }, 100, 700, 900],
  ]) {
    hold(keys, seconds);
    expect([heightOverGround() > lowest, heightOverGround() < highest]).toEqual([true, true]);
    // In short turns, as frames give them, so that coarse chunks are made before the finer ones beneath them.
    while (stage.stream(view.camera, 30));
    const hidden = 5 * stage.picture(view.camera).fog.distance;
    const counts = new Set();
    for (let spot = 0; spot <= 4000; spot++) {
      const range = hidden * (spot / 4000) ** 2;
      const sea = [view.eye[0] + range * Math.cos(spot), view.eye[1] + range * Math.sin(spot), toZ(SEA_LEVEL) + 0.5];
      counts.add(rings.filter((grid) => grid.getVoxel(...grid.worldToGrid(sea).map(Math.floor)) !== undefined).length);
    }
    expect([...counts]).toEqual([1]);
  }
  expect(() => stage.edit(rings[1], () => {})).toThrow('too far away');
  expect(gpuSceneSize(stage.scene).bytes).toBeLessThan(60e6);
});

test('ships fly nose first and clear of the ground, all round their lap', () => {
  const scene = new VoxelScene();
  const fleet = new Fleet(scene);
  for (let step = 0; step < 130; step++) {
    const before = scene.grids.map((ship) => ship.pose.position);
    fleet.advance(0.5);
    for (const [at, ship] of scene.grids.entries()) {
      const [x, y, z] = ship.pose.position;
      const [behind, aside] = ship.worldToGrid(before[at]);
      expect(-behind).toBeGreaterThan(4 * Math.abs(aside));
      expect(z).toBeLessThan(toZ(groundHeight(x, y) + 30));
    }
  }
});

test.each([[[0, 0, 1]], [[0, 0, -1]], [[0, 1, 0]], [[1, 0, 0]]])(
  'debris rises, falls and is gone, with up %j',
  (up) => {
    const scene = new VoxelScene();
    const debris = new Debris(scene, up);
    const heights = () => scene.instances.map((piece) => vec3.dot(piece.pose.position, up));
    debris.burst([0, 0, 0], 0x123456, 1, 'sparse');
    debris.advance(0.1);
    expect([debris.packetCount, heights().length, scene.grids[0].getVoxel(0, 0, 0)]).toEqual([12, 12, 0x123456]);
    expect(Math.min(...heights())).toBeGreaterThan(1);
    for (let step = 0; step < 20; step++) debris.advance(0.1);
    expect([heights().length, Math.max(...heights()) < 0]).toEqual([12, true]);
    debris.advance(1);
    expect([scene.grids, scene.instances]).toEqual([[], []]);
  },
);
