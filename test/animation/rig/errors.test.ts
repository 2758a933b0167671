import { describe, expect, test } from 'vitest';
import { Arena, KinevoxError, Rig } from '../../../bindings/animation/index.js';

const RUN = 4096;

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
        'bytes of tables',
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
  ['clips[0].channels[0].path must be one of', { clips: [{ channels: [{ ...good, path: 'position' }] }] }],
])('a wrong argument: %s', (message, change) => {
  expect(refusal({ ...chain(1), ...change }).message).toContain(message);
});

describe('a bad crowd writes nothing', () => {
  const crowdOf = (count) => {
    const playing = () => at(...Array(count).fill(0.5));
    return { ...playing(), blend: { ...playing(), weights: new Float32Array(count) } };
  };
  const rig = () => new Rig(chain(1, [{ channels: [good] }]));
  const FAULTS = [
    ['clips', 1, 'clip-out-of-range'],
    ['blend.clips', 2 ** 31, 'clip-out-of-range'],
    ['times', NaN, 'not-finite'],
    ['blend.times', -Infinity, 'not-finite'],
    ['blend.weights', NaN, 'not-finite'],
  ];

  test.each(FAULTS)('%s holding %f, in any lane or run', (name, value, code) => {
    for (const [count, index] of [...[0, 1, 2, 3, 4, 5, 6].map((index) => [7, index]), [RUN + 2, RUN + 1]]) {
      const crowd = crowdOf(count);
      name.split('.').reduce((object, key) => object[key], crowd)[index] = value;
      const out = guarded(Float32Array, 16 * count);
      const error = thrownBy(() => rig().pose(crowd, out.array));
      expect(error).toBeInstanceOf(RangeError);
      expect(error).toMatchObject({ code, index, message: expect.stringContaining(`${name}[${index}] must be`) });
      out.expectIntact(0);
    }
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
