import { ChunkStreamer, type Grid, VoxelScene } from 'kinevox/voxel';
import type { Stage } from '../stage.js';
import type { Triple } from '../viewpoint.js';
import { TERRAIN_UP, TERRAIN_VSID, terrainChunk, toZ } from './chunks.js';
import { Fleet } from './fleet.js';
import { groundHeight, SEA_LEVEL } from './landscape.js';

/** How far the eye stays above the ground, and the greatest height that it reaches. */
const [CLEARANCE, CEILING] = [3, 1200];

/** The z of the ground's surface under a point. In a hole that was dug, that is the hole's floor. */
function floorUnder(ground: Grid, [x, y, z]: Triple): number {
  const natural = toZ(Math.max(SEA_LEVEL, groundHeight(Math.floor(x), Math.floor(y))));
  if (!ground.hasChunk([Math.floor(x / TERRAIN_VSID), Math.floor(y / TERRAIN_VSID), 0])) return natural;
  const isSolid = (at: number) => at >= toZ(0) || ground.getVoxel(Math.floor(x), Math.floor(y), at) !== undefined;
  let floor = Math.min(toZ(0), Math.max(natural, Math.floor(z)));
  while (!isSolid(floor)) floor++;
  while (floor > natural && isSolid(floor - 1)) floor--;
  return floor;
}

export function terrainStage(): Stage {
  const scene = new VoxelScene();
  const ground = scene.addGrid({ vsid: TERRAIN_VSID, poolDims: [16, 16, 1] });
  // Without a `save` option the streamer keeps edited chunks, so a hole is still there after a long flight.
  const streamer = new ChunkStreamer(ground, {
    source: terrainChunk,
    bytesPerUpdate: 1e6,
    bounds: { min: [-Infinity, -Infinity, 0], max: [Infinity, Infinity, 0] },
  });
  const fleet = new Fleet(scene);
  return {
    scene,
    picture: () => ({
      sun: { direction: [-0.8, 0.25, -0.55] },
      // The sea seems to go on past the last chunk.
      sky: { zenith: 0x3c82e0, horizon: 0xcfe4f6, ground: 0x5a8cc0, intensity: 1.15 },
      fog: { distance: 900 },
    }),
    isLandscape: true,
    brush: 5,
    home: (aspect) => ({
      position: [-185, -125, toZ(132)],
      target: [25, 5, toZ(80)],
      up: TERRAIN_UP,
      fov: aspect < 1 ? 66 : 48,
    }),
    confine(view) {
      const { eye } = view;
      view.move({ rise: eye[2] - Math.max(toZ(CEILING), Math.min(eye[2], floorUnder(ground, eye) - CLEARANCE)) });
    },
    edit: (grid, change) => change(grid),
    animate: (seconds) => fleet.advance(seconds),
    stream({ target }, milliseconds) {
      const end = performance.now() + milliseconds;
      do {
        const { missing, failed } = streamer.update(target);
        if (failed.length > 0) throw failed[0].error;
        if (missing === 0) return false;
      } while (performance.now() < end);
      return true;
    },
  };
}
