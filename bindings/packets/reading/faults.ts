import { FAULT_CUT, FAULT_LONG_VARINT } from '../../../assembly/lpvec3/layout.js';
import * as layout from '../../../assembly/packets/layout.js';
import * as roles from '../../../assembly/packets/roles.js';
import { MAX_ENTITIES, MAX_NAME_BYTES } from '../../../assembly/packets/tracking/layout.js';
import { KinevoxError } from '../../core/errors.js';
import type { EntityBatch, ReplayBatch } from './batch.js';

/** A malformed or unfinished frame. `offset` is the stream offset of its first byte. */
export class PacketError extends KinevoxError {
  declare readonly offset: number;
  /** The rows before the fault that no earlier batch had. They belong to the caller. A replay's have `timeMs`. */
  declare readonly batch: EntityBatch & Partial<ReplayBatch>;
  /** Only from a rewriter: the bytes to forward before the fault, which no earlier push returned. */
  declare readonly bytes?: Uint8Array<ArrayBuffer>;

  constructor(code: string, message: string, offset: number, batch: EntityBatch) {
    super(code, message, { offset });
    // Not enumerable, so that logging the error does not print every column.
    Object.defineProperty(this, 'batch', { value: batch });
  }
}

const PACKET_NAMES: Record<number, string | undefined> = {
  [roles.ROLE_VELOCITY]: 'a Set Entity Velocity packet',
  [roles.ROLE_MOVE]: 'a relative move',
  [roles.ROLE_MOVE_AND_ROTATE]: 'a relative move',
  [roles.ROLE_ROTATE]: 'a rotation',
  [roles.ROLE_HEAD]: 'a head rotation',
  [roles.ROLE_SYNC]: 'a position sync',
  [roles.ROLE_TELEPORT]: 'a teleport',
  [roles.ROLE_MINECART]: "a packet of a minecart's steps",
  [roles.ROLE_ORB]: 'a Spawn Experience Orb packet',
  [roles.ROLE_REMOVE]: 'a Remove Entities packet',
  [roles.ROLE_OWN_POSITION]: "a packet of the player's position",
  [roles.ROLE_OWN_ROTATION]: 'a Player Rotation packet',
  [roles.ROLE_PASSENGERS]: 'a Set Passengers packet',
  [roles.ROLE_EXPLOSION]: 'an Explosion packet',
  [roles.ROLE_RESPAWN]: 'a Respawn packet',
  [roles.ROLE_VEHICLE]: 'a Move Vehicle packet',
  [roles.ROLE_PLAYER_POSITION]: "a player's move",
  [roles.ROLE_PLAYER_POSITION_AND_LOOK]: "a player's move",
  [roles.ROLE_PLAYER_LOOK]: "a player's rotation",
  [roles.ROLE_PLAYER_GROUND]: "a player's movement flags",
  [roles.ROLE_ATTACK]: 'an Attack packet',
  [roles.ROLE_ACCEPT_TELEPORT]: 'an Accept Teleportation packet',
  [roles.ROLE_DAMAGE]: 'a Damage Event',
  [roles.ROLE_PLAYER_INFO]: 'a Player Info packet',
  [roles.ROLE_PLAYER_INFO_REMOVE]: 'a Player Info Remove packet',
  [roles.ROLE_LOGIN]: 'a Login packet',
  [roles.ROLE_SPAWN]: 'a Spawn Entity packet',
  [roles.ROLE_INTERACT]: 'an Interact packet',
  [roles.ROLE_SET_COMPRESSION]: 'a Set Compression packet',
  [roles.ROLE_END_OF_STATE]: 'a packet that ends its state',
};

const BAD_FIELDS: Record<number, string | undefined> = {
  [roles.ROLE_SYNC]: 'an empty path',
  [roles.ROLE_INTERACT]: 'an unknown action or hand',
  [roles.ROLE_PLAYER_INFO]: `a name of over ${MAX_NAME_BYTES} bytes, or a display name that is broken or nested too deeply`,
};

const HINT = 'are the protocol, state and compression right?';

export function invalidCompression(size: number): [code: string, problem: string] {
  return ['invalid-compression', `does not hold a valid zlib stream of the ${size} bytes that it declares`];
}

/** The code for a fault of the kernel, and the rest of a sentence about the frame. */
export function describeFault(fault: number, cells: Int32Array): [code: string, problem: string] {
  const role = cells[layout.CELL_ROLE / 4];
  const packet = PACKET_NAMES[role] ?? 'a packet';
  const size = cells[layout.CELL_PACKET_BYTES / 4] >>> 0;
  switch (fault) {
    case FAULT_CUT:
      return ['packet-too-short', `holds ${packet} that ends inside a field; ${HINT}`];
    case FAULT_LONG_VARINT:
      return ['varint-too-long', `holds ${packet} with a VarInt of over 5 bytes`];
    case layout.FAULT_TRAILING_BYTES:
      return ['trailing-bytes', `holds ${packet} with bytes after its last field; ${HINT}`];
    case layout.FAULT_BAD_FIELD:
      return ['invalid-field', `holds ${packet} with ${BAD_FIELDS[role]}`];
    case layout.FAULT_MANY_ENTITIES:
      return ['too-many-entities', `adds an entity to ${MAX_ENTITIES} live ones, which is the limit`];
    case layout.FAULT_EMPTY_FRAME:
      return ['empty-frame', 'has a length of 0'];
    case layout.FAULT_LONG_FRAME:
      return ['frame-too-long', 'has a length of over 3 bytes; is the stream still encrypted?'];
    case layout.FAULT_LONG_PACKET:
      return ['packet-too-long', `declares a packet of ${size} bytes; the limit is ${layout.MAX_PACKET_BYTES}`];
    case layout.FAULT_BELOW_THRESHOLD:
      return [
        'below-threshold',
        `is compressed at ${size} bytes, below the threshold of ${cells[layout.CELL_THRESHOLD / 4]}`,
      ];
    default:
      return invalidCompression(size);
  }
}
