import fc from 'fast-check';
import { Arena, compileCurves, getPointValuesAtTime } from 'kinevox/points';
import { describe, expect, test } from 'vitest';
import { guarded } from '../support/arrays.js';
import { anyCurve, anyTime, around, EASING_NAMES, KINDS } from './arbitraries.js';
import { boundOf, difference, dot, quaternionOf, referenceSample, WIDTHS } from './reference.js';

/** Samples in bulk and holds every sample to the reference. */
function expectBulk(sources, ids, times, bound = boundOf) {
  const out = compileCurves(sources).sample(Uint32Array.from(ids), Float32Array.from(times));
  const bounds = sources.map(({ kind, points }) => bound(kind, points));
  for (const [i, id] of ids.entries()) {
    const { kind, points } = sources[id];
    const expected = referenceSample(kind, points, Math.fround(times[i]));
    const actual = out.subarray(4 * i, 4 * i + 4);
    if (!(difference(kind, actual, expected) <= bounds[id])) expect([...actual], `at ${times[i]}`).toEqual(expected);
  }
}

const expectCurve = (kind, points, times, bound = undefined) =>
  expectBulk(
    [{ kind, points }],
    times.map(() => 0),
    times,
    bound,
  );
const steps = (count) => Array.from({ length: count + 1 }, (_, step) => step / count);

