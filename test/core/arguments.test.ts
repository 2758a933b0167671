import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { expectArray, expectChoice, expectDisjoint, expectObject } from '../../bindings/core/arguments.js';
import { detached } from '../support/arrays.js';

test('arrays of another realm pass; look-alikes and detached ones do not', () => {
  expect(() =>
    expectArray('xyz', runInNewContext('new Float32Array(3)'), 'Float64Array', 'Float32Array'),
  ).not.toThrow();
  expect(() => expectArray('ids', [1], 'Int32Array')).toThrow(new TypeError('ids must be an Int32Array, got Array'));
  expect(() => expectArray('ids', { [Symbol.toStringTag]: 'Int32Array' }, 'Int32Array')).toThrow(TypeError);
  expect(() => expectArray('ids', detached(Int32Array), 'Int32Array')).toThrow(/detached/);
});

test('a wrong choice is a RangeError, and a wrong type a TypeError', () => {
  expect(() => expectChoice('stride', 5, [3, 4])).toThrow(new RangeError('stride must be one of 3, 4, got 5'));
  expect(() => expectChoice('stride', '3', [3, 4])).toThrow(new TypeError('stride must be one of 3, 4, got "3"'));
  expect(() => expectObject('options', new Uint8Array(1))).toThrow('options must be an object, got Uint8Array');
});

test('only arrays that share a byte overlap', () => {
  const bytes = new Uint8Array(8);
  expect(() => expectDisjoint('out', bytes.subarray(3), 'bytes', bytes.subarray(0, 4))).toThrow(/1 shared bytes/);
  expect(() => expectDisjoint('out', bytes.subarray(4), 'bytes', bytes.subarray(0, 4))).not.toThrow();
  expect(() => expectDisjoint('out', bytes, 'bytes', new Uint8Array(8))).not.toThrow();
});
