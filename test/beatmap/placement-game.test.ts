// Worked examples of the game's placement. With SONG a beat is 5 m, the jump starts 2 beats early and the floor 3.
import { INSTANCE_KINDS, loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import { animate, instancesOf, onlyInstance, rounded, SONG, STRAIGHT, v3Map } from './maps.js';

const NOTE = { b: 10, x: 1, y: 0, c: 0, d: 1 };
const notes = (...list) => ({ version: '3.3.0', colorNotes: list.map((fields) => ({ ...NOTE, ...fields })) });
const degreesOf = ({ right }) =>
  rounded([(Math.atan2(right[1], right[0]) * 180) / Math.PI]).map((value) => Math.round(value * 10) / 10)[0];
const STILL = { customData: { disableNoteLook: true } };

describe('a note', () => {
  test('comes along the floor, jumps to 0.9 m ahead of the player, and rushes away', () => {
    const at = (beat) => onlyInstance(notes({ y: 2 }), beat, SONG).position;
    expect([7, 7.5, 8, 9, 10, 11, 11.5].map(at)).toEqual([
      [-0.3, 0.25, 110.9],
      [-0.3, 0.25, 60.9],
      [-0.3, 0.25, 10.9],
      [-0.3, 1.4875, 5.9],
      [-0.3, 1.9, 0.9],
      [-0.3, 1.4875, -4.1],
      [-0.3, 0.9719, -69.1],
    ]);
    const beatmap = loadBeatmap(notes({}), SONG);
    expect([6.99, 12].map((beat) => beatmap.frame(beat).count)).toEqual([0, 0]);
  });

  test("peaks on Noodle's line in a Noodle map, and higher for a tall player", () => {
    const height = (options, more) => onlyInstance(notes({ y: 1, ...more }), 10, { ...SONG, ...options }).position[1];
    expect([height({}), height({ requirements: ['Noodle Extensions'] }), height({}, STILL)]).toEqual([
      1.4, 1.3833, 1.3833,
    ]);
    expect([2, 9, 0.1].map((playerHeight) => height({ playerHeight }))).toEqual([1.5, 2, 1.2]);
  });

  test('is unturned on the floor, and faces the player from its hit on', () => {
    expect(onlyInstance(notes({ d: 3 }), 7.5, SONG).right).toEqual([1, 0, 0]);
    expect(onlyInstance(notes({ d: 3, ...STILL }), 7.5, SONG).right).toEqual([0, 1, 0]);
    const sight = [-0.3, 0.2 * (0.85 - 1.7), 0.9];
    const back = rounded(sight.map((value) => value / Math.hypot(...sight)));
    expect([10, 11.9].map((beat) => onlyInstance(notes({ d: 3 }), beat, SONG).back)).toEqual([back, back]);
  });

  test('starts above the others of its column, and in its own layer without gravity', () => {
    const starts = (map) => instancesOf(map, 8, SONG).map(({ position }) => position[1]);
    expect(starts({ ...notes({ y: 2 }), bombNotes: [{ b: 10.001, x: 1, y: 1 }] })).toEqual([0.85, 0.25]);
    expect(starts(notes({ y: 2, customData: { disableNoteGravity: true } }))).toEqual([1.45]);
  });

  test("starts in its partner's column where the hands cross, and hops over it", () => {
    const crossed = notes({ x: 2, c: 0 }, { x: 1, c: 1 });
    const places = (beat, map = crossed) => instancesOf(map, beat, SONG).map(({ position }) => position.slice(0, 2));
    expect(places(8).map(([x]) => x)).toEqual([-0.3, 0.3]);
    expect(places(8.5)).toEqual([
      [0, 0.9625],
      [0, 0.3625],
    ]);
    expect(places(9).map(([x]) => x)).toEqual([0.3, -0.3]);
    expect(places(8, { ...crossed, burstSliders: [{ ...NOTE, x: 2, sc: 1 }] })[0][0]).toBe(0.3);
  });

  test.each([
    ['sliders', { b: 10, tb: 11 }],
    ['sliders', { b: 9, tb: 10 }],
    ['burstSliders', { b: 9, tb: 10 }],
  ])('does not flip beside an end of %s at %j, unless Noodle runs', (list, beats) => {
    const map = { ...notes({ x: 2, c: 0 }, { x: 1, c: 1 }), [list]: [{ ...beats, x: 0, y: 2, tx: 0, ty: 2 }] };
    const startX = (requirements) => instancesOf(map, 8, { ...SONG, requirements })[0].position[0];
    expect([startX([]), startX(['Noodle Extensions'])]).toEqual([0.3, -0.3]);
  });

  test.each([
    ['equal arrows', { x: 1, y: 2 }, { x: 2, y: 0 }, [26.6, 26.6]],
    ['arrows too far off the line', { x: 1, y: 1 }, { x: 2, y: 0 }, [0, 0]],
    ['different colours', { x: 1, y: 2 }, { x: 2, y: 0, c: 1 }, [0, 0]],
    ['two dots', { x: 1, y: 1, d: 8 }, { x: 3, y: 0, d: 8, a: 10 }, [63.4, 63.4]],
    ['a dot and a diagonal', { x: 1, y: 2, d: 8 }, { x: 2, y: 0, d: 7 }, [26.6, 26.6]],
  ])('snaps by the rule for %s', (_, first, second, degrees) => {
    expect(instancesOf(notes({ ...first, ...STILL }, { ...second, ...STILL }), 10, SONG).map(degreesOf)).toEqual(
      degrees,
    );
  });

  test('before the song is skipped by Noodle', () => {
    const count = (requirements) => loadBeatmap(notes({ b: -1 }), { ...SONG, requirements }).frame(0).count;
    expect([count([]), count(['Noodle Extensions'])]).toEqual([1, 0]);
  });
});

test('a wall has its front at 0.65 m, 98% of its width, and rushes away once it has passed', () => {
  const map = { version: '3.3.0', obstacles: [{ b: 10, d: 2, x: 2, w: 1, h: 5 }] };
  expect(onlyInstance(map, 10, SONG)).toMatchObject({ position: [0.3, 1.6, 5.65], right: [0.588, 0, 0] });
  expect([7.5, 12.3, 13.15].map((beat) => onlyInstance(map, beat, SONG).position[2])).toEqual([65.65, -5.85, -72.6]);
});

describe('chains and arcs', () => {
  const chain = { ...NOTE, y: 2, tb: 10.5, tx: 1, ty: 0, sc: 3, s: 1 };
  const arc = { ...NOTE, tb: 12, tx: 2, ty: 2, tc: 0, mu: 1, tmu: 0.4 };
  const map = { ...notes({ y: 2 }), burstSliders: [chain] };

  test.each([{}, { placement: 'straight' }])('are there with only a BPM and %j', (options) => {
    const beatmap = loadBeatmap({ version: '3.3.0', sliders: [arc], burstSliders: [chain] }, { bpm: 120, ...options });
    expect(beatmap.objects.map(({ type }) => type)).toEqual(['arc', 'chainLink', 'chainLink']);
    expect(beatmap.frame(10).count).toBe(3);
  });

  test('fly in a line in the straight placement', () => {
    const beatmap = loadBeatmap({ ...map, sliders: [{ ...arc, y: 2 }] }, STRAIGHT);
    expect(instancesOf(beatmap, 9)).toMatchObject([
      { kind: INSTANCE_KINDS.chainHead, position: [-0.3, 1.9083, 5] },
      { kind: INSTANCE_KINDS.arc, position: [0, 0, 5] },
      { kind: INSTANCE_KINDS.chainLink, position: [-0.3, 1.3833, 6.25] },
      { kind: INSTANCE_KINDS.chainLink, position: [-0.3, 0.8583, 7.5] },
    ]);
    expect(rounded(beatmap.arcCurve(1, 8.5).subarray(0, 3))).toEqual([-0.3, 1.6833, 0]);
  });

  test('a chain has a head, and links that arrive one after another', () => {
    const beatmap = loadBeatmap(map, SONG);
    expect(beatmap.objects.map(({ type, beat, path }) => [type, beat, path])).toEqual([
      ['note', 10, 'colorNotes[0]'],
      ['chainLink', 10.25, 'burstSliders[0]'],
      ['chainLink', 10.5, 'burstSliders[0]'],
    ]);
    expect(instancesOf(beatmap, 10).map(({ kind }) => kind)).toEqual([
      INSTANCE_KINDS.chainHead,
      INSTANCE_KINDS.chainLink,
      INSTANCE_KINDS.chainLink,
    ]);
    expect([instancesOf(beatmap, 10.25)[1].position, instancesOf(beatmap, 10.5)[2].position]).toEqual([
      [-0.3, 1.375, 0.9],
      [-0.3, 0.85, 0.9],
    ]);
  });

  test('chains with too many links are refused', () => {
    const error = thrownBy(() => loadBeatmap({ ...map, burstSliders: [chain, { ...chain, sc: 2e9 }] }, SONG));
    expect(error).toMatchObject({ code: 'too-many-items', path: 'burstSliders[1]' });
    const v4 = (count, c) => ({
      version: '4.0.0',
      chains: Array(count).fill({}),
      colorNotesData: [{}],
      chainsData: [{ c }],
    });
    expect(thrownBy(() => loadBeatmap(v4(1, 1_000_000), SONG))).toMatchObject({ code: 'too-many-items' });
    expect(thrownBy(() => loadBeatmap(v4(4000, 1001), SONG))).toMatchObject({ path: 'chains[200]' });
    expect(loadBeatmap(v4(10, 999), SONG).objects.length).toBe(9980);
  });

  test('an arc slides along the lane, and its head rises with its note', () => {
    const beatmap = loadBeatmap({ ...notes({}), sliders: [arc] }, SONG);
    expect(instancesOf(beatmap, 10)[1]).toMatchObject({ position: [0, 0, 0.65], kind: INSTANCE_KINDS.arc });
    expect(rounded(beatmap.arcCurve(1, 10))).toEqual([
      ...[-0.3, 0.625, 0.225, -0.3, -1.875, 0.225],
      ...[0.3, 0.8775, 10.225, 0.3, 1.8775, 10.225],
    ]);
    expect(rounded(beatmap.arcCurve(1, 8))[1]).toBe(0.025);
    expect([12.99, 13].map((beat) => beatmap.frame(beat).count)).toEqual([1, 0]);
    expect(() => beatmap.arcCurve(0, 10)).toThrow(RangeError);
  });

  test("an arc's head is at z = 0.875 on its beat, and higher on a chain's tail than free", () => {
    const head = (burstSliders) => {
      const beatmap = loadBeatmap({ version: '3.3.0', sliders: [{ ...arc, d: 0 }], burstSliders }, SONG);
      const [x, y, z] = beatmap.arcCurve(0, 10);
      return rounded([x, y, z + instancesOf(beatmap, 10)[0].position[2]]);
    };
    expect(head([])).toEqual([-0.3, 0.8725, 0.875]);
    expect(head([{ ...chain, b: 9.5, tb: 10 }])).toEqual([-0.3, 1.075, 0.875]);
    expect(head([{ ...chain, b: 9.5, tb: 9.99 }])[1]).toBe(0.8725);
  });

  test.each([1, 0.0009, -1])('a chain with a dot head starts downwards, with a squish of %d', (s) => {
    const burstSliders = [{ ...chain, x: 0, y: 1, d: 8, tx: 3, ty: 1, s }];
    expect(instancesOf({ version: '3.3.0', burstSliders }, 10.25, SONG)[0].position).toEqual([-0.45, 0.95, 0.9]);
  });

  test('an arc within a column can swing out through a middle anchor', () => {
    const beatmap = loadBeatmap({ version: '3.3.0', sliders: [{ ...arc, tx: 1, ty: 0, tc: 1, m: 1 }] }, SONG);
    expect(rounded(beatmap.arcCurve(0, 10).subarray(6, 15))).toEqual([
      -2.8, -0.0362, 3.725, -2.8, 0.85, 5.225, -2.8, 1.7363, 6.725,
    ]);
  });
});

test("geometry is always there, in its material's colour, and follows its track", () => {
  const environment = [
    { geometry: { type: 'Sphere', material: 'red' }, position: [1, 2, 3], scale: [2, 2, 2] },
    { geometry: { type: 'Quad', material: { shader: 'Standard', track: 'paint' } }, track: 'a' },
    { geometry: { type: 'Cube', material: 'red' }, active: false },
    { geometry: { type: 'Cone', material: 'rad' } },
  ];
  const events = [animate(1, { position: [0, 0, 7] }), animate(1, { track: 'paint', color: [0, 1, 0, 1] })];
  const map = v3Map(events, { colorNotes: [], customData: { environment, materials: { red: { color: [1, 0, 0] } } } });
  const beatmap = loadBeatmap(map, SONG);
  expect(instancesOf(beatmap, 999)).toMatchObject([
    { kind: INSTANCE_KINDS.sphere, position: [1, 2, 3], up: [0, 2, 0], color: [1, 0, 0, 1] },
    { kind: INSTANCE_KINDS.quad, position: [0, 0, 7], color: [0, 1, 0, 1] },
  ]);
  expect([beatmap.objects[1].path, beatmap.lastBeat, loadBeatmap(map, STRAIGHT).frame(0).count]).toEqual([
    'customData.environment[1]',
    1,
    2,
  ]);
  expect(beatmap.diagnostics.map(({ code }) => code)).toEqual(['unknown-geometry', 'unknown-material']);
});

test('NJS events keep the time of a faster jump and the distance of a slower one', () => {
  const map = (d) => ({
    ...{ version: '4.1.0', colorNotes: [{ b: 10 }], colorNotesData: [{ x: 1, d: 1 }] },
    ...{ njsEvents: [{ b: 1 }], njsEventData: [{ d }] },
  });
  expect(onlyInstance(map(10), 8, SONG).position).toEqual([-0.3, 0.25, 20.9]);
  expect(onlyInstance(map(-5), 6, SONG).position).toEqual([-0.3, 0.25, 10.9]);
  expect([onlyInstance(map(-5), 6, STRAIGHT).position[2], loadBeatmap(map(-5), STRAIGHT).frame(5.99).count]).toEqual([
    10, 0,
  ]);
});

test('left-handed, colours swap and places, cuts and animation mirror', () => {
  const map = v3Map([animate(0, { offsetPosition: [1, 0, 0] })], {
    colorNotes: [{ ...NOTE, d: 3, customData: { track: 'a' } }],
  });
  const options = { ...STRAIGHT, leftHanded: true, colors: { right: [0, 1, 0] } };
  expect(onlyInstance(map, 10, options)).toMatchObject({
    position: [-0.3, 0.8583, 0],
    up: [1, 0, 0],
    color: [0, 1, 0, 1],
  });
});

test.each([
  [{ placement: 'Game' }, RangeError],
  [{ leftHanded: 1 }, TypeError],
  [{ playerHeight: 0 }, RangeError],
  [{ colors: { environment0: [1] } }, TypeError],
])('%j is refused', (options, type) => expect(() => loadBeatmap(notes({}), options)).toThrow(type));
