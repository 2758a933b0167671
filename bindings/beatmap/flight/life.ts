// How far along one object is, in f64. The twin of assembly/beatmap/progress.ts.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { Track } from '../load/model.js';
import { type CurveSource, valueAt } from '../timing/channel.js';
import type { Bodies } from './bodies.js';

/** The `time` of the first of `tracks` that has one. */
export function timeAt(tracks: readonly Track[], clock: number, curves: CurveSource): number | undefined {
  for (const track of tracks) {
    const time = valueAt(track.values.get('time'), clock, curves);
    if (time !== undefined) return time[0];
  }
  return undefined;
}

/** Where a body's paths of `property` are sampled at `clock`. */
export function lifeAt(bodies: Bodies, body: number, property: number, clock: number, curves: CurveSource): number {
  const { flags, list } = bodies.styleOf(body);
  if (flags & layout.FLAG_GEOMETRY) return 0;
  const halfJump = bodies.float(body, layout.RECORD_HALF_JUMP);
  const lengthOf = (span: number) => span * halfJump + bodies.float(body, layout.RECORD_DURATION);
  const length = lengthOf(flags & layout.FLAG_ARCS ? layout.ARC_LIFE_SPAN : layout.LIFE_SPAN);
  const age = clock - bodies.hitOf(body) + halfJump;
  const life = timeAt(list.tracks, clock, curves) ?? age / length;
  const isColor = property === layout.COLOR;
  if (flags & layout.FLAG_ARCS) return isColor ? (life * length) / lengthOf(layout.ARC_COLOR_SPAN) : Math.max(life, 0);
  if (isColor && flags & layout.FLAG_RUSHES && age < 0) return flags & layout.FLAG_WALLS ? age / length : 0;
  return life;
}
