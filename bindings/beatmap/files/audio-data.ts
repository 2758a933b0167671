// AudioData.dat, where a v4 map keeps the tempo of its song.
import { MIN_BPM, type TempoChange } from '../timing/tempo.js';
import { readJsonArgument } from './json.js';
import type { JsonListener } from './jsonc.js';
import { Place } from './place.js';

export interface AudioData {
  /** Each holds until the next one. */
  changes: TempoChange[];
  /** The song's length, if the file states it. */
  seconds: number | undefined;
}

/** @throws KinevoxError `invalid-json`, or `invalid-audio-data` with the `path` of the value. */
export function readAudioData(input: unknown, listener?: JsonListener): AudioData {
  const root = new Place(readJsonArgument('audioData', input, listener), 'invalid-audio-data');
  const frequency = root.member('songFrequency').positiveNumber();
  const changes: TempoChange[] = [];
  for (const region of root.member('bpmData').items()) {
    const [startSample, endSample, beat, endBeat] = ['si', 'ei', 'sb', 'eb'].map((key) => region.member(key).number());
    // Editors write a region without length where two changes coincide.
    if (endSample === startSample || endBeat === beat) continue;
    if (endSample < startSample) throw region.member('ei').invalid('after si');
    const bpm = (60 * (endBeat - beat) * frequency) / (endSample - startSample);
    if (!(bpm >= MIN_BPM && bpm < Infinity)) throw region.member('eb').invalid('after sb');
    changes.push({ beat, bpm });
  }
  const samples = root.member('songSampleCount').number();
  return { changes, seconds: samples > 0 ? samples / frequency : undefined };
}
