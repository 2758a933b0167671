import fc from 'fast-check';
import { Arena, INSTANCE_FLOATS, loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { Image } from '../../bindings/core/image.js';
import { detached, guarded, shared } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';
import { animate, assignPath, onlyInstance, SONG, STRAIGHT, v3Map } from './maps.js';
import { LAST_BEAT, randomMap, randomV4Map } from './random-map.js';
import { COLORS, frameError, ReferenceFrames, vectorError } from './reference/frames.js';

const TOLERANCE = 2e-4;
const OPTIONS = { ...SONG, colors: COLORS };
const BEATS = [7.31, 0.57, 3.77, 5.19, 9.41, 11.93];

function expectReferenceFrames(map, beats = BEATS, more = {}) {
  const beatmap = loadBeatmap(map, { ...OPTIONS, ...more });
  const reference = new ReferenceFrames(map, { ...SONG, ...more });
  if (more.head) beatmap.setBase('baseHeadPosition', more.head);
  for (const beat of beats) {
    const frame = beatmap.frame(beat);
    expect(frameError(frame, reference.frame(beat))).toBeLessThan(TOLERANCE);
    for (const arc of frame.objects.filter((index) => beatmap.objects[index].type === 'arc')) {
      expect(vectorError(beatmap.arcCurve(arc, beat), reference.arcCurve(arc, beat))).toBeLessThan(TOLERANCE);
    }
  }
  return beatmap;
}

describe.each(['straight', 'game'])('%s frames equal the reference', (placement) => {
  const play = fc.record({
    leftHanded: fc.boolean(),
    playerHeight: fc.constantFrom(1.8, 1.2, 2),
    head: fc.constantFrom(undefined, [0.31, 1.52, -0.43], [-1.1, 0.9, 0.27]),
  });

  test.each([
    ['modcharts', randomMap, 25],
    ['v4 maps with NJS events', randomV4Map, 12],
  ])('on random %s, at beats in any order', (_, mapOf, numRuns) => {
    const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 50 }), play, (seed, count, options) => {
      expectReferenceFrames(mapOf(seed, count), BEATS, { ...options, placement });
    });
    fc.assert(property, { numRuns });
  });

  test('for every length of a run, across runs and blocks', () => {
    const map = randomMap(5, 800, 1);
    // It would take the notes away.
    for (const { d } of map.customData.customEvents) delete d.time;
    for (const count of [1, 2, 3, 4, 5, 6, 7, 8, 63, 64, 65, 66, 131, 257]) {
      const colorNotes = map.colorNotes.slice(0, count).map((note, i) => ({ ...note, b: 7.2 + i / 2300 }));
      const { version, customData } = map;
      const beatmap = expectReferenceFrames({ version, colorNotes, customData }, [7.31], {
        placement,
        head: count % 2 ? [0.2, 1.6, 0.4] : undefined,
      });
      expect(beatmap.frame(7.31).count).toBe(count);
    }
  });
});

describe('frames equal the reference', () => {
  test('with a track for every object, more than one queue of channels holds', () => {
    const tracks = Array.from({ length: 600 }, (_, i) => `t${i}`);
    const colorNotes = tracks.map((track, i) => ({ b: 7 + i / 1000, customData: { track } }));
    const events = tracks.map((track, i) =>
      animate(i / 100, {
        track,
        duration: 8,
        dissolve: [
          [0, 0],
          [i, 1],
        ],
      }),
    );
    expectReferenceFrames(v3Map(events, { colorNotes }), [7.31], STRAIGHT);
  });

  test('with an object on very many blending paths', () => {
    const track = Array.from({ length: 300 }, (_, i) => `t${i}`);
    const colorNotes = Array.from({ length: 70 }, (_, i) => ({ b: 7 + i / 100, customData: { track } }));
    const path = (x) => ({
      track,
      duration: 9,
      offsetPosition: [
        [0, 0, 0, 0],
        [x, 0.01, 0, 1],
      ],
    });
    expectReferenceFrames(v3Map([assignPath(0, path(0.02)), assignPath(1, path(-0.03))], { colorNotes }), [7.31]);
  });

  test('late in a long song, where a 32-bit beat has no digits to spare', () => {
    const late = 3_000_000;
    const colorNotes = [
      {
        b: late + 0.123,
        customData: {
          track: 'a',
          animation: {
            dissolve: [
              [0, 0],
              [1, 1],
            ],
          },
        },
      },
    ];
    const events = [
      animate(late, {
        duration: 0.3,
        dissolveArrow: [
          [0, 0],
          [1, 1],
        ],
      }),
    ];
    expectReferenceFrames(v3Map(events, { colorNotes }), [late + 0.0456]);
  });
});

