import { describe, expect, test } from 'vitest';
import { ENCODINGS } from '../beatmap/files/encodings.js';
import { INFO_V4, toBytes, zipOf } from '../beatmap/files/packages.js';
import { EXPERT, HARD } from '../beatmap/files/sample-files.js';
import { kinevox } from '../support/cli.js';
import { corpusPath, hasCorpus } from '../support/corpus.js';
import { mapFolder } from './maps.js';

const withNotes = (animations) =>
  toBytes({ version: '3.0.0', colorNotes: animations.map((animation, b) => ({ b, customData: { animation } })) });

test('says one line of a map that is fine, with the timing from the Info.dat beside it', () => {
  expect(mapFolder().outputOf('check my-map/HardStandard.dat --strict')).toBe(
    'HardStandard.dat (v3, 120 BPM, NJS 14, offset 0): no problems\n',
  );
});

test('groups problems, errors first, each with its beat, path and suggestion', () => {
  const { status, stdout } = mapFolder().run('check my-map.zip -d expert');
  expect(status).toBe(1);
  expect(stdout.replace(/(^ {2}\w.*?): .*/gm, '$1').split('\n')).toEqual([
    'ExpertStandard.dat (v3, 120 BPM, NJS 18, offset -0.5): 1 error, 3 warnings',
    '  error wrong-count',
    '    beat 6: customData.customEvents[1].d.color',
    '  warning unknown-flag',
    '    did you mean easeOutExpo?',
    '    beat 2: customData.customEvents[0].d.dissolve[1]',
    '  warning unknown-property (2 times)',
    '    did you mean dissolveArrow?',
    '    beat 8: colorNotes[0].customData.animation.arrowDissolve',
    '    beat 9: colorNotes[1].customData.animation.arrowDissolve',
    '',
  ]);
});

test('gives the same JSON for a zip, and for a nested UTF-16 folder with a v4 INFO.DAT', () => {
  const { run } = mapFolder({
    'outer/inner/INFO.DAT': ENCODINGS['UTF-16BE'](JSON.stringify(INFO_V4)),
    'outer/inner/hardstandard.dat': ENCODINGS['UTF-16LE with a mark'](HARD.replaceAll('\n', '\r\n')),
    'outer/inner/Song.EGG': 'OggS',
    'outer/inner/ExpertStandard.dat': ENCODINGS['UTF-8 with a mark'](EXPERT),
  });
  const [zipped, nested] = ['my-map.zip', 'outer'].map((map) => JSON.parse(run(`check ${map} --json`).stdout));
  expect(zipped).toMatchObject({ errors: 1, warnings: 3, difficulties: [{ njs: 14, problems: [] }, { offset: -0.5 }] });
  expect(zipped.difficulties[1].problems[1]).toMatchObject({
    count: 1,
    suggestion: 'easeOutExpo',
    places: [{ beat: 2, path: 'customData.customEvents[0].d.dissolve[1]' }],
  });
  const files = ['inner/hardstandard.dat', 'inner/ExpertStandard.dat'];
  expect(nested.info).toBeUndefined();
  expect(nested.difficulties).toEqual(zipped.difficulties.map((report, i) => ({ ...report, file: files[i] })));
});

test('shortens long lists unless asked, keeps text as text, and fails on warnings only when strict', () => {
  const others = Array.from({ length: 11 }, (_, i) => ({ [`other${i}`]: [0] }));
  const { outputOf, run } = mapFolder({ 'a.dat': withNotes([...Array(5).fill({ 'a\u009b2J': [0] }), ...others]) });
  const short = outputOf('check a.dat --stats');
  expect(short).toMatch(/16 {2}objects.*and 2 more.*2 other problems of this kind/s);
  expect(short).not.toContain('\u009b');
  const { status, stdout } = run('check a.dat --all --strict');
  expect([status, stdout.match(/beat \d+:/g).length]).toEqual([1, 16]);
});

