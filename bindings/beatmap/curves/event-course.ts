// What the events of a map make of one property of a track or of a Vivify target.
import { NONE } from '../../../assembly/beatmap/layout.js';
import { describe } from '../../core/arguments.js';
import { EASE_LINEAR, ease } from '../../points/easings.js';
import { quaternionToEuler } from '../../points/rotation.js';
import { propertyKeys } from '../format/properties.js';
import type { Loaded } from '../load/load.js';
import type { Model } from '../load/model.js';
import { type Channel, eventAt, pathAt, valueAt } from '../timing/channel.js';
import { type Course, type CurveOptions, lookUp, noSuchCurve, notFound } from './course.js';

/** An event can repeat without end, and a plot has no room for more. */
const MAX_KEY_TIMES = 20_000;
const BISECTIONS = 50;
/** Mappers write thousands of repeats to mean "until the song ends". The default range stops there, or after these. */
const MIN_CYCLES_SHOWN = 16;
/** The game's quaternions come from 32-bit angles, so later digits are noise. */
const ANGLE_DECIMALS = 4;

export function eventCourse({ model, lastClock }: Loaded, options: CurveOptions): Course {
  const { curves, tempo } = model;
  const { title, channel } = pickChannel(model, options);
  const played = channel.find(({ curve }) => curve !== NONE);
  if (played === undefined) throw noSuchCurve(`${title} is only ever set to null`);
  const { kind } = curves.definitions[played.curve];
  const sampledBy = (sample: Course['valueAt']) => ({
    kind,
    valueAt: sample,
    writtenAt(time: number) {
      const value = sample(time);
      if (value === undefined || kind !== 'rotation') return value;
      return quaternionToEuler(value).map((angle) => Number(angle.toFixed(ANGLE_DECIMALS)));
    },
  });

  if (options.pathAt !== undefined) {
    const clock = tempo.clockAt(options.pathAt);
    return {
      ...sampledBy((life) => pathAt(channel, clock, life, curves)),
      title: `${title} at beat ${options.pathAt}`,
      timeLabel: 'life',
      from: 0,
      to: 1,
      keyTimes: () => curves.definitions[eventAt(channel, clock)?.curve ?? NONE]?.times ?? [],
    };
  }
  const from = tempo.beatAt(channel[0].start);
  const { start, duration, cycles } = channel[channel.length - 1];
  const to = tempo.beatAt(
    Math.min(start + duration * cycles, Math.max(lastClock, start + duration * MIN_CYCLES_SHOWN)),
  );
  return {
    ...sampledBy((beat) => valueAt(channel, tempo.clockAt(beat), curves)),
    title,
    timeLabel: 'beat',
    from,
    to: to > from ? to : from + 1,
    keyTimes: (first, last) =>
      keyClocks(model, channel, tempo.clockAt(first), tempo.clockAt(last)).map((clock) => tempo.beatAt(clock)),
  };
}

function channelsOf({ tracks, timeline }: Model, { track, vivify = '', pathAt }: CurveOptions): Map<string, Channel> {
  if (track === undefined) {
    const channels = lookUp(timeline.vivify, vivify);
    if (channels === undefined) throw notFound(`Vivify has no target ${describe(vivify)}`, timeline.vivify.keys());
    return channels;
  }
  const found = lookUp(tracks, track);
  if (found === undefined) throw notFound(`nothing is on a track ${describe(track)}`, tracks.keys());
  return pathAt === undefined ? found.values : found.paths;
}

function pickChannel(model: Model, options: CurveOptions): { title: string; channel: Channel } {
  const { track, property } = options;
  const owner = track ?? options.vivify;
  const isPath = options.pathAt !== undefined;
  const channels = new Map([...channelsOf(model, options)].filter(([, channel]) => channel.length > 0));
  // A v2 file spells its properties in its own way, and that is what its mapper will type.
  const asSpelt = propertyKeys(model.version, isPath ? 'path' : 'track').get(property ?? '')?.properties[0];
  const onlyOne = channels.size === 1 ? [...channels.keys()][0] : '';
  const name = (track === undefined ? undefined : asSpelt) ?? property ?? onlyOne;
  const channel = lookUp(channels, name);
  if (channel !== undefined) return { title: `${owner}: ${name}`, channel };

  const paths = track === undefined || isPath ? undefined : model.tracks.get(track)?.paths;
  if (paths?.has(name) || (paths?.size && channels.size === 0)) {
    throw noSuchCurve(`${describe(owner)} has only a path there; give the option pathAt`);
  }
  const what = isPath ? 'path' : 'animated property';
  const fault =
    property === undefined
      ? `pick the ${what} of ${describe(owner)} with the option property`
      : `${describe(owner)} has no ${what} ${describe(property)}`;
  throw notFound(fault, channels.keys());
}

/** A fraction of a cycle at which an event's easing reaches `time`. */
function fractionReaching(easing: number, time: number): number {
  if (easing === EASE_LINEAR || time === 0 || time === 1) return time;
  let [before, reached] = [0, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (before + reached) / 2;
    if (ease(easing, middle) < time) before = middle;
    else reached = middle;
  }
  return reached;
}

/** When each event starts, and when it passes each key until the next event takes over. */
function keyClocks({ curves }: Model, channel: Channel, first: number, last: number): number[] {
  const clocks: number[] = [];
  for (const [index, event] of channel.entries()) {
    const { start, duration, cycles, easing, curve } = event;
    const stop = Math.min(channel[index + 1]?.start ?? Infinity, last);
    if (start > last || stop < first) continue;
    clocks.push(start);
    const times = (curves.definitions[curve]?.times ?? []).filter((time) => time >= 0 && time <= 1);
    const fractions = times.map((time) => fractionReaching(easing, time));
    const firstCycle = Math.max(0, Math.floor((first - start) / duration));
    const cycleCount = Math.min(cycles, Math.ceil((stop - start) / duration)) - firstCycle;
    if (clocks.length + cycleCount * Math.max(1, fractions.length) > MAX_KEY_TIMES) continue;
    for (let cycle = 0; cycle < cycleCount; cycle++) {
      const passes = fractions.map((fraction) => start + (firstCycle + cycle + fraction) * duration);
      clocks.push(...passes.filter((clock) => clock > start && clock <= stop));
    }
  }
  return clocks;
}
