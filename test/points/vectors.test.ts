import { readFileSync } from 'node:fs';
import { compileCurves, getPointValuesAtTime, KinevoxError } from 'kinevox/points';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import { difference, quaternionOf } from './reference.js';

const { cases, invalid } = JSON.parse(readFileSync('test/fixtures/points.json', 'utf8'));

function expectSample({ kind, tolerance = 1e-5 }, actual, expected, time) {
  const scaled = (values) => Array.from(values, (value, lane) => value / Math.max(1, Math.abs(expected[lane] ?? 0)));
  expect(difference(kind, scaled(actual), scaled(expected)), `at ${time}`).toBeLessThanOrEqual(tolerance);
}

describe.each(cases)('$name', (vector) => {
  const { kind, points, bases = {}, samples } = vector;

  test('one value at a time', () => {
    for (const [time, expected] of samples) {
      const values = getPointValuesAtTime(kind, points, time, { bases });
      expectSample(vector, kind === 'rotation' ? quaternionOf(values) : values, expected, time);
    }
  });

  test('in bulk', () => {
    const curves = compileCurves([{ kind, points }]);
    for (const name in bases) curves.setBase(name, bases[name]);
    const times = Float32Array.from(samples, ([time]) => time);
    const out = curves.sample(new Uint32Array(samples.length), times);
    for (const [i, [time, expected]] of samples.entries()) {
      expectSample(vector, out.subarray(4 * i, 4 * i + 4), expected, time);
    }
  });
});

test.each(invalid)('refuses $name on both paths', ({ kind, points, code }) => {
  const single = thrownBy(() => getPointValuesAtTime(kind, points, 0));
  const bulk = thrownBy(() =>
    compileCurves([
      { kind: 'linear', points: [1] },
      { kind, points },
    ]),
  );
  for (const error of [single, bulk]) {
    expect(error).toBeInstanceOf(KinevoxError);
    expect(error.code).toBe(code);
    expect(error.message).toMatch(/expected .*, got /);
  }
  expect(bulk).toMatchObject({ index: 1, path: `curves[1].${single.path}`, message: `curve 1, ${single.message}` });
});
