import { deepStrictEqual } from 'node:assert';
import { type EntityBatch, PacketError, PacketReader, PacketRewriter } from 'kinevox/packets';
import { cut, noise } from '../../packets/arbitraries.js';
import { manyVelocities, stream } from '../../packets/reference.js';
import type { FuzzTarget } from '../target.js';

/** The first byte of an input picks one, and the second the size of the pushes. */
const THRESHOLDS = [-1, 0, 64];
const select = { play: [0, 0x2c, 0x74, 0x85], configuration: [3, 7] };
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

function seedFor(threshold: number): Uint8Array {
  const others = [[0], [0x2c, ...noise(1500, 90, 1)], [0x2d, ...noise(300, 9, 1)], [0x85, 1, ...noise(70, 9, 1)]];
  const all = [...others, [0x74], [7, ...noise(200, 9, 2)], [3], ...others].map((bytes) => ({ bytes }));
  return stream([...all, ...manyVelocities(774, 3)], threshold).bytes;
}

/** Calls `push` for each piece. Returns the error that stopped it, if any. */
function feed(pieces: Uint8Array[], push: (bytes: Uint8Array) => void): PacketError | undefined {
  try {
    for (const piece of pieces) push(piece);
    return undefined;
  } catch (error) {
    if (error instanceof PacketError) return error;
    throw error;
  }
}

function read(compressionThreshold: number, pieces: Uint8Array[]) {
  const reader = new PacketReader({ protocol: 774, compressionThreshold, select });
  const packets: string[] = [];
  const take = ({ selected }: EntityBatch) => packets.push(...selected.packets.map(hex));
  const error = feed(pieces, (piece) => take(reader.push(piece)));
  if (error !== undefined) take(error.batch);
  return { packets, error };
}

/** Sends each selected packet in a new frame. */
function rewrite(compressionThreshold: number, pieces: Uint8Array[]) {
  const rewriter = new PacketRewriter({ protocol: 774, compressionThreshold, select, onPacket: (packet) => packet });
  const parts: Uint8Array[] = [];
  const error = feed(pieces, (piece) => parts.push(rewriter.push(piece)));
  return { output: Buffer.concat([...parts, error?.bytes ?? new Uint8Array(0)]), message: error?.message };
}

export default {
  format: 'bytes',
  seeds: () => THRESHOLDS.map((threshold, i) => Buffer.concat([Uint8Array.of(i, 100), seedFor(threshold)])),
  run(input) {
    const threshold = THRESHOLDS[(input[0] ?? 0) % THRESHOLDS.length];
    const bytes = input.subarray(2);
    const pieces = cut(bytes, [1 + (input[1] ?? 0)]);
    const [whole, inPieces] = [read(threshold, [bytes]), read(threshold, pieces)];
    deepStrictEqual([inPieces.packets, inPieces.error?.message], [whole.packets, whole.error?.message]);
    const rewritten = rewrite(threshold, [bytes]);
    deepStrictEqual(rewrite(threshold, pieces), rewritten);
    if (whole.error !== undefined) throw whole.error;
    deepStrictEqual(read(threshold, [rewritten.output]).packets, whole.packets);
    return whole.packets.join();
  },
} satisfies FuzzTarget;
