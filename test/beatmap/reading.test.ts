// Files as people and editors save them, and what Info.dat says about them.
import { spawnSync } from 'node:child_process';
import { loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import { AUDIO_DATA } from './files/packages.js';
import { HARD } from './files/sample-files.js';
import { animate, assignPath, event, onlyInstance, STRAIGHT, v2Event, v2Map, v3Map } from './maps.js';

const diagnosticsOf = (map, options) => loadBeatmap(map, options).diagnostics;

test('comments and trailing commas give the same map, and a warning each with line and column', () => {
  const edited = HARD.replace('"version"', '// mine\n  "version"').replace('}],', '},], /* notes */');
  const [clean, loose] = [HARD, edited].map((text) => loadBeatmap(text, STRAIGHT));
  expect([loose.objects, loose.frame(7)]).toEqual([clean.objects, clean.frame(7)]);
  expect(loose.diagnostics).toMatchObject(
    [
      { severity: 'warning', code: 'comment', line: 2, column: 3, message: /line 2, column 3, and 1 more/ },
      { severity: 'warning', code: 'trailing-comma', line: 4, column: 95, message: /line 4, column 95;/ },
    ].map((each) => ({ ...each, message: expect.stringMatching(each.message) })),
  );
});

test.each([
  [AUDIO_DATA, /AudioData\.dat/],
  [{ _version: '2.0.0', _songSampleCount: 9, _songFrequency: 44100, _regions: [] }, /BPMInfo\.dat/],
  [{ version: '4.0.0', basicEvents: [], basicEventsData: [], customData: {} }, /lightshow/],
  ...['0.1.0', '3.2.1', '4.0.0', '18.2.0'].map((version) => [{ name: 'a', version }, /no notes/]),
])('%j is no difficulty', (json, message) => {
  expect(thrownBy(() => loadBeatmap(json))).toMatchObject({
    code: 'not-a-difficulty',
    message: expect.stringMatching(message),
  });
});

test('a difficulty may be empty, or hold only lights', () => {
  const maps = [{ version: '4.0.0' }, { _version: '2.6.0', _events: [] }, { version: '3.0.0', basicBeatmapEvents: [] }];
  expect(maps.map((map) => loadBeatmap(map).version)).toEqual([4, 2, 3]);
});

describe('numbers', () => {
  test('in quotes cost custom data its event', () => {
    const beatmap = loadBeatmap(v3Map([animate(0, { duration: '4', dissolve: [0.5] })]));
    expect(beatmap.diagnostics).toMatchObject([
      { severity: 'error', code: 'bad-value', message: 'Expected a number, got 4 in quotes', suggestion: '4' },
    ]);
    expect(beatmap.trackValue('a', 'dissolve', 9)).toBeUndefined();
  });

  test('in quotes are named inside a key', () => {
    expect(diagnosticsOf(v3Map([animate(0, { dissolve: [['4', 0]] })]))).toMatchObject([
      { code: 'wrong-count', message: expect.stringContaining('4 in quotes'), suggestion: '4' },
    ]);
  });

  test('in quotes count in the fields of the base game', () => {
    const map = (b, x, m) => ({ colorNotes: [{ b, x }], bpmEvents: [{ b, m }] });
    const [quoted, plain] = [map('10', '3', '60'), map(10, 3, 60)].map((each) => loadBeatmap(each, STRAIGHT));
    expect([quoted.frame(10.5), quoted.diagnostics]).toEqual([plain.frame(10.5), []]);
  });

  test('with a fraction are an error where the game needs a whole one', () => {
    expect(diagnosticsOf({ colorNotes: [{ b: 10.5, x: 1.5 }] })).toMatchObject([
      {
        severity: 'error',
        code: 'not-whole',
        path: 'colorNotes[0].x',
        message: expect.stringContaining('fraction 1.5'),
      },
    ]);
  });
});

test('events whose beats are one 32-bit float keep the order of the file', () => {
  const beatmap = loadBeatmap(v3Map([animate(1 + 1e-9, { dissolve: [0.25] }), animate(1, { dissolve: [0.5] })]));
  expect([1, 2].map((beat) => beatmap.trackValue('a', 'dissolve', beat))).toEqual([[0.5], [0.5]]);
});

describe('v2 events', () => {
  test.each([
    ['2.2.0', { _type: 100, _value: 60, _floatValue: 30 }, 4],
    ['2.2.0', { _type: 100, _value: 0, _floatValue: 30 }, 8],
    ['2.5.0', { _type: 100, _value: 60, _floatValue: 30 }, 8],
    ['2.2.0', { _type: 10, _value: 60 }, 2],
  ])('in %s, %j makes four beats last %d s', (_version, change, seconds) => {
    expect(loadBeatmap({ _version, _events: [change] }, STRAIGHT).secondsAt(4)).toBe(seconds);
  });

  test('turn the lane by their value, in degrees with Mapping Extensions, and never by a custom rotation', () => {
    const turned = (fields) => v2Map([], { _events: [{ _type: 14, ...fields }] });
    expect(onlyInstance(turned({ _value: 1450 }), 10).back).toEqual([1, 0, 0]);
    expect(onlyInstance(turned({ _value: 1450 }), 10, { ...STRAIGHT, requirements: [] }).back).toEqual([0, 0, 1]);
    const custom = turned({ _value: 5, _customData: { _rotation: 90 } });
    expect(onlyInstance(custom, 10).back).toEqual([0.5, 0, 0.866]);
    expect(diagnosticsOf(custom)).toMatchObject([{ severity: 'warning', path: '_events[0]._customData._rotation' }]);
  });
});

describe('requirements', () => {
  const [NOODLE, EXTENSIONS] = ['Noodle Extensions', 'Mapping Extensions'];
  const notes = (customData) => v3Map([], { colorNotes: [{ customData }, { customData }] });

  test.each([
    [NOODLE, notes({ coordinates: [1, 1] }), 'colorNotes[0].customData.coordinates'],
    [NOODLE, notes({ animation: { scale: [1, 1, 1] } }), 'colorNotes[0].customData.animation.scale'],
    [NOODLE, v3Map([], { customData: { fakeBombNotes: [{}] } }), 'customData.fakeBombNotes[0]'],
    [NOODLE, v3Map([assignPath(0, { dissolve: [0] })]), 'customData.customEvents[0].d.dissolve'],
    [
      NOODLE,
      v2Map([v2Event(0, 'AnimateTrack', { _track: 'a', _dissolve: [0] })]),
      '_customData._customEvents[0]._data._dissolve',
    ],
    ['Chroma', notes({ color: [1, 1, 1] }), 'colorNotes[0].customData.color'],
    ['Chroma', v3Map([animate(0, { position: [0, 0, 0], color: [1, 1, 1, 1] })]), 'customData.customEvents[0].d.color'],
    ['Vivify', v3Map([event(0, 'Blit', {})]), 'customData.customEvents[0]'],
    [EXTENSIONS, { _notes: [{ _lineIndex: -1500 }] }, '_notes[0]'],
  ])('that lack %s get one warning, at its first use (%#)', (mod, map, path) => {
    expect(diagnosticsOf(map, { requirements: [] })).toMatchObject([
      { severity: 'warning', code: 'missing-requirement', path, message: expect.stringContaining(mod) },
    ]);
    expect([diagnosticsOf(map, { requirements: [mod] }), diagnosticsOf(map)]).toEqual([[], []]);
    expect(diagnosticsOf(map, { requirements: [], suggestions: [mod] })).toHaveLength(mod === 'Chroma' ? 0 : 1);
  });

  test('must not hold both Noodle and Mapping Extensions', () => {
    expect(diagnosticsOf(v3Map(), { requirements: [EXTENSIONS, NOODLE] })).toMatchObject([
      { severity: 'warning', code: 'conflicting-requirements' },
    ]);
  });

  test('and the other options from a map are checked', () => {
    for (const options of [{ requirements: NOODLE }, { suggestions: [1] }, { audioData: 3 }, { audioDataFile: 3 }]) {
      expect(() => loadBeatmap(v3Map(), options)).toThrow(TypeError);
    }
  });
});

test('a list over the limit is refused in a heap that could not hold it', () => {
  const script = `import { loadBeatmap } from 'kinevox/beatmap';
    try { loadBeatmap('{"colorNotes":[' + '{},'.repeat(4e6) + '{}]}'); } catch (e) { console.log(e.code, e.path); }`;
  const flags = ['--max-old-space-size=64', '--input-type=module', '--eval', script];
  expect(spawnSync(process.execPath, flags, { encoding: 'utf8' }).stdout).toBe('too-many-items colorNotes\n');
});
