import * as library from 'kinevox/points';
import { expect, test } from 'vitest';
import { thrownBy } from '../../support/errors.js';

const points = { ...library };

test.each([
  ['getPointTimeIndex', [[1, 2, 3, 0.5, 'easeStep']], 3],
  ['getPointTimeIndex', [['easeStep']], -1],
  ['getPointTime', [[1, 0.5, [2, 'opMul']]], 0.5],
  ['getPointTime', [[1, null]], 0],
  ['getPointValues', [[1, 'easeStep', true, [1, 1, 1, 'opAdd'], 'baseCombo', 0.5]], [1, 1, 'baseCombo']],
  ['getPointEasing', [[1, 0, 'release', 'easeInQuad', 'easeOutQuad']], 'easeInQuad'],
  ['getPointEasing', [[1, 0, 'EaseOutExpo']], undefined],
  ['getPointSpline', [[1, 0, 'splineCatmullRom']], 'splineCatmullRom'],
  ['getPointSpline', [[1, 0, 'splineBezier']], undefined],
  ['getPointHSVLerp', [[1, 0, 'lerpHSV']], true],
  ['getPointHSVLerp', [[1, 0, 'hsvLerp']], false],
  ['getPointFlagIndex', [[1, 0, 'easeInQuad'], 'ease'], -1],
  ['getPointFlagIndex', [[1, 0, 'easeInQuad', 'easeStep'], 'ease', false], 3],
  ['applyEasing', ['easeOutBack', 0.5], 1.375],
  ['applyEasing', [undefined, 0.3], 0.3],
  ['applyEasing', ['easeStep', 0.999], 0],
  ['applyEasing', ['easeInQuad', 2], 1],
  ['applyEasing', ['easeInQuad', Number.NaN], Number.NaN],
  ['getAnimationDomain', [JSON.parse('[[0,6],[0,4],[0,5]]')], { min: 4, max: 6 }],
  ['getAnimationDomain', [JSON.parse('[[0,-2],[0,-1]]')], { min: -2, max: -1 }],
  ['getAnimationDomain', [[1, 2, 3]], { min: 0, max: 0 }],
])('%s of %j', (name, args, result) => {
  expect(points[name](...args)).toEqual(result);
});

test.each([
  ['setPointTime', [1, 0, [2, 'opMul']], [0.5], [1, 0.5, [2, 'opMul']]],
  ['setPointValues', [1, 'easeStep', 2, 3, 0.5], [[4, 5, 6]], [4, 'easeStep', 5, 6, 0.5]],
  ['setPointEasing', [1, 0], ['easeStep'], [1, 0, 'easeStep']],
  ['setPointEasing', [1, 0, 'easeInQuad', 'lerpHSV', 'easeInSine'], ['easeStep'], [1, 0, 'easeStep', 'lerpHSV']],
  ['setPointEasing', [1, 0, 'easeInQuad', 'easeInSine'], [undefined], [1, 0]],
  ['setPointSpline', [1, 0], ['splineCatmullRom'], [1, 0, 'splineCatmullRom']],
  ['setPointSpline', [1, 0, 'splineCatmullRom'], [undefined], [1, 0]],
  ['setPointHSVLerp', [1, 0, 'lerpHSV'], [true], [1, 0, 'lerpHSV']],
  ['setPointHSVLerp', [1, 0, 'lerpHSV'], [false], [1, 0]],
  ['setPointFlag', [1, 0, 'easeInQuad'], ['lerpHSV'], [1, 0, 'easeInQuad', 'lerpHSV']],
  ['setPointFlag', [1, 0, 'easeInQuad'], ['easeStep', 'ease'], [1, 0, 'easeStep']],
  ['setPointFlag', [1, 0, 'easeInQuad'], [undefined, 'ease', true], [1, 0, 'easeInQuad']],
])('%s on %j with %j', (name, key, args, result) => {
  points[name](key, ...args);
  expect(key).toEqual(result);
});

test.each([
  ['setPointValues', [[1, 2]], RangeError],
  ['setPointValues', [[1, 2, '3']], TypeError],
  ['setPointTime', [Number.NaN], RangeError],
  ['setPointEasing', ['EaseOutExpo'], RangeError],
  ['setPointSpline', ['splineBezier'], RangeError],
  ['setPointFlag', [undefined], TypeError],
])('%s refuses %j and leaves the key', (name, args, error) => {
  const key = [7, 8, 9, 0];
  expect(() => points[name](key, ...args)).toThrow(error);
  expect(key).toEqual([7, 8, 9, 0]);
});

test('refuses an unknown easing, a key that is no array, and a time that is not there', () => {
  expect(() => points.applyEasing('easeinoutsine', 0)).toThrow(RangeError);
  expect(() => points.getPointEasing('name')).toThrow(TypeError);
  expect(thrownBy(() => points.getPointTime([1, 'baseSongTime'])).code).toBe('bad-time');
  expect(thrownBy(() => points.getAnimationDomain([])).code).toBe('bad-time');
});

test.each([
  ['[1,2,3]', (key) => key[1]++, '[1,3,3]'],
  ['[1,2,3]', (key) => points.setPointTime(key, 0.5), '[[1,2,3,0.5]]'],
  ['[[1,0]]', (key) => key[0]++, '[2]'],
  ['[[5,0],[5,1]]', (key, index) => points.setPointValues(key, [index]), '[[0,0],[1,1]]'],
])('iteratePoints changes %s in place (%#)', (before, visit, after) => {
  const list = JSON.parse(before);
  points.iteratePoints(list, visit);
  expect(JSON.stringify(list)).toBe(after);
});

test('pointsBeatsToNormalized rescales in place, whole or not at all', () => {
  const repeated = [1, 5];
  const list = [[0, 4], repeated, repeated, [2, 8, 'easeStep']];
  const result = points.pointsBeatsToNormalized(list);
  expect(result.points).toBe(list);
  expect(result).toMatchObject({ minTime: 4, maxTime: 8, duration: 4 });
  expect(JSON.stringify(list)).toBe('[[0,0],[1,0.25],[1,0.25],[2,1,"easeStep"]]');
  expect(points.pointsBeatsToNormalized([[1, 3]]).points).toEqual([[1, 0]]);

  const broken = JSON.parse('[[0,4],[0,6],[0,"baseSongTime"]]');
  expect(() => points.pointsBeatsToNormalized(broken)).toThrow(points.KinevoxError);
  expect(broken[0]).toEqual([0, 4]);
});
