// The names by which users ask for the properties of a track.
import { expectChoice } from '../core/arguments.js';
import { kindOfProperty } from '../points/properties.js';
import type { Kind } from '../points/types.js';
import { COMPONENT_FIELDS, type Place, propertyKeys } from './format/properties.js';
import type { Track } from './load/model.js';
import type { Channel } from './timing/channel.js';
import type { Tempo } from './timing/tempo.js';

/** A property that some event animates on a track. */
export interface TrackProperty {
  /** Its v3 name. */
  property: string;
  kind: Kind;
  /** Whether it is a path, for `pathValue`, or a value, for `trackValue`. A track can have both of one name. */
  isPath: boolean;
  /** The beats of its events, in order. */
  beats: number[];
  /** The beat at which the last of them has played once. */
  lastBeat: number;
}

const namesByPlace: Partial<Record<Place, string[]>> = {};

/** Checks the `property` argument, and returns the name of its channel. Fog goes with or without its underscore. */
export function channelName(property: string, place: Place): string {
  const keys = propertyKeys(3, place);
  namesByPlace[place] ??= [...keys.keys(), ...(place === 'track' ? Object.values(COMPONENT_FIELDS).flat() : [])];
  expectChoice('property', property, namesByPlace[place]);
  return keys.get(property)?.properties[0] ?? property;
}

export function listProperties({ values, paths }: Track, tempo: Tempo): TrackProperty[] {
  const list = (channels: Map<string, Channel>, isPath: boolean) =>
    Array.from(channels, ([property, channel]) => ({ property, channel }))
      .filter(({ channel }) => channel.length > 0)
      .map(({ property, channel }) => {
        const { start, duration, cycles } = channel[channel.length - 1];
        const beats = channel.map((event) => tempo.beatAt(event.start));
        const lastBeat = tempo.beatAt(cycles > 0 ? start + duration : start);
        return { property, kind: kindOfProperty(property) ?? 'linear', isPath, beats, lastBeat };
      });
  return [...list(values, false), ...list(paths, true)];
}
