import { KIND_INTERACT, KIND_SPAWN, KIND_VELOCITY } from '../../../assembly/packets/layout.js';
import type { ReplaySelected, Selected } from '../selecting/selected.js';
import type { EntityHits, ReplayHits } from '../tracking/hits.js';
import type { Moves, ReplayMoves } from '../tracking/moves.js';
import type { NewPlayer } from '../tracking/players.js';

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
  /** The packets that the option `select` names. */
  selected: Selected;
  /** This and the next two come only with the option `track`. */
  moves?: Moves;
  hits?: EntityHits;
  /** The players that got an entity in this batch, in stream order, even if they are gone again. */
  newPlayers?: readonly NewPlayer[];
}

/** A batch of a reader with the option `track`. */
export interface TrackedBatch extends EntityBatch {
  moves: Moves;
  hits: EntityHits;
  newPlayers: readonly NewPlayer[];
}

/** Offsets are those of the records in `recording.tmcpr`. */
export interface ReplayBatch extends EntityBatch {
  /** Milliseconds since the recording began. */
  timeMs: Int32Array<ArrayBuffer>;
  selected: ReplaySelected;
  moves?: ReplayMoves;
  hits?: ReplayHits;
}

/** A batch of a replay with the option `track`. */
export interface TrackedReplayBatch extends ReplayBatch {
  moves: ReplayMoves;
  hits: ReplayHits;
  newPlayers: readonly NewPlayer[];
}

export function isEmpty({ count, selected, moves, hits, newPlayers }: EntityBatch): boolean {
  return count === 0 && selected.count === 0 && !moves?.count && !hits?.count && !newPlayers?.length;
}
