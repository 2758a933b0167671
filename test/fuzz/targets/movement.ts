import { deepStrictEqual } from 'node:assert';
import { type EntityBatch, PacketError, PacketReader, type PacketReaderOptions, PacketRewriter } from 'kinevox/packets';
import { cut, noise } from '../../packets/arbitraries.js';
import { event, packetsOf } from '../../packets/movement.js';
import { stream, tableRows } from '../../packets/reference.js';
import type { FuzzTarget } from '../target.js';

/** The first byte of an input picks one, and the second the size of the pushes. */
const SETTINGS: PacketReaderOptions[] = [
  { protocol: 767 },
  { protocol: 769, compressionThreshold: 60 },
  { protocol: 774 },
  { protocol: 777 },
  { protocol: 777, compressionThreshold: 0 },
  { protocol: 775, direction: 'serverbound' },
  { protocol: 777, direction: 'serverbound' },
];
const CLIENTBOUND =
  'head login info spawn damage uninfo orb velocity move moveRotate rotate head sync teleport own ownTurn riders vehicle minecart explosion remove teleport respawn reconfigure';
const SERVERBOUND = 'position positionLook look ground steer attack accept';

function seedFor({ protocol, direction, compressionThreshold }: PacketReaderOptions): Uint8Array {
  const names = (direction === 'serverbound' ? SERVERBOUND : CLIENTBOUND).split(' ');
  const events = [false, true].flatMap((isStepped) =>
    names.map((name) =>
      event(name, {
        isStepped,
        id: name === 'login' ? 1 : 7,
        ids: [7, 8, 1],
        profiles: [
          [1, 'Alex'],
          [2, 'Zoë'],
        ],
        flags: isStepped ? 511 : 0,
        tail: noise(isStepped ? 200 : 2, 9, 1),
      }),
    ),
  );
  return stream(
    events.flatMap((e) => packetsOf(protocol, e)),
    compressionThreshold,
  ).bytes;
}

function attempt<Part>(
  pieces: Uint8Array[],
  push: (bytes: Uint8Array) => Part,
  end: () => void,
  last: (error: PacketError) => Part,
) {
  const parts: Part[] = [];
  try {
    for (const piece of pieces) parts.push(push(piece));
    end();
    return { parts };
  } catch (error) {
    if (!(error instanceof PacketError)) throw error;
    return { parts: [...parts, last(error)], error };
  }
}

const foundIn = ({ moves, hits, newPlayers }: EntityBatch) => [tableRows(moves), tableRows(hits), newPlayers];

function track(options: PacketReaderOptions, pieces: Uint8Array[]) {
  const reader = new PacketReader({ ...options, track: true });
  const { parts, error } = attempt(
    pieces,
    (bytes) => foundIn(reader.push(bytes)),
    () => reader.end(),
    ({ batch }) => foundIn(batch),
  );
  return {
    result: [
      [0, 1, 2].map((table) => parts.flatMap((part) => part[table])),
      tableRows(reader.entities()),
      reader.players(),
      error?.message,
    ],
    error,
  };
}

function rewrite(options: PacketReaderOptions, pieces: Uint8Array[], scale: number) {
  const rewriter = new PacketRewriter(options, ({ vector }) => {
    // Arithmetic may change the bits of a NaN.
    if (scale !== 1) vector.set(vector.map((value) => scale * value));
  });
  const { parts, error } = attempt(
    pieces,
    (bytes) => rewriter.push(bytes),
    () => rewriter.end(),
    ({ bytes }) => bytes ?? new Uint8Array(0),
  );
  return { output: Buffer.concat(parts), message: error?.message };
}

export default {
  format: 'bytes',
  seeds: () => SETTINGS.map((options, i) => Buffer.concat([Uint8Array.of(i, 100), seedFor(options)])),
  run(input) {
    const options = SETTINGS[(input[0] ?? 0) % SETTINGS.length];
    const bytes = Buffer.from(input.subarray(2));
    const pieces = cut(bytes, [1 + (input[1] ?? 0)]);
    const { output, message } = rewrite(options, pieces, 1);
    deepStrictEqual(output, message === undefined ? bytes : bytes.subarray(0, output.length));
    const scaled = rewrite(options, [bytes], 5);
    deepStrictEqual(rewrite(options, pieces, 5), scaled);
    const whole = track(options, [bytes]);
    deepStrictEqual(track(options, pieces).result, whole.result);
    if (whole.error !== undefined) throw whole.error;
    return JSON.stringify([whole.result, scaled.output.toString('hex')]);
  },
} satisfies FuzzTarget;
