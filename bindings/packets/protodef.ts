import { KinevoxError } from '../core/errors.js';
import { expectComponents, readVector, scaleOf, sizeForScale, writeVector } from '../lpvec3/codec.js';

/** A native type, in the form that protodef takes. */
export type ProtodefLpVec3 = [
  read: (buffer: Uint8Array, offset: number) => { value: { x: number; y: number; z: number }; size: number },
  write: (value: { x: number; y: number; z: number }, buffer: Uint8Array, offset: number) => number,
  sizeOf: (value: { x: number; y: number; z: number }) => number,
];

/**
 * The `lpVec3` type for protodef and minecraft-protocol, under the `'game'` rules. At cut input, `read` throws a
 * KinevoxError with `partialReadError` set, which makes protodef wait for more.
 *
 * @example
 * proto.addType('lpVec3', protodefLpVec3);
 */
export const protodefLpVec3: ProtodefLpVec3 = [
  (buffer, offset) => {
    const value = { x: 0, y: 0, z: 0 };
    try {
      return { value, size: readVector(buffer, offset, value) };
    } catch (error) {
      const isCut = error instanceof KinevoxError && error.code === 'truncated';
      throw isCut ? Object.assign(error, { partialReadError: true }) : error;
    }
  },
  (value, buffer, offset) => {
    expectComponents(value);
    const scale = scaleOf(value, false);
    const end = offset + sizeForScale(scale);
    if (end > buffer.length) throw new RangeError(`buffer must hold at least ${end} bytes, got ${buffer.length}`);
    return writeVector(value, scale, buffer, offset);
  },
  (value) => sizeForScale(scaleOf(value, false)),
];
