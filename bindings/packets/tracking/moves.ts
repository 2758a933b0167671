import * as layout from '../../../assembly/packets/tracking/layout.js';

/** The values of the `cause` column of moves and edits. */
export const MoveCause: {
  readonly spawn: 0;
  /** A relative move, with or without a rotation, or one step of it. Serverbound: the player's position. */
  readonly move: 1;
  readonly rotate: 2;
  readonly head: 3;
  readonly sync: 4;
  /** Of the own player too. */
  readonly teleport: 5;
  readonly velocity: 6;
  readonly explosion: 7;
  /** With the entity's last state. A new world removes all entities but the player. */
  readonly remove: 8;
  readonly minecart: 9;
  /** The state of the vehicle that the player steers, under the player's id. */
  readonly vehicle: 10;
  /** Serverbound: only `onGround` was sent. */
  readonly ground: 11;
  /** Serverbound: the id is the target's, of which no state is known. */
  readonly attack: 12;
} = /* @__PURE__ */ Object.freeze({
  spawn: layout.CAUSE_SPAWN,
  move: layout.CAUSE_MOVE,
  rotate: layout.CAUSE_ROTATE,
  head: layout.CAUSE_HEAD,
  sync: layout.CAUSE_SYNC,
  teleport: layout.CAUSE_TELEPORT,
  velocity: layout.CAUSE_VELOCITY,
  explosion: layout.CAUSE_EXPLOSION,
  remove: layout.CAUSE_REMOVE,
  minecart: layout.CAUSE_MINECART,
  vehicle: layout.CAUSE_VEHICLE,
  ground: layout.CAUSE_GROUND,
  attack: layout.CAUSE_ATTACK,
});

/** A row for each live entity. What is not known yet is NaN. */
export interface Entities {
  count: number;
  /** The own player's is `selfId`, or -1 until that is known. */
  entityId: Int32Array<ArrayBuffer>;
  /** From the entity's Spawn Entity packet, or -1 if there was none. */
  type: Int32Array<ArrayBuffer>;
  /** 3 each, in blocks: where the client glides to. */
  position: Float64Array<ArrayBuffer>;
  /** 3 each, in blocks per tick: as the server last set it, without the client's physics. */
  velocity: Float64Array<ArrayBuffer>;
  /** 3 each: yaw, pitch and head yaw, in degrees. */
  angles: Float32Array<ArrayBuffer>;
  /** 1, or 0 if false or not known. */
  onGround: Uint8Array<ArrayBuffer>;
}

/** A row for each entity that a packet changes, and for each of its steps, with the entity's state after it. */
export interface Moves extends Entities {
  /** See `MoveCause`. */
  cause: Uint8Array<ArrayBuffer>;
  /** How many ticks the step took, which only protocol 777 says. 0 for every other move. */
  ticks: Int32Array<ArrayBuffer>;
  /** The stream offset of the packet's frame. */
  frameStart: Float64Array<ArrayBuffer>;
}

/** The moves of a replay. */
export interface ReplayMoves extends Moves {
  /** Milliseconds since the recording began. */
  timeMs: Int32Array<ArrayBuffer>;
}
