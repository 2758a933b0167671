import { Arena, KinevoxError, loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { MAX_LIST_LENGTH } from '../../bindings/beatmap/files/jsonc.js';
import { MAX_PARENT_DEPTH } from '../../bindings/beatmap/load/assignment-events.js';
import { MAX_TRACKS_PER_OBJECT } from '../../bindings/beatmap/load/custom-data.js';
import { thrownBy } from '../support/errors.js';
import { animate, event, onlyInstance, rounded, SONG, v2Map, v3Map } from './maps.js';
import { randomMap } from './random-map.js';

function reversedKeys(value) {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(reversedKeys);
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [key, reversedKeys(item)])
      .reverse(),
  );
}

function deepFrozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFrozen);
  return value;
}

test('the encoding, line ends and key order of a file make no difference, and an object is left unchanged', () => {
  const map = randomMap(3, 20);
  map.customData.customEvents.push(animate(1, { größe: [1], track: '軌道', arrowDissolve: [1], scale: [], color: [] }));
  map.customData.materials = { one: { track: 'first' }, two: { track: 'second' } };
  const summary = (input) => {
    const beatmap = loadBeatmap(input, SONG);
    return { ...beatmap, frame: beatmap.frame(5), properties: beatmap.trackProperties('a') };
  };
  const text = JSON.stringify(map, null, 1);
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  const inputs = [
    `\ufeff${text}`,
    text.replaceAll('\n', '\r\n'),
    Buffer.from(`\ufeff${text}`),
    utf16,
    Buffer.from(utf16).swap16(),
    reversedKeys(map),
    deepFrozen(map),
  ];
  for (const input of inputs) expect(summary(input)).toEqual(summary(text));
});

describe('objects', () => {
  test('of v3 are listed with their fakes, and then their arcs', () => {
    const customData = { fakeObstacles: [{ b: 4, d: 2, customData: { track: ['x', 'y'] } }], fakeBombNotes: [{}] };
    const beatmap = loadBeatmap(
      v3Map([], { bombNotes: [{ b: 1 }], sliders: [{ customData: { track: 'arc' } }], customData }),
    );
    expect(beatmap.objects).toMatchObject([
      { type: 'note', beat: 10, duration: 0, tracks: ['a'], path: 'colorNotes[0]', fake: false },
      { type: 'bomb', beat: 1, duration: 0, tracks: [], path: 'bombNotes[0]', fake: false },
      { type: 'bomb', beat: 0, duration: 0, tracks: [], path: 'customData.fakeBombNotes[0]', fake: true },
      { type: 'wall', beat: 4, duration: 2, tracks: ['x', 'y'], path: 'customData.fakeObstacles[0]', fake: true },
      { type: 'arc', beat: 0, duration: 0, tracks: ['arc'], path: 'sliders[0]', fake: false },
    ]);
    expect(beatmap).toMatchObject({ version: 3, tracks: ['a', 'arc', 'x', 'y'], lastBeat: 10 });
  });

  test('of v2 are fake by their custom data', () => {
    const beatmap = loadBeatmap(v2Map([], { _notes: [{ _time: 1, _type: 3, _customData: { _fake: true } }] }));
    expect(beatmap).toMatchObject({ version: 2, objects: [{ type: 'bomb', path: '_notes[0]', fake: true }] });
  });
});

test('the last beat counts one cycle of a repeating event', () => {
  expect(loadBeatmap(v3Map([animate(20, { duration: 3, repeat: 9999 })]), SONG).lastBeat).toBe(23);
});

test('equal points are compiled once, and points that only look alike are not', () => {
  const bytesOf = (pointsOf) => {
    const arena = new Arena(2 ** 20);
    const colorNotes = Array.from({ length: 100 }, (_, i) => ({ customData: { animation: { scale: pointsOf(i) } } }));
    loadBeatmap(v3Map([], { colorNotes }), { ...SONG, arena });
    return arena.used;
  };
  expect(bytesOf((i) => [1, 2, i]) - bytesOf(() => [1, 2, 3])).toBeGreaterThan(99 * 16);
  const beatmap = loadBeatmap(
    v3Map([animate(0, { scale: [0, 180, 0], rotation: [0, 180, 0], dissolve: [null], time: [Infinity] })]),
  );
  const values = ['scale', 'rotation', 'dissolve', 'time'].map((property) =>
    rounded(beatmap.trackValue('a', property, 0)),
  );
  expect(values).toEqual([[0, 180, 0], [0, 1, 0, 0], [0], [Infinity]]);
});

test('a file without a version is known by its keys', () => {
  expect([{ _notes: [] }, { colorNotes: [] }].map((map) => loadBeatmap(map).version)).toEqual([2, 3]);
});

test('names that JavaScript objects have built in are names like any other', () => {
  const text = JSON.stringify(
    v3Map([animate(0, { track: 'constructor', dissolve: 'NAME' })], {
      colorNotes: [{ b: 10, customData: { track: 'constructor' } }],
      customData: { pointDefinitions: { NAME: [0.5] } },
    }),
  );
  expect(onlyInstance(loadBeatmap(text.replaceAll('NAME', '__proto__'), SONG), 10).dissolve).toBe(0.5);
});

describe('loading refuses', () => {
  const parents = (count) =>
    Array.from({ length: count }, (_, i) =>
      event(i / 1000, 'AssignTrackParent', {
        parentTrack: `p${i}`,
        childrenTracks: [i + 1 < count ? `p${i + 1}` : 'a'],
        localPosition: [1, 0, 0],
      }),
    );

  test.each([
    ['invalid-json', '{\n  "version": 3.3.0\n}', /line 2, column 17/],
    ['unsupported-version', { version: 'new' }, /2\.x, 3\.x or 4\.x/],
    ['not-a-difficulty', { _version: '2.0.0', _difficultyBeatmapSets: [] }, /Info\.dat/],
    ['not-a-difficulty', '[]', /object/],
    ['not-a-difficulty', {}, /no version/],
    [
      'too-many-items',
      { version: '3.0.0', obstacles: Array(MAX_LIST_LENGTH + 1) },
      /obstacles has more than the limit of 4000000/,
    ],
    [
      'too-many-tracks',
      v3Map([], { colorNotes: [{ customData: { track: Array(MAX_TRACKS_PER_OBJECT + 1).fill('a') } }] }),
      /colorNotes\[0\]/,
    ],
    ['too-deep', v3Map(parents(MAX_PARENT_DEPTH + 1)), /customEvents\[1000\]/],
  ])('with %s', (code, input, message) => {
    const error = thrownBy(() => loadBeatmap(input));
    expect(error).toBeInstanceOf(KinevoxError);
    expect([error.code, error.message]).toEqual([code, expect.stringMatching(message)]);
  });

  test('no parents up to the limit', () => {
    expect(onlyInstance(v3Map(parents(MAX_PARENT_DEPTH)), 10).position[0]).toBeCloseTo(MAX_PARENT_DEPTH + 0.3, 3);
  });

  test('wrong arguments', () => {
    for (const input of [undefined, null, 5, [], new Uint16Array(2)])
      expect(() => loadBeatmap(input)).toThrow(TypeError);
    for (const options of [null, { bpm: '120' }, { arena: {} }, { colors: { wall: [1] } }])
      expect(() => loadBeatmap(v3Map(), options)).toThrow(TypeError);
    for (const options of [{ bpm: 0 }, { njs: Infinity }, { offset: Number.NaN }])
      expect(() => loadBeatmap(v3Map(), options)).toThrow(RangeError);
  });
});
