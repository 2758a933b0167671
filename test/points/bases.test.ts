import { Arena, compileCurves, getPointValuesAtTime } from 'kinevox/points';
import { describe, expect, test } from 'vitest';
import { baseWidths } from '../../bindings/points/base-names.js';
import { difference, referenceSample } from './reference.js';

const curveOf = (kind, points, options = undefined) => compileCurves([{ kind, points }], options);
const valuesOf = (curves) => [...curves.sampleAll(0)];

test('there are 40 bases, zero until set but for the multiplier', () => {
  const widths = [...baseWidths()];
  expect([1, 3, 4].map((width) => widths.filter((base) => base[1] === width).length)).toEqual([14, 15, 11]);
  for (const [name, width] of widths) {
    const kind = { 1: 'linear', 3: 'vec3', 4: 'vec4' }[width];
    const first = name === 'baseMultiplier' ? 1 : 0;
    expect(getPointValuesAtTime(kind, [name], 0)).toEqual([first, 0, 0, 0].slice(0, width));
    expect(valuesOf(curveOf(kind, [name]))).toEqual([first, 0, 0, 0]);
  }
});

test('a changed base reaches every segment that it touches, in place', () => {
  const keysWith = (kind, middle) => {
    const key = (value, ...rest) => [...Array(kind === 'vec4' ? 4 : 3).fill(value), ...rest];
    const flags = ['splineCatmullRom', 'lerpHSV'];
    const tail = Array.from({ length: 12 }, (_, i) => key(i % 3, 2 + i, ...flags));
    return [
      key(0, 0),
      key(1, 0.25, ...flags),
      [...middle, 0.5, ...flags, 'easeOutQuad'],
      key(2, 1, 'easeStep'),
      ...tail,
    ];
  };
  const bases = { vec3: 'baseHeadPosition', rotation: 'baseLeftHandPosition', vec4: 'baseNote0Color' };
  const kinds = Object.keys(bases);
  const arena = new Arena(1 << 16);
  const sources = kinds.map((kind) => ({ kind, points: keysWith(kind, [bases[kind]]) }));
  const curves = compileCurves([...sources, ...sources], { arena });
  const { used } = arena;
  for (const numbers of [
    [1, 1, 1, 1],
    [90, 2, 30, 0.5],
    [0, 0, 0, 0],
    [3, 9, 1, 2],
  ]) {
    const values = (kind) => numbers.slice(0, kind === 'vec4' ? 4 : 3);
    for (const kind of kinds) curves.setBase(bases[kind], values(kind));
    for (const time of [0.125, 0.375, 0.5, 0.75, 1, 1.5, 7.5]) {
      const out = curves.sampleAll(time);
      for (const [id, kind] of [...kinds, ...kinds].entries()) {
        const expected = referenceSample(kind, keysWith(kind, values(kind)), time);
        expect(difference(kind, out.subarray(4 * id), expected)).toBeLessThan(1e-4);
      }
    }
  }
  expect(arena.used).toBe(used);
});

test('a base in the place of the time is read once', () => {
  const points = [
    [0, 0],
    [8, 'baseSongLength'],
  ];
  const bases = { baseSongLength: [4] };
  const curves = curveOf('linear', points, { bases });
  curves.setBase('baseSongLength', [100]);
  expect(curves.sampleAll(1)[0]).toBe(2);
  expect(getPointValuesAtTime('linear', points, 1, { bases })).toEqual([2]);
});

test('a rotation base reads as the game reports it', () => {
  const read = (angles) =>
    getPointValuesAtTime('vec3', ['baseHeadRotation'], 0, { bases: { baseHeadRotation: angles } });
  expect(read([-10, 370, 0.1])).toEqual([350, 10, 0.1]);
  expect(read([100, 0, 0])).toEqual([80, 180, 180]);
});

describe('smoothing', () => {
  test('equals its source until the first advance, then closes in frame by frame', () => {
    const curves = curveOf('vec3', ['baseEnergy.s2', 'baseEnergy.s0_5', 'baseEnergy']);
    curves.setBase('baseEnergy', [8]);
    expect(valuesOf(curves)).toEqual([8, 8, 8, 0]);
    curves.advance(0.25);
    curves.setBase('baseEnergy', [0]);
    expect(valuesOf(curves)).toEqual([8, 8, 0, 0]);
    curves.advance(0.25);
    expect(valuesOf(curves)).toEqual([4, 7, 0, 0]);
    curves.advance(1);
    expect(valuesOf(curves)).toEqual([0, 3.5, 0, 0]);
  });

  test('moves once a frame however many keys read it, and chains from left to right', () => {
    const curves = curveOf('vec3', ['baseCombo.s1', 'baseCombo.s1', 'baseCombo.s1.s1']);
    curves.advance(0);
    curves.setBase('baseCombo', [8]);
    curves.advance(0.5);
    expect(valuesOf(curves)).toEqual([4, 4, 2, 0]);
  });

  test('turns a rotation the short way, but blends plain numbers after a swizzle', () => {
    const curves = curveOf('vec4', ['baseHeadRotation.s1', 'baseHeadRotation.y.s1']);
    curves.advance(0);
    curves.setBase('baseHeadRotation', [0, 300, 0]);
    curves.advance(0.5);
    expect(valuesOf(curves)).toEqual([0, 330, 0, 150]);
  });

  test('recovers from a base that was not a number', () => {
    const curves = curveOf('linear', ['baseCombo.s1']);
    curves.setBase('baseCombo', [Number.NaN]);
    curves.advance(0.5);
    curves.setBase('baseCombo', [3]);
    curves.advance(0.5);
    expect(valuesOf(curves)).toEqual([3, 0, 0, 0]);
  });
});

test.each([
  ['setBase', [7, [1]], TypeError, 'name must be a string'],
  ['setBase', ['baseCombo.x', [1]], RangeError, 'a base without suffixes'],
  ['setBase', ['baseCombo', 1], TypeError, 'the values of baseCombo must be an array'],
  ['setBase', ['baseCombo', null], TypeError, 'the values of baseCombo must be an array'],
  ['setBase', ['baseCombo', [1, 2]], RangeError, 'the length of baseCombo must be 1'],
  ['setBase', ['baseCombo', ['1']], TypeError, 'each value of baseCombo must be a number'],
  ['advance', [-1], RangeError, 'seconds must be finite and at least 0'],
  ['advance', [Number.NaN], RangeError, 'seconds must be finite'],
])('%s refuses %j and changes nothing', (method, args, Type, message) => {
  const curves = curveOf('linear', ['baseCombo.s1'], { bases: { baseCombo: Float32Array.of(5) } });
  expect(() => curves[method](...args)).toThrow(Type);
  expect(() => curves[method](...args)).toThrow(message);
  expect(valuesOf(curves)).toEqual([5, 0, 0, 0]);
});
