// Where an object is before any animation, in metres. The player stands at the origin and looks along +z.
import { METRES_PER_LANE } from '../../../assembly/beatmap/layout.js';
import type { Body } from './model.js';

/** The middle of the four columns, which are numbered from 0. */
const CENTRE_COLUMN = 1.5;
/** A note's height at the top of its jump is a line that Noodle Extensions fits through the game's three layers. */
const NOTE_BASE_Y = 0.875 * 0.25 + 0.639583;
const NOTE_Y_PER_LAYER = 0.875 * METRES_PER_LANE;
const WALL_BASE_Y = 0.1;
/** The game cuts walls off here, unless they have a custom height. */
const WALL_TOP_Y = 3.1;
/** Degrees about z, by cut direction: up, down, left, right, up left, up right, down left, down right. */
const CUT_ANGLES = [-180, 0, -90, 90, -135, 135, -45, 45];

const START_HALF_JUMP = 4;
const MAX_HALF_JUMP_METRES = 17.999;
const MIN_HALF_JUMP = 0.25;

/** Optional numbers, as custom data has them. */
type Overrides = readonly (number | undefined)[];

/** How an object comes in. Times are in beats at the song's BPM. */
export interface Approach {
  metresPerBeat: number;
  halfJump: number;
  /** 0 for notes. */
  duration: number;
}

export type Placement = Pick<Body, 'shape' | 'flight' | 'depth'>;

/** The beats from an object's spawn to its hit. */
export function halfJumpBeats(metresPerBeat: number, offset: number): number {
  let beats = START_HALF_JUMP;
  while (metresPerBeat * beats > MAX_HALF_JUMP_METRES) beats /= 2;
  return Math.max(beats + offset, MIN_HALF_JUMP);
}

function flightOf(column: number, y: number, { metresPerBeat, halfJump, duration }: Approach): number[] {
  return [
    (column - CENTRE_COLUMN) * METRES_PER_LANE,
    y,
    metresPerBeat * halfJump,
    -metresPerBeat * (2 * halfJump + duration),
  ];
}

export function cutAngle(direction: number): number {
  return CUT_ANGLES[direction] ?? 0;
}

export function placeNote(
  column: number,
  layer: number,
  degrees: number,
  scale: Overrides,
  approach: Approach,
): Placement {
  const [scaleX = 1, scaleY = 1, scaleZ = 1] = scale;
  const cosine = Math.cos((degrees * Math.PI) / 180);
  const sine = Math.sin((degrees * Math.PI) / 180);
  return {
    shape: [scaleX * cosine, scaleY * sine, -scaleX * sine, scaleY * cosine],
    flight: flightOf(column, NOTE_BASE_Y + layer * NOTE_Y_PER_LAYER, approach),
    depth: scaleZ,
  };
}

/** `column` is the wall's leftmost. `size` overrides its width, height and length, in lanes. */
export function placeWall(
  grid: { column: number; layer: number; width: number; height: number },
  size: Overrides,
  scale: Overrides,
  approach: Approach,
): Placement {
  const [scaleX = 1, scaleY = 1, scaleZ = 1] = scale;
  const [width = grid.width, height, length] = size;
  const y = WALL_BASE_Y + grid.layer * METRES_PER_LANE;
  const metresHigh =
    height === undefined ? Math.min(grid.height * METRES_PER_LANE, WALL_TOP_Y - y) : height * METRES_PER_LANE;
  const metresLong = length === undefined ? approach.metresPerBeat * approach.duration : length * METRES_PER_LANE;
  return {
    shape: [scaleX * width * METRES_PER_LANE, 0, 0, scaleY * metresHigh],
    flight: flightOf(grid.column + (width - 1) / 2, y, approach),
    depth: scaleZ * metresLong,
  };
}
