import { readMapInfo } from 'kinevox/beatmap';
import { expect, test } from 'vitest';
import { thrownBy } from '../../support/errors.js';
import { ENCODINGS } from './encodings.js';
import { INFO_V2, INFO_V4 } from './packages.js';

const EXPECTED = {
  title: 'Sample',
  bpm: 120,
  songFile: 'song.egg',
  difficulties: [
    { file: 'HardStandard.dat', characteristic: 'Standard', difficulty: 'Hard', bpm: 120, njs: 14, offset: 0 },
    { file: 'ExpertStandard.dat', characteristic: 'Standard', difficulty: 'Expert', bpm: 120, njs: 18, offset: -0.5 },
  ].map((difficulty) => ({ ...difficulty, requirements: ['Noodle Extensions'], suggestions: ['Chroma'] })),
};
const withEntry = (entry) => ({ ...INFO_V4, difficultyBeatmaps: [{ beatmapDataFilename: 'A.dat', ...entry }] });

test.each([
  ['v2', INFO_V2],
  ['v4', INFO_V4],
])('reads %s as an object, as text and in every encoding', (_, info) => {
  const text = JSON.stringify(info);
  for (const input of [info, text, ...Object.values(ENCODINGS).map((encode) => encode(text))]) {
    expect(readMapInfo(input)).toEqual(EXPECTED);
  }
});

test.each([
  [{ difficulty: 'Hard' }, 10],
  [{ difficulty: 'Expert', noteJumpMovementSpeed: 0 }, 12],
  [{ difficulty: 'ExpertPlus', noteJumpMovementSpeed: null }, 16],
  [{ difficulty: 'Expert', noteJumpMovementSpeed: -14 }, -14],
  [{ noteJumpMovementSpeed: '17.5' }, 17.5],
])('gives %j the speed %d', (entry, njs) => {
  expect(readMapInfo(withEntry(entry)).difficulties[0].njs).toBe(njs);
});

test.each([
  ['null', ''],
  [{ version: '3.3.0', colorNotes: [] }, ''],
  [{ ...INFO_V2, _beatsPerMinute: 0 }, '_beatsPerMinute'],
  [{ ...INFO_V2, _difficultyBeatmapSets: [null] }, '_difficultyBeatmapSets[0]._difficultyBeatmaps'],
  [{ ...INFO_V4, audio: 3 }, 'audio.bpm'],
  [withEntry({ beatmapDataFilename: 4 }), 'difficultyBeatmaps[0].beatmapDataFilename'],
  [withEntry({ noteJumpStartBeatOffset: '0,5' }), 'difficultyBeatmaps[0].noteJumpStartBeatOffset'],
])('names the place of bad data (%#)', (info, path) => {
  expect(thrownBy(() => readMapInfo(info))).toMatchObject({ code: 'invalid-info', path });
});

test('refuses wrong arguments', () => {
  for (const wrong of [undefined, 3, new Float32Array(1)]) expect(() => readMapInfo(wrong)).toThrow(TypeError);
});
