import { type Grid, VoxelScene } from 'kinevox/voxel';
import { vec3n } from 'wgpu-matrix';
import type { Stage } from '../stage.js';
import type { Triple, Viewpoint } from '../viewpoint.js';
import { TERRAIN_UP, TERRAIN_VSID, toZ } from './chunks.js';
import { EXCERPT_SIDE, excerptAround } from './excerpt.js';
import { Fleet } from './fleet.js';
import { groundHeight, SEA_LEVEL } from './landscape.js';
import { mix, smoothstep } from './noise.js';
import { TERRAIN_REACH, TerrainRings } from './rings.js';

/** How far the eye stays above the ground, and the greatest height that it reaches. */
const [CLEARANCE, CEILING] = [3, 900];
/** The finest ground is centred this far ahead of the eye at most, since little of what lies behind is seen. */
const MAX_LEAD = 220;
/** Fog leaves a 126th of what lies at five times its distance, which is less than a step of colour. */
const THINNEST_FOG = (TERRAIN_REACH - MAX_LEAD) / 5;
const FOG_AT_SEA = 1050;
const TOO_FAR = 'That is too far away. Move closer.';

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

/** The point under the crosshair, or else the eye. */
function pointInView(scene: VoxelScene, { eye, target }: Viewpoint): Triple {
  const sight = vec3n.normalize(vec3n.subtract(target, eye));
  const { grid, t } = scene.raycast(Float64Array.of(...eye, Infinity, ...sight, 0));
  return grid[0] < 0 ? eye : (vec3n.addScaled(eye, sight, t[0]) as Triple);
}

export function terrainStage(): Stage {
  const scene = new VoxelScene();
  const rings = new TerrainRings(scene);
  const fleet = new Fleet(scene);
  return {
    scene,
    picture: ({ position }) => ({
      sun: { direction: [-0.8, 0.25, -0.55] },
      sky: { zenith: 0x3c82e0, horizon: 0xcfe4f6, ground: 0x5a8cc0, intensity: 1.15 },
      fog: { distance: mix(FOG_AT_SEA, THINNEST_FOG, smoothstep(SEA_LEVEL, CEILING, toZ(0) - position[2])) },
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
      view.move({ rise: eye[2] - Math.max(toZ(CEILING), Math.min(eye[2], floorUnder(rings.ground, eye) - CLEARANCE)) });
    },
    edit(grid, change) {
      if (rings.isDistant(grid)) throw new Error(TOO_FAR);
      change(grid);
    },
    async toSave(view) {
      const sources = { ground: rings.ground, edited: await rings.editedChunks(), ships: fleet.ships };
      return {
        scene: excerptAround(pointInView(scene, view), sources),
        notice: `The file holds all your edits, the ships, and ${EXCERPT_SIDE} voxels across of the ground in view.`,
      };
    },
    animate: (seconds) => fleet.advance(seconds),
    stream({ position, target }, milliseconds) {
      const share = Math.min(1, MAX_LEAD / Math.hypot(target[0] - position[0], target[1] - position[1]));
      return rings.stream(mix(position[0], target[0], share), mix(position[1], target[1], share), milliseconds);
    },
  };
}
