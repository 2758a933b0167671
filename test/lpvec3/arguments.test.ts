import { Arena, decodeLpVec3s, encodeLpVec3s, LpVec3 } from 'kinevox/lpvec3';
import { describe, expect, test } from 'vitest';
import { FEW_VECTORS, SMALL_VECTORS } from '../../bindings/lpvec3/kernel.js';
import { detached, guarded, shared } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';
import { hex, unhex } from './reference.js';

const ONE = 'f1ff0000ffff';
const repeated = (count) => Float64Array.from({ length: 3 * count }, (_, i) => 1 - (i % 3));

test('the class has its constants, defaults, clone and equals', () => {
  const { MAX_QUANTIZED_VALUE, ZERO_THRESHOLD, MAX_SCALE_FACTOR } = LpVec3;
  expect([MAX_QUANTIZED_VALUE, ZERO_THRESHOLD, MAX_SCALE_FACTOR]).toEqual([32766, 1 / 32766, 2 ** 34 - 1]);
  expect({ ...new LpVec3() }).toEqual({ x: 0, y: 0, z: 0 });
  const vector = new LpVec3(1, 2, -0);
  expect(vector.clone()).not.toBe(vector);
  expect(vector.clone().equals(new LpVec3(1, 2, 0))).toBe(true);
  for (const other of [new LpVec3(0, 2), new LpVec3(1, 0), new LpVec3(1, 2, 3)])
    expect(vector.equals(other)).toBe(false);
  expect(LpVec3.decode(unhex(`00${ONE}`), 1)).toEqual({ value: new LpVec3(1, 0, -1), size: 6 });
});

describe.each([
  ...[FEW_VECTORS, FEW_VECTORS + 1, SMALL_VECTORS - 1, SMALL_VECTORS, SMALL_VECTORS + 1].map((count) => [count]),
  [SMALL_VECTORS, new Arena(1 << 20)],
  [3000, undefined],
  [3000, new Arena(1 << 20)],
])('with %i vectors', (count, arena) => {
  test('an out that is too small names the first vector that does not fit', () => {
    const index = Math.floor(count / 2);
    const bytes = guarded(Uint8Array, 6 * index + 5, arena);
    const encoding = thrownBy(() => encodeLpVec3s(repeated(count), { out: bytes.array }));
    expect(encoding).toBeInstanceOf(RangeError);
    expect(encoding).toMatchObject({ index, message: expect.stringContaining(`at least ${6 * count} `) });
    bytes.expectIntact(6 * index);

    const floats = guarded(Float32Array, 3 * index + 2, arena);
    const decoding = thrownBy(() => decodeLpVec3s(unhex(ONE.repeat(count)), { out: floats.array }));
    expect(decoding).toBeInstanceOf(RangeError);
    expect(decoding).toMatchObject({ index, offset: 6 * index });
    floats.expectIntact(3 * index);
  });

  test('faults give their place in the whole input', () => {
    const xyz = repeated(count);
    xyz[xyz.length - 2] = -Infinity;
    expect(thrownBy(() => encodeLpVec3s(xyz))).toMatchObject({ code: 'out-of-range', index: count - 1 });
    const bytes = guarded(
      Uint8Array,
      unhex(`${ONE.repeat(count)}f6ff4001051f8080808080${ONE.repeat(20)}`),
      arena,
    ).array;
    const place = { offset: 6 * count, index: count };
    expect(thrownBy(() => decodeLpVec3s(bytes))).toMatchObject({ code: 'varint-too-long', ...place });
    const cut = bytes.subarray(0, 6 * count + 6);
    expect(thrownBy(() => decodeLpVec3s(cut))).toMatchObject({ code: 'truncated', ...place });
    const whole = bytes.subarray(0, 6 * count);
    expect(thrownBy(() => decodeLpVec3s(whole, { count: 2 ** 50 }))).toMatchObject({ code: 'truncated', ...place });
  });

  test.each(['f6ff4001051f', `f6ff4001051f8080808080${ONE}`])(
    'a fault leaves out with just the vectors before %s',
    (bad) => {
      const out = guarded(Float64Array, 3 * count + 60, arena);
      expect(thrownBy(() => decodeLpVec3s(unhex(ONE.repeat(count) + bad), { out: out.array })).index).toBe(count);
      expect([...out.array.subarray(0, 3 * count)]).toEqual([...repeated(count)]);
      out.expectIntact(3 * count);
    },
  );

  test('shared memory and Buffers work', () => {
    const bytes = encodeLpVec3s(shared(Float64Array, repeated(count)), { out: Buffer.alloc(7 * count) });
    expect(hex(bytes)).toBe(ONE.repeat(count));
    const out = shared(Float64Array, Array(3 * count).fill(7));
    expect([...decodeLpVec3s(shared(Uint8Array, bytes), { out }).values]).toEqual([...repeated(count)]);
  });
});

test('empty input gives empty output', () => {
  expect(encodeLpVec3s(new Float32Array(0))).toEqual(new Uint8Array(0));
  expect(decodeLpVec3s(new Uint8Array(0))).toEqual({ values: new Float64Array(0), count: 0, bytesRead: 0 });
});

const floats = new Float64Array(6);
test.each([
  [TypeError, 'x must be a number', () => new LpVec3('1')],
  [TypeError, 'z must be a number', () => Object.assign(new LpVec3(), { z: undefined }).encode()],
  [TypeError, 'options must be an object', () => new LpVec3().encode('game')],
  [RangeError, 'rules must be one of', () => new LpVec3().encode({ rules: 'vanilla' })],
  [TypeError, 'bytes must be a Uint8Array', () => LpVec3.decode([0])],
  [RangeError, 'offset must be an integer', () => LpVec3.decode(unhex(ONE), 0.5)],
  [TypeError, 'xyz must be a Float64Array or', () => encodeLpVec3s([1, 2, 3])],
  [RangeError, 'multiple of 4, got 6', () => encodeLpVec3s(floats, { stride: 4 })],
  [RangeError, 'stride must be one of', () => encodeLpVec3s(floats, { stride: 2 })],
  [TypeError, 'options must be an object', () => encodeLpVec3s(floats, new Uint8Array(9))],
  [TypeError, 'detached', () => encodeLpVec3s(detached(Float64Array))],
  [RangeError, 'must not overlap', () => encodeLpVec3s(floats, { out: new Uint8Array(floats.buffer, 40) })],
  [RangeError, 'must not overlap', () => decodeLpVec3s(new Uint8Array(floats.buffer, 0, 1), { out: floats })],
  [TypeError, 'detached', () => decodeLpVec3s(unhex(ONE), { out: detached(Float32Array) })],
  [RangeError, 'count must be an integer', () => decodeLpVec3s(unhex(ONE), { count: -1 })],
])('wrong arguments: %o %s', (Type, message, action) => {
  expect(action).toThrow(Type);
  expect(action).toThrow(message);
});