describe('live objects', () => {
  test('are those from their spawn up to, but not at, their end', () => {
    const walls = fc.array(fc.record({ b: fc.nat(40), d: fc.oneof(fc.integer({ min: -6, max: 3 }), fc.nat(100)) }), {
      size: 'large',
    });
    const property = fc.property(walls, (obstacles) => {
      const beatmap = loadBeatmap({ version: '3.0.0', obstacles }, STRAIGHT);
      let most = 0;
      for (let beat = -3; beat < 145; beat++) {
        const live = [...obstacles.keys()].filter(
          (i) => obstacles[i].b - 2 <= beat && beat < obstacles[i].b + obstacles[i].d + 2,
        );
        expect(beatmap.frame(beat).objects.sort().join()).toBe(live.join());
        most = Math.max(most, live.length);
      }
      expect(beatmap.maxLiveObjects).toBe(most);
    });
    fc.assert(property, { numRuns: 25 });
  });

  test('are none at infinite beats, and in an empty map', () => {
    const beatmap = loadBeatmap(v3Map(), SONG);
    expect([beatmap.frame(Infinity).count, beatmap.frame(-Infinity).count]).toEqual([0, 0]);
    const empty = { count: 0, objects: new Uint32Array(), instances: new Float32Array() };
    expect(loadBeatmap({ version: '3.0.0' }, SONG).frame(0)).toEqual(empty);
  });
});

describe('out', () => {
  // More instances than pass through the staging window at once.
  const map = randomMap(9, 2000);
  const beat = LAST_BEAT / 2;
  const options = SONG;
  const plain = () => loadBeatmap(map, options);

  test('gets the same instances wherever it and the beatmap live, and nothing past them', () => {
    const expected = plain().frame(beat);
    expect(expected.count).toBeGreaterThan(1000);
    const [arena, other] = [new Arena(2 ** 24), new Arena(2 ** 20)];
    for (const beatmap of [plain(), loadBeatmap(map, { ...options, arena })]) {
      for (const place of [undefined, arena, other]) {
        const out = guarded(Float32Array, expected.instances.length + 50, place);
        const { count, objects, instances } = beatmap.frame(beat, out.array);
        expect([count, instances.buffer === out.array.buffer, instances.byteOffset]).toEqual([
          expected.count,
          true,
          out.array.byteOffset,
        ]);
        expect(objects.join()).toBe(expected.objects.join());
        expect(instances.length).toBe(expected.instances.length);
        expect(instances.findIndex((value, i) => value !== expected.instances[i])).toBe(-1);
        out.expectIntact(instances.length);
      }
    }
  });

  test('may be shared', () => {
    const beatmap = loadBeatmap(v3Map(), SONG);
    const { instances } = beatmap.frame(10, shared(Float32Array, Array(INSTANCE_FLOATS).fill(0)));
    expect([...instances]).toEqual([...beatmap.frame(10).instances]);
  });

  test('is refused untouched when it is too small, and the next frame is sound', () => {
    const beatmap = plain();
    const expected = beatmap.frame(beat);
    const out = guarded(Float32Array, 3 * INSTANCE_FLOATS + 1);
    const error = thrownBy(() => beatmap.frame(beat + 1, out.array));
    expect(error).toBeInstanceOf(RangeError);
    expect(error).toMatchObject({ code: 'out-too-small', index: 3 });
    out.expectIntact(0);
    expect(beatmap.frame(beat).instances.join()).toBe(expected.instances.join());
  });

  test('must be a live Float32Array', () => {
    const beatmap = loadBeatmap(v3Map(), SONG);
    for (const out of [new Float64Array(24), [], detached(Float32Array)])
      expect(() => beatmap.frame(10, out)).toThrow(TypeError);
  });

  test('keeps its objects while another one is written', () => {
    const beatmap = plain();
    const [first, second] = [0, 1].map(() => new Float32Array(beatmap.maxLiveObjects * INSTANCE_FLOATS));
    const { objects } = beatmap.frame(beat, first);
    beatmap.frame(1, second);
    expect(objects.join()).toBe(beatmap.frame(beat).objects.join());
  });

  test('left out, the result belongs to the caller', () => {
    const beatmap = plain();
    const first = beatmap.frame(beat);
    const copy = [first.objects.join(), first.instances.join()];
    beatmap.frame(1, new Float32Array(beatmap.maxLiveObjects * INSTANCE_FLOATS));
    expect([first.objects.join(), first.instances.join()]).toEqual(copy);
  });
});

