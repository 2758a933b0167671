import fc from 'fast-check';
import { Arena, Curves, compileTracks } from 'kinevox/animation';
import { describe, expect, test } from 'vitest';
import { around } from '../../points/arbitraries.js';
import { guarded } from '../../support/arrays.js';
import { hasCorpus, listCorpus } from '../../support/corpus.js';
import { thrownBy } from '../../support/errors.js';
import { anyTrack, anyTrackTime, corpusTracks, requestsFor, track } from './inputs.js';
import { gap, magnitudeOf, sampleTrack } from './reference.js';

function expectReference(tracks, ids, times, out = compileTracks(tracks).sample(ids, times)) {
  for (const [i, id] of ids.entries()) {
    const actual = out.subarray(4 * i, 4 * i + 4);
    const expected = sampleTrack(tracks[id], times[i]);
    if (gap(actual, expected) <= 1e-5 * magnitudeOf(tracks[id], times[i])) continue;
    expect([...actual], `track ${id} at ${times[i]}`).toEqual(expected);
  }
}

const at = (source, time) => [...compileTracks([source]).sampleAll(time)];
const near = (values) => values.map((value) => expect.closeTo(value, 6));
const yaw = (degrees) => [0, Math.sin((degrees * Math.PI) / 360), 0, Math.cos((degrees * Math.PI) / 360)];
const negated = (q) => q.map((value) => -value);
const ZERO = [0, 0, 0, 0];

