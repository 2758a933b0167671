import fc from 'fast-check';
import { optimizePoints } from 'kinevox/points';
import { expect, test } from 'vitest';
import { chooseKeys } from '../../../bindings/points/authoring/choose-keys.js';
import { parseDefinition } from '../../../bindings/points/parse.js';
import { thrownBy } from '../../support/errors.js';
import { curves, measuredGap } from './curves.js';

const RUNS = 400;
const sampled = (count, valuesAt) =>
  Array.from({ length: count }, (_, i) => [...valuesAt(i / (count - 1)), i / (count - 1)]);

test.each([
  ['linear', 0.1],
  ['vec3', 0.1],
  ['vec4', 0.1],
  ['rotation', 0.02],
  ['rotation', 1],
  ['rotation', 40],
])('a %s stays within its stated error, and that within %d', (kind, tolerance) => {
  let removed = 0;
  fc.assert(
    fc.property(curves(kind, tolerance), (points) => {
      const { kept, errors } = chooseKeys([{ definition: parseDefinition(points, kind), tolerance }]);
      const after = kept.map((index) => points[index]);
      removed += points.length - after.length;
      expect(errors[0]).toBeLessThanOrEqual(tolerance);
      expect(measuredGap(points, after, kind)).toBeLessThanOrEqual(errors[0] + 1e-9);
    }),
    { numRuns: RUNS },
  );
  expect(removed).toBeGreaterThan(RUNS / 4);
});

test('without a kind, three values keep the tolerance as a vec3 and as a rotation', () => {
  fc.assert(
    fc.property(curves('vec3', 0.5), (points) => {
      const after = optimizePoints(points, { tolerance: 0.5 });
      for (const kind of ['vec3', 'rotation']) expect(measuredGap(points, after, kind)).toBeLessThanOrEqual(0.5);
    }),
    { numRuns: RUNS },
  );
  const spin = sampled(5, (t) => [0, 360 * t, 0]);
  expect(optimizePoints(spin, { kind: 'vec3' })).toHaveLength(2);
  expect(optimizePoints(spin)).toEqual(spin);
});

test.each([
  ['a line', '[[0,0],[1,0.25],[2,0.5],[4,1]]', '[[0,0],[4,1]]'],
  ['a peak', '[[0,0],[100,0.5],[50,1]]'],
  ['a jump', '[[0,0],[0,0.5],[1,0.5],[1,1]]'],
  ['a key hidden in a jump', '[[0,0],[0,0.5],[9,0.5],[1,0.5],[1,1]]', '[[0,0],[0,0.5],[1,0.5],[1,1]]'],
  ['a repeated key', '[[0,0],[1,0.5],[1,0.5],[2,1]]', '[[0,0],[2,1]]'],
  ['an eased hold', '[[1,0],[1,0.2,"easeInBack"],[1,0.5],[0,1]]', '[[1,0],[1,0.5],[0,1]]'],
  ['an easing on a line', '[[0,0],[1,0.5,"easeInQuad"],[2,1]]'],
  ['a step on a line', '[[0,0],[1,0.5],[2,1,"easeStep"]]'],
  ['unsorted keys', '[[0,0],[1,0.25],[2,0.5],[1,0.25],[4,1]]'],
  ['a constant', '[[1,2,3,0],[1,2,3,0.5,"splineCatmullRom"],[1,2,3,1]]', '[1,2,3]'],
  ['simple points', '[1,2,3]'],
  ['a grey ramp in HSV', '[[0,0,0,1,0],[0.5,0.5,0.5,1,0.5,"lerpHSV"],[1,1,1,1,1,"lerpHSV"]]'],
  ['a fade in HSV', '[[1,0,0,0,0],[1,0,0,0.5,0.5],[1,0,0,1,1,"lerpHSV"]]', '[[1,0,0,0,0],[1,0,0,1,1,"lerpHSV"]]'],
  ['an infinite value', '[[1e999,0],[1e999,0.5],[1e999,1]]'],
])('%s', (_, before, after = before) => {
  expect(optimizePoints(JSON.parse(before))).toEqual(JSON.parse(after));
});

test('keeps the four keys that shape a spline, but not on a rotation, which has none', () => {
  const points = sampled(9, (t) => [0, 64 * t, 0]);
  points[4].push('splineCatmullRom');
  expect(optimizePoints(points, { kind: 'vec3' })).toEqual([0, 2, 3, 4, 5, 8].map((index) => points[index]));
  expect(optimizePoints(points, { kind: 'rotation', tolerance: 0.01 })).toHaveLength(2);
});

test('never joins keys half a turn apart', () => {
  expect(
    optimizePoints(
      sampled(3, (t) => [0, 180 * t, 0]),
      { kind: 'rotation', tolerance: 1 },
    ),
  ).toHaveLength(3);
});

test('joins a baked turn, though spans of middle length do not fit', () => {
  expect(
    optimizePoints(
      sampled(32, (t) => [0, 90 * t, 0]),
      { kind: 'rotation' },
    ),
  ).toHaveLength(2);
});

test('a tolerance of 0 removes only what changes nothing', () => {
  const points = JSON.parse('[[0.1,0],[0.1,0.3],[0.1,0.7],[0.1000001,0.8],[0.1,1]]');
  expect(optimizePoints(points, { tolerance: 0 })).toEqual([points[0], ...points.slice(2)]);
});

test('comes close to the fewest keys on a long curve', () => {
  // A chord over a length h of t^2 is off by h^2 / 4, so 50 chords are needed.
  const parabola = sampled(100_000, (t) => [t * t]);
  expect(optimizePoints(parabola, { tolerance: 1e-4 }).length).toBeLessThanOrEqual(52);
  const zigzag = parabola.map(([, time], i) => [i % 2, time]);
  expect(optimizePoints(zigzag)).toHaveLength(zigzag.length);
});

test('leaves runtime points alone, and never changes or shares its input', () => {
  for (const text of ['[[0,0],["baseCombo",0.5],[0,1]]', '[[0,0],[0,[1,"opMul"],0.5],[0,1]]']) {
    const points = JSON.parse(text);
    expect(optimizePoints(points)).toBe(points);
  }
  const line = Object.freeze(sampled(3, (t) => [t]).map(Object.freeze));
  expect(optimizePoints(line)[0]).not.toBe(line[0]);
  expect(optimizePoints(line, { disabled: true })).toBe(line);
});

test('refuses bad points and wrong arguments', () => {
  expect(thrownBy(() => optimizePoints([[0, 0], [1]]))).toMatchObject({ code: 'wrong-count', path: 'points[1]' });
  expect(() => optimizePoints('name')).toThrow(TypeError);
  for (const settings of [{ tolerance: -1 }, { tolerance: Number.NaN }, { kind: 'vec2' }]) {
    expect(() => optimizePoints([0], settings)).toThrow(RangeError);
  }
});
