import { describe, expect, test } from 'vitest';
import { Arena, KinevoxError, Rig } from '../../../bindings/animation/index.js';

import { runLength } from '../../../bindings/animation/rig/job.js';
import { detached, guarded } from '../../support/arrays.js';
import { thrownBy } from '../../support/errors.js';
import { at, chain, channel } from './random-rigs.js';

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const good = channel(0, 'scale', [0, 1], [1, 1, 1, 2, 2, 2]);
const arena = new Arena(2 ** 22);

/** Nothing may be left in the arena. */
function refusal(options) {
  arena.reset();
  const error = thrownBy(() => new Rig({ ...options, arena }));
  expect(arena.used).toBe(0);
  return error;
}

describe('bad data', () => {
  const weights = [undefined, Float32Array.of(0, 0)];
  test.each([
    ['bad-time', ', key 2: times must not fall', '.times[2]', channel(1, 'weights', [0, 2, 1], Array(6).fill(0))],
    ['bad-time', ', key 1: the time', '.times[1]', channel(1, 'translation', [0, NaN], Array(6).fill(0))],
    ['bad-value', ', key 1: each number', '.values[4]', channel(1, 'scale', [0, 1], [1, 1, 1, 1, Infinity, 1])],
    ['wrong-count', ': values must hold 8 numbers', '.values', channel(1, 'rotation', [0, 1], Array(6).fill(1))],
    ['wrong-count', ': values must hold 2 numbers', '.values', channel(1, 'weights', [0], [1, 2, 3])],
    ['zero-quaternion', ', key 0: the quaternion', '.values[0]', channel(1, 'rotation', [0], [0, 0, 0, 0])],
    ['no-keys', ': times is empty', '.times', channel(1, 'scale', [], [])],
    ['node-out-of-range', ': node must be an integer from 0 to 2, got 3', '.node', { ...good, node: 3 }],
    ['node-out-of-range', ': node must be an integer from 0 to 2, got -1', '.node', { ...good, node: -1 }],
    ['node-out-of-range', ': node must be an integer from 0 to 2, got 0.5', '.node', { ...good, node: 0.5 }],
    [
      'repeated-channel',
      ': an earlier channel of this clip animates the scale of node 0',
      '',
      channel(0, 'scale', [0], [1, 1, 1]),
    ],
  ])('%s in a channel%s', (code, cause, field, bad) => {
    const error = refusal({
      ...chain(3, [{ channels: [good] }, { channels: [] }, { channels: [good, bad] }]),
      weights,
    });
    expect(error).toBeInstanceOf(KinevoxError);
    expect(error).toMatchObject({ code, index: 2, path: `clips[2].channels[1]${field}` });
    expect(error.message).toContain(`clip 2, channel 1${cause}`);
  });

  const changed = (name, index, value) => ({ [name]: chain(3)[name].with(index, value) });
  const binds = (...matrix) => ({
    joints: Int32Array.of(2, 0),
    inverseBindMatrices: Float32Array.of(...IDENTITY, ...matrix),
  });
  test.each([
    ['parent-cycle', 'node 0: it is its own ancestor', 'parents[0]', changed('parents', 0, 2)],
    ['parent-cycle', 'node 1: it is its own ancestor', 'parents[1]', changed('parents', 1, 1)],
    ['parent-cycle', 'node 2: it is its own ancestor', 'parents[2]', { parents: Int32Array.of(2, 2, 1) }],
    ['node-out-of-range', 'node 1: parents[1] must be from -1 to 2, got 3', 'parents[1]', changed('parents', 1, 3)],
    ['node-out-of-range', 'got -2', 'parents[0]', changed('parents', 0, -2)],
    ['node-out-of-range', 'joint 1: joints[1] must be from 0 to 2', 'joints[1]', { joints: Int32Array.of(0, -1) }],
    ['wrong-count', 'joints is empty', 'joints', { joints: new Int32Array(0) }],
    ['wrong-count', 'parents is empty', 'parents', chain(0)],
    ['wrong-count', 'scales must hold 9 numbers, 3 for each node, got 3', 'scales', { scales: new Float32Array(3) }],
    ['wrong-count', 'must hold 32 numbers, 16 for each joint, got 17', 'inverseBindMatrices', binds(1)],
    ['wrong-count', 'at most 3 entries', 'weights', { weights: Array(4) }],
    ['bad-value', 'node 2: translations[7]', 'translations[7]', changed('translations', 7, NaN)],
    ['bad-value', 'node 1: weights[1][0]', 'weights[1][0]', { weights: [undefined, Float32Array.of(NaN)] }],
    ['zero-quaternion', 'node 1: the rest rotation is zero', 'rotations[4]', changed('rotations', 7, 0)],
    ['not-affine', 'node 1: the matrix', 'matrices[1]', { matrices: [undefined, new Float32Array(16)] }],
    ['wrong-count', 'matrices[0] must hold 16 numbers', 'matrices[0]', { matrices: [new Float32Array(12)] }],
    ['bad-time', 'clip 0: duration must be from 0', 'clips[0].duration', { clips: [{ channels: [], duration: -1 }] }],
    ['not-affine', 'joint 1: the inverse bind matrix', 'inverseBindMatrices[16]', binds(...IDENTITY.with(3, 5))],
  ])('%s: %s', (code, cause, path, change) => {
    const error = refusal({ ...chain(3), ...change });
    expect(error).toBeInstanceOf(KinevoxError);
    expect(error).toMatchObject({ code, path, message: expect.stringContaining(cause) });
  });

  test('too many nodes, joints, keys or bytes', () => {
    const weights = [new Float32Array(100_000)];
    const spline = channel(0, 'weights', [0, 1], new Float32Array(600_000), 'CUBICSPLINE');
    for (const [options, cause] of [
      [chain(16385), '16384 nodes'],
      [chain(1, Array(2000).fill({ channels: [{ ...good, values: weights[0] }] })), '134217728 numbers'],
      [{ ...chain(1), joints: new Int32Array(16385) }, '16384 joints'],
      [
        chain(
          1,
          Array(1000)
            .fill({ channels: [channel(0, 'weights', [0], weights[0].with(0, 1))] })
            .with(0, { channels: [spline] }),
        ),
        'rig takes more than the limit of 1073741824 bytes',
      ],
    ]) {
      expect(refusal(options)).toMatchObject({ code: 'too-large', message: expect.stringContaining(cause) });
    }
    const crowd = { clips: new Uint32Array(2 ** 20), times: new Float32Array(2 ** 20) };
    expect(thrownBy(() => new Rig(chain(64)).pose(crowd)).code).toBe('too-large');
  });
});

