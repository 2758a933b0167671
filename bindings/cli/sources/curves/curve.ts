import { describe } from '../../../core/arguments.js';
import type { Kind } from '../../../points/types.js';
import { UsageError } from '../../failure.js';

/** One value over time, wherever it comes from. Values are undefined while it is unset. */
export interface Curve {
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

/** Says that something is not there, and what is. */
export function notFound(fault: string, known: Iterable<string>): UsageError {
  const names = [...known];
  const more = names.length > CHOICES_SHOWN ? ` and ${names.length - CHOICES_SHOWN} more` : '';
  const choices = names.slice(0, CHOICES_SHOWN).map(describe).join(', ');
  return new UsageError(`${fault}; ${names.length === 0 ? 'there are none' : `there are ${choices}${more}`}`);
}
