// What a node reads from its tracks: their values, their parents, and when they change.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { Definition } from '../../points/definition.js';
import type { Track, Transform, TransformNode } from '../load/model.js';
import {
  type Channel,
  type ChannelEvent,
  type CurveSource,
  channelEvent,
  combined,
  eventAt,
  instantly,
  valueAt,
} from '../timing/channel.js';
import { lastAtOrBefore } from '../timing/search.js';

/** The properties that move a node, with their numbers in the kernel. */
export const TRANSFORM_PROPERTIES: readonly [name: keyof Transform, number: number][] = [
  ['position', layout.OFFSET_POSITION],
  ['rotation', layout.WORLD_ROTATION],
  ['localPosition', layout.LOCAL_POSITION],
  ['localRotation', layout.LOCAL_ROTATION],
  ['scale', layout.SCALE],
];

/** `values` as a left-handed player has them. Their scale stays. */
export function mirrored(values: Transform): Transform {
  const vector = (value?: readonly number[]) => value && [-value[0], value[1], value[2]];
  const turn = (value?: readonly number[]) => value && [value[0], -value[1], -value[2], value[3]];
  return {
    position: vector(values.position),
    rotation: turn(values.rotation),
    localPosition: vector(values.localPosition),
    localRotation: turn(values.localRotation),
    scale: values.scale,
  };
}

/** The combined values of `tracks`, with positions times `unit`. */
export function transformAt(tracks: readonly Track[], unit: number, clock: number, curves: CurveSource): Transform {
  const values: Transform = {};
  for (const [name] of TRANSFORM_PROPERTIES) {
    const value = combined(
      name,
      tracks.map((track) => valueAt(track.values.get(name), clock, curves)),
    );
    values[name] = name === 'position' || name === 'localPosition' ? value?.map((each) => each * unit) : value;
  }
  return values;
}

/** When the event stops changing its value. One key without a base never changes. */
function restClock(event: ChannelEvent, definitions: readonly Definition[]): number {
  const definition = definitions[event.curve];
  const isConstant =
    definition === undefined || (definition.times.length === 1 && definition.expressions === undefined);
  return isConstant ? event.start : event.start + event.duration * event.cycles;
}

/** Whether any property of `tracks` is changing at `clock`, which makes the game write the transform. */
export function isChanging(tracks: readonly Track[], clock: number, definitions: readonly Definition[]): boolean {
  return tracks.some(({ values }) =>
    [...values.values()].some((channel) => {
      const event = eventAt(channel, clock);
      return event !== undefined && clock < restClock(event, definitions);
    }),
  );
}

export function startsAt({ values }: Track, clock: number): boolean {
  return [...values.values()].some(
    (channel) => channel[lastAtOrBefore(channel, ({ start }) => start, clock)]?.start === clock,
  );
}

/** The clocks at which a property of the transform is unset. With `ofAll`, those at which any event starts or ends. */
export function changesOf({ values }: Track, ofAll: boolean, definitions: readonly Definition[]): number[] {
  const clocks: number[] = [];
  for (const [name, channel] of values) {
    if (!ofAll && !TRANSFORM_PROPERTIES.some(([each]) => each === name)) continue;
    for (const [index, event] of channel.entries()) {
      if (ofAll || event.curve === layout.NONE) clocks.push(event.start);
      const rest = ofAll ? restClock(event, definitions) : Infinity;
      if (rest < (channel[index + 1]?.start ?? Infinity)) clocks.push(rest);
    }
  }
  return clocks;
}

/** The node's parents: on joining tracks, that of the last one that has any; afterwards each new one of any of them. */
export function parentsOf({ stints }: TransformNode): Channel {
  if (stints.length === 1 && stints[0].tracks.length === 1) return stints[0].tracks[0].parents;
  const parents = stints.flatMap(({ start, order, tracks }, index) => {
    const until = stints[index + 1]?.order ?? Infinity;
    const earlier = tracks.map((track) => track.parents.findLast(({ curve }) => curve < order));
    const later = tracks.flatMap((track) => track.parents.filter(({ curve }) => curve > order && curve < until));
    const first = channelEvent(
      instantly(start),
      earlier.findLast((event) => event !== undefined)?.curve ?? layout.NONE,
    );
    return [first, ...later.sort((a, b) => a.curve - b.curve)];
  });
  return parents.some(({ curve }) => curve !== layout.NONE) ? parents : [];
}