test.each([
  ['parents must be an Int32Array, got Array', { parents: [-1] }],
  ['joints must be an Int32Array, got null', { joints: null }],
  ['rotations must be a Float32Array, got undefined', { rotations: undefined }],
  ['weights must be an array, by node, got Float32Array', { weights: new Float32Array(1) }],
  ['weights[0] must be a Float32Array, got Array', { weights: [[1]] }],
  ['clips must be an array, got undefined', { clips: undefined }],
  ['clips[0] must be an object, got undefined', { clips: Array(1) }],
  ['clips[0].channels must be an array, got undefined', { clips: [{}] }],
  [
    'clips[0].channels[0].node must be a number, got "length"',
    { clips: [{ channels: [{ ...good, node: 'length' }] }] },
  ],
  ['clips[0].additive must be one of true, false, got 1', { clips: [{ channels: [], additive: 1 }] }],
  ['clips[0].duration must be a number, got "2"', { clips: [{ channels: [], duration: '2' }] }],
  ['clips[0].channels[0].index must be left out', { clips: [{ channels: [{ ...good, index: 0 }] }] }],
  ['clips[0].channels[0].path must be one of', { clips: [{ channels: [{ ...good, path: 'position' }] }] }],
])('a wrong argument: %s', (message, change) => {
  expect(refusal({ ...chain(1), ...change }).message).toContain(message);
});

