// Mistakes in lights, environment statements and objects, and what only looks like one.
import { loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { SONG, STRAIGHT } from './maps.js';

const found = (map, options) =>
  loadBeatmap(map, options).diagnostics.map(({ severity, code, path, suggestion }) =>
    [severity, code, path, suggestion].join(' ').trim(),
  );
const v3 = (fields, options) => found({ version: '3.3.0', colorNotes: [], ...fields }, options);
const v2 = (fields, options) => found({ _version: '2.2.0', _notes: [], ...fields }, options);

describe('a light event', () => {
  const light = (customData, options) => v3({ basicBeatmapEvents: [{ b: 3 }, { b: 4, customData }] }, options);
  const AT = 'basicBeatmapEvents[1].customData';

  test("needs Chroma for Chroma's data only", () => {
    expect(light({ lightID: [1] }, { requirements: [] })).toEqual([`warning missing-requirement ${AT}.lightID`]);
    expect(light({ lightID: [1] }, { requirements: [], suggestions: ['Chroma'] })).toEqual([]);
    expect(light({ editorNote: 1 }, { requirements: [] })).toEqual([]);
  });

  test.each([
    [{ easing: 'easeOutQuadd' }, `error unknown-easing ${AT}.easing easeOutQuad`],
    [{ color: [1, 0] }, `error bad-value ${AT}.color`],
    [{ lerpType: 'hsv' }, `error bad-value ${AT}.lerpType HSV`],
    [7, `error bad-value ${AT}`],
  ])('with %j is reported', (customData, expected) => expect(light(customData)).toEqual([expected]));

  test.each([
    [[1, 0], 'one of 2'],
    [[1, 'red', 0], '"red" in it'],
    ['red', '"red"'],
  ])('with the colour %j is told what is wrong with it', (color, got) => {
    const { diagnostics } = loadBeatmap({ version: '3.3.0', basicBeatmapEvents: [{ customData: { color } }] });
    expect(diagnostics.map(({ message }) => message)).toEqual([`Expected an array of 3 numbers, got ${got}`]);
  });

  test('is read in v2 too, with its gradient and its beat', () => {
    const _lightGradient = { _startColor: [1, 0, 0], _endColor: [1], _easing: 'linear' };
    const map = { _events: [{ _time: 4, _type: 1, _customData: { _color: [1, 0, 0, 2], _lightGradient } }] };
    expect(loadBeatmap(map).diagnostics).toMatchObject([
      { code: 'bad-value', path: '_events[0]._customData._lightGradient._endColor', beat: 4 },
      { code: 'unknown-easing', beat: 4 },
    ]);
  });
});

describe('an environment statement', () => {
  const mapOf = (statement) => ({ version: '3.3.0', customData: { environment: [statement] } });
  const AT = 'error bad-lookup customData.environment[0]';

  test.each([
    [{ id: 'Ring' }, AT],
    [{ lookupMethod: 'Exact' }, AT],
    [{ id: 'Ring', lookupMethod: 'contains' }, `${AT}.lookupMethod Contains`],
    ...['Ring(Clone', 'Ring)', 'Ring[0', '*Ring', 'Ring\\', '[z-a]', '(?i)(a'].map((id) => [
      { id, lookupMethod: 'Regex' },
      `${AT}.id`,
    ]),
  ])('%j is skipped', (statement, expected) => {
    expect([found(mapOf(statement)), loadBeatmap(mapOf(statement)).environment]).toEqual([[expected], []]);
  });

  test.each([
    '\\[\\d+\\]Ring\\(Clone\\)$',
    '(?i)ring(?-i:s)',
    '(?>a+)(?#one ( too many)b',
    "(?'a'x)(?<a>y)(?<b-a>z)\\k<a>",
    '[]()]',
    '[a-z-[aeiou]][\\p{L}-9]',
    '^*a$?(?<!b)?',
    '(a)?(?(1)b|c)',
    '(?x) a # (',
  ])("may have .NET's pattern %s", (id) => expect(found(mapOf({ id, lookupMethod: 'Regex' }))).toEqual([]));

  test('is no pattern unless it says so', () => expect(found(mapOf({ id: '(', lookupMethod: 'Exact' }))).toEqual([]));

  const geometry = { type: 'Cube', material: {} };
  const placeOf = (beatmap) => [...beatmap.frame(1).instances.subarray(12, 15)];

  test.each([
    [{ id: 'Ring', lookupMethod: 'Exact' }, 'id'],
    [{ id: '', active: false }, 'id'],
    [{ id: 5 }, 'id'],
    [{ lookupMethod: 'Exact' }, 'lookupMethod'],
  ])('with geometry and %j leaves a bare primitive at the origin', (lookup, key) => {
    const map = mapOf({ geometry, position: [1, 2, 3], track: 'a', ...lookup });
    map.customData.customEvents = [{ t: 'AnimateTrack', d: { track: 'a', position: [4, 5, 6] } }];
    const beatmap = loadBeatmap(map, SONG);
    expect(found(map)).toEqual([`${AT}.${key}`]);
    expect([placeOf(beatmap), beatmap.objects[0].tracks]).toEqual([[0, 0, 0], []]);
  });

  test('with geometry may have a null id', () => {
    const map = mapOf({ geometry, position: [1, 2, 3], id: null });
    expect([found(map), placeOf(loadBeatmap(map, SONG))]).toEqual([[], [1, 2, 3]]);
  });

  test.each([
    ['_id', 'warning unknown-property', 3],
    ['id', 'error bad-lookup', 0],
  ])('in v2, with geometry and %s, gets %s', (key, problem, z) => {
    const _environment = [{ _geometry: { _type: 'Cube', _material: {} }, _position: [0, 0, 5], [key]: 'Ring' }];
    const map = { _version: '2.2.0', _customData: { _environment } };
    expect(found(map)).toEqual([`${problem} _customData._environment[0].${key}`]);
    const beatmap = loadBeatmap(map, SONG);
    expect([placeOf(beatmap), beatmap.environment[0].id]).toEqual([[0, 0, z], undefined]);
  });
});

describe('an object', () => {
  const NOODLE = { requirements: ['Noodle Extensions'] };

  test.each([SONG, STRAIGHT])('that Noodle never spawns is reported, with %j', (song) => {
    const obstacles = [
      { b: -2, d: 9 },
      { b: 10, d: -3.5 },
      { b: 10, d: -2.9 },
      { b: 0, d: 1 },
    ];
    const burstSliders = [{ b: -1, tb: 2, sc: 4 }];
    const never = (path) => `warning never-spawns ${path}`;
    expect(v3({ obstacles, burstSliders }, { ...song, ...NOODLE })).toEqual(
      ['obstacles[0]', 'obstacles[1]', 'burstSliders[0]'].map(never),
    );
    expect(v3({ obstacles }, NOODLE)).toEqual([never('obstacles[0]')]);
    expect(v3({ obstacles }, { ...song, requirements: [] })).toEqual([]);
  });

  test.each([
    [{ customData: { animations: {} } }, 'customData.animations animation'],
    [{ customData: { colour: [1, 1, 1] } }, 'customData.colour color'],
    [{ customData: { _position: [0, 0] } }, 'customData._position coordinates'],
    [{ customData: { noteJumpMovementspeed: 9 } }, 'customData.noteJumpMovementspeed noteJumpMovementSpeed'],
    [{ _customData: {} }, '_customData customData'],
    [{ track: 'a' }, 'track customData.track'],
    [{ X: 2 }, 'X x'],
  ])('with the near miss %j is reported', (fields, expected) => {
    expect(v3({ colorNotes: [{ b: 1, ...fields }] })).toEqual([`warning unknown-property colorNotes[0].${expected}`]);
  });

  test("in v2 is told v2's names", () => {
    expect(v2({ _obstacles: [{ _time: 1, _lineindex: 2, _customData: { size: [1, 1] } }] })).toEqual([
      'warning unknown-property _obstacles[0]._lineindex _lineIndex',
      'warning unknown-property _obstacles[0]._customData.size _scale',
    ]);
  });

  test('may have the keys of editors and other mods, or none at all', () => {
    const customData = { spawnEffect: false, link: 'a', disableDebris: true, editorGroup: 3 };
    expect(v3({ colorNotes: [{ b: 1, selected: true, customData }, {}, { customData }] })).toEqual([]);
  });

  test("with none of the format's keys is reported", () => {
    const note = { time: 4, posX: 1, posY: 0, color: 1, direction: 1, customData: {} };
    expect(v3({ colorNotes: [note] })).toEqual(['warning unknown-format colorNotes[0]']);
    expect(v2({ _notes: [note] })).toEqual(['warning unknown-format _notes[0]']);
    expect(found({ version: '4.0.0', colorNotes: [note], colorNotesData: [{}] })).toEqual([
      'warning unknown-format colorNotes[0]',
    ]);
  });

  test('off the grid needs Mapping Extensions, unless it is a wall or Noodle places it', () => {
    const map = { colorNotes: [{ x: 5 }, { x: 3, y: 2 }], bombNotes: [{ y: 5 }], obstacles: [{ x: 5 }] };
    expect(v3(map, { requirements: [] })).toEqual(['warning off-grid colorNotes[0]', 'warning off-grid bombNotes[0]']);
    expect(v3(map, { requirements: ['Mapping Extensions'] })).toEqual([]);
    expect(v3({ colorNotes: [{ x: 5, customData: { coordinates: [0, 0] } }] }, NOODLE)).toEqual([]);
  });
});
