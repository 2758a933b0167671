// Compiled, never run. A result has the type of `out`, not the type that its user hopes for.
import { type DecodedLpVec3s, decodeLpVec3s, encodeLpVec3s } from 'kinevox/lpvec3';
import {
  type Moves,
  type PacketError,
  PacketReader,
  PacketRewriter,
  readPackets,
  readReplay,
  writeInteractPackets,
  writeVelocityPackets,
} from 'kinevox/packets';

const entityId = Int32Array.of(1);
const xyz = Float64Array.of(1, 0, -1);
const protocol = 775;

export const buffers: Buffer[] = [
  encodeLpVec3s(xyz, { out: Buffer.alloc(16) }),
  writeVelocityPackets(entityId, xyz, { protocol, out: Buffer.alloc(16) }),
  // @ts-expect-error A new array is no Buffer.
  encodeLpVec3s(xyz),
  // @ts-expect-error The same.
  writeVelocityPackets(entityId, xyz, { protocol }),
  // @ts-expect-error The same.
  writeInteractPackets({ entityId }, { protocol }),
];

export const uploads: GPUAllowSharedBufferSource[] = [encodeLpVec3s(xyz), decodeLpVec3s(buffers[0]).values];
export const floats: Float32Array<ArrayBuffer> = decodeLpVec3s(buffers[0], { out: new Float32Array(3) }).values;
// @ts-expect-error A new array holds f64.
export const decoded: DecodedLpVec3s<Float32Array> = decodeLpVec3s(buffers[0]);

export const moves: Moves = new PacketReader({ protocol, track: true }).push(buffers[0]).moves;
// @ts-expect-error Only a tracking reader is sure to have moves.
export const noMoves: Moves = new PacketReader({ protocol }).push(buffers[0]).moves;
export const anyReader: PacketReader = new PacketReader({ protocol, track: true });

export async function* columns(): AsyncGenerator<Int32Array> {
  for await (const batch of readPackets(buffers, { protocol, track: true })) yield batch.moves.entityId;
  for await (const batch of readReplay(buffers[0], { track: true })) yield batch.moves.timeMs;
  const replay = readReplay(buffers[0], { track: true, select: (number) => ({ play: number === 775 ? [1] : [] }) });
  for await (const { hits, selected } of replay) yield* [hits.timeMs, selected.timeMs];
  yield replay.entities().type;
}

export const watching = new PacketRewriter({ protocol, select: { play: [1] }, onPacket() {} });
export const dropping = new PacketRewriter({
  protocol,
  select: { play: [1] },
  onPacket: (packet) => (packet[1] ? null : undefined),
});

export const timesBefore = (error: PacketError): Int32Array | undefined => error.batch.timeMs;
