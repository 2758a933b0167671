// When objects leave whose tracks have a `time`: for good, as soon as it reaches 1.
import { FLAG_ARCS, FLAG_GEOMETRY } from '../../../assembly/beatmap/layout.js';
import { EASING_MASK } from '../../points/definition.js';
import { type Channel, type ChannelEvent, eventAt, valueAt } from '../timing/channel.js';
import { isWavering } from '../timing/latch.js';
import type { Past } from '../timing/past.js';
import { lastAtOrBefore } from '../timing/search.js';
import type { Bodies, TrackList } from './bodies.js';

/** The game looks once a frame, so it too misses a `time` that only touches 1. */
const MIN_PROBES = 32;
const MAX_PROBES = 1024;
const PROBES_PER_KEY = 4;
const BISECTIONS = 40;
/** The first and last probes keep this share of a cycle from its ends. */
const MARGIN = 1e-6;

/** The stretches of a cycle in which an event's `time` is 1 or more, as shares of it, and whether it ends so. */
interface Reaches {
  stretches: { from: number; to: number }[];
  rests: boolean;
}

/** A stretch of the clock in which one event gives the `time`, or none does. */
interface Segment {
  start: number;
  event: ChannelEvent | undefined;
  /** From the next segment on: the first clock at which `time` is 1 or more, and the first at which it is unset. */
  laterReach: number;
  laterUnset: number;
}

const startOf = (segment: Segment) => segment.start;

class TimeEnds {
  readonly #reaches = new Map<string | ChannelEvent, Reaches>();
  readonly #segments = new Map<string, Segment[]>();

  constructor(readonly past: Past) {}

  /** Undefined if no track of the list ever has a `time`. */
  segmentsOf(list: TrackList): Segment[] | undefined {
    const tracks = list.tracks.filter((track) => track.values.has('time'));
    if (tracks.length === 0) return undefined;
    const key = tracks.map((track) => track.index).join();
    const segments = this.#segments.get(key) ?? this.#merge(tracks.map((track) => track.values.get('time') as Channel));
    this.#segments.set(key, segments);
    return segments;
  }

  /** When an object leaves that follows `time` from the clock `from` on. Infinity if it never does. */
  endOf(segments: readonly Segment[], from: number, naturalEnd: number): number {
    const index = lastAtOrBefore(segments, startOf, from);
    const atEnd = segments[lastAtOrBefore(segments, startOf, naturalEnd)];
    return Math.min(this.#firstReach(segments, index, from), atEnd.event === undefined ? naturalEnd : atEnd.laterUnset);
  }

  #merge(channels: readonly Channel[]): Segment[] {
    const starts = new Set(channels.flatMap((channel) => channel.map((event) => event.start)));
    const segments = [-Infinity, ...Float64Array.from(starts).sort()].map((start): Segment => {
      const event = channels.map((channel) => eventAt(channel, start)).find((each) => each !== undefined);
      return { start, event, laterReach: Infinity, laterUnset: Infinity };
    });
    for (let index = segments.length - 1; index > 0; index--) {
      const { start, event, laterUnset } = segments[index];
      segments[index - 1].laterReach = this.#firstReach(segments, index, start);
      segments[index - 1].laterUnset = event === undefined ? start : laterUnset;
    }
    return segments;
  }

  #firstReach(segments: readonly Segment[], index: number, from: number): number {
    const { event, laterReach } = segments[index];
    const reach = event === undefined ? Infinity : this.#reachOf(event, from);
    return reach < (segments[index + 1]?.start ?? Infinity) ? reach : laterReach;
  }

  /** The first clock from `from` on at which `event`, left to itself, gives 1 or more. */
  #reachOf(event: ChannelEvent, from: number): number {
    const { start, duration, cycles } = event;
    const { stretches, rests } = this.#reachesOf(event);
    const played = (from - start) / duration;
    for (let cycle = Math.floor(played), tries = 0; cycle < cycles && tries < 2; cycle++, tries++) {
      const stretch = stretches.find(({ to }) => cycle + to > played);
      if (stretch !== undefined) return Math.max(from, start + (cycle + stretch.from) * duration);
    }
    return rests ? Math.max(from, start + cycles * duration) : Infinity;
  }

  #reachesOf(event: ChannelEvent): Reaches {
    const readsBases = this.past.definitions[event.curve].expressions !== undefined;
    const key = readsBases ? event : `${event.curve} ${event.easing} ${event.cycles > 0}`;
    const reaches = this.#reaches.get(key) ?? this.#probe(event);
    this.#reaches.set(key, reaches);
    return reaches;
  }

  #probe(event: ChannelEvent): Reaches {
    const { times, modes, values, expressions } = this.past.definitions[event.curve];
    const isReached = (share: number) => {
      const clock = event.start + share * event.duration;
      // In 32 bits, as the game has it: an easing's last stretch rounds to 1.
      return Math.fround((valueAt([event], clock, this.past.at(clock)) as number[])[0]) >= 1;
    };
    const reaches: Reaches = { stretches: [], rests: isReached(event.cycles + 0.5) };
    const overshoots = modes.some((mode) => isWavering(mode & EASING_MASK));
    const staysBelow = !overshoots && expressions === undefined && values.every((value) => Math.fround(value) < 1);
    if (event.cycles === 0 || staysBelow) return reaches;

    const isSmooth = !overshoots && !isWavering(event.easing);
    const steps = isSmooth ? Math.min(MIN_PROBES + PROBES_PER_KEY * times.length, MAX_PROBES) : MAX_PROBES;
    const evenly = Array.from({ length: steps }, (_, step) => (step + Math.SQRT1_2) / steps);
    const betweenKeys = times.slice(1).map((time, key) => (time + times[key]) / 2);
    const isInside = (share: number, key: number) =>
      share > MARGIN && share < 1 - MARGIN && times[key] !== times[key + 1];
    let before = 0;
    let open: Reaches['stretches'][number] | undefined;
    for (const share of Float64Array.from([MARGIN, ...evenly, ...betweenKeys.filter(isInside), 1 - MARGIN]).sort()) {
      if (isReached(share) !== (open !== undefined)) {
        const edge = before === 0 ? 0 : findEdge(isReached, before, share);
        if (open !== undefined) open.to = edge;
        open = open === undefined ? { from: edge, to: 1 } : undefined;
        if (open !== undefined) reaches.stretches.push(open);
      }
      before = share;
    }
    return reaches;
  }
}

/** Where `test` changes between `low` and `high`. */
function findEdge(test: (share: number) => boolean, low: number, high: number): number {
  const atHigh = test(high);
  let [before, after] = [low, high];
  for (let i = 0; i < BISECTIONS; i++) {
    const middle = (before + after) / 2;
    if (test(middle) === atHigh) after = middle;
    else before = middle;
  }
  return after;
}

/** Moves the ends of the bodies that follow a `time`. They do so once they are off the floor; arcs, from their spawn. */
export function followTime(bodies: Bodies, floorTime: number, past: Past): void {
  const ends = new TimeEnds(past);
  const byStyle = bodies.styles.map(({ list, flags }) => (flags & FLAG_GEOMETRY ? undefined : ends.segmentsOf(list)));
  for (let body = 0; body < bodies.count; body++) {
    const { index, flags } = bodies.styleOf(body);
    const segments = byStyle[index];
    const from = bodies.spawns[body] + (flags & FLAG_ARCS ? 0 : floorTime);
    if (segments !== undefined && from < bodies.ends[body])
      bodies.ends[body] = ends.endOf(segments, from, bodies.ends[body]);
  }
}
