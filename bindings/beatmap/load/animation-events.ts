// The events that play point definitions.
import { NONE } from '../../../assembly/beatmap/layout.js';
import { describe } from '../../core/arguments.js';
import type { EventSite, Site } from '../format/difficulty.js';
import { COMPONENT_FIELDS, type Place, propertyKeys } from '../format/properties.js';
import { roundToEven } from '../format/rounding.js';
import { type PointUse, usesOfEvent } from '../format/uses.js';
import { objectOr } from '../format/values.js';
import { type Channel, channelEvent, channelOf, curveTimeAt, instantly, type Timing } from '../timing/channel.js';
import { findLatch } from '../timing/latch.js';
import type { EventContext, EventReader } from './event-reader.js';
import type { Reader } from './reader.js';

const V2_FIELDS = ['_track', '_duration', '_easing'];
const V3_FIELDS = ['track', 'duration', 'easing', 'repeat'];
const COMPONENT_KEYS = /* @__PURE__ */ (() => ['track', 'duration', 'easing', ...Object.keys(COMPONENT_FIELDS)])();
const DISCARDS = 'discards the event';

interface Animation {
  timing: Timing;
  uses: (Pick<PointUse, 'properties' | 'target'> & { curve: number })[];
}

/** AnimateTrack and AssignPathAnimation. */
export const readTrackEvent: EventReader = (context, event, beat) => {
  const { reader } = context;
  const place = event.type === 'AnimateTrack' ? 'track' : 'path';
  const tracks = reader.findTracks(event.fields, reader.difficulty.key('track'));
  const areKeysAccepted = checkKeys(reader, event, place);
  const animation = readAnimation(context, event, beat, usesOfEvent(reader.difficulty, event));
  if (animation === undefined || !areKeysAccepted) return undefined;
  const { timing, uses } = animation;
  return () => {
    for (const { curve, properties } of uses) {
      const definition = reader.curves.definitions[curve];
      const canLatch = place === 'track' && definition !== undefined && definition.expressions === undefined;
      const latch = canLatch ? findLatch(timing.easing, definition.times[definition.times.length - 1]) : Infinity;
      for (const track of tracks) {
        for (const property of properties) {
          const channel = channelOf(place === 'track' ? track.values : track.paths, property);
          const previous = place === 'path' ? (channel.at(-1)?.curve ?? NONE) : NONE;
          channel.push({ ...channelEvent(timing, curve), previous, latch });
        }
      }
    }
  };
};

/** Reports the keys that are no property. Returns whether the game plays the event all the same. */
function checkKeys(reader: Reader, { type, fields }: EventSite, place: Place): boolean {
  const { difficulty, report } = reader;
  const known = propertyKeys(difficulty.version, place);
  const [ownFields, otherFields] = difficulty.version === 2 ? [V2_FIELDS, V3_FIELDS] : [V3_FIELDS, V2_FIELDS];
  let isAccepted = true;
  const unknownKeys = Object.keys(fields.data).filter((key) => !known.has(key) && !ownFields.includes(key));
  for (const key of unknownKeys.sort()) {
    const path = [...fields.path, key];
    const fault = `${type} has no property ${describe(key)} in v${difficulty.version}`;
    const suggestion = report.suggest(key, ownFields) ?? reader.suggestProperty(key, place);
    if (difficulty.version === 2 && !otherFields.includes(key)) {
      report.error('unknown-property', path, `${fault}; the game ${DISCARDS}`, suggestion);
      isAccepted = false;
    } else report.warn('unknown-property', path, `${fault}; the game ignores it`, suggestion);
  }
  return isAccepted;
}

export const readComponentEvent: EventReader = (context, event, beat) => {
  const { reader } = context;
  const { fields } = event;
  if (reader.difficulty.version === 2) {
    reader.report.warn('unknown-event', [...event.path, '_type'], 'The game ignores AnimateComponent in v2');
    return undefined;
  }
  const tracks = reader.findTracks(fields, 'track');
  checkComponentKeys(reader, fields, COMPONENT_KEYS);
  for (const [name, known] of Object.entries(COMPONENT_FIELDS)) {
    checkComponentKeys(reader, { data: objectOr(fields.data[name]), path: [...fields.path, name] }, known);
  }
  const animation = readAnimation(context, event, beat, usesOfEvent(reader.difficulty, event));
  if (animation === undefined) return undefined;
  return () => {
    for (const { curve, properties } of animation.uses) {
      for (const track of tracks) playOrFreeze(channelOf(track.values, properties[0]), animation.timing, curve);
    }
  };
};

