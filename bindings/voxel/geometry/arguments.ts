// Argument checks for points, sizes and colours.
import { COORDINATE_LIMIT, MAX_VSID, RGB_MASK } from '../../../assembly/voxel/layout.js';
import { expectFinite, expectInteger, expectSize, mustBe } from '../../core/arguments.js';
import type { Triple } from '../types.js';

/** Accepts an array or a typed array, as vector libraries use both. */
export function expectLength(name: string, value: unknown, length: number): asserts value is ArrayLike<unknown> {
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) {
    throw new TypeError(mustBe(name, `an array of ${length} numbers`, value));
  }
  const actual = (value as ArrayLike<unknown>).length;
  if (actual !== length) throw new RangeError(mustBe(`${name}.length`, String(length), actual));
}

export function finiteNumbers(name: string, value: unknown, length: number): number[] {
  expectLength(name, value, length);
  return Array.from(value, (item, index) => {
    if (!Number.isFinite(item)) expectFinite(`${name}[${index}]`, item);
    return item as number;
  });
}

export function finiteTriple(name: string, value: unknown): Triple {
  return finiteNumbers(name, value, 3) as Triple;
}

/** Three integers, x and y from `-limit` up to `limit`, and z likewise within `zLimit`. */
export function integerTriple(name: string, value: unknown, limit = COORDINATE_LIMIT, zLimit = limit): Triple {
  expectLength(name, value, 3);
  const triple: Triple = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const item = value[axis] as number;
    const bound = axis === 2 ? zLimit : limit;
    const isValid = Number.isInteger(item) && item >= -bound && item < bound;
    if (!isValid) expectInteger(`${name}[${axis}]`, item, -bound, bound - 1);
    triple[axis] = item | 0;
  }
  return triple;
}

export function expectPowerOfTwo(name: string, value: unknown, max: number): asserts value is number {
  expectSize(name, value, 1, max);
  if ((value & (value - 1)) !== 0) throw new RangeError(mustBe(name, 'a power of two', value));
}

export function expectVsid(value: unknown): asserts value is number {
  expectPowerOfTwo('vsid', value, MAX_VSID);
}

export function expectColor(name: string, value: unknown): asserts value is number {
  expectInteger(name, value, 0, RGB_MASK);
}

export function formatTriple(triple: ArrayLike<number>): string {
  return `[${triple[0]}, ${triple[1]}, ${triple[2]}]`;
}
