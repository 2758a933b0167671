import { VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { readStage } from '../../examples/viewer/world/file-stages.js';
import { terrainStage } from '../../examples/viewer/world/terrain/stage.js';
import { Viewpoint } from '../../examples/viewer/world/viewpoint.js';
import { group, model, shape, writeVox } from '../voxel/files/vox-writer.js';

const MARK = 0x123456;

test('a file of the terrain holds the edits of ships, and of ground that is far away or not loaded', async () => {
  const stage = terrainStage();
  const [ground, ship] = [stage.scene.grids[0], stage.scene.grids.at(-1)];
  // A whole number of pools apart, in the viewer and in the file.
  const places = [0, 2048, -65536].map((x) => [x, 5, 3]);
  for (const cell of places) stage.edit(ground, (grid) => grid.fillBox(cell, cell, MARK));
  stage.edit(ship, (grid) => grid.fillBox([0, 0, -11], [0, 0, -11], MARK));

  const { scene, editsLeftOut } = await stage.toSave(new Viewpoint(stage.home(1)));
  const loaded = VoxelScene.load(scene.save());
  const points = [...places.map((cell) => [ground, cell]), [ship, [0, 0, -11]], [ground, [2048, 5, 255]]];
  const rays = points.flatMap(([grid, cell]) => [...grid.gridToWorld(cell.map((at) => at + 0.5)), 0, 0, 0, 1, 0]);
  const { color, grid } = loaded.raycast(Float64Array.from(rays));
  expect([editsLeftOut, [...color.subarray(0, 4)], grid[4] >= 0]).toEqual([undefined, [MARK, MARK, MARK, MARK], true]);
});

test('a file of the terrain holds the ground in the middle of the picture, however near the target is', async () => {
  const stage = terrainStage();
  const view = new Viewpoint({ position: [0, 0, 40], target: [1, 0, 40.5], up: [0, 0, -1], fov: 48 });
  stage.edit(stage.scene.grids[0], (grid) => grid.fillBox([399, -1, 239], [401, 1, 241], MARK));
  const [ground] = (await stage.toSave(view)).scene.grids;
  const hasGroundAt = (x) => ground.getVoxel(x, 0, 255) !== undefined;
  expect([[0, 300, 500].map(hasGroundAt), ground.chunkCount]).toEqual([[false, true, true], 64]);
});

test('a file that unpacks to too much is refused without advice for programmers', () => {
  const row = Array.from({ length: 256 }, (_, x) => [x, 0, 0, 1]);
  const groups = [0, 1].map((id) => group(id, Array(600).fill(id + 1)));
  const file = writeVox([model([256, 1, 1], row), ...groups, shape(2, [[0]])]);
  expect(() => readStage(file)).toThrow('bytes of memory, which is too much for the viewer');
});
