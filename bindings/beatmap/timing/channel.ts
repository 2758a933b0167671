// The value of one property of one track at any time, in f64. The twin of assembly/beatmap/channels.ts.
import { CYCLE_SLACK, NONE } from '../../../assembly/beatmap/layout.js';
import type { BaseStore } from '../../points/base-store.js';
import type { Definition } from '../../points/definition.js';
import { EASE_LINEAR, ease } from '../../points/easings.js';
import { kindOfProperty } from '../../points/properties.js';
import { multiplyQuaternions, slerp } from '../../points/rotation.js';
import { lerp, sampleDefinition } from '../../points/sample.js';
import { lastAtOrBefore } from './search.js';

export interface Timing {
  /** On the tempo's clock, as is the duration. */
  start: number;
  /** Of one cycle. */
  duration: number;
  /** 0 for an event that is over at once. */
  cycles: number;
  easing: number;
}

export interface ChannelEvent extends Timing {
  /** NONE unsets the property. In a channel of parents, a node. */
  curve: number;
  /** For a path: the curve to blend from, or NONE. */
  previous: number;
  /** The fraction of a cycle from which the last key holds. */
  latch: number;
  /** Where the curve is sampled once the event is over. */
  restTime: number;
}

/** Events by start. Each takes over from the one before. */
export type Channel = ChannelEvent[];

/** The channel under `key`, made if there is none. */
export function channelOf<Key>(channels: Map<Key, Channel>, key: Key): Channel {
  const channel = channels.get(key) ?? [];
  channels.set(key, channel);
  return channel;
}

export function instantly(start: number): Timing {
  return { start, duration: 1, cycles: 0, easing: EASE_LINEAR };
}

export function channelEvent({ start, duration, cycles, easing }: Timing, curve: number): ChannelEvent {
  return { start, duration, cycles, easing, curve, previous: NONE, latch: Infinity, restTime: 1 };
}

const startOf = (event: ChannelEvent) => event.start;

/** The event in force, unless the property is unset. */
export function eventAt(channel: Channel | undefined, clock: number): ChannelEvent | undefined {
  const event = channel?.[lastAtOrBefore(channel, startOf, clock)];
  return event?.curve === NONE ? undefined : event;
}

/** The fraction of the current cycle, or undefined once the event is over. */
function fractionAt(event: ChannelEvent, clock: number): number | undefined {
  const cycles = (clock - event.start) / event.duration;
  const finishedCycles = Math.floor(cycles + CYCLE_SLACK);
  return finishedCycles < event.cycles ? Math.max(0, cycles - finishedCycles) : undefined;
}

/** The time at which the event samples its curve. */
export function curveTimeAt(event: ChannelEvent, clock: number): number {
  const fraction = fractionAt(event, clock);
  if (fraction === undefined) return event.restTime;
  return fraction >= event.latch ? Infinity : ease(event.easing, fraction);
}

export interface CurveSource {
  readonly definitions: readonly Definition[];
  readonly bases: BaseStore;
}

export function valueAt(channel: Channel | undefined, clock: number, curves: CurveSource): number[] | undefined {
  const event = eventAt(channel, clock);
  return event && sampleDefinition(curves.definitions[event.curve], curveTimeAt(event, clock), curves.bases);
}

export function pathAt(
  channel: Channel | undefined,
  clock: number,
  life: number,
  curves: CurveSource,
): number[] | undefined {
  const event = eventAt(channel, clock);
  if (event === undefined) return undefined;
  const definition = curves.definitions[event.curve];
  const current = sampleDefinition(definition, life, curves.bases);
  const fraction = fractionAt(event, clock);
  if (fraction === undefined || event.previous === NONE) return current;
  const previous = sampleDefinition(curves.definitions[event.previous], life, curves.bases);
  return (definition.kind === 'rotation' ? slerp : lerp)(previous, current, ease(event.easing, fraction));
}

/** Late enough to stand for the last frame before `clock`, and early enough to stay clear of CYCLE_SLACK. */
export function justBefore(clock: number): number {
  return clock - Math.max(1e-6, Math.abs(clock) * 1e-12);
}

/** The values of several tracks for one property, in order. Positions add, and the rest multiply. */
export function combined(property: string, values: readonly (number[] | undefined)[]): number[] | undefined {
  const isRotation = kindOfProperty(property) === 'rotation';
  const adds = /position$/i.test(property);
  return values.reduce((sum, value) => {
    if (sum === undefined || value === undefined) return sum ?? value;
    return isRotation
      ? multiplyQuaternions(sum, value)
      : sum.map((each, i) => (adds ? each + value[i] : each * value[i]));
  }, undefined);
}
