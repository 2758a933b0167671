import fc from 'fast-check';
import { mirrorAnimation, reverseAnimation } from 'kinevox/points';
import { expect, test } from 'vitest';
import { thrownBy } from '../../support/errors.js';
import { curves, gapBetween, sampler, WIDTHS } from './curves.js';

// No key lies at these times. Exactly at a jump, which of its sides shows cannot be reversed.
const TIMES = Array.from({ length: 140 }, (_, i) => (i - 5.7) / 128);

test.each(Object.keys(WIDTHS))('a reversed and a mirrored %s show the values of the original', (kind) => {
  fc.assert(
    fc.property(curves(kind, 1, 1), (points) => {
      const text = JSON.stringify(points);
      const [original, reversed, mirrored] = [points, reverseAnimation(points), mirrorAnimation(points)].map((each) =>
        sampler(each, kind),
      );
      const gaps = TIMES.flatMap((time) =>
        [reversed(1 - time), ...(time < 1 ? [mirrored(time / 2), mirrored(1 - time / 2)] : [])].map((values) =>
          gapBetween(values, original(time), kind),
        ),
      );
      expect(Math.max(...gaps)).toBeLessThan(1e-7);
      expect(JSON.stringify(points)).toBe(text);
    }),
    { numRuns: 80 },
  );
});

test.each([
  [
    '[[0,0,"easeInQuad"],[5,0.25,"easeInOutSine"],[9,1,"easeOutBack"]]',
    '[[9,0],[5,0.75,"easeInBack"],[0,1,"easeInOutSine"]]',
  ],
  ['[[0,0],[5,0.75,"easeStep"]]', '[[5,0.25],[0,0.25],[0,1]]'],
  ['[["baseCombo",0,[2,"opMul"]],[1,1]]', '[[1,0],["baseCombo",1,[2,"opMul"]]]'],
  ['[1,2,3]', '[1,2,3]'],
])('reverses %s', (before, after) => {
  expect(JSON.stringify(reverseAnimation(JSON.parse(before)))).toBe(after);
});

test('mirrors with two keys in the middle, and copies a single key', () => {
  const mirrored = mirrorAnimation(JSON.parse('[[0,0],[5,1,"easeInQuad"]]'));
  expect(JSON.stringify(mirrored)).toBe('[[0,0],[5,0.5,"easeInQuad"],[5,0.5],[0,1,"easeOutQuad"]]');
  expect(mirrorAnimation([[1, 3]])).toEqual([[1, 3]]);
});

test.each([
  [mirrorAnimation, '[[0,0],[1,2]]', 'bad-time'],
  [reverseAnimation, '[[0,0],[1,"baseSongLength"]]', 'bad-time'],
  [reverseAnimation, '[[0,0],3]', 'bad-shape'],
  [reverseAnimation, '[]', 'wrong-count'],
])('refuses what it cannot turn round (%#)', (warp, text, code) => {
  expect(thrownBy(() => warp(JSON.parse(text))).code).toBe(code);
});
