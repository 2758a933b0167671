import { VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { Debris } from '../../examples/viewer/world/debris.js';
import { TERRAIN_VSID, terrainChunk, toZ } from '../../examples/viewer/world/terrain/chunks.js';
import { Fleet } from '../../examples/viewer/world/terrain/fleet.js';
import { groundHeight, SEA_LEVEL } from '../../examples/viewer/world/terrain/landscape.js';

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

test.each([1, -1])('debris rises, falls and is gone, with up at z = %i', (up) => {
  const scene = new VoxelScene();
  const debris = new Debris(scene, up);
  const heights = () => scene.grids.map((piece) => piece.pose.position[2] * up);
  debris.burst([0, 0, 0], 0x123456, 1);
  debris.advance(0.1);
  expect([debris.packetCount, scene.grids[0].getVoxel(0, 0, 0)]).toEqual([12, 0x123456]);
  expect(Math.min(...heights())).toBeGreaterThan(1);
  for (let step = 0; step < 20; step++) debris.advance(0.1);
  expect(Math.max(...heights())).toBeLessThan(0);
  debris.advance(1);
  expect([debris.isFlying, scene.grids.some((piece) => piece.chunkCount > 0)]).toEqual([false, false]);
});
