import { deepStrictEqual, ok } from 'node:assert';
import { KinevoxError } from 'kinevox';
import { reframeAll } from '../../minecraft-protocol/drivers.js';
import { contentsOf } from '../../minecraft-protocol/reference.js';
import { cut, noise } from '../../packets/arbitraries.js';
import { frame } from '../../packets/reference.js';
import type { FuzzTarget } from '../target.js';

/** The first byte of an input picks the two thresholds, and the second the size of the pieces. */
const THRESHOLDS = [
  [-1, 64],
  [64, -1],
  [16, 256],
  [256, 0],
];

export default {
  format: 'bytes',
  seeds: () =>
    THRESHOLDS.map(([from], i) => {
      const frames = [1, 9, 20, 127, 128, 300, 3, 1100, 7].map((length) => frame(noise(length, 30, length), from));
      return Buffer.concat([Buffer.of(i, 50), ...frames]);
    }),
  run(input) {
    const [from, to] = THRESHOLDS[(input[0] ?? 0) % THRESHOLDS.length];
    const [whole, inPieces] = [[], [input[1]]].map((sizes) => reframeAll(cut(input.subarray(2), sizes), from, to));
    deepStrictEqual([inPieces.bytes, inPieces.error?.message], [whole.bytes, whole.error?.message]);
    // The source has a class of its own, which is not the built package's.
    if (whole.error?.name === 'KinevoxError') throw new KinevoxError(whole.error.code, whole.error.message);
    ok(whole.error === undefined, whole.error);
    deepStrictEqual(contentsOf(whole.bytes).contents.length, contentsOf(input.subarray(2)).contents.length);
    return whole.bytes;
  },
} satisfies FuzzTarget;
