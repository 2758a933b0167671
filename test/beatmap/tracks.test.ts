import { readFileSync } from 'node:fs';
import { loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { difference } from '../points/reference.js';
import { animate, assignPath, event, onlyInstance, rounded, STRAIGHT, v2Event, v2Map, v3Map } from './maps.js';
import { randomMap } from './random-map.js';
import { KINDS, ReferenceTracks } from './reference/tracks.js';

const vectors = JSON.parse(readFileSync(new URL('../fixtures/points.json', import.meta.url), 'utf8'));
const RAMP = [
  [0, 0],
  [8, 1],
];

describe.each(vectors.events)('golden events: $name', ({ events, life, samples }) => {
  const type = life === undefined ? 'AnimateTrack' : 'AssignPathAnimation';
  const v3Events = events.map(({ beat, points, ...timing }) =>
    event(beat, type, { track: 'a', dissolve: points, ...timing }),
  );
  const expectSamples = (valueAt, digits, unset) => {
    for (const [beat, values] of samples)
      expect(valueAt(beat)).toEqual(values === null ? unset : expect.closeTo(values[0], digits));
  };
  const valuesOf = (beatmap) => (beat) =>
    (life === undefined
      ? beatmap.trackValue('a', 'dissolve', beat)
      : beatmap.pathValue('a', 'dissolve', beat, life))?.[0];

  test('in v3', () => expectSamples(valuesOf(loadBeatmap(v3Map(v3Events))), 7));

  test.skipIf(events.some((each) => each.repeat))('in v2', () => {
    const v2Events = events.map((e) =>
      v2Event(e.beat, type, { _track: 'a', _dissolve: e.points, _duration: e.duration, _easing: e.easing }),
    );
    expectSamples(valuesOf(loadBeatmap(v2Map(v2Events), { bpm: 133.7 })), 7);
  });

  test('in frames', () => {
    const pinned = animate(0, { time: [life ?? 0] });
    // A wall that has just spawned, since an older one keeps a value that is unset.
    const wallAt = (beat) => ({ colorNotes: [], obstacles: [{ b: beat + 2, customData: { track: 'a' } }] });
    expectSamples(
      (beat) => loadBeatmap(v3Map([pinned, ...v3Events], wallAt(beat)), STRAIGHT).frame(beat).instances[20],
      4,
      1,
    );
  });
});

test('values and paths of every kind equal the reference on random maps', () => {
  for (let seed = 0; seed < 15; seed++) {
    const map = randomMap(seed, 1);
    const beatmap = loadBeatmap(map, STRAIGHT);
    const reference = new ReferenceTracks(map, STRAIGHT.bpm);
    for (const track of beatmap.tracks) {
      for (const { property, isPath } of beatmap.trackProperties(track)) {
        for (const beat of [9.13, 2.71, 6.02, 13.9]) {
          const now = reference.secondsAt(beat);
          const actual = isPath
            ? beatmap.pathValue(track, property, beat, 0.37)
            : beatmap.trackValue(track, property, beat);
          const expected = isPath
            ? reference.path(track, property, now)?.(0.37)
            : reference.value(track, property, now);
          expect(actual?.length).toBe(expected?.length);
          if (expected) expect(difference(KINDS[property], actual, expected)).toBeLessThan(1e-9);
        }
      }
    }
  }
});

describe('events', () => {
  const dissolveAt = (map, beats, options) => {
    const beatmap = loadBeatmap(map, options);
    return rounded(beats.map((beat) => beatmap.trackValue('a', 'dissolve', beat)[0]));
  };

  test('keep the length in seconds that they had when they fired', () => {
    const map = v3Map([animate(0, { duration: 4, dissolve: RAMP })], { bpmEvents: [{ b: 2, m: 240 }] });
    expect(dissolveAt(map, [2, 4, 6], STRAIGHT)).toEqual([4, 6, 8]);
    const _events = [
      { _time: 0, _type: 100, _floatValue: 60 },
      { _time: 2, _type: 100, _floatValue: 120 },
    ];
    const v2 = v2Map([v2Event(0, 'AnimateTrack', { _track: 'a', _duration: 4, _dissolve: RAMP })], { _events });
    expect(dissolveAt(v2, [2, 4, 6])).toEqual([4, 6, 8]);
  });

  test('latch anew in each cycle, but not with a base, nor on the touch of a bounce', () => {
    const valuesWith = (easing, dissolve, beats) =>
      dissolveAt(v3Map([animate(0, { duration: 13, repeat: 1, easing, dissolve })]), beats);
    expect(valuesWith('easeOutElastic', RAMP, [1.01, 3, 13, 16])).toEqual([8, 8, 0, 8]);
    expect(
      valuesWith(
        'easeOutElastic',
        [
          ['baseEnergy', 0],
          [8, 1],
        ],
        [4],
      )[0],
    ).toBeCloseTo(8 - 8 * 2 ** (-40 / 13), 3);
    expect(valuesWith('easeOutBounce', RAMP, [(13 * 6) / 11])).toEqual([5.6]);
  });

  test('start a new cycle on a boundary that decimal beats miss by rounding', () => {
    const dissolve = [
      [0, 0],
      [1, 1],
    ];
    const map = v3Map([animate(9.1, { duration: 0.1, repeat: 9, dissolve })]);
    const beats = [9.2, 9.3, 9.4, 9.5, 9.6, 9.7, 9.8, 9.9];
    const beatmap = loadBeatmap(map, STRAIGHT);
    expect(rounded(beats.map((beat) => beatmap.trackValue('a', 'dissolve', beat)[0]))).toEqual(beats.map(() => 0));
    expect(beats.map((beat) => onlyInstance(map, beat).dissolve)).toEqual(beats.map(() => 0));
  });

  test('round a repeat to even, and are over at once with a negative duration or repeat', () => {
    const at = (fields, beats) => dissolveAt(v3Map([animate(0, { duration: 1, dissolve: RAMP, ...fields })]), beats);
    expect(at({ repeat: 1.5 }, [2.5, 3.5])).toEqual([4, 8]);
    expect(at({ repeat: 2.5 }, [2.5, 3.5])).toEqual([4, 8]);
    expect([...at({ repeat: -1 }, [0]), ...at({ duration: -1 }, [0])]).toEqual([8, 8]);
  });

  test('in v2 set two properties with _position and with _rotation', () => {
    const beatmap = loadBeatmap(
      v2Map([v2Event(1, 'AnimateTrack', { _track: 'a', _duration: 2, _position: [1, 2, 3], _rotation: [0, 180, 0] })]),
    );
    const entry = (property, kind) => ({ property, kind, isPath: false, beats: [1], lastBeat: 3 });
    expect(beatmap.trackProperties('a')).toEqual([
      entry('offsetPosition', 'vec3'),
      entry('position', 'vec3'),
      entry('offsetWorldRotation', 'rotation'),
      entry('rotation', 'rotation'),
    ]);
    expect(beatmap.trackValue('a', 'position', 1)).toEqual([1, 2, 3]);
    expect(rounded(beatmap.trackValue('a', 'offsetWorldRotation', 1))).toEqual([0, 1, 0, 0]);
  });

  test('animate components, where null freezes the value', () => {
    const component = (b, attenuation) =>
      event(b, 'AnimateComponent', { track: 'a', duration: 4, BloomFogEnvironment: { attenuation } });
    const beatmap = loadBeatmap(v3Map([component(0, null), component(1, RAMP), component(2, null)]));
    expect([0, 1.5, 2, 9].map((beat) => beatmap.trackValue('a', 'attenuation', beat))).toEqual([
      undefined,
      [1],
      [2],
      [2],
    ]);
  });

  test('animate the fog through a track', () => {
    const events = [
      v2Event(2, 'AssignFogTrack', { _track: 'fog' }),
      v2Event(0, 'AnimateTrack', { _track: 'fog', _startY: [-5] }),
    ];
    const beatmap = loadBeatmap(v2Map(events));
    expect([beatmap.fogTrack(1), beatmap.fogTrack(2)]).toEqual([undefined, 'fog']);
    expect([beatmap.trackValue('fog', 'startY', 2), beatmap.trackValue('fog', '_startY', 2)]).toEqual([[-5], [-5]]);
  });

  test('of Vivify animate materials, globals, animators and settings', () => {
    const value = (type, points) => ({ duration: 2, properties: [{ id: '_X', type, value: points }] });
    const beatmap = loadBeatmap(
      v3Map([
        event(1, 'SetMaterialProperty', { asset: 'sky.mat', ...value('Float', RAMP), easing: 'easeInQuad' }),
        event(5, 'Blit', { asset: 'sky.mat', ...value('Float', 3) }),
        event(6, 'Blit', { asset: 'sky.mat', ...value('Texture', 'noise.png') }),
        event(1, 'SetGlobalProperty', value('Color', [1, 2, 3, 4])),
        event(1, 'SetAnimatorProperty', { id: 'dancer', ...value('Bool', true) }),
        event(1, 'SetRenderingSettings', { renderSettings: { fogColor: [1, 0, 0, 1], skybox: 'sky.mat' } }),
      ]),
    );
    expect(beatmap.diagnostics).toEqual([]);
    expect([0, 2, 7].map((beat) => beatmap.vivifyValue('sky.mat', '_X', beat))).toEqual([undefined, [2], [3]]);
    expect(beatmap.vivifyValue('global', '_X', 2)).toEqual([1, 2, 3, 4]);
    expect(beatmap.vivifyValue('dancer', '_X', 2)).toEqual([1]);
    expect(beatmap.vivifyValue('renderSettings', 'fogColor', 2)).toEqual([1, 0, 0, 1]);
  });
});

test('beats and seconds convert through BPM changes in any order', () => {
  const beatmap = loadBeatmap(v3Map([], { bpmEvents: [{ b: 8, m: 30 }, { m: 60 }, { b: 4, m: 240 }] }), STRAIGHT);
  expect([-1, 4, 8, 9].map((beat) => beatmap.secondsAt(beat))).toEqual([-1, 4, 5, 7]);
  expect([-1, 4, 5, 7].map((seconds) => beatmap.beatAt(seconds))).toEqual([-1, 4, 8, 9]);
});

test('a value belongs to the caller, and wrong questions are refused', () => {
  const beatmap = loadBeatmap(v3Map([animate(0, { scale: [1, 2, 3] }), assignPath(0, { scale: [1, 2, 3] })]));
  beatmap.trackValue('a', 'scale', 1).fill(0);
  expect(beatmap.trackValue('a', 'scale', Infinity)).toEqual([1, 2, 3]);
  expect([beatmap.trackValue('nobody', 'scale', 1), beatmap.trackProperties('nobody')]).toEqual([undefined, []]);
  expect(() => beatmap.trackValue('a', 'definitePosition', 1)).toThrow(RangeError);
  expect(() => beatmap.pathValue('a', 'time', 1, 0)).toThrow(RangeError);
  expect(() => beatmap.pathValue('a', 'scale', 1, Number.NaN)).toThrow(RangeError);
  expect(() => beatmap.trackValue(1, 'scale', 1)).toThrow(TypeError);
});
