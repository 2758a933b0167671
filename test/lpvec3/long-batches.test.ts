import { Arena, decodeLpVec3s, encodeLpVec3s } from 'kinevox/lpvec3';
import { expect, test } from 'vitest';
import { guarded } from '../support/arrays.js';

// Decoding into an arena takes pieces of 16,384 vectors, whose bytes nearly fill their part of the window.
test.each([5, 2 ** 30])('ordinary bytes decode into an arena across pieces, at scales from %i', (least) => {
  const xyz = Float64Array.from(
    { length: 3 * 40_001 },
    (_, at) => (least + (Math.floor(at / 3) % 499)) * (1 - (at % 3)),
  );
  const { array: out, expectIntact } = guarded(Float64Array, xyz.length + 3, new Arena(1 << 20));
  const { values } = decodeLpVec3s(encodeLpVec3s(xyz), { out });
  expect([values.length, values.findIndex((value, at) => value !== xyz[at])]).toEqual([xyz.length, -1]);
  expectIntact(xyz.length);
});
