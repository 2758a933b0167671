import { VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { terrainStage } from '../../examples/viewer/world/terrain/stage.js';
import { Viewpoint } from '../../examples/viewer/world/viewpoint.js';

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
