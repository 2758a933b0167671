import { getPointValuesAtTime, KinevoxError } from 'kinevox/points';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';

const closeTo = (...values) => values.map((value) => expect.closeTo(value, 9));
const TURN = [
  [0, 0, 0, 0],
  [0, 270, 0, 1],
];
const RED_TO_BLUE = [
  [1, 0, 0, 1, 0],
  [0, 0, 1, 1, 1, 'lerpHSV'],
];

describe('the property decides the kind', () => {
  test.each(['rotation', 'localRotation', 'offsetWorldRotation', '_rotation', '_localRotation'])('%s', (property) => {
    expect(getPointValuesAtTime(property, TURN, 0.5)).toEqual(closeTo(0, -45, 0));
  });

  test.each(['position', '_position', 'scale', 'definitePosition', 'vec3', '_Direction', 'constructor'])(
    '%s',
    (property) => {
      expect(getPointValuesAtTime(property, TURN, 0.5)).toEqual([0, 135, 0]);
    },
  );

  test.each(['color', '_color', 'vec4', '_Tint'])('%s', (property) => {
    expect(getPointValuesAtTime(property, RED_TO_BLUE, 0.5)).toEqual([0, 1, 0, 1]);
  });

  test('or else the numbers and bases of the first key do', () => {
    expect(getPointValuesAtTime('_Glow', [2, [3, 'opMul']], 0)).toEqual([6]);
    expect(getPointValuesAtTime('_Tint', [['baseHeadPosition', 1, 0, 'easeInSine']], 0)).toEqual([0, 0, 0, 1]);
  });
});

test('keys come back as written, in a new array', () => {
  const simple = [0.1, 400, -0.3];
  expect(getPointValuesAtTime('rotation', simple, 0)).toEqual(simple);
  expect(getPointValuesAtTime('position', simple, 0)).not.toBe(simple);
  expect(
    getPointValuesAtTime(
      'dissolve',
      [
        [0.7, 0],
        [0.1, 0.3, 'easeInSine'],
        [1, 1],
      ],
      0.3,
    ),
  ).toEqual([0.1]);
});

test("rotations between keys carry none of the game's rounding, yet turn its way", () => {
  expect(
    getPointValuesAtTime(
      'rotation',
      [
        [0.1, 0, 0, 0],
        [0.1, 0, 0, 1],
      ],
      0.5,
    ),
  ).toEqual(closeTo(0.1, 0, 0));
  expect(
    getPointValuesAtTime(
      'rotation',
      [
        [0, 0, 0, 0],
        [0, 180, 0, 1],
      ],
      0.5,
    ),
  ).toEqual(closeTo(0, -90, 0));
});

test('at a pole the roll goes into the yaw', () => {
  expect(
    getPointValuesAtTime(
      'rotation',
      [
        [90, 0, 0, 0],
        [90, 90, 10, 1],
      ],
      0.5,
    ),
  ).toEqual(closeTo(90, 40, 0));
});

test('a name is looked up in the definitions, and nowhere else', () => {
  const definitions = {
    fade: [
      [1, 0],
      [0, 1],
    ],
  };
  expect(getPointValuesAtTime('dissolve', 'fade', 0.25, { definitions })).toEqual([0.75]);
  for (const name of ['Fade', 'toString', '__proto__']) {
    expect(thrownBy(() => getPointValuesAtTime('dissolve', name, 0, { definitions })).code).toBe('unknown-definition');
  }
});

const nested = (depth) => (depth === 0 ? [] : [[1, 'opAdd', ...nested(depth - 1)]]);
const cyclic = [1, 'opAdd'];
cyclic.push(cyclic);

test('modifiers nest 64 deep and a base takes 16 suffixes', () => {
  expect(getPointValuesAtTime('time', [1, ...nested(64)], 0)).toEqual([65]);
  expect(getPointValuesAtTime('time', [`baseMultiplier${'.x'.repeat(16)}`], 0)).toEqual([1]);
});

test.each([
  ['65 nested modifiers', [1, ...nested(65)], 'too-deep', 'points'],
  ['a modifier that holds itself', [1, cyclic], 'too-deep', 'points'],
  ['17 suffixes', [`baseCombo${'.x'.repeat(17)}`], 'too-deep', 'points'],
  ['a huge swizzle', [`baseCombo.${'x'.repeat(1e6)}`], 'bad-suffix', 'points'],
  ['an empty suffix', ['baseCombo.'], 'bad-suffix', 'points'],
  ['an endless rate', [`baseCombo.s${'9'.repeat(400)}`], 'bad-suffix', 'points'],
  ['too many keys', Array(4_000_001), 'too-large', 'points'],
  [
    'a NaN time',
    [
      [0, 0],
      [1, Number.NaN],
    ],
    'bad-time',
    'points[1]',
  ],
  ['a time too large for a float', [[0, 1e39]], 'bad-time', 'points[0]'],
  ['an undefined value', [[undefined, 0]], 'bad-shape', 'points[0]'],
  ['null', null, 'bad-shape', 'points'],
])('refuses %s', (_, points, code, path) => {
  const error = thrownBy(() => getPointValuesAtTime('time', points, 0));
  expect(error).toBeInstanceOf(KinevoxError);
  expect(error).toMatchObject({ code, path });
  expect(error.message.length).toBeLessThan(300);
});

test.each([
  [[0, [1], 0], 'property must be a string'],
  [['time', [1]], 'time must be a number'],
  [['time', [1], 0, null], 'options must be an object'],
  [['time', [1], 0, { bases: [] }], 'bases must be an object'],
])('refuses the arguments %j', (args, message) => {
  expect(() => getPointValuesAtTime(...args)).toThrow(TypeError);
  expect(() => getPointValuesAtTime(...args)).toThrow(message);
});

test('round angles come back round', () => {
  const turn = JSON.parse('[[0,0,0,0],[0,30,0,0.5],[10.1,90,-20,0.75],[0,200,0,1]]');
  expect(getPointValuesAtTime('rotation', turn, 0.25)).toEqual([0, 15, 0]);
  expect(getPointValuesAtTime('rotation', turn, 0.75)).toEqual([10.1, 90, -20]);
});

test('a rotation base just below 0 is not reported as 360', () => {
  const bases = { baseHeadRotation: [0, -1e-20, 0] };
  expect(getPointValuesAtTime('linear', ['baseHeadRotation.y'], 0, { bases })).toEqual([0]);
});
