// The game stops writing a property that becomes unset, so an object that lives through that keeps its last value.
// Its life is cut there, and the later part gets the value as a curve of its own.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { Definition } from '../../points/definition.js';
import { EASE_LINEAR } from '../../points/easings.js';
import { kindOfProperty } from '../../points/properties.js';
import { quaternionToEuler } from '../../points/rotation.js';
import type { Kind } from '../../points/types.js';
import { OBJECT_PROPERTIES, type Track } from '../load/model.js';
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

/** Both are products of objects and events, and so can be huge for a small file. */
const MAX_HELD_VALUES = 2_000_000;
const MAX_SEARCH_STEPS = 20_000_000;

const fromOf = (gap: Gap) => gap.from;
const isNull = (event: ChannelEvent) => event.curve === layout.NONE;

/** Finds the gaps once for all styles whose property comes from the same tracks. */
class GapFinder {
  steps = 0;
  readonly #gaps = new Map<string, Gap[]>();
  readonly #unsets = new Map<Channel, boolean>();

  /** For each property that has gaps, all of them in order. */
  gapsOf({ list, flags, ownBits }: Style): Gap[][] {
    const lists: Gap[][] = [];
    // Without a definite position, an object goes back to its flight.
    for (let property = 0; property < layout.DEFINITE_POSITION && list.tracks.length > 0; property++) {
      if (ownBits & (1 << property) || (flags & layout.FLAG_GEOMETRY && property !== layout.COLOR)) continue;
      const name = OBJECT_PROPERTIES[property];
      if (!list.tracks.some(({ values, paths }) => this.#isUnset(values.get(name)) || this.#isUnset(paths.get(name))))
        continue;
      const tracks = list.tracks.filter(({ values, paths }) => values.has(name) || paths.has(name));
      const key = `${property} ${tracks.map((track) => track.index)}`;
      const gaps = this.#gaps.get(key) ?? this.#search(tracks, property);
      this.#gaps.set(key, gaps);
      lists.push(gaps);
    }
    return lists;
  }

  #isUnset(channel: Channel | undefined): boolean {
    if (channel === undefined || channel.length < 2) return false;
    if (!this.#unsets.has(channel)) this.#unsets.set(channel, channel.some(isNull));
    return this.#unsets.get(channel) === true;
  }

  #search(tracks: readonly Track[], property: number): Gap[] {
    const name = OBJECT_PROPERTIES[property];
    const channels = tracks.flatMap(({ values, paths }) => [values.get(name) ?? [], paths.get(name) ?? []]);
    this.steps += channels.length * channels.reduce((sum, { length }) => sum + length, 0);
    if (this.steps > MAX_SEARCH_STEPS) return [];
    const gaps: Gap[] = [];
    let wasSet = false;
    for (const clock of Float64Array.from(channels.flat(), (event) => event.start).sort()) {
      const isSet = channels.some((channel) => eventAt(channel, clock) !== undefined);
      if (wasSet && !isSet) gaps.push({ property, from: clock, to: Infinity, lastCurve: layout.NONE });
      if (!wasSet && isSet && gaps.length > 0) gaps[gaps.length - 1].to = clock;
      wasSet = isSet;
    }
    return gaps;
  }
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

/** Adds the held values to `past.definitions`. If there are too many, it changes nothing and returns false. */
export function holdLastValues(bodies: Bodies, past: Past): boolean {
  const finder = new GapFinder();
  const byStyle = bodies.styles.map((style) => finder.gapsOf(style));
  if (finder.steps === 0) return true;
  if (finder.steps > MAX_SEARCH_STEPS) return false;
  /** Of each list, the first gap that starts within the body's life, and the one after the last. */
  const rangeOf = (gaps: Gap[], body: number) =>
    [bodies.spawns[body], bodies.ends[body]].map((clock) => lastAtOrBefore(gaps, fromOf, clock) + 1);

  const { count } = bodies;
  for (let body = 0, held = 0; body < count; body++) {
    for (const gaps of byStyle[bodies.styleOf(body).index]) {
      const [first, end] = rangeOf(gaps, body);
      held += Math.max(end - first, 0);
      if (held > MAX_HELD_VALUES) return false;
    }
  }
  for (let body = 0; body < count; body++) {
    const lists = byStyle[bodies.styleOf(body).index];
    const gaps = lists.length === 0 ? undefined : lists.flatMap((list) => list.slice(...rangeOf(list, body)));
    if (gaps?.length) cut(bodies, body, gaps, past);
  }
  return true;
}
