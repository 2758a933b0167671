import fc from 'fast-check';
import { LpVec3 } from 'kinevox/lpvec3';
import { expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import { referenceDecode, referenceEncode, wildVectors } from './reference.js';

test('a vector is written into exactly its bytes, and read back into another', () => {
  const check = (xyz, offset) => {
    const expected = referenceEncode(xyz);
    const bytes = new Uint8Array(offset + expected.length).fill(7);
    const vector = new LpVec3(...xyz);
    const error = thrownBy(() => vector.encodeInto(bytes.subarray(0, -1), offset, { rules: 'game' }));
    expect([error.code, bytes.every((byte) => byte === 7)]).toEqual(['out-too-small', true]);
    expect(vector.encodeInto(bytes, offset, { rules: 'game' })).toBe(expected.length);
    expect([...bytes]).toEqual([...Array(offset).fill(7), ...expected]);
    const read = new LpVec3(1, 2, 3);
    expect(thrownBy(() => read.decodeFrom(bytes.subarray(0, -1), offset)).code).toBe('truncated');
    expect(read).toEqual(new LpVec3(1, 2, 3));
    expect(read.decodeFrom(bytes, offset)).toBe(expected.length);
    expect([read.x, read.y, read.z]).toEqual(referenceDecode(expected));
  };
  fc.assert(fc.property(wildVectors, fc.nat(3), check));
  expect(thrownBy(() => new LpVec3(Infinity).encodeInto(new Uint8Array(11))).code).toBe('out-of-range');
  expect(() => new LpVec3().encodeInto([0])).toThrow('bytes must be a Uint8Array');
});
