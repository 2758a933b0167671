import { type Curves, compileCurves } from 'kinevox/points';
import type { Grid, VoxelScene } from 'kinevox/voxel';
import { toZ } from './chunks.js';
import { SHIP_POOL, shipVoxels } from './ship.js';

/** Each ship flies round an ellipse; `start` is the share of a lap that it has done at time 0. */
const ROUTES = [
  { livery: 0xe0483c, center: [-60, -10], radii: [60, 75], height: 108, start: 0.475, way: -1 },
  { livery: 0x2f7de0, center: [-10, 50], radii: [100, 90], height: 136, start: 0.69, way: 1 },
  { livery: 0xf2b22e, center: [40, 70], radii: [90, 110], height: 165, start: 0.22, way: 1 },
];
const LAP_SECONDS = 60;
const KEYS_PER_LAP = 12;
const BANK_DEGREES = 8;

/** Heck point definitions for a ship's position and rotation, over one lap from time 0 to 1. */
function routePoints({ center, radii, height, start, way }: (typeof ROUTES)[number]) {
  const positions: [number, number, number, number, 'splineCatmullRom'][] = [];
  const rotations: [number, number, number, number][] = [];
  // One more key at each end makes the spline close smoothly.
  for (let key = -1; key <= KEYS_PER_LAP + 1; key++) {
    const time = key / KEYS_PER_LAP;
    const angle = way * 2 * Math.PI * (time + start);
    const [x, y] = [radii[0] * Math.cos(angle), radii[1] * Math.sin(angle)];
    const heading = Math.atan2(way * radii[1] * Math.cos(angle), -way * radii[0] * Math.sin(angle));
    positions.push([center[0] + x, center[1] + y, toZ(height + 6 * Math.sin(3 * angle)), time, 'splineCatmullRom']);
    // Heck applies the z angle first, so the lean is about the world's axes.
    const lean = [Math.cos(heading), Math.sin(heading)].map((part) => way * BANK_DEGREES * part);
    rotations.push([lean[0], lean[1], (heading * 180) / Math.PI, time]);
  }
  return { positions, rotations };
}

/** Airships over the terrain: a grid each, posed straight from sampled curves. */
export class Fleet {
  readonly ships: Grid[];
  readonly #scene: VoxelScene;
  readonly #positions: Curves;
  readonly #rotations: Curves;
  #lap = 0;

  constructor(scene: VoxelScene) {
    const routes = ROUTES.map(routePoints);
    this.#scene = scene;
    this.#positions = compileCurves(routes.map(({ positions }) => ({ kind: 'vec3', points: positions })));
    this.#rotations = compileCurves(routes.map(({ rotations }) => ({ kind: 'rotation', points: rotations })));
    this.ships = ROUTES.map(({ livery }) => {
      const ship = scene.addGrid(SHIP_POOL);
      ship.setVoxels(...shipVoxels(livery));
      ship.setPose({ voxelSize: 0.7 });
      return ship;
    });
    this.advance(0);
  }

  advance(seconds: number): void {
    this.#lap = (this.#lap + seconds / LAP_SECONDS) % 1;
    const [positions, rotations] = [this.#positions.sampleAll(this.#lap), this.#rotations.sampleAll(this.#lap)];
    this.#scene.setPoses(this.ships, { positions, rotations });
  }
}
