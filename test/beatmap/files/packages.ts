import { zipSync } from 'fflate';

const MODS = { _requirements: ['Noodle Extensions'], _suggestions: ['Chroma'] };

/** 120 BPM for 8 beats, then 60 BPM, in a song of 20 seconds. */
export const AUDIO_DATA = {
  version: '4.0.0',
  songSampleCount: 882_000,
  songFrequency: 44_100,
  bpmData: [
    { si: 0, ei: 176_400, sb: 0, eb: 8 },
    { si: 176_400, ei: 882_000, sb: 8, eb: 24 },
  ],
  lufsData: [],
};

export const INFO_V2 = {
  _version: '2.1.0',
  _songName: 'Sample',
  _songFilename: 'song.egg',
  _beatsPerMinute: 120,
  _difficultyBeatmapSets: [
    {
      _beatmapCharacteristicName: 'Standard',
      _difficultyBeatmaps: [
        { _difficulty: 'Hard', _beatmapFilename: 'HardStandard.dat', _noteJumpMovementSpeed: 14, _customData: MODS },
        {
          _difficulty: 'Expert',
          _beatmapFilename: 'ExpertStandard.dat',
          _noteJumpMovementSpeed: 18,
          _noteJumpStartBeatOffset: -0.5,
          _customData: MODS,
        },
      ],
    },
  ],
};

export const INFO_V4 = {
  version: '4.0.1',
  song: { title: 'Sample' },
  audio: { bpm: 120, songFilename: 'song.egg' },
  difficultyBeatmaps: [
    {
      characteristic: 'Standard',
      difficulty: 'Hard',
      beatmapDataFilename: 'HardStandard.dat',
      noteJumpMovementSpeed: 14,
      customData: MODS,
    },
    {
      characteristic: 'Standard',
      difficulty: 'Expert',
      beatmapDataFilename: 'ExpertStandard.dat',
      noteJumpMovementSpeed: 18,
      noteJumpStartBeatOffset: -0.5,
      customData: MODS,
    },
  ],
};

/** Bytes stay as they are, text becomes UTF-8, and anything else JSON. */
export function toBytes(content) {
  if (content instanceof Uint8Array) return content;
  return Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
}

export function zipOf(files, options = {}) {
  const entries = Object.entries(files).map(([name, content]) => [name, toBytes(content)]);
  return zipSync(Object.fromEntries(entries), { mtime: '2024-05-06T07:08:10', ...options });
}
