import { type Arena, regionOf } from '../../core/arena.js';
import { expectChoice, expectFinite, expectObject, expectPositive, mustBe } from '../../core/arguments.js';
import { MIN_BPM } from '../timing/tempo.js';
import { type MapOptions, type MapSettings, readMapOptions } from './map-options.js';

/** Red, green, blue and, if not 1, alpha: for objects without a colour of their own, and for the colour bases. */
export interface BeatmapColors {
  left?: readonly number[];
  right?: readonly number[];
  bomb?: readonly number[];
  wall?: readonly number[];
  environment0?: readonly number[];
  environment1?: readonly number[];
  environmentW?: readonly number[];
  environment0Boost?: readonly number[];
  environment1Boost?: readonly number[];
  environmentWBoost?: readonly number[];
}

/** A difficulty file does not hold its own BPM, speed and offset: they are in the map's Info.dat. */
export interface BeatmapOptions extends MapOptions {
  /** Needed for frames and for seconds. */
  bpm?: number;
  /** The note jump speed, in metres a second. Without it, or with 0, it is 10. Below 0, objects come from behind. */
  njs?: number;
  /** The note jump start offset, in beats. 0 by default. */
  offset?: number;
  /** Red notes, blue notes, grey bombs and red walls by default. */
  colors?: BeatmapColors;
  /**
   * `'game'`, the default, moves objects as the game does. `'straight'` is an editor's view of the same objects, in
   * which they fly in a line through z = 0.
   *
   * In both:
   * - x is 0.6 (column - 1.5). `coordinates` (v2: `_position`) `[x, y]` stand for column x + 2 and layer y.
   * - A note's height is 0.858 + 0.525 layer. With `'game'` that holds in a Noodle map, and others have 0.85, 1.4 and
   *   1.9. Without `requirements`, a map counts as Noodle if any object has a track or a field of Noodle's.
   * - A wall's bottom is at 0.1 + 0.6 layer, it is cut off at 3.1 m, and it is as long as it travels in its duration.
   *   `size` (v2: `_scale`) replaces these, in lanes. It turns and scales about the middle of its front bottom edge.
   * - A matrix composes the parent, `worldRotation` or else the lane's yaw, `offsetWorldRotation`, the position, the
   *   static and the animated `localRotation`, the scale and the cut direction. `definitePosition` replaces the flight.
   * - At its spawn an object takes the parent of its last track that has one, and afterwards the newest parent that is
   *   assigned to any of its tracks.
   * - After an NJS event, a faster jump keeps its time, and a slower one its distance.
   */
  placement?: 'game' | 'straight';
  /** Mirrors the map, as the game's option does. */
  leftHanded?: boolean;
  /** In metres; 1.8 by default. It lifts notes and walls, and notes look at eyes 0.1 below it until `baseHeadPosition` is set. */
  playerHeight?: number;
  /** Keeps the beatmap in this arena, where `frame` writes in place to the arena's arrays. */
  arena?: Arena;
}

export interface Settings extends MapSettings {
  bpm: number | undefined;
  njs: number;
  offset: number;
  colors: BeatmapColors & typeof DEFAULT_COLORS;
  isGame: boolean;
  leftHanded: boolean;
  playerHeight: number;
  arena: Arena | undefined;
}

export const STANDARD_PLAYER_HEIGHT = 1.8;
const DEFAULT_NJS = 10;
const LIGHT_COLORS = [
  'environment0',
  'environment1',
  'environmentW',
  'environment0Boost',
  'environment1Boost',
  'environmentWBoost',
] as const;
const DEFAULT_COLORS: Record<'left' | 'right' | 'bomb' | 'wall', readonly number[]> = {
  left: [0.78, 0.08, 0.08, 1],
  right: [0.16, 0.56, 0.82, 1],
  bomb: [0.25, 0.25, 0.25, 1],
  wall: [1, 0.19, 0.19, 1],
};

export function readOptions(options: BeatmapOptions): Settings {
  expectObject('options', options);
  const { bpm, njs = 0, offset = 0, colors = {}, arena } = options;
  const { placement = 'game', leftHanded = false, playerHeight = STANDARD_PLAYER_HEIGHT } = options;
  if (bpm !== undefined) expectFinite('bpm', bpm, MIN_BPM);
  expectFinite('njs', njs);
  expectFinite('offset', offset);
  expectObject('colors', colors);
  expectChoice('placement', placement, ['game', 'straight']);
  if (typeof leftHanded !== 'boolean') throw new TypeError(mustBe('leftHanded', 'true or false', leftHanded));
  expectPositive('playerHeight', playerHeight);
  if (arena !== undefined) regionOf(arena);
  const scheme: Settings['colors'] = { ...DEFAULT_COLORS };
  for (const name of ['left', 'right', 'bomb', 'wall', ...LIGHT_COLORS] as const) {
    if (colors[name] != null) scheme[name] = readColor(`colors.${name}`, colors[name]);
  }
  const play = { isGame: placement === 'game', leftHanded, playerHeight };
  return { ...readMapOptions(options), ...play, bpm, njs: njs || DEFAULT_NJS, offset, colors: scheme, arena };
}

function readColor(name: string, color: readonly number[]): number[] {
  if (!Array.isArray(color) || color.length < 3 || color.length > 4) {
    throw new TypeError(mustBe(name, 'an array of 3 or 4 numbers', color));
  }
  for (const value of color) expectFinite(`each value of ${name}`, value);
  return [...color, 1].slice(0, 4);
}
