import { arePointsRuntime, arePointsSimple, complexifyPoints, simplifyPoints } from 'kinevox/points';
import { expect, test } from 'vitest';

test.each([
  [[1, 2, 3], true, false],
  [[[1, 2, 3, 0, 'easeInSine']], false, false],
  [[], false, false],
  ['baseLikeName', true, false],
  [['easeInSine', 1], true, false],
  [['baseCombo'], true, true],
  [[0, 'baseHeadRotation.y', 0], true, true],
  [[1, [2, 'opMul']], true, true],
  [
    [
      [0, 0],
      [1, 1, [2, 'opMul']],
    ],
    false,
    true,
  ],
  [
    [
      [0, 0],
      [1, 'baseSongLength'],
    ],
    false,
    true,
  ],
  [[[null, 0]], false, false],
])('%j: simple is %s, runtime is %s', (points, isSimple, isRuntime) => {
  expect([arePointsSimple(points), arePointsRuntime(points)]).toEqual([isSimple, isRuntime]);
});

test('complexifyPoints adds a time to a copy, and passes keys through', () => {
  expect(complexifyPoints(Object.freeze([1, 2, 3]))).toEqual([[1, 2, 3, 0]]);
  expect(complexifyPoints(['baseCombo', [2, 'opMul']])).toEqual([['baseCombo', [2, 'opMul'], 0]]);
  const keys = [[1, 2, 3, 1]];
  expect(complexifyPoints(keys)).toBe(keys);
});

test.each([
  [[[1, 2, 3, 0]], [1, 2, 3]],
  [[[1, 0, 'easeInSine']], [1]],
  [[['baseCombo', [2, 'opMul'], 0]], ['baseCombo', [2, 'opMul']]],
  [[[1, 0, [2, 'opMul']]], [1, [2, 'opMul']]],
])('simplifyPoints turns %j into %j', (points, expected) => {
  const before = structuredClone(points);
  expect(simplifyPoints(points)).toEqual(expected);
  expect(points).toEqual(before);
});

test.each([
  [[1, 2, 3]],
  [[[1, 0.5]]],
  [
    [
      [1, 0],
      [1, 1],
    ],
  ],
  [[]],
  [[[]]],
  [[[0, 'baseCombo']]],
  [[[[2, 'opMul'], 1, 0]]],
])('simplifyPoints leaves %j alone', (points) => expect(simplifyPoints(points)).toBe(points));

test.each([arePointsRuntime, arePointsSimple, complexifyPoints, simplifyPoints])('%o refuses a number', (helper) => {
  expect(() => helper(5)).toThrow(new TypeError('points must be an array, got 5'));
});