test('checks a difficulty against Info.dat, and the files beside it', () => {
  const info = { ...INFO_V4, audio: { ...INFO_V4.audio, audioDataFilename: 'AudioData.dat' } };
  const { run } = mapFolder({
    'my-map/Info.dat': `// mine\n${JSON.stringify(info).replace('Noodle', 'Nodle')}`,
    'my-map/ExpertStandard.dat': '{"version":"4.1.0"}',
  });
  const { status, stdout } = run('check my-map');
  expect(status).toBe(1);
  expect(stdout.split('\n')).toEqual(
    [
      /^Info.dat: 0 errors, 1 warning/,
      /warning comment: .* line 1, column 1/,
      /^HardStandard.dat \(v3/,
      /error missing-file: .*AudioData.dat/,
      /warning missing-requirement: .*Noodle Extensions/,
      /beat 4: customData.customEvents\[0\].d.offsetPosition/,
      /^ExpertStandard.dat \(v4/,
      /error missing-file/,
      /^$/,
    ].map((line) => expect.stringMatching(line)),
  );
  expect(JSON.parse(run('check my-map --json').stdout)).toMatchObject({ warnings: 2, info: { warnings: 1 } });
});

test('warns of a map without its song, but not of a difficulty by itself', () => {
  const { run, outputOf } = mapFolder({
    'silent/Info.dat': toBytes(INFO_V4),
    'silent/HardStandard.dat': HARD,
    'nameless.zip': zipOf({ 'Info.dat': { ...INFO_V4, song: {}, audio: { bpm: 120 } }, 'HardStandard.dat': HARD }),
    'loose/HardStandard.dat': HARD,
  });
  expect(outputOf('check silent -d Hard').split('\n').slice(0, 2)).toEqual([
    'Info.dat: 0 errors, 1 warning',
    '  warning missing-song: Info.dat names the song "song.egg", which is not there; the game cannot play the map',
  ]);
  expect(outputOf('check nameless.zip -d Hard')).toContain('missing-song: Info.dat names no song;');
  const statusOf = (map) => run(`check ${map} --strict`).status;
  expect(['silent -d Hard', 'silent/HardStandard.dat', 'loose'].map(statusOf)).toEqual([1, 0, 0]);
});

test('goes on after a file that it cannot load', () => {
  const { run } = mapFolder({
    'my-map/HardStandard.dat': '{"a":\n1;}',
    'my-map/ExpertStandard.dat': '{"version":"5.1.0"}',
  });
  const { status, stdout } = run('check my-map');
  expect(status).toBe(1);
  expect(stdout).toMatch(/error invalid-json: .*line 2, column 2.*warning unsupported-version: .*5\.1\.0/s);
  expect(JSON.parse(run('check my-map -d Expert --json').stdout).errors).toBe(1);
});

test('says in one line why it cannot start', () => {
  const { expectFailure } = mapFolder({ 'a.dat': '{]', 'cut.zip': 'PK\x03\x04', 'empty/song.egg': '' });
  expectFailure('check a.dat', 1, 'a.dat: Invalid JSON at line 1, column 2');
  expectFailure('check none.dat', 1, 'none.dat: no such file');
  expectFailure('check cut.zip', 1, 'cut.zip: Cannot read the zip');
  expectFailure('check empty', 1, 'empty: There is no Info.dat');
  expectFailure('check my-map -d Easy', 2, 'it has HardStandard.dat, ExpertStandard.dat');
});

describe.skipIf(!hasCorpus)('real maps', () => {
  test('a map that is kept without its song has no error', () => {
    const { status, stdout } = kinevox(['check', corpusPath('map-folders', 'v4-heavenly-jumpstyle'), '--json']);
    expect([status, JSON.parse(stdout)]).toMatchObject([
      0,
      { errors: 0, info: { problems: [{ code: 'missing-song' }] } },
    ]);
  });

  const HYPERCLOCKED = {
    'half-turn': 3,
    'time-above-one': 35,
    'unsorted-times': 1,
    'time-below-zero': 1,
    'not-a-number': 1,
  };
  test.each([
    [
      'v2-heck-docs',
      [25, 134, 12],
      { namedDefinitions: 20, eventsOutOfOrder: 2 },
      { 'ignored-flag': 1, 'unknown-property': 401 },
    ],
    ['v2-mawntee-pop-food', [399, 1140, 9], { namedDefinitions: 1, eventsOutOfOrder: 8 }, { 'unknown-flag': 45 }],
    ['v2-scuffedwalls-docs', [97, 3843, 40], {}, { 'unknown-easing': 1 }, 1],
    [
      'v2-scuffedwalls-real-or-lie',
      [8983, 52125, 55],
      { usesWithRepeatedTimes: 144 },
      { 'missing-track': 2, 'half-turn': 43 },
      1,
    ],
    ['v3-heckery-easings', [129, 257, 2], {}, {}],
    ['v3-hyperclocked', [1817, 4333, 28], { repeatingEvents: 19, usesWithRepeatedTimes: 198 }, HYPERCLOCKED],
    ['v3-journey', [23, 48, 3], {}, {}],
    ['v3-swifter-you', [3629, 7149, 5], { usesWithRepeatedTimes: 13 }, {}],
    ['v3-vivify-template', [35, 160, 7], { namedDefinitions: 7 }, {}],
  ])('%s has the known counts and no other problem', (name, [uses, keys, maxKeys], counts, problems, status = 0) => {
    const result = kinevox(['check', corpusPath('maps', `${name}.dat`), '--json']);
    const [report] = JSON.parse(result.stdout).difficulties;
    expect(report.counts).toMatchObject({ uses, keys, maxKeys, ...counts });
    expect(report.problems.map(({ code, count }) => [code, count]).sort()).toEqual(Object.entries(problems).sort());
    expect(result.status).toBe(status);
  });
});
