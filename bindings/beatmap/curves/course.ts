import { describe } from '../../core/arguments.js';
import type { BaseValues, Kind } from '../../points/types.js';
import type { BeatmapOptions } from '../load/options.js';

/** Picks a curve. A difficulty needs one of `definition`, `track` and `vivify`; points need none. */
export interface CurveOptions extends Omit<BeatmapOptions, 'arena'> {
  /** The name of a point definition, or the JSON path of points, as diagnostics give it. */
  definition?: string;
  /** A track, over beats. */
  track?: string;
  /** A Vivify material, animator or `global`, over beats. */
  vivify?: string;
  /** Of the track or target, unless it has only one. For points, it decides their kind. */
  property?: string;
  /** How to read points. By default as the map uses them, or by their count of values. */
  kind?: Kind;
  /** Takes the track's path at this beat, over an object's life. */
  pathAt?: number;
  bases?: BaseValues;
}

/** One value over time, wherever it comes from. Values are undefined while it is unset. */
export interface Course {
  title: string;
  kind: Kind;
  timeLabel: 'time' | 'beat' | 'life';
  /** The whole of the animation. */
  from: number;
  to: number;
  /** Rotations are quaternions. */
  valueAt(time: number): number[] | undefined;
  /** Rotations are Euler degrees. */
  writtenAt(time: number): number[] | undefined;
  /** The times of the keys, at least of those in a range. */
  keyTimes(from: number, to: number): readonly number[];
}

const CHOICES_SHOWN = 12;

/** The options pick no curve, or more than one. */
export const noSuchCurve = (message: string) => Object.assign(new RangeError(message), { code: 'no-such-curve' });

/** The entry of that name or, since macOS types accents decomposed, of one that looks the same. */
export function lookUp<Value>(entries: ReadonlyMap<string, Value>, name: string): Value | undefined {
  return entries.get(name) ?? [...entries].find(([other]) => other.normalize() === name.normalize())?.[1];
}

/** Says that something is not there, and what is. */
export function notFound(fault: string, known: Iterable<string>): RangeError {
  const names = [...known];
  const more = names.length > CHOICES_SHOWN ? ` and ${names.length - CHOICES_SHOWN} more` : '';
  const choices = names.slice(0, CHOICES_SHOWN).map(describe).join(', ');
  return noSuchCurve(`${fault}; ${names.length === 0 ? 'there are none' : `there are ${choices}${more}`}`);
}