describe('a beatmap', () => {
  test('throws once its arena is reset', () => {
    const arena = new Arena(2 ** 20);
    const beatmap = loadBeatmap(v3Map(), { ...SONG, arena });
    expect(arena.used).toBeGreaterThan(0);
    arena.reset();
    for (const use of [() => beatmap.frame(10), () => beatmap.trackValue('a', 'scale', 0), () => beatmap.advance(1)]) {
      expect(thrownBy(use).code).toBe('arena-reset');
    }
  });

  test('keeps its bases when other images push it out of the cache', () => {
    const beatmap = loadBeatmap(v3Map([animate(0, { duration: 99, dissolve: ['baseEnergy'] })]), SONG);
    onlyInstance(beatmap, 9);
    beatmap.setBase('baseEnergy', [0.5]);
    const before = onlyInstance(beatmap, 10);
    for (let i = 0; i < 6; i++) new Image(new Uint8Array(15 * 2 ** 20).fill(0xff)).address();
    expect([before.dissolve, onlyInstance(beatmap, 10)]).toEqual([0.5, before]);
  });

  test('needs a BPM for frames and seconds only', () => {
    const beatmap = loadBeatmap(v3Map([animate(0, { dissolve: [0.5] })]));
    expect([beatmap.trackValue('a', 'dissolve', 1), beatmap.maxLiveObjects]).toEqual([[0.5], 0]);
    for (const use of [() => beatmap.frame(10), () => beatmap.secondsAt(1), () => beatmap.beatAt(1)]) {
      expect(thrownBy(use).code).toBe('bpm-missing');
    }
  });

  test('refuses a NaN beat', () => {
    const beatmap = loadBeatmap(v3Map(), SONG);
    expect(() => beatmap.frame(Number.NaN)).toThrow(RangeError);
    expect(() => beatmap.frame('10')).toThrow(TypeError);
  });

  test('follows bases in frames and values, whether set before or after the first frame', () => {
    const events = [animate(0, { duration: 99, color: ['baseNote0Color'], dissolve: ['baseEnergy.s2'] })];
    const beatmap = loadBeatmap(v3Map(events), SONG);
    beatmap.setBase('baseNote0Color', [1, 2, 3, 4]);
    beatmap.advance(0);
    expect(onlyInstance(beatmap, 10)).toMatchObject({ color: [1, 2, 3, 4], dissolve: 0 });
    beatmap.setBase('baseNote0Color', [4, 3, 2, 1]);
    beatmap.setBase('baseEnergy', [1]);
    expect(onlyInstance(beatmap, 10)).toMatchObject({ color: [4, 3, 2, 1], dissolve: 0 });
    beatmap.advance(0.125);
    expect(onlyInstance(beatmap, 10).dissolve).toBe(0.25);
    expect(beatmap.trackValue('a', 'dissolve', 10)).toEqual([0.25]);
  });
});
