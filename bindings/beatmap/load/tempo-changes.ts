// Where each version keeps the tempo: v2 among its light events, v3 in a list of its own, and v4 in AudioData.dat.
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { warningAbout } from '../diagnostic.js';
import { type AudioData, readAudioData } from '../files/audio-data.js';
import type { Site } from '../format/difficulty.js';
import { MIN_BPM, type TempoChange } from '../timing/tempo.js';
import type { MapSettings } from './map-options.js';
import type { Reader } from './reader.js';

/** Undefined, after an error, if the event has no BPM. */
export function readTempoEvent({ difficulty, report }: Reader, site: Site, beat: number): TempoChange | undefined {
  const key = difficulty.version !== 2 ? 'm' : hasWholeBpm(difficulty.root, site) ? '_value' : '_floatValue';
  const written = site.data[key];
  const bpm = typeof written === 'string' ? Number(written) : written;
  if (typeof bpm === 'number' && bpm >= MIN_BPM && bpm < Infinity) return { beat, bpm };
  report.badValue([...site.path, key], 'a BPM above 0', written);
  return undefined;
}

/** Before 2.5.0, events had no `_floatValue`. */
function hasWholeBpm({ data: root }: Site, { data: event }: Site): boolean {
  const [major, minor = 0] = `${root.version ?? root._version ?? ''}`.split('.').map(Number);
  return (major < 2 || minor < 5) && Number(event._value ?? 0) !== 0;
}

/** The map stays usable without it, at the BPM of Info.dat, so a fault is a diagnostic. */
export function readAudio({ difficulty, report }: Reader, settings: MapSettings): AudioData | undefined {
  const { audioData, audioDataFile } = settings;
  const name = describe(audioDataFile ?? 'AudioData.dat');
  if (audioData === null) {
    report.error(
      'missing-file',
      '',
      `Info.dat lists ${name} for the song's tempo, but it is missing or cannot be unpacked`,
    );
  } else if (audioData !== undefined) {
    try {
      return readAudioData(audioData, { onExtra: (extra) => report.diagnostics.push(warningAbout(extra, name)) });
    } catch (error) {
      if (!(error instanceof KinevoxError)) throw error;
      report.error('invalid-audio-data', '', `${name} cannot be read: ${error.message}`);
    }
  } else if (audioDataFile !== undefined && difficulty.version === 4) {
    report.warn('tempo-unknown', '', `The tempo changes are in ${name}, which was not given as the option audioData`);
  }
  return undefined;
}
