export * from '../core/index.js';
export type { MovementTable } from './protocols/movement.js';
export { getProtocol, type Protocol, type ProtocolTable } from './protocols/protocol.js';
export { type ProtodefLpVec3, protodefLpVec3 } from './protodef.js';
export {
  type EntityBatch,
  type Interactions,
  PacketKind,
  type ReplayBatch,
  type Spawns,
  type TrackedBatch,
  type TrackedReplayBatch,
} from './reading/batch.js';
export type { Cipher, ConnectionState, PacketReaderOptions } from './reading/connection.js';
export { PacketError } from './reading/faults.js';
export { PacketReader } from './reading/reader.js';
export { createPacketStream, readPackets } from './reading/streams.js';
export { type ReplayBatches, type ReplayInfo, type ReplayOptions, readReplay } from './replays/replay.js';
export type { Edits } from './rewriting/edits.js';
export type { Deflate } from './rewriting/frames.js';
export type { PacketRewriterOptions } from './rewriting/options.js';
export { PacketRewriter } from './rewriting/rewriter.js';
export type { Inflate } from './selecting/compression.js';
export type { ReplaySelected, Selected } from './selecting/selected.js';
export type { PacketSelection, SelectableState } from './selecting/selection.js';
export type { EntityHits, ReplayHits } from './tracking/hits.js';
export { type Entities, MoveCause, type Moves, type ReplayMoves } from './tracking/moves.js';
export type { NewPlayer, Player } from './tracking/players.js';
export type { PacketWriteOptions } from './writing/write-frames.js';
export {
  type InteractColumns,
  type SpawnColumns,
  writeInteractPackets,
  writeSpawnPackets,
  writeVelocityPackets,
} from './writing/writers.js';
