// The events of v4.1 that change the note jump speed.
import { lastAtOrBefore } from '../timing/search.js';
import type { Tempo } from '../timing/tempo.js';
import { gameEasing, hold } from './game-easings.js';
import type { Reader } from './reader.js';
import { Table } from './tables.js';

export interface NjsEvent {
  clock: number;
  /** What is added to the difficulty's speed when the event is reached. */
  change: number;
  /** Of the blend that leads up to the event. */
  ease: (p: number) => number;
}

/** In order of time. */
export function readNjsEvents(reader: Reader, tempo: Tempo): NjsEvent[] {
  const { difficulty, fields, report } = reader;
  if (difficulty.version !== 4) return [];
  const table = new Table(reader, 'njsEventData', (row) => {
    const number = fields.gameInteger(row, 'e') ?? 0;
    const ease = gameEasing(number);
    if (ease === undefined) {
      report.warn(
        'unknown-easing',
        [...row.path, 'e'],
        `The game has no easing ${number}; here the speed holds until the event`,
      );
    }
    return { change: fields.gameNumber(row, 'd') ?? 0, holds: fields.gameInteger(row, 'p') === 1, ease };
  });
  const events: (NjsEvent & { holds: boolean })[] = [];
  reader.each(difficulty.items(difficulty.root, 'njsEvents'), (site, beat) => {
    const row = table.rowOf(site, 'i');
    if (row !== undefined) events.push({ ...row, clock: tempo.clockAt(beat), ease: row.ease ?? hold });
  });
  let before = 0;
  return events
    .sort((a, b) => a.clock - b.clock)
    .map(({ clock, change, holds, ease }) => {
      if (!holds) before = change;
      return { clock, change: before, ease };
    });
}

const clockOf = (event: NjsEvent) => event.clock;

/** The change runs from each event to the next, and from 0 at the start of the song to the first. */
export function njsChangeAt(events: readonly NjsEvent[], clock: number): number {
  const index = lastAtOrBefore(events, clockOf, clock);
  const start = index < 0 ? 0 : events[index].clock;
  const from = index < 0 ? 0 : events[index].change;
  if (index + 1 === events.length || clock <= start) return from;
  const next = events[index + 1];
  return from + (next.change - from) * next.ease((clock - start) / (next.clock - start));
}
