import fc from 'fast-check';
import { Arena, loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { guarded } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';
import { animate, event, rounded, SONG, v2Event, v2Map, v3Map } from './maps.js';
import { randomMap } from './random-map.js';
import { ReferenceFrames, vectorError } from './reference/frames.js';
import { worldOf } from './reference/transforms.js';

const adopt = (b, parentTrack, childrenTracks, more) =>
  event(b, 'AssignTrackParent', { parentTrack, childrenTracks, ...more });
const placeOf = (matrix) => rounded(matrix.subarray(12, 15));

test('tracks, pieces, prefabs and the player are where the reference has them', () => {
  const property = fc.property(fc.nat(), fc.boolean(), (seed, leftHanded) => {
    const map = randomMap(seed, 0);
    const beatmap = loadBeatmap(map, { ...SONG, leftHanded });
    const { transforms, tracks } = new ReferenceFrames(map, { ...SONG, leftHanded });
    transforms.probe(beatmap.tracks);
    for (const beat of [0.57, 3.77, 7.31, 11.93, 19.1]) {
      transforms.playTo(tracks.secondsAt(beat));
      const { probes, pieces, prefabs, player } = transforms;
      const targets = [...beatmap.tracks, ...beatmap.environment, ...beatmap.prefabs.slice(0, prefabs.length)];
      const parts = ['Root', 'Head'].filter((part) => player[part].isOnTrack);
      const actual = [
        ...beatmap.trackMatrices(targets, beat),
        ...parts.flatMap((part) => [...beatmap.playerMatrix(beat, part)]),
      ];
      const expected = [...probes.values(), ...pieces, ...prefabs, ...parts.map((part) => player[part])];
      expect(vectorError(actual, expected.flatMap(worldOf))).toBeLessThan(2e-4);
    }
  });
  fc.assert(property, { numRuns: 12 });
});

describe('a track', () => {
  const drift = animate(0, {
    track: 'p',
    duration: 10,
    localPosition: [
      [0, 0, 0, 0],
      [10, 0, 0, 1],
    ],
  });
  const places = (events, beats) => beats.map((beat) => placeOf(loadBeatmap(v3Map(events)).trackMatrix('a', beat)));

  test('holds a world position while it changes, and then rides along with its parent', () => {
    const rise = animate(2, {
      duration: 2,
      position: [
        [0, 0, 0, 0],
        [0, 2, 0, 1],
      ],
    });
    expect(places([adopt(0, 'p', ['a']), drift, rise], [1, 3, 4, 7])).toEqual([
      [1, 0, 0],
      [0, 1, 0],
      [0, 2, 0],
      [3, 2, 0],
    ]);
  });

  test('stays where it is on joining a parent with worldPositionStays, or on losing its value', () => {
    const late = (worldPositionStays) => [adopt(0, 'p', ['a']), drift, adopt(4, 'q', ['a'], { worldPositionStays })];
    expect([...places(late(true), [9]), ...places(late(false), [9])]).toEqual([
      [4, 0, 0],
      [0, 0, 0],
    ]);
    expect(places([{ ...drift, d: { ...drift.d, track: 'a' } }, animate(3, { localPosition: null })], [9])).toEqual([
      [3, 0, 0],
    ]);
  });

  test('joins a parent once, though an event ends a rounding error later', () => {
    const turn = animate(0.1, {
      duration: 0.2,
      rotation: [
        [0, 0, 0, 0],
        [0, 9, 0, 1],
      ],
    });
    const join = adopt(0.3, 'q', ['a'], { worldPositionStays: true });
    expect(places([adopt(0, 'p', ['a']), drift, turn, join], [9])).toEqual([[0.3, 0, 0]]);
  });

  test('moves in lanes in v2, and has no matrix if it does not exist', () => {
    const beatmap = loadBeatmap(v2Map([v2Event(0, 'AnimateTrack', { _track: 'a', _position: [0, 0, 10] })]));
    expect([placeOf(beatmap.trackMatrix('a', 1)), beatmap.trackMatrix('b', 1)]).toEqual([[0, 0, 6], undefined]);
  });
});

test("the head's localPosition adds to the root's, and its position does not", () => {
  const head = (fields) => {
    const assign = (track) => event(0, 'AssignPlayerToTrack', { track, target: track });
    const moves = [animate(0, { track: 'Root', localPosition: [0, 0, 10] }), animate(0, { track: 'Head', ...fields })];
    return placeOf(loadBeatmap(v3Map([assign('Root'), assign('Head'), ...moves])).playerMatrix(1, 'Head'));
  };
  expect([head({ localPosition: [0, 1, 0] }), head({ position: [0, 1, 0] })]).toEqual([
    [0, 1, 10],
    [0, 1, 0],
  ]);
});

test('statements and prefabs are listed with their static poses and tracks', () => {
  const _environment = [{ _id: 'Ring$', _lookupMethod: 'Regex', _duplicate: 2, _position: [0, 10, 0], _track: 'ring' }];
  expect(loadBeatmap(v2Map([], { _customData: { _environment } })).environment).toEqual([
    {
      path: '_customData._environment[0]',
      id: 'Ring$',
      lookupMethod: 'Regex',
      duplicate: 2,
      tracks: ['ring'],
      pose: { position: [0, 6, 0] },
    },
  ]);
  const fields = { asset: 'rock.prefab', id: 'rock', track: 'a', position: [1, 2, 3] };
  const beatmap = loadBeatmap(
    v3Map([
      event(9, 'DestroyObject', { id: ['rock'] }),
      event(2, 'InstantiatePrefab', fields),
      animate(3, { scale: [2, 2, 2] }),
    ]),
  );
  expect(beatmap.prefabs).toEqual([
    {
      path: 'customData.customEvents[1]',
      asset: 'rock.prefab',
      id: 'rock',
      beat: 2,
      endBeat: 9,
      tracks: ['a'],
      pose: { position: [1, 2, 3] },
    },
  ]);
  expect(rounded(beatmap.trackMatrices(beatmap.prefabs, 4))).toEqual([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]);
});

describe('trackMatrices', () => {
  // More than pass through the staging window at once.
  const environment = Array.from({ length: 1100 }, (_, x) => ({
    id: 'piece',
    lookupMethod: 'Exact',
    track: 'a',
    localPosition: [x, 0, 0],
  }));
  const map = v3Map([animate(0, { duration: 9, scale: ['baseEnergy', 1, 1] })], { customData: { environment } });

  test('fills ordinary and arena arrays alike, follows bases, and writes nothing past them', () => {
    const arena = new Arena(2 ** 21);
    for (const place of [undefined, arena]) {
      const beatmap = loadBeatmap(map, { arena: place });
      const out = guarded(Float32Array, 16 * 1100 + 5, place);
      beatmap.trackMatrix('a', 1);
      beatmap.setBase('baseEnergy', [3]);
      const matrices = beatmap.trackMatrices(beatmap.environment, 1, out.array);
      expect(environment.findIndex((_, x) => matrices[16 * x] !== 3 || matrices[16 * x + 12] !== x)).toBe(-1);
      out.expectIntact(matrices.length);
    }
  });

  test('refuses what is not of this beatmap, and an out that is too small, untouched', () => {
    const beatmap = loadBeatmap(map);
    const out = guarded(Float32Array, 40);
    expect(() => beatmap.trackMatrices(['a', { ...beatmap.environment[0] }], 1, out.array)).toThrow(/targets\[1\]/);
    expect(() => beatmap.trackMatrices('a', 1)).toThrow(TypeError);
    expect(thrownBy(() => beatmap.trackMatrices(['a', 'a', 'a'], 1, out.array))).toMatchObject({
      code: 'out-too-small',
      index: 2,
    });
    out.expectIntact(0);
  });
});
