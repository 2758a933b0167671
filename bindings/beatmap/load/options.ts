import { type Arena, regionOf } from '../../core/arena.js';
import { expectFinite, expectObject, mustBe } from '../../core/arguments.js';
import { MIN_BPM } from '../timing/tempo.js';
import { type MapOptions, type MapSettings, readMapOptions } from './map-options.js';

/** Red, green, blue and, if not 1, alpha, for objects without a colour of their own. */
export interface BeatmapColors {
  left?: readonly number[];
  right?: readonly number[];
  bomb?: readonly number[];
  wall?: readonly number[];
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
  /** Keeps the beatmap in this arena, where `frame` writes in place to the arena's arrays. */
  arena?: Arena;
}

export interface Settings extends MapSettings {
  bpm: number | undefined;
  njs: number;
  offset: number;
  colors: Required<BeatmapColors>;
  arena: Arena | undefined;
}

const DEFAULT_NJS = 10;
const DEFAULT_COLORS: Settings['colors'] = {
  left: [0.78, 0.08, 0.08, 1],
  right: [0.16, 0.56, 0.82, 1],
  bomb: [0.25, 0.25, 0.25, 1],
  wall: [1, 0.19, 0.19, 1],
};

export function readOptions(options: BeatmapOptions): Settings {
  expectObject('options', options);
  const { bpm, njs = 0, offset = 0, colors = {}, arena } = options;
  if (bpm !== undefined) expectFinite('bpm', bpm, MIN_BPM);
  expectFinite('njs', njs);
  expectFinite('offset', offset);
  expectObject('colors', colors);
  if (arena !== undefined) regionOf(arena);
  const colorOf = (name: keyof BeatmapColors) => readColor(`colors.${name}`, colors[name] ?? DEFAULT_COLORS[name]);
  const scheme = { left: colorOf('left'), right: colorOf('right'), bomb: colorOf('bomb'), wall: colorOf('wall') };
  return { ...readMapOptions(options), bpm, njs: njs || DEFAULT_NJS, offset, colors: scheme, arena };
}

function readColor(name: string, color: readonly number[]): number[] {
  if (!Array.isArray(color) || color.length < 3 || color.length > 4) {
    throw new TypeError(mustBe(name, 'an array of 3 or 4 numbers', color));
  }
  for (const value of color) expectFinite(`each value of ${name}`, value);
  return [...color, 1].slice(0, 4);
}
