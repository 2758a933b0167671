import { deepStrictEqual } from 'node:assert';
import { PacketError, PacketReader, type PacketReaderOptions } from 'kinevox/packets';
import { cut, noise } from '../../packets/arbitraries.js';
import { frame, interactPacket, manyVelocities, PIG, rowsOf, spawnPacket, stream } from '../../packets/reference.js';
import type { FuzzTarget } from '../target.js';

/** The first byte of an input picks one, and the second the size of the pushes. */
const SETTINGS: PacketReaderOptions[] = [
  { protocol: 774 },
  { protocol: 772, compressionThreshold: 256 },
  { protocol: 777, compressionThreshold: 0 },
  { protocol: 774, direction: 'serverbound' },
  { protocol: 775, direction: 'serverbound', compressionThreshold: 8 },
  { protocol: 775, compressionThreshold: 40, state: 'login' },
];

/** Longer than the pushes that the reader copies, so that it reads this one in the arena. */
const IN_PLACE_BYTES = 8200;

function seedFor({ protocol, direction, state, compressionThreshold }: PacketReaderOptions, isLong: boolean) {
  const others = [60, 400, 1500].map((length) => ({ bytes: [0x2c, ...noise(length, length / 6, 1)] }));
  const packets =
    direction === 'serverbound'
      ? [0, 1, 2].map((action) => interactPacket(protocol, { ...PIG, action, hand: 1, sneaking: 0 }))
      : [...manyVelocities(protocol, 12), spawnPacket(protocol, PIG)];
  const login = state === 'login' ? [{ bytes: [3, 40] }, { bytes: [2, 0] }, { bytes: [3] }] : [];
  const { bytes } = stream([...login, ...packets, ...others, ...packets], compressionThreshold);
  const more = stream([...packets, others[0]], compressionThreshold).bytes;
  const repeats = isLong ? Math.ceil(IN_PLACE_BYTES / more.length) : 0;
  return Buffer.concat([bytes, ...Array(repeats).fill(more), frame([0], compressionThreshold)]);
}

function read(options: PacketReaderOptions, pieces: Uint8Array[]) {
  const reader = new PacketReader(options);
  const rows: unknown[][] = [];
  try {
    for (const piece of pieces) rows.push(rowsOf(reader.push(piece)));
    reader.end();
    return { rows: rows.flat() };
  } catch (error) {
    if (!(error instanceof PacketError)) throw error;
    return { rows: [...rows.flat(), ...rowsOf(error.batch)], error };
  }
}

export default {
  format: 'bytes',
  seeds: () =>
    SETTINGS.flatMap((options, i) =>
      [false, true].map((isLong) => Buffer.concat([Uint8Array.of(i, 100), seedFor(options, isLong)])),
    ),
  run(input, arena) {
    const options = SETTINGS[(input[0] ?? 0) % SETTINGS.length];
    const bytes = arena.u8(Math.max(0, input.length - 2));
    bytes.set(input.subarray(2));
    const whole = read(options, [input.subarray(2)]);
    const short = 16 + (input[1] ?? 0);
    for (const sizes of [[short], [short, IN_PLACE_BYTES]]) {
      const inPieces = read(options, cut(bytes, sizes));
      deepStrictEqual([inPieces.rows, inPieces.error?.message], [whole.rows, whole.error?.message]);
    }
    if (whole.error !== undefined) throw whole.error;
    return JSON.stringify(whole.rows);
  },
} satisfies FuzzTarget;
