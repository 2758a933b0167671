import { readEvents } from './events.js';
import type { BeatmapObject, Body, Model } from './model.js';
import { readObjects } from './objects.js';
import type { Settings } from './options.js';
import { Reader } from './reader.js';
import type { Report } from './report.js';
import { readSong } from './song.js';

export interface Loaded {
  model: Model;
  /** Of the objects that are ever live. */
  bodies: Body[];
  objects: BeatmapObject[];
  report: Report;
  /** When the last object has left and the last event has played once. */
  lastClock: number;
}

export function readModel(input: unknown, settings: Settings): Loaded {
  const reader = new Reader(input, settings);
  const { difficulty, curves, tracks, report } = reader;
  const song = readSong(reader, settings);
  const { objects, bodies } = readObjects(reader, song, settings, reader.takeObjects());
  const timeline = readEvents(reader, song.tempo);
  const model: Model = {
    version: difficulty.version,
    tempo: song.tempo,
    curves: { definitions: curves.definitions, bases: curves.bases },
    tracks,
    timeline,
  };
  const lastClock = bodies.reduce((last, body) => Math.max(last, body.end), timeline.end);
  // A wall of negative duration can end before it spawns.
  const liveBodies = settings.bpm === undefined ? [] : bodies.filter(({ spawn, end }) => spawn < end);
  return { model, bodies: liveBodies, objects, report, lastClock };
}
