// Reads the custom events in file order, then plays them in beat order to fill the channels.
import { describe } from '../../core/arguments.js';
import type { EventSite } from '../format/difficulty.js';
import type { Tempo } from '../timing/tempo.js';
import { readComponentEvent, readTrackEvent, readVivifyEvent } from './animation-events.js';
import { readFogEvent, readParentEvent, readPlayerEvent } from './assignment-events.js';
import { declareOtherTracks } from './declared-tracks.js';
import type { EventReader } from './event-reader.js';
import type { Timeline } from './model.js';
import { readDestroyEvent, readPrefabEvent } from './prefab-events.js';
import type { Reader } from './reader.js';

const EVENT_READERS = /* @__PURE__ */ new Map<string, EventReader>([
  ['AnimateTrack', readTrackEvent],
  ['AssignPathAnimation', readTrackEvent],
  ['AssignTrackParent', readParentEvent],
  ['AssignPlayerToTrack', readPlayerEvent],
  ['AssignFogTrack', readFogEvent],
  ['AnimateComponent', readComponentEvent],
  ['SetMaterialProperty', readVivifyEvent],
  ['SetGlobalProperty', readVivifyEvent],
  ['SetAnimatorProperty', readVivifyEvent],
  ['SetRenderingSettings', readVivifyEvent],
  ['Blit', readVivifyEvent],
  ['InstantiatePrefab', readPrefabEvent],
  ['DestroyObject', readDestroyEvent],
  ['DestroyPrefab', readDestroyEvent],
]);

export function readEvents(reader: Reader, tempo: Tempo, isMirrored: boolean): Timeline {
  const { difficulty, report } = reader;
  const timeline: Timeline = {
    nodes: [],
    players: new Map(),
    prefabs: new Map(),
    prefabsById: new Map(),
    fog: [],
    fogTracks: [],
    vivify: new Map(),
    end: 0,
    lastStart: 0,
  };
  const events = [...difficulty.events()];
  declareOtherTracks(reader, events);

  const turns: { beat: number; play: () => void }[] = [];
  let beatBefore = -Infinity;
  const tiedBeats = findTies(events, difficulty.key('b', '_time'));
  reader.each(events, (event, written) => {
    const beat = tiedBeats.get(Math.fround(written)) ?? written;
    report.counts.eventsOutOfOrder += Number(beat < beatBefore);
    beatBefore = beat;
    timeline.lastStart = Math.max(timeline.lastStart, tempo.clockAt(beat));
    timeline.end = Math.max(timeline.end, timeline.lastStart);
    reader.requirements.checkEvent(event);
    const play = readerOf(reader, event)?.({ reader, tempo, timeline, isMirrored }, event, beat);
    if (play !== undefined && !reader.requirements.ignores(event)) turns.push({ beat, play });
  });
  for (const { beat, play } of turns.sort((a, b) => a.beat - b.beat)) {
    report.beat = beat;
    play();
  }
  report.beat = undefined;
  return timeline;
}

/** The game holds beats in 32 bits, so those that differ only beyond that are one. Gives the least for each. */
function findTies(events: readonly EventSite[], beatKey: string): Map<number, number> {
  const least = new Map<number, number>();
  for (const { data } of events) {
    const beat = data[beatKey];
    if (typeof beat === 'number') least.set(Math.fround(beat), Math.min(beat, least.get(Math.fround(beat)) ?? beat));
  }
  return least;
}

/** Other mods have events of their own, so an unknown type is reported only if it is close to a known one. */
function readerOf({ difficulty, report }: Reader, event: EventSite): EventReader | undefined {
  const { type } = event;
  const typePath = () => [...event.path, difficulty.key('t', '_type')];
  if (typeof type !== 'string') {
    report.badValue(typePath(), 'the name of an event', type);
    return undefined;
  }
  const suggestion = EVENT_READERS.has(type) ? undefined : report.suggest(type, EVENT_READERS);
  if (suggestion !== undefined) {
    report.warn('unknown-event', typePath(), `The game ignores events of the type ${describe(type)}`, suggestion);
  }
  return EVENT_READERS.get(type);
}
