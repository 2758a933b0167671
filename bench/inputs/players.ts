// Player-sized boxes on a map, each with the move of one tick.
import type { Triple, VoxelScene } from 'kinevox/voxel';
import { seededRandom } from '../harness/random.js';

export const SWEEP_NUMBERS = 9;
export const MAP_SIDE = 512;
export const PLAYER_SIDES: Triple = [0.6, 0.6, 1.8];
const STANDING_SHARE = 0.7;
/** Above every map. */
const SKY = 200;

/** `up` is 1 or -1 along z, and they spread over `side` columns each way. Those that stand walk on and press on the floor; the others fall from up to three voxels. */
export function playerSweeps(scene: VoxelScene, up: number, count: number, side: number): Float64Array<ArrayBuffer> {
  const random = seededRandom(1);
  const sweeps = new Float64Array(count * SWEEP_NUMBERS);
  for (let at = 0; at < sweeps.length; at += SWEEP_NUMBERS) {
    const min = [4 + (side - 8) * random(), 4 + (side - 8) * random(), up * SKY];
    sweeps.set([...min, ...min.map((low, axis) => low + PLAYER_SIDES[axis]), 0, 0, -2 * up * SKY], at);
  }
  const { cell } = scene.sweepBoxes(sweeps);
  for (let index = 0, at = 0; index < count; index++, at += SWEEP_NUMBERS) {
    const height = random() < STANDING_SHARE ? 0 : 3 * random();
    const low = up > 0 ? cell[3 * index + 2] + 1 + height : cell[3 * index + 2] - height - PLAYER_SIDES[2];
    const [heading, speed] = [2 * Math.PI * random(), 0.6 * random()];
    const fall = height === 0 ? 0.08 : 0.08 + 1.5 * random();
    sweeps[at + 2] = low;
    sweeps[at + 5] = low + PLAYER_SIDES[2];
    sweeps.set([speed * Math.cos(heading), speed * Math.sin(heading), -up * fall], at + 6);
  }
  return sweeps;
}

// In voxels and ticks, as in Minecraft, but for a step that takes a whole voxel.
export const STEP_HEIGHT = 1;
const [LEAST_SPEED, MOST_SPEED, JUMP_SPEED, GRAVITY] = [0.1, 0.3, 0.42, 0.08];
const JUMPS_PER_TICK = 0.02;
/** By then they have landed, and many have come to a wall. */
const SETTLING_TICKS = 20;
const MARGIN = 4;

/** The moves of ticks that follow each other, for players who go straight on, jump at times, and turn at some walls. */
export function walkerTicks(scene: VoxelScene, up: number, count: number, ticks: number): Float64Array[] {
  const random = seededRandom(2);
  const moves = playerSweeps(scene, up, count, MAP_SIDE);
  const all = new Float64Array(ticks * moves.length);
  const options = { stepHeight: STEP_HEIGHT, up: [0, 0, up] };
  const moved = scene.moveBoxes(moves, undefined, options);
  for (let tick = -SETTLING_TICKS; tick < ticks; tick++) {
    const { position, ground, normal } = scene.moveBoxes(moves, moved, options);
    for (let index = 0, at = 0; index < count; index++, at += SWEEP_NUMBERS) {
      const isAtWall = normal[3 * index] !== 0 || normal[3 * index + 1] !== 0;
      if (tick === -SETTLING_TICKS || (isAtWall && random() < 0.2)) {
        const [heading, speed] = [2 * Math.PI * random(), LEAST_SPEED + (MOST_SPEED - LEAST_SPEED) * random()];
        moves[at + 6] = speed * Math.cos(heading);
        moves[at + 7] = speed * Math.sin(heading);
      }
      for (let axis = 0; axis < 3; axis++) {
        const low = position[3 * index + axis];
        moves[at + axis] = low;
        moves[at + 3 + axis] = low + PLAYER_SIDES[axis];
        const isLeaving = Math.abs(low + moves[at + 6 + axis] - MAP_SIDE / 2) > MAP_SIDE / 2 - MARGIN;
        if (axis < 2 && isLeaving) moves[at + 6 + axis] *= -1;
      }
      if (normal[3 * index + 2] !== 0 || ground[index] >= 0) moves[at + 8] = 0;
      moves[at + 8] += up * (ground[index] >= 0 && random() < JUMPS_PER_TICK ? JUMP_SPEED : -GRAVITY);
    }
    if (tick >= 0) all.set(moves, tick * moves.length);
  }
  return Array.from({ length: ticks }, (_, tick) => all.subarray(tick * moves.length, (tick + 1) * moves.length));
}
