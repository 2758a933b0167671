import type { EventSite } from '../format/difficulty.js';
import type { Tempo } from '../timing/tempo.js';
import type { Timeline } from './model.js';
import type { Reader } from './reader.js';

export interface EventContext {
  reader: Reader;
  tempo: Tempo;
  timeline: Timeline;
  /** In left-handed mode. */
  isMirrored: boolean;
}

/** Checks an event. Returns what it does when its turn comes, or nothing if the game discards it. */
export type EventReader = (context: EventContext, event: EventSite, beat: number) => (() => void) | undefined;
