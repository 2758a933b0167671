import { MAX_CODE, MAX_SCALE, MAX_VECTOR_BYTES, ZERO_THRESHOLD } from '../../assembly/lpvec3/layout.js';
import { expectArray, expectInteger, expectObject, outTooSmall } from '../core/arguments.js';
import { expectComponents, isStrict, type Rules, readVector, scaleOf, sizeForScale, writeVector } from './codec.js';

/**
 * Minecraft's low-precision vector: three doubles sent as 15-bit codes with one shared scale.
 *
 * @example
 * const bytes = new LpVec3(10, 0.2, -5).encode(); // f6 ff 40 01 05 1f 02
 * const { value, size } = LpVec3.decode(bytes);
 */
export class LpVec3 {
  /** The largest code of a component, 32766. */
  static readonly MAX_QUANTIZED_VALUE: number = MAX_CODE;
  /** 1 / 32766. A vector whose components are all smaller in magnitude is sent as the single byte 0. */
  static readonly ZERO_THRESHOLD: number = ZERO_THRESHOLD;
  /** The largest scale, and so the largest magnitude of a component: 2^34 - 1. */
  static readonly MAX_SCALE_FACTOR: number = MAX_SCALE;

  // Declared only: a field that starts as undefined would make V8 box every double stored in it.
  declare x: number;
  declare y: number;
  declare z: number;

  constructor(x = 0, y = 0, z = 0) {
    this.x = x;
    this.y = y;
    this.z = z;
    expectComponents(this);
  }

  /**
   * Reads the vector at `offset`. `size` is the number of bytes it takes.
   * @throws KinevoxError `truncated` or `varint-too-long`, with `offset`.
   */
  static decode(bytes: Uint8Array, offset = 0): { value: LpVec3; size: number } {
    const value = new LpVec3();
    return { value, size: value.decodeFrom(bytes, offset) };
  }

  /**
   * The 1 to 11 bytes that the game sends for this vector.
   * @throws KinevoxError `out-of-range` under the strict rules, which are the default.
   */
  encode(options?: { rules?: Rules }): Uint8Array<ArrayBuffer> {
    if (options !== undefined) expectObject('options', options);
    expectComponents(this);
    const scale = scaleOf(this, isStrict(options?.rules));
    const bytes = new Uint8Array(sizeForScale(scale));
    writeVector(this, scale, bytes, 0);
    return bytes;
  }

  /**
   * As `encode`, but into `bytes` at `offset`. Returns the number of bytes.
   * @throws RangeError `out-too-small` if they do not fit. Nothing is written then.
   */
  encodeInto(bytes: Uint8Array, offset = 0, options?: { rules?: Rules }): number {
    expectArray('bytes', bytes, 'Uint8Array');
    expectInteger('offset', offset, 0, bytes.length);
    if (options !== undefined) expectObject('options', options);
    expectComponents(this);
    const scale = scaleOf(this, isStrict(options?.rules));
    if (offset + MAX_VECTOR_BYTES > bytes.length && offset + sizeForScale(scale) > bytes.length) {
      throw outTooSmall(bytes.length, offset + sizeForScale(scale), { index: 0, offset });
    }
    return writeVector(this, scale, bytes, offset) - offset;
  }

  /**
   * As `LpVec3.decode`, but into this vector. Returns the number of bytes.
   * @throws KinevoxError `truncated` or `varint-too-long`, with `offset`. The vector is unchanged then.
   */
  decodeFrom(bytes: Uint8Array, offset = 0): number {
    expectArray('bytes', bytes, 'Uint8Array');
    expectInteger('offset', offset, 0, bytes.length);
    return readVector(bytes, offset, this);
  }

  /** A new vector with the same components. */
  clone(): LpVec3 {
    return new LpVec3(this.x, this.y, this.z);
  }

  /** Compares the components with `===`: 0 equals -0, and a NaN equals nothing. */
  equals(other: LpVec3): boolean {
    expectObject('other', other);
    return this.x === other.x && this.y === other.y && this.z === other.z;
  }
}