describe('a bad crowd writes nothing', () => {
  const crowdOf = (count) => {
    const playing = () => at(...Array(count).fill(0.5));
    return { ...playing(), blend: { ...playing(), weights: new Float32Array(count) } };
  };
  const layeredCrowdOf = (count) => ({
    ...crowdOf(count),
    blend: [0, 1, 2].map(() => ({ ...crowdOf(count).blend, mask: Float32Array.of(1) })),
    turns: [0, 1].map(() => ({
      node: 0,
      rotations: Float32Array.from({ length: 4 * count }, (_, i) => Number(i % 4 === 3)),
    })),
    placements: Float32Array.from({ length: 16 * count }, (_, i) => IDENTITY[i % 16]),
  });
  const rig = () => new Rig(chain(1, [{ channels: [good] }]));
  const arrayAt = (crowd, path) => path.match(/\w+/g).reduce((object, key) => object[key], crowd);

  test.each([
    ['clips', 0, 1, 'clip-out-of-range', ''],
    ['times', 0, NaN, 'not-finite', ''],
    ['blend.clips', 0, 2 ** 31, 'clip-out-of-range', 'layer 0, '],
    ['blend.times', 0, -Infinity, 'not-finite', 'layer 0, '],
    ['blend.weights', 0, NaN, 'not-finite', 'layer 0, '],
    ['blend[2].clips', 0, 1, 'clip-out-of-range', 'layer 2, '],
    ['blend[1].times', 0, NaN, 'not-finite', 'layer 1, '],
    ['blend[2].weights', 0, Infinity, 'not-finite', 'layer 2, '],
    ['turns[1].rotations', 1, NaN, 'not-finite', 'turn 1, '],
    ['turns[1].rotations', 2, 1e30, 'not-finite', 'turn 1, '],
    ['turns[0].rotations', 3, 0, 'zero-quaternion', 'turn 0, '],
    ['placements', 13, Infinity, 'not-finite', ''],
    ['placements', 15, NaN, 'not-finite', ''],
    ['placements', 7, 2, 'not-affine', ''],
    ['placements', 15, 0, 'not-affine', ''],
  ])('%s with number %i of an item %f, in any lane or run', (path, number, value, code, owner) => {
    const make = path.startsWith('blend.') ? crowdOf : layeredCrowdOf;
    const run = runLength(make(1));
    for (const [count, index] of [...[0, 1, 2, 3, 4, 5, 6].map((index) => [7, index]), [run + 2, run + 1]]) {
      const crowd = make(count);
      const array = arrayAt(crowd, path);
      array[(array.length / count) * index + number] = value;
      const out = guarded(Float32Array, 16 * count);
      const error = thrownBy(() => rig().pose(crowd, out.array));
      expect(error).toBeInstanceOf(RangeError);
      expect(error).toMatchObject({ code, index, path, message: expect.stringContaining(`${path}[`) });
      expect(error.message).toMatch(new RegExp(`^${owner}character ${index}: `));
      out.expectIntact(0);
    }
  });

  test.each([NaN, -0.5, 1.5])('a mask that holds %f', (share) => {
    const crowd = crowdOf(2);
    const blend = [crowd.blend, { ...crowd.blend, mask: Float32Array.of(-0, 1, share) }];
    const out = guarded(Float32Array, 96);
    expect(thrownBy(() => new Rig(chain(3)).pose({ ...crowd, blend }, out.array))).toMatchObject({
      code: 'bad-mask',
      index: 2,
      message: `layer 1, node 2: blend[1].mask[2] must be from 0 to 1, got ${share}`,
    });
    out.expectIntact(0);
  });

  test('wrong layers, turns and placements', () => {
    const { blend, turns, ...crowd } = layeredCrowdOf(2);
    const floats = (length) => new Float32Array(length);
    const out = floats(32);
    for (const [change, message] of [
      [{ blend: [blend[0], null] }, 'blend[1] must be an object, got null'],
      [{ blend: [{ ...blend[0], times: floats(3) }] }, 'blend[0].times.length must be 2, as clips.length, got 3'],
      [{ blend: [{ ...blend[0], mask: [1] }] }, 'blend[0].mask must be a Float32Array, got Array'],
      [{ blend: { ...blend[0], mask: floats(2) } }, 'blend.mask.length must be 1, 1 for each node, got 2'],
      [{ blend: Array(17).fill(blend[0]) }, 'blend.length must be at most 16, got 17'],
      [{ turns: turns[0] }, 'turns must be an array, got Object'],
      [{ turns: [{ ...turns[0], node: 1 }] }, 'turns[0].node must be an integer from 0 to 0, got 1'],
      [{ turns: [{ node: 0, rotations: floats(4) }] }, 'turns[0].rotations.length must be 8, 4 for each character'],
      [{ turns: Array(65).fill(turns[0]) }, 'turns.length must be at most 64, got 65'],
      [{ placements: floats(24) }, 'placements.length must be 32, 16 for each character, got 24'],
      [{ placements: out }, 'out must not overlap placements'],
    ]) {
      expect(() => rig().pose({ ...crowd, ...change }, out)).toThrow(message);
    }
    expect(out).toEqual(floats(32));
  });

  test('wrong arguments of rootMotion and subtreeMask', () => {
    const skinned = new Rig({ ...chain(2), joints: Int32Array.of(0) });
    const move =
      (seconds, node = 0) =>
      () =>
        skinned.rootMotion(at(0, 0), seconds, node);
    expect(move(undefined)).toThrow('seconds must be a number or a Float32Array, got undefined');
    expect(move([1, 1])).toThrow('seconds must be a Float32Array, got Array');
    expect(move(NaN)).toThrow('seconds must be from -1e18 to 1e18, got NaN');
    expect(move(Float32Array.of(1))).toThrow('seconds.length must be 2');
    expect(move(Float32Array.of(1, NaN))).toThrow('character 1: seconds[1] must be finite');
    expect(move(1, 1)).toThrow('node must be a joint, or have one below it, got 1');
    expect(move(1, 2)).toThrow('node must be an integer from 0 to 1, got 2');
    expect(() => skinned.subtreeMask(-1)).toThrow('node must be an integer from 0 to 1, got -1');
  });

  test('wrong arrays', () => {
    const crowd = crowdOf(2);
    const pose = (change, out) => () => rig().pose({ ...crowd, ...change }, out);
    expect(pose({ times: new Float32Array(3) })).toThrow('times.length must be 2, as clips.length, got 3');
    expect(pose({ blend: at(0, 0) })).toThrow('blend.weights must be a Float32Array, got undefined');
    expect(pose({ clips: detached(Uint32Array) })).toThrow('detached');
    expect(pose({ loop: 'yes' })).toThrow('loop must be true or false');
    expect(thrownBy(pose({}, new Float32Array(31)))).toMatchObject({ code: 'out-too-small', index: 1 });
    const out = new Float32Array(32);
    expect(pose({ blend: { ...crowd.blend, weights: out.subarray(30) } }, out)).toThrow(
      'must not overlap blend.weights',
    );
    expect(() => rig().morphWeights(crowd, 0)).toThrow('node must have morph weights');
    expect(() => rig().morphWeights(crowd, 1)).toThrow('node must be an integer from 0 to 0');
    expect(thrownBy(() => new Rig(chain(1, [])).pose(at(0))).code).toBe('clip-out-of-range');
  });

  test('a rig whose arena was reset', () => {
    const inArena = new Rig({ ...chain(1), arena });
    arena.reset();
    expect(thrownBy(() => inArena.pose(at(0))).code).toBe('arena-reset');
  });
});
