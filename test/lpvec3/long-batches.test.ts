import { Arena, decodeLpVec3s, encodeLpVec3s } from 'kinevox/lpvec3';
import { expect, test } from 'vitest';
import { stagingHeap } from '../../bindings/core/heap.js';
import { PIECE_VECTORS } from '../../bindings/lpvec3/kernel.js';
import { encodeInPieces } from '../../bindings/lpvec3/pieces.js';
import { guarded } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';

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

test.each([0, 1, PIECE_VECTORS - 1, PIECE_VECTORS, 2 * PIECE_VECTORS - 1, 2 * PIECE_VECTORS + 4])(
  'item %i is found not to fit without encoding its piece once for each item',
  (index) => {
    const total = 2 * PIECE_VECTORS + 5;
    for (const spare of [0, 5]) {
      let calls = 0;
      const encodePiece = (_, count) => {
        calls++;
        return 6 * count;
      };
      const out = new Uint8Array(6 * index + spare);
      expect(thrownBy(() => encodeInPieces(stagingHeap(), total, PIECE_VECTORS, out, encodePiece)).index).toBe(index);
      expect(calls).toBeLessThanOrEqual(3 + Math.log2(PIECE_VECTORS));
    }
  },
);
