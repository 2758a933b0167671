import { deepStrictEqual } from 'node:assert';
import { splitAll } from '../../minecraft-protocol/drivers.js';
import { referenceSplit, TAIL_BYTES } from '../../minecraft-protocol/reference.js';
import { cut, noise } from '../../packets/arbitraries.js';
import { frame } from '../../packets/reference.js';
import type { FuzzTarget } from '../target.js';

function seedFor(threshold: number) {
  const hot = TAIL_BYTES.map((length, id) => [id, 0x81, 3, 0x81, ...noise(length, 256, id).slice(1)]);
  const packets = [...hot, [6, 9, 0], [0x2c, ...noise(400, 20, 1)], ...hot];
  return Buffer.concat([Buffer.of(Number(threshold >= 0), 9), ...packets.map((packet) => frame(packet, threshold))]);
}

/** The first byte of an input says whether it is compressed, and the second gives the size of the pieces. */
export default {
  format: 'bytes',
  seeds: () => [seedFor(-1), seedFor(256)],
  run(input) {
    const [isCompressed, bytes] = [input[0] % 2 === 1, input.subarray(2)];
    const expected = referenceSplit(bytes, isCompressed);
    for (const sizes of [[], [input[1]]]) deepStrictEqual(splitAll(cut(bytes, sizes), isCompressed), expected);
    return JSON.stringify(expected);
  },
} satisfies FuzzTarget;
