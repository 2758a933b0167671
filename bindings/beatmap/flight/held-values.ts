// The game stops writing a property that becomes unset, so an object that lives through that keeps its last value.
// Its life is cut there, and the later part gets the value as a curve of its own.
import * as layout from '../../../assembly/beatmap/layout.js';
import { KinevoxError } from '../../core/errors.js';
import type { Definition } from '../../points/definition.js';
import { EASE_LINEAR } from '../../points/easings.js';
import { kindOfProperty } from '../../points/properties.js';
import { quaternionToEuler } from '../../points/rotation.js';
import type { Kind } from '../../points/types.js';
import { OBJECT_PROPERTIES } from '../load/model.js';
import { type Channel, type ChannelEvent, combined, eventAt, justBefore, pathAt, valueAt } from '../timing/channel.js';
import type { Past } from '../timing/past.js';
import { lastAtOrBefore } from '../timing/search.js';
import type { Bodies, Style } from './bodies.js';
import { lifeAt } from './life.js';

/** A stretch of the clock in which no track has a value or a path for a property, after one had. */
interface Gap {
  property: number;
  from: number;
  to: number;
  /** The curve that was made for it last. */
  lastCurve: number;
}

export const MAX_HELD_VALUES = 2_000_000;

const fromOf = (gap: Gap) => gap.from;

/** For each property that has gaps, all of them in order. */
function gapsOf({ list, flags, ownBits }: Style, unsets: (channel: Channel) => boolean): Gap[][] {
  const lists: Gap[][] = [];
  // Without a definite position, an object goes back to its flight.
  for (let property = 0; property < layout.DEFINITE_POSITION && list.tracks.length > 0; property++) {
    if (ownBits & (1 << property) || (flags & layout.FLAG_GEOMETRY && property !== layout.COLOR)) continue;
    const name = OBJECT_PROPERTIES[property];
    const channels = list.tracks.flatMap(({ values, paths }) => [values.get(name) ?? [], paths.get(name) ?? []]);
    if (!channels.some(unsets)) continue;
    const gaps: Gap[] = [];
    let wasSet = false;
    for (const clock of Float64Array.from(channels.flat(), (event) => event.start).sort()) {
      const isSet = channels.some((channel) => eventAt(channel, clock) !== undefined);
      if (wasSet && !isSet) gaps.push({ property, from: clock, to: Infinity, lastCurve: layout.NONE });
      if (!wasSet && isSet && gaps.length > 0) gaps[gaps.length - 1].to = clock;
      wasSet = isSet;
    }
    lists.push(gaps);
  }
  return lists;
}

function lastValue(bodies: Bodies, body: number, { property, from }: Gap, past: Past): Definition {
  const name = OBJECT_PROPERTIES[property];
  const kind = kindOfProperty(name) as Kind;
  const clock = justBefore(from);
  const curves = past.at(clock);
  const { tracks } = bodies.styleOf(body).list;
  const life = lifeAt(bodies, body, property, clock, curves);
  const value = combined(name, [
    ...tracks.map((track) => valueAt(track.values.get(name), clock, curves)),
    ...tracks.map((track) => pathAt(track.paths.get(name), clock, life, curves)),
  ]);
  const values = value && kind === 'rotation' ? quaternionToEuler(value) : (value ?? []);
  return { kind, times: [0], modes: [EASE_LINEAR], values, expressions: undefined };
}

/** The curve of what a body holds in a gap. Where no path is involved, it is that of the body before. */
function heldCurve(bodies: Bodies, body: number, gap: Gap, past: Past): number {
  const definition = lastValue(bodies, body, gap, past);
  if (definition.values.length === 0) return layout.NONE;
  const isSame = past.definitions[gap.lastCurve]?.values.every((value, i) => value === definition.values[i]);
  if (!isSame) gap.lastCurve = past.definitions.push(definition) - 1;
  return gap.lastCurve;
}

/** Cuts a body's life at the starts and ends of `gaps`, which start within it. */
function cut(bodies: Bodies, body: number, gaps: readonly Gap[], past: Past): void {
  const { list, flags } = bodies.styleOf(body);
  const changes = gaps
    .flatMap((gap) => [
      { clock: gap.from, property: gap.property, curve: heldCurve(bodies, body, gap, past) },
      { clock: gap.to, property: gap.property, curve: layout.NONE },
    ])
    .filter(({ clock }) => clock < bodies.ends[body])
    .sort((a, b) => a.clock - b.clock);
  const curves = bodies.ownCurvesOf(body);
  let part = body;
  for (const { clock, property, curve } of changes) {
    const next = bodies.copy(part);
    bodies.ends[part] = clock;
    bodies.spawns[next] = clock;
    curves[property] = curve;
    bodies.setStyle(next, list, flags, bodies.setOwnCurves(next, curves));
    part = next;
  }
}

/**
 * Adds the held values to `past.definitions`.
 * @throws KinevoxError `too-large`.
 */
export function holdLastValues(bodies: Bodies, past: Past): void {
  const known = new Map<Channel, boolean>();
  const isNull = (event: ChannelEvent) => event.curve === layout.NONE;
  const unsets = (channel: Channel) => {
    if (channel.length > 1 && !known.has(channel)) known.set(channel, channel.some(isNull));
    return known.get(channel) === true;
  };
  const byStyle = bodies.styles.map((style) => gapsOf(style, unsets));
  /** Of each list, the first gap that starts within the body's life, and the one after the last. */
  const rangeOf = (gaps: Gap[], body: number) =>
    [bodies.spawns[body], bodies.ends[body]].map((clock) => lastAtOrBefore(gaps, fromOf, clock) + 1);

  const { count } = bodies;
  for (let body = 0, held = 0; body < count; body++) {
    for (const gaps of byStyle[bodies.styleOf(body).index]) {
      const [first, end] = rangeOf(gaps, body);
      held += Math.max(end - first, 0);
      if (held <= MAX_HELD_VALUES) continue;
      throw new KinevoxError(
        'too-large',
        `Live objects lose a value to null more than the limit of ${MAX_HELD_VALUES} times`,
      );
    }
  }
  for (let body = 0; body < count; body++) {
    const lists = byStyle[bodies.styleOf(body).index];
    const gaps = lists.length === 0 ? undefined : lists.flatMap((list) => list.slice(...rangeOf(list, body)));
    if (gaps?.length) cut(bodies, body, gaps, past);
  }
}
