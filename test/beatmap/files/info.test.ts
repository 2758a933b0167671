import { readMapInfo } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../../support/errors.js';
import { onlyInstance, v3Map } from '../maps.js';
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

describe('colours', () => {
  const [GREEN, GREY] = [
    { r: 0, g: 1, b: 0 },
    { r: 0.5, g: 0.5, b: 0.5, a: 0.25 },
  ];
  const v2 = (entry, useOverride) => ({
    ...INFO_V2,
    _colorSchemes: [
      {},
      { useOverride, colorScheme: { saberAColor: GREY, saberBColor: GREY, environmentColor1: GREY } },
    ],
    _difficultyBeatmapSets: [{ _difficultyBeatmaps: [{ _beatmapFilename: 'A.dat', ...entry }] }],
  });
  const v4 = (switches, beatmapColorSchemeIdx = 0) => ({
    ...withEntry({ beatmapColorSchemeIdx }),
    colorSchemes: [{ ...switches, obstaclesColor: '#FF000033', environmentColorWBoost: '0033ff' }],
  });
  const [green, grey] = [
    [0, 1, 0, 1],
    [0.5, 0.5, 0.5, 0.25],
  ];
  const [wall, environmentWBoost] = [
    [1, 0, 0, 0.2],
    [0, 0.2, 1, 1],
  ];

  test.each([
    [v2({ _customData: { _colorLeft: GREEN, _obstacleColor: GREY } }), { left: green, wall: grey }],
    [
      v2({ _beatmapColorSchemeIdx: 1, _customData: { _colorLeft: GREEN } }, true),
      { left: green, right: grey, environment1: grey },
    ],
    [v2({ _beatmapColorSchemeIdx: 1 }, false), undefined],
    [v2({ _beatmapColorSchemeIdx: 2 }, true), undefined],
    [v4({ overrideNotes: true, overrideLights: false }), { wall }],
    [v4({ overrideLights: true }), { environmentWBoost }],
    [v4({ useOverride: true }), { wall, environmentWBoost }],
    [v4({ useOverride: true }, -1), undefined],
  ])('come from custom data, else from a scheme that is switched on (%#)', (info, colors) => {
    expect(readMapInfo(info).difficulties[0].colors).toEqual(colors);
  });

  test('reach the notes', () => {
    const [difficulty] = readMapInfo(v2({ _customData: { _colorLeft: GREEN } })).difficulties;
    expect(onlyInstance(v3Map(), 10, difficulty).color).toEqual(green);
  });

  test('that are none get a warning', () => {
    const { difficulties, diagnostics } = readMapInfo(v2({ _customData: { _colorLeft: [0, 1, 0] } }));
    expect(difficulties[0].colors).toBeUndefined();
    expect(diagnostics).toMatchObject([{ code: 'bad-value', path: expect.stringMatching(/_customData._colorLeft$/) }]);
  });
});
