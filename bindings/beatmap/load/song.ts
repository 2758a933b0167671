// The events of the base game that move objects: changes of tempo, of the lane and of the note jump speed.
import { Tempo, type TempoChange } from '../timing/tempo.js';
import { type LaneRotation, readRotations, readV2Degrees, sumRotations } from './lane-rotations.js';
import type { MapSettings } from './map-options.js';
import { type NjsEvent, readNjsEvents } from './njs-events.js';
import type { Reader } from './reader.js';
import { readAudio, readTempoEvent } from './tempo-changes.js';

const V2_EARLY_ROTATION = 14;
const V2_LATE_ROTATION = 15;
const V2_TEMPO_CHANGE = 100;

export interface Song {
  tempo: Tempo;
  /** The yaw in degrees of the lane in which an object at `beat` comes. */
  laneYawAt(beat: number): number;
  njsEvents: readonly NjsEvent[];
  /** In seconds, where AudioData.dat gives it. */
  songLength: number | undefined;
}

export function readSong(reader: Reader, settings: MapSettings & { bpm: number | undefined }): Song {
  const { difficulty } = reader;
  const audio = readAudio(reader, settings);
  const changes: TempoChange[] = difficulty.version === 4 ? (audio?.changes ?? []) : [];
  const rotations: LaneRotation[] = difficulty.version === 2 ? [] : readRotations(reader);
  if (difficulty.version !== 4) {
    reader.each(difficulty.items(difficulty.root, difficulty.key('bpmEvents', '_events')), (site, beat) => {
      const type = difficulty.version === 2 ? reader.fields.gameInteger(site, '_type') : V2_TEMPO_CHANGE;
      const change = type === V2_TEMPO_CHANGE ? readTempoEvent(reader, site, beat) : undefined;
      if (change !== undefined) changes.push(change);
      if (type !== V2_EARLY_ROTATION && type !== V2_LATE_ROTATION) return;
      const degrees = readV2Degrees(reader, site, settings.usesMappingExtensions);
      rotations.push({ beat, isLate: type === V2_LATE_ROTATION, degrees });
    });
  }
  const tempo = new Tempo(settings.bpm, changes);
  return {
    tempo,
    laneYawAt: sumRotations(rotations),
    njsEvents: readNjsEvents(reader, tempo),
    songLength: audio?.seconds,
  };
}
