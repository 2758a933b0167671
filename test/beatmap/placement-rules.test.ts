// Worked examples of what both placements share: `time`, unset values, bases, Mapping Extensions and dropped data.
import { loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { animate, assignPath, event, onlyInstance, SONG, v2Map, v3Map } from './maps.js';

const RAMP = [
  [0, 0],
  [1, 1],
];

describe.each(['straight', 'game'])('placed %s', (placement) => {
  const load = (map, more) => loadBeatmap(map, { ...SONG, placement, ...more });
  const counts = (events, beats) => beats.map((beat) => load(v3Map(events)).frame(beat).count);

  test('an object lives for as long as its time is under 1, and then leaves for good', () => {
    expect(counts([animate(0, { time: [0.4] })], [20, 1e6])).toEqual([1, 1]);
    expect(counts([animate(0, { time: [1] })], [8, 11])).toEqual([0, 0]);
    expect(
      counts(
        [
          animate(0, { time: [0] }),
          animate(20, {
            duration: 4,
            time: [
              [0, 0],
              [2, 1],
            ],
          }),
          animate(23, { time: [0] }),
        ],
        [21.99, 22.01, 24],
      ),
    ).toEqual([1, 0, 0]);
    expect(counts([animate(0, { time: [0] }), animate(20, { time: null })], [19.99, 20])).toEqual([1, 0]);
    expect(counts([animate(0, { duration: 1, repeat: 29, time: RAMP })], [29.99, 30])).toEqual([1, 0]);
  });

  test('lastBeat follows time, and endBeat neither that nor a long event', () => {
    const events = [animate(0, { time: [0] }), animate(11, { duration: 9, time: RAMP })];
    expect(load(v3Map(events))).toMatchObject({ lastBeat: 20, endBeat: 12 });
    expect(load(v3Map([animate(1, { duration: 6969, time: [0] })]))).toMatchObject({ lastBeat: 6970, endBeat: 12 });
  });

  test('colour paths follow time on notes and walls', () => {
    const events = [
      animate(0, { time: [0.1] }),
      assignPath(0, {
        color: [
          [0, 0, 0, 1, 0],
          [1, 1, 1, 1, 1],
        ],
      }),
    ];
    const wall = { colorNotes: [], obstacles: [{ b: 10, customData: { track: 'a' } }] };
    expect([{}, wall].map((rest) => onlyInstance(load(v3Map(events, rest)), 10).color[0])).toEqual([0.1, 0.1]);
  });

  test('an object keeps a value that becomes unset during its life', () => {
    const fade = animate(8, { duration: 2, dissolve: RAMP });
    const beatmap = load(v3Map([fade, animate(9, { dissolve: null }), animate(11, { dissolve: [0.25] })]));
    expect([10, 11].map((beat) => onlyInstance(beatmap, beat).dissolve)).toEqual([0.5, 0.25]);
    expect([beatmap.maxLiveObjects, beatmap.trackValue('a', 'dissolve', 10)]).toEqual([1, undefined]);
  });

  test('bases that the map knows are filled in, until they are set', () => {
    const fields = { duration: 99, color: ['baseNote0Color'], dissolve: ['baseSongTime'] };
    const map = v3Map([
      animate(0, { ...fields, scale: ['baseJumpDistance', 'baseNoteJumpMovementSpeed', 'basePlayerHeight'] }),
    ]);
    const colors = { left: [0, 1, 0], right: [0, 0, 1] };
    const beatmap = load(map, { colors });
    expect([8, 9].map((beat) => onlyInstance(beatmap, beat))).toMatchObject([
      { color: [0, 1, 0, 1], dissolve: 4 },
      { dissolve: 4.5 },
    ]);
    expect([beatmap.trackValue('a', 'dissolve', 2), beatmap.trackValue('a', 'scale', 2)]).toEqual([[1], [20, 10, 1.8]]);
    expect(load(map, { colors, leftHanded: true }).trackValue('a', 'color', 1)).toEqual([0, 0, 1, 1]);
    beatmap.setBase('baseSongTime', [7]);
    expect(onlyInstance(beatmap, 10).dissolve).toBe(7);
  });

  test('Mapping Extensions values are decoded, unless the requirements leave the mod out', () => {
    const _notes = [{ _time: 10, _lineIndex: 4000, _lineLayer: 2500, _type: 3 }];
    const place = (requirements) =>
      onlyInstance(load(v2Map([], { _notes }), { requirements }), 10).position.slice(0, 2);
    expect([place(undefined), place(['Mapping Extensions'])]).toEqual([
      [0.9, 1.65],
      [0.9, 1.65],
    ]);
    expect(place([])[0]).toBeCloseTo(2399.1, 2);
    const wall = (_type) =>
      onlyInstance(load(v2Map([], { _notes: [], _obstacles: [{ _time: 10, _width: 1500, _type }] })), 10);
    expect(wall(3000)).toMatchObject({ up: [0, 6, 0], position: [-1.05, 3.3004, expect.any(Number)] });
    expect(wall(4001 + 200_000 + 150)).toMatchObject({
      up: [0, 0.6, 0],
      position: [-1.05, 1.2004, expect.any(Number)],
    });
  });

  test('an empty list of tracks costs an object its coordinates and its colour', () => {
    const customData = { track: [], coordinates: [5, 0], color: [1, 1, 1] };
    const beatmap = load(v3Map([], { colorNotes: [{ b: 10, x: 1, customData }] }));
    const { position, color } = onlyInstance(beatmap, 10);
    expect([position[0], color]).toEqual([-0.3, [0.78, 0.08, 0.08, 1]]);
    expect(beatmap.diagnostics).toMatchObject([{ code: 'missing-track', path: 'colorNotes[0].customData.track' }]);
  });

  test('a bad colour animation takes the static colour with it', () => {
    const customData = { color: [1, 1, 1], animation: { color: [[0, 0, 0, 0, 0, 'easeNope']] } };
    expect(onlyInstance(load(v3Map([], { colorNotes: [{ b: 10, customData }] })), 10).color).toEqual([
      0.78, 0.08, 0.08, 1,
    ]);
  });
});

describe('unset values are kept, or else there is a warning', () => {
  const blinks = (fields) => Array.from({ length: 2000 }, (_, b) => animate(b, fields(b % 2 ? null : [0, 0, 7])));
  const codesOf = (beatmap) => beatmap.diagnostics.map(({ code }) => code);

  test.each([
    [3, [], 7],
    [2001, ['values-not-kept'], 1],
  ])('%i walls that live through a thousand nulls', (count, codes, depth) => {
    const wall = (_, i) => ({ b: 2, d: 9999, customData: { track: ['a', `own${i}`], size: [1, 1, 1 / 0.6] } });
    const obstacles = Array.from({ length: count }, wall);
    const events = blinks((scale) => ({ scale }));
    const beatmap = loadBeatmap(v3Map(events, { obstacles, colorNotes: [] }), SONG);
    expect(codesOf(beatmap)).toEqual(codes);
    expect(beatmap.frame(5.5).instances[10]).toBeCloseTo(depth);
  });

  test('a parent under a parent, whose track starts and stops half a million times', () => {
    const parent = (parentTrack, child) => event(0, 'AssignTrackParent', { parentTrack, childrenTracks: [child] });
    const fields = { track: 'b', duration: 0.5, position: 'slide' };
    const slides = Array.from({ length: 250_002 }, (_, b) => event(b, 'AnimateTrack', fields));
    const pointDefinitions = {
      slide: [
        [0, 0, 0, 0],
        [8, 0, 0, 1],
      ],
    };
    const map = v3Map([parent('c', 'b'), parent('b', 'a'), ...slides], { customData: { pointDefinitions } });
    const beatmap = loadBeatmap(map, SONG);
    expect(onlyInstance(beatmap, 10.25).position[0]).toBe(4.3);
    expect(codesOf(beatmap)).toEqual(['poses-not-kept']);
  });
});

test('AssignFogTrack is ignored in v3', () => {
  const beatmap = loadBeatmap(v3Map([event(0, 'AssignFogTrack', { track: 'a' })]));
  expect([beatmap.fogTrack(1), beatmap.diagnostics]).toMatchObject([
    undefined,
    [{ severity: 'warning', code: 'unknown-event' }],
  ]);
});
