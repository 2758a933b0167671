export * from '../core/index.js';
export { type EntityBatch, type Interactions, PacketKind, type ReplayBatch, type Spawns } from './batch.js';
export { PacketError } from './faults.js';
export { getProtocol, type Protocol, type ProtocolTable } from './protocol.js';
export { type ProtodefLpVec3, protodefLpVec3 } from './protodef.js';
export { type ConnectionState, PacketReader, type PacketReaderOptions } from './reader.js';
export { type ReplayOptions, readReplay } from './replay.js';
export { createPacketStream, readPackets } from './streams.js';
export type { PacketWriteOptions } from './write-frames.js';
export {
  type InteractColumns,
  type SpawnColumns,
  writeInteractPackets,
  writeSpawnPackets,
  writeVelocityPackets,
} from './writers.js';