test('random sets agree with the reference', () => {
  const requests = fc.array(fc.tuple(fc.nat(), anyTime), { maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(fc.array(anyCurve, { minLength: 1, maxLength: 6 }), requests, (sources, pairs) => {
      expectBulk(
        sources,
        pairs.map(([id]) => id % sources.length),
        pairs.map(([, time]) => time),
      );
    }),
    { numRuns: 400 },
  );
});

test('one value at a time agrees with the reference', () => {
  fc.assert(
    fc.property(anyCurve, fc.array(anyTime), ({ kind, points }, times) => {
      for (const time of times) {
        const values = getPointValuesAtTime(kind, points, time);
        const actual = kind === 'rotation' ? quaternionOf(values) : values;
        expect(difference(kind, actual, referenceSample(kind, points, time))).toBeLessThan(2e-6);
      }
    }),
    { numRuns: 400 },
  );
});

test('the floats on and next to every key time find the right segment', () => {
  fc.assert(
    fc.property(anyCurve, ({ kind, points }) => {
      // Denormal times make the reference's own fraction round up to 1.
      const times = points.flatMap((key) => around(key[WIDTHS[kind]])).filter((time) => Math.abs(time) !== 2 ** -149);
      expectCurve(kind, points, times);
    }),
    { numRuns: 400 },
  );
});

describe.each(EASING_NAMES)('%s', (easing) => {
  const times = [...steps(4001), ...around(0.5), ...around(1)];

  test('lies within 2e-6 of its formula, or 5e-4 for Circ', () => {
    expectCurve(
      'linear',
      [
        [0, 0],
        [1, 1, easing],
        [1, 2],
      ],
      times,
      () => (easing.endsWith('Circ') ? 5e-4 : 2e-6),
    );
  });

  test('keeps the bound on the widest arc, the widest chord and a full swing over an awkward duration', () => {
    expectCurve(
      'rotation',
      [
        [0, 0, 0, 0],
        [0, 179.9, 0, 1, easing],
      ],
      times,
    );
    expectCurve(
      'rotation',
      [
        [0, 0, 0, 0],
        [36.3, 0, 0, 1, easing],
      ],
      times,
    );
    const [start, end] = [-0.013, 0.977].map(Math.fround);
    expectCurve(
      'linear',
      [
        [-1, start],
        [1, end, easing],
        [0, 2],
      ],
      [...times, ...around(end)],
    );
  });
});

test.each([10, 11, 12, 13, 23, 24, 25, 143, 144, 145, 1727, 1728, 1729])('finds each segment of %i keys', (count) => {
  const points = Array.from({ length: count }, (_, key) => [(key * 37) % 101, key]);
  const times = Array.from({ length: 2 * count + 3 }, (_, half) => half / 2 - 1);
  expectBulk(
    [
      { kind: 'linear', points },
      { kind: 'vec3', points: [[1, 2, 3, 0]] },
    ],
    times.map(() => 0),
    times,
  );
});

test('every length of batch writes just its own samples, on ordinary and arena arrays', () => {
  const arena = new Arena(1 << 22);
  const sources = fc.sample(anyCurve, { numRuns: 13, seed: 5 });
  const allIds = Uint32Array.from({ length: 8200 }, (_, i) => (i * i + 7 * i) % sources.length);
  const allTimes = Float32Array.from(allIds, (_, i) => (i * 0.618) % 1);
  expectBulk(sources, [...allIds], [...allTimes]);
  const expected = compileCurves(sources).sample(allIds, allTimes);
  const curves = compileCurves(sources, { arena });
  for (const count of [...Array(20).keys(), 64, 65, 255, 256, 257, 4095, 4096, 4097, 8200]) {
    for (const [inputs, output] of [[], [arena], [undefined, arena], [arena, arena]]) {
      const ids = guarded(Uint32Array, allIds.subarray(0, count), inputs);
      const times = guarded(Float32Array, allTimes.subarray(0, count), inputs);
      const out = guarded(Float32Array, 4 * count + 3, output);
      expect(curves.sample(ids.array, times.array, out.array)).toBe(out.array);
      expect(expected.subarray(0, 4 * count).findIndex((value, i) => value !== out.array[i])).toBe(-1);
      out.expectIntact(4 * count);
      ids.expectIntact();
      times.expectIntact();
    }
  }
});

describe('exact values', () => {
  const sample = (kind, points, ...times) => [
    ...compileCurves([{ kind, points }]).sample(new Uint32Array(times.length), Float32Array.from(times)),
  ];

  test('held ends and equal keys are their keys to the bit', () => {
    const points = [
      [0.1, 0],
      [1, 0.3, 'easeOutElastic'],
      [1, 0.6, 'easeInOutBack'],
      [0.7, 1],
    ];
    const firsts = sample('linear', points, -Infinity, 0, 0.4, 0.5, 1, Infinity).filter((_, i) => i % 4 === 0);
    expect(firsts).toEqual([0.1, 0.1, 1, 1, 0.7, 0.7].map(Math.fround));
  });

  test('a step arrives at its key and no sooner, however long the wait', () => {
    const points = [
      [0, -1e30],
      [1, 1, 'easeStep'],
      [5, 1],
      [6, 2],
    ];
    const [, before, , after] = around(1);
    expect(sample('linear', points, before, 1, after)).toEqual([0, 0, 0, 0, 1, 0, 0, 0, 5, 0, 0, 0]);
    expect([before, 1].map((time) => getPointValuesAtTime('linear', points, time))).toEqual([[0], [1]]);
  });

  test('keys a few denormals apart still ease', () => {
    const tiny = 2 ** -149;
    expectCurve(
      'linear',
      [
        [0, -tiny],
        [1, 3 * tiny, 'easeOutElastic'],
      ],
      [-tiny, 0, tiny, 2 * tiny, 3 * tiny],
    );
  });

  test('an infinite key holds outside the keys, and spoils no other lane', () => {
    const points = [
      [1, 2, 3, [0, 1, 1, 'opDiv'], 0],
      [4, 4, 5, 1],
    ];
    expect(sample('vec3', points, 0, 0.5, 1)).toEqual([Infinity, 2, 3, 0, Number.NaN, 3, 4, 0, 4, 4, 5, 0]);
    expect(getPointValuesAtTime('vec3', points, 0.5)).toEqual([Number.NaN, 3, 4]);
  });

  test.each(KINDS)('a NaN time gives NaN in the lanes that a %s uses, and leaves its neighbours alone', (kind) => {
    const key = (time) => [...Array(WIDTHS[kind]).fill(time), time, 'easeInSine'];
    const lanes = kind === 'rotation' ? 4 : WIDTHS[kind];
    const nans = [0, 1, 2, 3].map((lane) => (lane < lanes ? Number.NaN : 0));
    for (const points of [[key(0)], steps(20).map(key)]) {
      const good = sample(kind, points, 0.33);
      expect(sample(kind, points, 0.33, Number.NaN, 0.33)).toEqual([...good, ...nans, ...good]);
      expect(getPointValuesAtTime(kind, points, Number.NaN)).toEqual(Array(WIDTHS[kind]).fill(Number.NaN));
    }
  });

  test('rotations have unit length', () => {
    const values = sample(
      'rotation',
      [
        [10, 20, 30, 0],
        [-70, 140, 55, 1, 'easeInOutElastic'],
      ],
      ...steps(50),
    );
    for (let at = 0; at < values.length; at += 4) {
      expect(dot(values.slice(at, at + 4), values.slice(at))).toBeCloseTo(1, 5);
    }
  });
});
