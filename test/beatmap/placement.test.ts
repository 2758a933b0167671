// Worked examples in the straight placement, where a beat is 5 m and the half jump is 2 beats.
import { INSTANCE_KINDS, loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { animate, assignPath, event, onlyInstance, rounded, STRAIGHT, v2Event, v2Map, v3Map } from './maps.js';

const v3Note = (fields, customData) => v3Map([], { colorNotes: [{ b: 10, d: 1, ...fields, customData }] });
const v3Wall = (fields, customData, events = []) =>
  v3Map(events, { colorNotes: [], obstacles: [{ b: 10, d: 2, w: 1, h: 5, ...fields, customData }] });
const v2Note = (fields, _customData) =>
  v2Map([], { _notes: [{ _time: 10, _cutDirection: 1, ...fields, _customData }] });
const v2Wall = (fields, _customData) =>
  v2Map([], { _notes: [], _obstacles: [{ _time: 10, _duration: 2, _width: 1, ...fields, _customData }] });

describe('a note', () => {
  test('has its place in the grid, and crosses z = 0 on its beat', () => {
    expect(onlyInstance(v3Note({ x: 0, y: 0 }), 10)).toMatchObject({
      position: [-0.9, 0.8583, 0],
      right: [1, 0, 0],
      up: [0, 1, 0],
      back: [0, 0, 1],
      dissolve: 1,
      dissolveArrow: 1,
      interactable: 1,
      kind: INSTANCE_KINDS.note,
    });
    expect(onlyInstance(v3Note({ x: 3, y: 2 }), 8).position).toEqual([0.9, 1.9083, 10]);
    expect(onlyInstance(v2Note({ _lineIndex: 2, _lineLayer: 1 }), 11).position).toEqual([0.3, 1.3833, -5]);
  });

  test('comes from behind at a negative speed', () => {
    expect(onlyInstance(v3Note({ x: 0, y: 0 }), 7, { ...STRAIGHT, njs: -10 }).position).toEqual([-0.9, 0.8583, -15]);
  });

  test('takes custom coordinates from the middle of the grid, each on its own', () => {
    expect(onlyInstance(v3Note({ x: 3 }, { coordinates: [-0.5, 1] }), 10).position).toEqual([0, 1.3833, 0]);
    expect(onlyInstance(v2Note({ _lineIndex: 3 }, { _position: [null, 2] }), 10).position).toEqual([0.9, 1.9083, 0]);
  });

  test("points its arrow, the mesh's -y, the way of the cut", () => {
    const arrow = (map) =>
      rounded(
        onlyInstance(map, 10)
          .up.slice(0, 2)
          .map((value) => -value),
      );
    const h = rounded([Math.SQRT1_2])[0];
    const directions = [
      [0, 1],
      [0, -1],
      [-1, 0],
      [1, 0],
      [-h, h],
      [h, h],
      [-h, -h],
      [h, -h],
      [0, -1],
    ];
    expect(directions.map((_, d) => arrow(v3Note({ d })))).toEqual(directions);
    expect(arrow(v3Note({ d: 3, a: 90 }))).toEqual([0, 1]);
    expect(arrow(v2Note({ _cutDirection: 0 }, { _cutDirection: 90 }))).toEqual([1, 0]);
    expect(onlyInstance(v3Note({ d: 8 }), 10).kind).toBe(INSTANCE_KINDS.dotNote);
  });

  test("is scaled along the lane's axes, not its arrow's", () => {
    expect(onlyInstance(v3Note({ d: 3 }, { scale: [2, 3, 4] }), 10)).toMatchObject({
      right: [0, 3, 0],
      up: [-2, 0, 0],
      back: [0, 0, 4],
    });
  });

  test('swings about the player with a world rotation, and turns in place with a local one', () => {
    const swung = { position: [10, 0.8583, -0.3], back: [1, 0, 0] };
    expect(onlyInstance(v3Note({ x: 2 }, { worldRotation: [0, 90, 0] }), 8)).toMatchObject(swung);
    expect(onlyInstance(v2Note({ _lineIndex: 2 }, { _rotation: 90 }), 8)).toMatchObject(swung);
    expect(onlyInstance(v3Note({ x: 2 }, { localRotation: [0, 90, 0] }), 8)).toMatchObject({
      ...swung,
      position: [0.3, 0.8583, 10],
    });
  });

  test('follows rotation events: an early one on its own beat, a late one only before it', () => {
    const v3 = {
      ...v3Note({}),
      rotationEvents: [
        { b: 10, e: 1, r: 45 },
        { b: 10, e: 0, r: 60 },
        { b: 9, e: 1, r: 30 },
      ],
    };
    expect(onlyInstance(v3, 10).back).toEqual([1, 0, 0]);
    const _events = [
      { _time: 10, _type: 14, _value: 0 },
      { _time: 9, _type: 15, _value: 2, _customData: { _rotation: 90 } },
    ];
    expect(onlyInstance({ ...v2Note({}), _events }, 10).back).toEqual([-1, 0, 0]);
  });

  test.each([
    ['halves the jump until it is under 18 m', { noteJumpMovementSpeed: 18 }, 1, 9],
    ['keeps 4 beats when it is slow', { noteJumpMovementSpeed: 8 }, 4, 16],
    ['adds its offset', { noteJumpStartBeatOffset: 1.5 }, 3.5, 17.5],
    ['jumps for at least a quarter beat', { noteJumpStartBeatOffset: -9 }, 0.25, 1.25],
  ])('%s', (_, customData, halfJump, metres) => {
    const beatmap = loadBeatmap(v3Note({}, customData), STRAIGHT);
    expect(onlyInstance(beatmap, 10 - halfJump).position[2]).toBe(metres);
    expect([beatmap.frame(9.999 - halfJump).count, beatmap.lastBeat]).toEqual([0, 10 + halfJump]);
  });

  test('keeps its speed in seconds through a BPM change', () => {
    const beatmap = loadBeatmap({ ...v3Note({}), bpmEvents: [{ b: 4, m: 240 }] }, STRAIGHT);
    expect([beatmap.frame(5.99).count, onlyInstance(beatmap, 6).position[2], beatmap.lastBeat]).toEqual([0, 10, 14]);
  });

  test('has the colour of its hand, of the options or of its custom data', () => {
    const options = { ...STRAIGHT, colors: { right: [0, 1, 0] } };
    expect(onlyInstance(v2Note({ _type: 0 }), 10, options).color).toEqual([0.78, 0.08, 0.08, 1]);
    expect(onlyInstance(v3Note({ c: 1 }), 10, options).color).toEqual([0, 1, 0, 1]);
    expect(onlyInstance(v2Note({}, { _color: [3, 2, 1], _interactable: false }), 10)).toMatchObject({
      color: [3, 2, 1, 1],
      interactable: 0,
    });
  });

  test('is a bomb in v2 by its type, and then has no direction', () => {
    expect(onlyInstance(v2Note({ _type: 3, _cutDirection: 0 }), 10)).toMatchObject({
      kind: INSTANCE_KINDS.bomb,
      up: [0, 1, 0],
    });
  });
});

describe('a wall', () => {
  test('fills its lanes, with its front at z = 0 on its beat', () => {
    const wall = {
      position: [-0.6, 1.6, 5],
      right: [1.2, 0, 0],
      up: [0, 3, 0],
      back: [0, 0, 10],
      kind: INSTANCE_KINDS.wall,
    };
    expect(onlyInstance(v3Wall({ x: 0, w: 2 }), 10)).toMatchObject(wall);
    expect(onlyInstance(v2Wall({ _lineIndex: 0, _width: 2, _type: 0 }), 10)).toMatchObject(wall);
    expect(onlyInstance(v3Wall({ x: 0, w: 2 }), 12).position).toEqual([-0.6, 1.6, -5]);
  });

  test('ends at 3.1 m, unless it has a custom height', () => {
    const crouch = { position: [-0.9, 2.2, 5], up: [0, 1.8, 0] };
    expect(onlyInstance(v2Wall({ _type: 1 }), 10)).toMatchObject(crouch);
    expect(onlyInstance(v3Wall({ y: 2, h: 5 }), 10)).toMatchObject(crouch);
    expect(onlyInstance(v3Wall({ y: 2 }, { size: [null, 5] }), 10)).toMatchObject({
      right: [0.6, 0, 0],
      up: [0, 3, 0],
    });
  });

  test('takes its lower left corner and its size in lanes from custom data', () => {
    const wall = { position: [0, 1.3, 0.9], right: [2.4, 0, 0], up: [0, 1.2, 0], back: [0, 0, 1.8] };
    expect(onlyInstance(v3Wall({}, { coordinates: [-2, 1], size: [4, 2, 3] }), 10)).toMatchObject(wall);
    expect(onlyInstance(v2Wall({}, { _position: [-2, 1], _scale: [4, 2, 3] }), 10)).toMatchObject(wall);
  });

  test('turns and scales about the middle of its front bottom edge', () => {
    const cube = { coordinates: [-0.5, 0], size: [1, 1, 1] };
    expect(onlyInstance(v3Wall({}, { ...cube, localRotation: [0, 0, 90] }), 10).position).toEqual([-0.3, 0.1, 0.3]);
    expect(onlyInstance(v3Wall({}, { ...cube, animation: { scale: [2, 2, 2] } }), 10).position).toEqual([0, 0.7, 0.6]);
  });

  test('lives for its duration too, and clamps its life for a definite position only', () => {
    const animation = {
      dissolve: [
        [-1, -1],
        [1, 1],
      ],
      definitePosition: [
        [0, 0, -10, -1],
        [0, 0, 10, 1],
      ],
    };
    const custom = { track: 'a', size: [1, 0, 0], animation };
    expect(onlyInstance(v3Wall({}, custom), 11)).toMatchObject({ dissolve: 0.5, position: [-0.9, 0.1, 3] });
    const early = onlyInstance(v3Wall({}, custom, [animate(0, { time: [-0.5] })]), 11);
    expect(early).toMatchObject({ dissolve: -0.5, position: [-0.9, 0.1, 0] });
  });
});

describe('animation', () => {
  test('adds offsets in lanes, and a definite position replaces the flight', () => {
    const events = [animate(0, { offsetPosition: [1, 0, 0] }), assignPath(0, { offsetPosition: [0, 0, 5] })];
    expect(onlyInstance(v3Map(events), 9).position).toEqual([0.9, 0.8583, 8]);
    expect(onlyInstance(v3Map([...events, assignPath(0, { definitePosition: [0, 1, 10] })]), 9).position).toEqual([
      0.9, 1.4583, 9,
    ]);
  });

  test('of time moves the object and all its paths', () => {
    const paths = assignPath(0, {
      dissolve: [
        [0, 0],
        [1, 1],
      ],
      color: [
        [0, 0, 0, 0, 0],
        [1, 1, 1, 1, 1],
      ],
    });
    const instance = onlyInstance(v3Map([paths, animate(0, { time: [0.25] })]), 11);
    expect(instance).toMatchObject({ position: [0.3, 0.8583, 5], dissolve: 0.25, color: [0.25, 0.25, 0.25, 0.25] });
  });

  test('sees a life of exactly one half on the beat', () => {
    const note = {
      b: 10.1,
      customData: {
        noteJumpStartBeatOffset: 0.37,
        animation: {
          dissolve: [
            [1, 0],
            [1, 0.5],
            [0, 0.5],
            [0, 1],
          ],
        },
      },
    };
    expect(onlyInstance(v3Map([], { colorNotes: [note] }), 10.1).dissolve).toBe(1);
  });
});

describe('a parent', () => {
  const adopt = (b, parentTrack, childrenTracks, more) =>
    event(b, 'AssignTrackParent', { parentTrack, childrenTracks, ...more });

  test('moves its children in metres in v3, from its own beat on', () => {
    const map = v3Map([adopt(9, 'p', ['a']), animate(0, { track: 'p', localPosition: [1, 2, 3], scale: [2, 2, 2] })]);
    expect(onlyInstance(map, 8).position).toEqual([0.3, 0.8583, 10]);
    expect(onlyInstance(map, 10)).toMatchObject({ position: [1.6, 3.7167, 3], up: [0, 2, 0] });
  });

  test('moves them in lanes in v2, where its rotation swings its position', () => {
    const moves = v2Event(0, 'AnimateTrack', { _track: 'p', _position: [0, 0, 10], _rotation: [0, 90, 0] });
    const assign = (more) => v2Event(0, 'AssignTrackParent', { _parentTrack: 'p', _childrenTracks: ['a'], ...more });
    expect(onlyInstance(v2Map([assign(), moves]), 10)).toMatchObject({ position: [6, 0.8583, -0.3], back: [1, 0, 0] });
    // A start rotation swings the position once, and turns the parent twice.
    const start = { _position: [0, 0, 10], _rotation: [0, 90, 0] };
    expect(onlyInstance(v2Map([assign(start)]), 10)).toMatchObject({ position: [5.7, 0.8583, 0], back: [0, 0, -1] });
  });

  test('is that of the last track at spawn, and then the newest', () => {
    const colorNotes = [{ b: 10, x: 2, customData: { track: ['a', 'b'] } }];
    const at = (b, track, x) => adopt(b, `p${x}`, [track], { localPosition: [x, 0, 0] });
    const map = v3Map([at(0, 'b', 1), at(1, 'a', 2), at(10, 'a', 3)], { colorNotes });
    expect([9, 11].map((beat) => onlyInstance(map, beat).position[0])).toEqual([1.3, 3.3]);
  });

  test('carries the player, who carries no notes', () => {
    const events = [
      event(2, 'AssignPlayerToTrack', { track: 'me' }),
      adopt(4, 'p', ['me'], { localPosition: [0, 5, 0] }),
      animate(0, { track: 'me', localPosition: [0, 0, 7] }),
    ];
    const beatmap = loadBeatmap(v3Map(events), STRAIGHT);
    expect([beatmap.playerMatrix(1), beatmap.playerMatrix(5, 'Head')]).toEqual([undefined, undefined]);
    expect(rounded(beatmap.playerMatrix(3))).toEqual([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1]);
    expect(rounded(beatmap.playerMatrix(Infinity)).slice(12)).toEqual([0, 5, 7, 1]);
    expect(onlyInstance(beatmap, 10).position).toEqual([0.3, 0.8583, 0]);
    expect(() => beatmap.playerMatrix(3, 'head')).toThrow(RangeError);
  });

  test('in v2 the player moves in lanes and keeps its size', () => {
    const events = [
      v2Event(0, 'AssignPlayerToTrack', { _track: 'me' }),
      v2Event(0, 'AnimateTrack', { _track: 'me', _position: [0, 0, 10], _scale: [2, 2, 2] }),
    ];
    expect(rounded(loadBeatmap(v2Map(events)).playerMatrix(1))).toEqual([
      1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 6, 1,
    ]);
  });
});
