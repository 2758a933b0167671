import { KIND_INTERACT, KIND_SPAWN, KIND_VELOCITY } from '../../../assembly/packets/layout.js';
import type { Moves, ReplayMoves } from '../tracking/moves.js';

/** The values of a batch's `kind` column. */
export const PacketKind: { readonly velocity: 0; readonly spawn: 1; readonly interact: 2 } =
  /* @__PURE__ */ Object.freeze({ velocity: KIND_VELOCITY, spawn: KIND_SPAWN, interact: KIND_INTERACT });

/** The Spawn Entity packets of a batch, with all their fields. `writeSpawnPackets` takes this as it is. */
export interface Spawns {
  count: number;
  /** Each packet's row in the batch. */
  row: Uint32Array<ArrayBuffer>;
  entityId: Int32Array<ArrayBuffer>;
  /** 3 each: the velocity, in blocks per tick. */
  vector: Float64Array<ArrayBuffer>;
  /** 16 each. */
  uuid: Uint8Array<ArrayBuffer>;
  type: Int32Array<ArrayBuffer>;
  /** 3 each. */
  position: Float64Array<ArrayBuffer>;
  /** Angles are in 256ths of a turn. */
  pitch: Int8Array<ArrayBuffer>;
  yaw: Int8Array<ArrayBuffer>;
  headYaw: Int8Array<ArrayBuffer>;
  data: Int32Array<ArrayBuffer>;
}

/** The Interact packets of a batch, with all their fields. `writeInteractPackets` takes this as it is. */
export interface Interactions {
  count: number;
  /** Each packet's row in the batch. */
  row: Uint32Array<ArrayBuffer>;
  entityId: Int32Array<ArrayBuffer>;
  /** 3 each: the point that was hit, in blocks from the entity. Zero unless the action is 2. */
  vector: Float64Array<ArrayBuffer>;
  /** 0 use, 1 attack, 2 use at a point. Always 2 from protocol 775 on. */
  action: Uint8Array<ArrayBuffer>;
  /** 0 main hand, 1 off hand. 0 for an attack. */
  hand: Uint8Array<ArrayBuffer>;
  /** 0 or 1. */
  sneaking: Uint8Array<ArrayBuffer>;
}

/** A row for each Set Entity Velocity, Spawn Entity and Interact packet, in stream order. Columns have no slack. */
export interface EntityBatch {
  count: number;
  /** See `PacketKind`. */
  kind: Uint8Array<ArrayBuffer>;
  entityId: Int32Array<ArrayBuffer>;
  /** 3 each: the velocity in blocks per tick, or for Interact the point that was hit. */
  vector: Float64Array<ArrayBuffer>;
  /** The stream offset of the first byte of each row's frame, its length included. */
  frameStart: Float64Array<ArrayBuffer>;
  /** The stream offset after each row's frame. */
  frameEnd: Float64Array<ArrayBuffer>;
  /** The stream offset after the last whole frame of any packet. A proxy can relay up to here. */
  framedBytes: number;
  spawns: Spawns;
  interactions: Interactions;
  /** Only with the option `track`. */
  moves?: Moves;
}

export interface TrackedBatch extends EntityBatch {
  moves: Moves;
}

/** Offsets are those of the records in `recording.tmcpr`. */
export interface ReplayBatch extends EntityBatch {
  /** Milliseconds since the recording began. */
  timeMs: Int32Array<ArrayBuffer>;
  moves?: ReplayMoves;
}

export interface TrackedReplayBatch extends ReplayBatch {
  moves: ReplayMoves;
}

// Each batch gets objects of its own. Spreading a frozen one would take as long as reading thirty packets.
export function ownSpawns(spawns: Spawns): Spawns {
  const { count, row, entityId, vector, uuid, type, position, pitch, yaw, headYaw, data } = spawns;
  return { count, row, entityId, vector, uuid, type, position, pitch, yaw, headYaw, data };
}

export function ownInteractions({ count, row, entityId, vector, action, hand, sneaking }: Interactions): Interactions {
  return { count, row, entityId, vector, action, hand, sneaking };
}

export function isEmpty({ count, moves }: EntityBatch): boolean {
  return count === 0 && !moves?.count;
}

/** A copy of a batch, or of one of its tables, that shares no memory with it. */
export function copyBatch<Batch extends object>(batch: Batch): Batch {
  const entries = Object.entries(batch).map(([name, value]) => {
    if (typeof value === 'number') return [name, value];
    return [name, ArrayBuffer.isView(value) ? (value as Uint8Array).slice() : copyBatch(value)];
  });
  return Object.fromEntries(entries);
}