function checkComponentKeys({ report }: Reader, { data, path }: Site, known: readonly string[]): void {
  for (const key of Object.keys(data).sort()) {
    if (known.includes(key)) continue;
    const message = `AnimateComponent has no property ${describe(key)}; the game ignores it`;
    report.warn('unknown-property', [...path, key], message, report.suggest(key, known));
  }
}

/** On a component, null stops the animation and leaves the value as it is. */
function playOrFreeze(channel: Channel, timing: Timing, curve: number): void {
  const last = channel.at(-1);
  if (curve !== NONE) channel.push(channelEvent(timing, curve));
  else if (last !== undefined) {
    channel.push({ ...channelEvent(instantly(timing.start), last.curve), restTime: curveTimeAt(last, timing.start) });
  }
}

export const readVivifyEvent: EventReader = (context, event, beat) => {
  const { reader, timeline } = context;
  const uses = usesOfEvent(reader.difficulty, event);
  const animation = readAnimation(
    context,
    event,
    beat,
    uses.filter((use) => Array.isArray(use.points)),
  );
  if (animation === undefined) return undefined;
  // A plain value is set at once. Text, such as the path of a texture, is no number to evaluate.
  for (const use of uses) {
    if (use.kind !== 'linear' || (typeof use.points !== 'number' && typeof use.points !== 'boolean')) continue;
    animation.uses.push({
      properties: use.properties,
      target: use.target,
      curve: reader.curves.constant(Number(use.points)),
    });
  }
  return () => {
    for (const { curve, target = '', properties } of animation.uses) {
      const channels = timeline.vivify.get(target) ?? new Map<string, Channel>();
      timeline.vivify.set(target, channels);
      channelOf(channels, properties[0]).push(channelEvent(animation.timing, curve));
    }
  };
};

/** Undefined if the game refuses the timing or any of the definitions. All of them are checked either way. */
function readAnimation(context: EventContext, event: EventSite, beat: number, uses: PointUse[]): Animation | undefined {
  const timing = readTiming(context, event, beat);
  const curves = uses.map((use) => context.reader.curves.read(use, DISCARDS));
  if (timing === undefined || curves.includes(undefined)) return undefined;
  return {
    timing,
    uses: uses.map(({ properties, target }, i) => ({ properties, target, curve: curves[i] as number })),
  };
}

function readTiming({ reader, tempo, timeline }: EventContext, event: EventSite, beat: number): Timing | undefined {
  const { difficulty, report } = reader;
  const errors = report.errorCount;
  const beats = reader.fields.number(event.fields, difficulty.key('duration')) ?? 0;
  const easing = reader.easing(event.fields, DISCARDS);
  const cycles = 1 + readRepeat(reader, event);
  if (report.errorCount > errors) return undefined;
  const start = tempo.clockAt(beat);
  const duration = tempo.lengthAt(beat, beats);
  if (!(duration > 0 && cycles > 0)) return instantly(start);
  timeline.end = Math.max(timeline.end, start + duration);
  return { start, duration, cycles, easing };
}

function readRepeat(reader: Reader, { type, fields }: EventSite): number {
  const { report } = reader;
  if (reader.difficulty.version === 2 || (type !== 'AnimateTrack' && type !== 'AssignPathAnimation')) return 0;
  const repeat = reader.fields.number(fields, 'repeat') ?? 0;
  if (repeat === 0) return 0;
  const path = [...fields.path, 'repeat'];
  if (type === 'AssignPathAnimation') {
    report.warn('ignored-repeat', path, 'The game ignores repeat in AssignPathAnimation');
    return 0;
  }
  report.counts.repeatingEvents++;
  const rounded = roundToEven(repeat);
  if (rounded !== repeat)
    report.warn('fractional-repeat', path, `The game rounds a repeat of ${repeat} to ${rounded}`, `${rounded}`);
  return rounded;
}
