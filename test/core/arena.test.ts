import fc from 'fast-check';
import { Arena } from 'kinevox';
import { expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';

const METHODS = { u8: Uint8Array, u32: Uint32Array, i32: Int32Array, f32: Float32Array, f64: Float64Array };

test('arrays are aligned, apart and zeroed, also after a reset', () => {
  const arena = new Arena(1 << 16);
  const request = fc.tuple(fc.constantFrom(...Object.keys(METHODS)), fc.nat(300));
  fc.assert(
    fc.property(fc.array(request, { maxLength: 20 }), (requests) => {
      arena.reset();
      const arrays = requests.map(([method, length], index) => {
        const array = arena[method](length);
        expect(array).toEqual(new METHODS[method](length));
        expect(array.byteOffset % 16).toBe(0);
        return array.fill(index + 1);
      });
      for (const [index, array] of arrays.entries()) expect(array.every((value) => value === index + 1)).toBe(true);
    }),
  );
});

test('all of the capacity can be used, and a refusal changes nothing', () => {
  const arena = new Arena(100);
  arena.u8(3);
  const message = 'The arena is full: 88 bytes are needed, 84 of 100 are free';
  expect(thrownBy(() => arena.f64(11))).toMatchObject({ name: 'RangeError', code: 'arena-full', message });
  expect(arena.used).toBe(3);
  arena.u8(84);
  expect([arena.used, arena.capacity, arena.u8(0).length]).toEqual([100, 100, 0]);
  expect(() => arena.u8(2 ** 32 + 1)).toThrow(RangeError);
});

test('wrong sizes are refused', () => {
  for (const size of [-1, 1.5, Number.NaN, 2 ** 31]) expect(() => new Arena(size)).toThrow(RangeError);
  expect(() => new Arena('64')).toThrow(TypeError);
  expect(() => new Arena(64).f32(-1)).toThrow(/^length must be an integer from 0 to \d+, got -1$/);
});
