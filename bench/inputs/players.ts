// Player-sized boxes on a map, each with the move of one tick.
import type { VoxelScene } from 'kinevox/voxel';
import { seededRandom } from '../harness/random.js';

export const SWEEP_NUMBERS = 9;
export const MAP_SIDE = 512;
const SIDES = [0.6, 0.6, 1.8];
const STANDING_SHARE = 0.7;
/** Above every map. */
const SKY = 200;

/** `up` is 1 or -1 along z, and they spread over `side` columns each way. Those that stand walk on and press on the floor; the others fall from up to three voxels. */
export function playerSweeps(scene: VoxelScene, up: number, count: number, side: number): Float64Array<ArrayBuffer> {
  const random = seededRandom(1);
  const sweeps = new Float64Array(count * SWEEP_NUMBERS);
  for (let at = 0; at < sweeps.length; at += SWEEP_NUMBERS) {
    const min = [4 + (side - 8) * random(), 4 + (side - 8) * random(), up * SKY];
    sweeps.set([...min, ...min.map((low, axis) => low + SIDES[axis]), 0, 0, -2 * up * SKY], at);
  }
  const { cell } = scene.sweepBoxes(sweeps);
  for (let index = 0, at = 0; index < count; index++, at += SWEEP_NUMBERS) {
    const height = random() < STANDING_SHARE ? 0 : 3 * random();
    const low = up > 0 ? cell[3 * index + 2] + 1 + height : cell[3 * index + 2] - height - SIDES[2];
    const [heading, speed] = [2 * Math.PI * random(), 0.6 * random()];
    const fall = height === 0 ? 0.08 : 0.08 + 1.5 * random();
    sweeps[at + 2] = low;
    sweeps[at + 5] = low + SIDES[2];
    sweeps.set([speed * Math.cos(heading), speed * Math.sin(heading), -up * fall], at + 6);
  }
  return sweeps;
}
