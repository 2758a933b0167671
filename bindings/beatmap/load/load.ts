import { CurrentBases, knownBases } from '../bases.js';
import type { Arc } from '../flight/arcs.js';
import type { Bodies } from '../flight/bodies.js';
import { addGeometry } from '../flight/geometry.js';
import { holdLastValues } from '../flight/held-values.js';
import type { Jumps } from '../flight/jumps.js';
import { followTime } from '../flight/time-ends.js';
import { Past } from '../timing/past.js';
import { type Piece, readEnvironment } from './environment.js';
import { readEvents } from './events.js';
import { checkLights } from './lights.js';
import type { Model, TransformNode } from './model.js';
import type { ObjectList } from './object-list.js';
import { type Objects, readObjects } from './objects.js';
import type { Settings } from './options.js';
import { Reader } from './reader.js';
import type { Report } from './report.js';
import { readSong } from './song.js';
import { restrictTracks } from './unlisted-mods.js';

export interface Loaded {
  model: Model;
  objects: ObjectList;
  /** None without a BPM. */
  bodies: Bodies;
  /** The nodes of the geometry that can move. */
  movers: TransformNode[];
  arcs: Map<number, Arc>;
  jumps: Jumps;
  pieces: Piece[];
  bases: CurrentBases;
  report: Report;
  /** When the last object has left and the last event has played once. */
  lastClock: number;
  /** When the song ends, as far as can be told. */
  endClock: number;
}

export function readModel(input: unknown, settings: Settings): Loaded {
  const reader = new Reader(input, settings);
  const { difficulty, tracks, report } = reader;
  const song = readSong(reader, settings);
  const read = readObjects(reader, song, settings);
  const { bodies, jumps } = read.launcher;
  const timeline = readEvents(reader, song.tempo, settings.leftHanded);
  const pieces = readEnvironment(reader, settings.leftHanded);
  for (const list of read.customData.lists()) restrictTracks(list, settings);
  checkLights(reader);

  const curves = { definitions: reader.curves.definitions, bases: reader.curves.bases };
  const known = knownBases(settings, jumps, song.songLength);
  const past = new Past(curves.definitions, known, jumps.secondsPerTick);
  const model = {
    version: difficulty.version,
    tempo: song.tempo,
    curves,
    tracks,
    timeline,
    past,
    isMirrored: settings.leftHanded,
    report,
  };

  const naturalEnd = lastEnd(bodies, timeline.lastStart);
  const songEnd = song.songLength && jumps.secondsPerTick ? song.songLength / jumps.secondsPerTick : undefined;
  if (settings.bpm !== undefined) followTime(bodies, jumps.floorTime, past);
  const lastClock = lastEnd(bodies, timeline.end, naturalEnd);
  const movers = settings.runsChroma ? addAllGeometry(reader, read, pieces) : [];
  if (settings.bpm === undefined) bodies.count = 0;
  read.objects.setLives(bodies);
  if (!holdLastValues(bodies, past)) {
    const message =
      'Too many live objects lose a value to null; here they go back to the default, where the game keeps it';
    report.warn('values-not-kept', '', message);
  }
  const bases = new CurrentBases(curves, known, jumps.secondsPerTick);
  const { objects, arcs } = read;
  return {
    model,
    objects,
    bodies,
    movers,
    arcs,
    jumps,
    pieces,
    bases,
    report,
    lastClock,
    endClock: songEnd ?? naturalEnd,
  };
}

/** The latest of `earliest` and the bodies' ends. A body that never leaves counts with `forEver`. */
function lastEnd({ count, ends }: Bodies, earliest: number, forEver = earliest): number {
  let last = earliest;
  for (let body = 0; body < count; body++) last = Math.max(last, ends[body] < Infinity ? ends[body] : forEver);
  return last;
}

/** Returns the nodes of what can move. */
function addAllGeometry(
  reader: Reader,
  { objects, launcher, customData }: Objects,
  pieces: readonly Piece[],
): TransformNode[] {
  const movers: TransformNode[] = [];
  const { difficulty } = reader;
  const list = { key: `${difficulty.key('customData')}.${difficulty.key('environment')}`, isFake: false };
  for (const piece of pieces) {
    const { geometry, active } = piece.statement;
    if (geometry === undefined || active === false) continue;
    const tracks = customData.listOf(piece.node.stints[0].tracks);
    const place = { list, index: piece.index };
    const index = objects.add({ type: 'geometry', beat: 0, duration: 0, fake: true }, tracks, place);
    const colorTracks = customData.listOf(geometry.colorTracks.map((name) => reader.declareTrack(name)));
    addGeometry(launcher.bodies, index, piece, colorTracks, movers);
  }
  return movers;
}
