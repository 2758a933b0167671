import { bakeAnimation } from 'kinevox/points';
import { expect, test } from 'vitest';
import { thrownBy } from '../../support/errors.js';
import { gapBetween, sampler } from './curves.js';

const slide = (from, to) => ({ position: JSON.parse(`[[0,0,0,${from}],[0,0,9,${to}]]`) });
function timesOf(animation, settings, domain) {
  const times = [];
  bakeAnimation(animation, ({ time }) => times.push(time), settings, domain);
  return times;
}

test('applies the callback, and reduces what stands still to simple points', () => {
  const baked = bakeAnimation(slide(0, 1), (point) => {
    point.position[1] += 2;
    point.scale = [3, 3, 3];
  });
  expect(JSON.stringify(baked)).toBe('{"position":[[0,2,0,0],[0,2,9,1]],"rotation":[0,0,0],"scale":[3,3,3]}');
});

test('samples at exact steps over the domain, rounded outward', () => {
  expect(timesOf(slide(0, 1))).toEqual(Array.from({ length: 32 }, (_, step) => step / 31));
  expect(timesOf(slide(-0.1, 0.6), { bakeSampleFrequency: 5 })).toEqual([-0.25, 0, 0.25, 0.5, 0.75]);
  expect(timesOf(slide(0, 1), { bakeSampleFrequency: 101 }, { min: 0.07, max: 0.07 })).toEqual([0.07]);
  expect(timesOf({})).toEqual([0]);
});

test('a baked rotation follows the original at every sample', () => {
  const rotation = JSON.parse('[[0,100,0,0],[80,200,30,0.5,"easeOutBack"],[120,300,0,1]]');
  const [original, baked] = [rotation, bakeAnimation({ rotation }).rotation].map((each) => sampler(each, 'rotation'));
  for (const time of timesOf({ rotation })) {
    expect(gapBetween(original(time), baked(time), 'rotation')).toBeLessThan(0.0011);
  }
});

test('passes the settings to the optimizer', () => {
  expect(bakeAnimation(slide(0, 1), undefined, { optimizeSettings: { disabled: true } }).scale).toHaveLength(32);
});

test('evaluates modifiers, and refuses bases and endless work', () => {
  expect(bakeAnimation({ scale: [1, 2, 3, [2, 2, 2, 'opMul']] }).scale).toEqual([2, 4, 6]);
  const withBase = () => bakeAnimation({ position: ['baseHeadPosition'] });
  expect(thrownBy(withBase)).toMatchObject({ code: 'runtime-points', path: 'position' });
  expect(() => bakeAnimation(slide(0, 1e9))).toThrow(RangeError);
  expect(() => bakeAnimation({}, undefined, { bakeSampleFrequency: 1 })).toThrow(RangeError);
  expect(() => bakeAnimation({}, {})).toThrow(TypeError);
});

test.each([1, 10, 25, 30, 90, 170])('a plain turn by %d degrees bakes back to its two keys', (yaw) => {
  const rotation = JSON.parse(`[[0,0,0,0],[20,${yaw},0,1]]`);
  expect(bakeAnimation({ rotation }).rotation).toEqual(rotation);
});

test('a rotation that holds becomes simple points', () => {
  expect(bakeAnimation({ rotation: JSON.parse('[[10,20,30,0],[10,20,30,1]]') }).rotation).toEqual([10, 20, 30]);
});

test.each([
  [[0, Number.NaN, 0], RangeError],
  [[0, 0], RangeError],
  [null, TypeError],
])('refuses the sample %j from the callback, and names it', (scale, type) => {
  const bake = () => bakeAnimation({}, (point) => Object.assign(point, { scale }));
  expect(bake).toThrow(type);
  expect(bake).toThrow('the scale at time 0');
});

test.each([0.002, 0.01, 0.03, 0.05])(
  'an even turn, which the game would pace unevenly, stays within %d',
  (tolerance) => {
    const even = bakeAnimation(
      {},
      (point) => Object.assign(point, { rotation: [0, 35 * point.time, 0] }),
      { optimizeSettings: { tolerance } },
      { min: 0, max: 1 },
    );
    const baked = sampler(even.rotation, 'rotation');
    expect(even.rotation.length).toBeLessThan(10);
    for (let step = 0; step <= 31; step++) {
      const exact = sampler([0, (35 * step) / 31, 0], 'rotation')(0);
      expect(gapBetween(exact, baked(step / 31), 'rotation')).toBeLessThan(tolerance);
    }
  },
);