test('random tracks agree with the reference, in ordinary and arena arrays', () => {
  const arena = new Arena(1 << 20);
  const requests = fc.array(fc.tuple(fc.nat(), anyTrackTime), { maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(
      fc.array(anyTrack, { minLength: 1, maxLength: 6 }),
      requests,
      fc.boolean(),
      (tracks, pairs, inArena) => {
        arena.reset();
        const home = inArena ? arena : undefined;
        const ids = Uint32Array.from(pairs, ([id]) => id % tracks.length);
        const times = Float32Array.from(pairs, ([, time]) => time);
        const out = guarded(Float32Array, 4 * pairs.length, home);
        const curves = compileTracks(tracks, { arena: home });
        curves.sample(guarded(Uint32Array, ids, home).array, guarded(Float32Array, times, home).array, out.array);
        out.expectIntact();
        expectReference(tracks, ids, times, out.array);
      },
    ),
    { numRuns: 150 },
  );
});

test('the floats on and next to every key time find the right segment', () => {
  fc.assert(
    fc.property(anyTrack, (source) => {
      const times = Float32Array.from([-Infinity, ...[...source.times].flatMap(around), Infinity]);
      expectReference([source], new Uint32Array(times.length), times);
    }),
    { numRuns: 150 },
  );
});

test("a key's time gives its numbers exactly", () => {
  const cubic = (value) => [3, value, -7];
  for (const interpolation of ['LINEAR', 'STEP', 'CUBICSPLINE']) {
    const values = [1e6, 0.1, -3.3, 1e-3];
    const source = track(
      'linear',
      [0, 0.1, 0.7, 1.3],
      interpolation[0] === 'C' ? values.map(cubic) : values,
      interpolation,
    );
    expect([...source.times].map((time) => at(source, time)[0])).toEqual(values.map(Math.fround));
  }
});

test('a track of 2,000 keys is searched through its inner nodes', () => {
  const times = Array.from({ length: 2000 }, (_, key) => key / 30);
  const values = times.map((time) => [Math.cos(time), Math.sin(9 * time), Math.cos(time)]);
  const tracks = [track('vec3', times, values), track('linear', times, values, 'CUBICSPLINE')];
  const sampled = Float32Array.from({ length: 600 }, (_, i) => i / 8.9);
  expectReference(
    tracks,
    Uint32Array.from(sampled.keys(), (i) => i % 2),
    sampled,
  );
});

test('a spline that swings far past its keys keeps its error within 1e-5 of that swing', () => {
  const swing = track('linear', [5000, 9000], [0, 0.3, 1, 1, -0.2, 0], 'CUBICSPLINE');
  const times = Float32Array.from({ length: 400 }, (_, i) => 5000 + 10.01 * i);
  const out = compileTracks([swing]).sample(new Uint32Array(400), times);
  const expected = Array.from(times, (time) => sampleTrack(swing, time)[0]);
  const errors = expected.map((value, i) => Math.abs(out[4 * i] - value));
  expect(Math.max(...errors)).toBeLessThan(1e-5 * Math.max(...expected));
});

test('a single key holds at all times, and a NaN time gives NaN in the lanes in use', () => {
  for (const time of [-Infinity, 0, 5, Infinity]) {
    expect(at(track('vec3', [5], [1, 2, 3]), time)).toEqual([1, 2, 3, 0]);
    expect(at(track('linear', [5], [9, 4, 9], 'CUBICSPLINE'), time)).toEqual([4, 0, 0, 0]);
  }
  expect(at(track('vec3', [0, 1], [1, 2, 3, 4, 5, 6]), NaN)).toEqual([NaN, NaN, NaN, 0]);
});

test('at a repeated time the last of those keys applies', () => {
  const jump = track('linear', [0, 1, 1, 1, 2], [0, 4, 100, 10, 20]);
  expect([0.5, 1, 1.5].map((time) => at(jump, time)[0])).toEqual([2, 10, 15]);
});

describe('quaternions', () => {
  test.each([1e-4, 1, 35, 90, 179.9])('turn by %d degrees at an even pace', (degrees) => {
    const turn = track('quaternion', [0, 1], [yaw(0), yaw(degrees)]);
    for (const s of [0.1, 0.25, 0.8]) expect(at(turn, s)).toEqual(near(yaw(degrees * s)));
  });

  test('take the short way, and arrive with the sign of the key', () => {
    const turn = track('quaternion', [0, 1, 2], [yaw(0), yaw(270), yaw(270)]);
    expect(at(turn, 0.5)).toEqual(near(yaw(-45)));
    expect(at(turn, 1)).toEqual(near(yaw(270)));
    expect(at(track('quaternion', [0, 1], [yaw(40), negated(yaw(40))]), 0.5)).toEqual(near(yaw(40)));
  });

  test('are normalised, however long they are written', () => {
    for (const scale of [1e-5, 0.99, 1e17]) {
      const [from, to] = [yaw(0), yaw(90)].map((q) => q.map((value) => value * scale));
      expect(at(track('quaternion', [0, 1], [from, to], 'STEP'), 1)).toEqual(near(yaw(90)));
      expect(at(track('quaternion', [0, 1], [from, yaw(90)]), 0.25)).toEqual(near(yaw(22.5)));
      const cubic = track('quaternion', [0, 1], [ZERO, from, ZERO, ZERO, to, ZERO], 'CUBICSPLINE');
      expect(at(cubic, 0.5)).toEqual(near(yaw(45)));
    }
    const wild = track('quaternion', [0, 1e17], [ZERO, yaw(0), [1e17, 0, 0, 0], ZERO, yaw(0), ZERO], 'CUBICSPLINE');
    expect(at(wild, 5e16)).toEqual(near([1, 0, 0, 0]));
  });

  test('that differ by less than a float can show stay put', () => {
    expect(
      at(
        track(
          'quaternion',
          [0, 1],
          [
            [0, 0, 0, 1e9],
            [1e-44, 0, 0, 1e9],
          ],
        ),
        0.5,
      ),
    ).toEqual([0, 0, 0, 1]);
  });

  test.each([10, 0.1, 1e-3])('on a cubic to the negative of a key %d degrees on stay accurate near zero', (degrees) => {
    const to = negated(yaw(70 + degrees));
    const flip = track('quaternion', [0.1, 0.8], [ZERO, yaw(70), ZERO, ZERO, to, ZERO], 'CUBICSPLINE');
    const times = Float32Array.from({ length: 201 }, (_, i) => 0.45 + 0.35 * (i / 100 - 1) ** 5);
    expectReference([flip], new Uint32Array(times.length), times);
  });

  test('on a cubic through zero give the rotation before it', () => {
    const flip = track('quaternion', [0, 1], [ZERO, yaw(70), ZERO, ZERO, negated(yaw(70)), ZERO], 'CUBICSPLINE');
    expect(at(flip, 0.5)).toEqual(near(yaw(70)));
  });
});

test('tracks that share their arrays share their keys, unless they read them differently', () => {
  const source = track('vec4', [0, 1], [0, 0, 0, 2, 0, 2, 0, 0]);
  const bytesOf = (tracks) => {
    const arena = new Arena(1 << 16);
    compileTracks(tracks, { arena });
    return arena.used;
  };
  expect(bytesOf([source, { ...source }]) - bytesOf([source])).toBe(48);
  const others = [
    {},
    { kind: 'quaternion' },
    {},
    { interpolation: 'STEP' },
    {},
    { times: Float32Array.of(0, 2) },
    {},
    {},
  ];
  const tracks = others.map((fields) => ({ ...source, ...fields }));
  expectReference(tracks, ...requestsFor(tracks));
});

test('the result is a Curves that no longer reads its arrays, and ends with its arena', () => {
  const arena = new Arena(1 << 16);
  const source = track('linear', [0, 2], [0, 8]);
  const curves = compileTracks([source], { arena });
  source.values.fill(NaN);
  expect(curves).toBeInstanceOf(Curves);
  expect([curves.count, curves.sampleAll(0.5)[0], compileTracks([]).count]).toEqual([1, 2, 0]);
  arena.reset();
  expect(thrownBy(() => curves.sampleAll(0)).code).toBe('arena-reset');
});

describe('bad input', () => {
  const good = track('linear', [0], [1]);
  const cubicRotation = (value) =>
    track('quaternion', [0, 1], [ZERO, yaw(0), ZERO, yaw(0), value, yaw(0)], 'CUBICSPLINE');

  test.each([
    [track('linear', [], []), 'no-keys', 'times', 'track 1: times is empty'],
    [
      track('linear', [0, 2, 1], [0, 0, 0]),
      'bad-time',
      'times[2]',
      'track 1, key 2: times must not fall, got 1 after 2',
    ],
    [track('linear', [NaN], [0]), 'bad-time', 'times[0]', /track 1, key 0: the time .* got NaN/],
    [track('linear', [0, Infinity], [0, 0]), 'bad-time', 'times[1]', /track 1, key 1: the time .* got Infinity/],
    [track('vec3', [0, 1], [1, 2, 3, 4]), 'wrong-count', 'values', /6 numbers for 2 keys, got 4$/],
    [
      track('linear', [0, 1], [1, 2], 'CUBICSPLINE'),
      'wrong-count',
      'values',
      '6 numbers for 2 keys with their tangents',
    ],
    [track('linear', [0, 1], [1, 2, 3, 4, 5, 6]), 'wrong-count', 'values', "fits the interpolation 'CUBICSPLINE'"],
    [track('vec3', [0, 1], [1, 2, 3, 4, NaN, 6]), 'bad-value', 'values[4]', /track 1, key 1: .* got NaN/],
    [
      track('linear', [0, 1], [1, 2, 3e38, 4, 5, 6], 'CUBICSPLINE'),
      'bad-value',
      'values[2]',
      'key 0: each number must be from -1e18 to 1e18',
    ],
    [
      track('quaternion', [0, 1], [yaw(0), ZERO]),
      'zero-quaternion',
      'values[4]',
      'track 1, key 1: the quaternion is zero',
    ],
    [cubicRotation(ZERO), 'zero-quaternion', 'values[16]', 'track 1, key 1'],
  ])('case %# names the track and the key, and leaves the arena alone', (bad, code, field, message) => {
    const arena = new Arena(1 << 16);
    const error = thrownBy(() => compileTracks([good, bad], { arena }));
    expect(error).toMatchObject({ name: 'KinevoxError', code, index: 1, path: `tracks[1].${field}` });
    expect(error.message).toMatch(message);
    expect(arena.used).toBe(0);
  });

  test.each([
    [[good], TypeError, 'tracks must be an array'],
    [[[good, null]], TypeError, 'tracks[1] must be an object'],
    [[[{ ...good, kind: 'rotation' }]], RangeError, 'tracks[0].kind must be one of'],
    [[[{ ...good, times: [0] }]], TypeError, 'tracks[0].times must be a Float32Array, got Array'],
    [[[{ ...good, values: Int16Array.of(1) }]], TypeError, 'tracks[0].values must be a Float32Array, got Int16Array'],
    [[[{ ...good, interpolation: 'linear' }]], RangeError, 'tracks[0].interpolation must be one of "LINEAR"'],
    [[[good], null], TypeError, 'options must be an object'],
    [[[good], { arena: {} }], TypeError, 'arena must be an Arena'],
  ])('wrong arguments %# are named', (args, Type, message) => {
    const error = thrownBy(() => compileTracks(...args));
    expect(error).toBeInstanceOf(Type);
    expect(error.message).toContain(message);
  });

  test('more tracks or keys than the limits are refused before they are compiled', () => {
    expect(thrownBy(() => compileTracks(Array(16_000_001)))).toMatchObject({ code: 'too-large' });
    const long = { kind: 'linear', times: new Float32Array(4_000_001), values: new Float32Array(4_000_001) };
    expect(thrownBy(() => compileTracks([long]))).toMatchObject({ code: 'too-large', path: 'tracks[0].times' });
    const many = Array.from({ length: 6 }, () => ({
      ...long,
      times: long.times.subarray(1),
      values: long.values.subarray(1),
    }));
    expect(thrownBy(() => compileTracks(many))).toMatchObject({ code: 'too-large', index: 4 });
  });
});

describe.runIf(hasCorpus)('real files', () => {
  test.each(listCorpus('gltf', '.gltf'))('every channel of %s agrees with the reference', async (name) => {
    const tracks = await corpusTracks(name);
    expect(tracks.length).toBeGreaterThan(0);
    expectReference(tracks, ...requestsFor(tracks));
  });
});
