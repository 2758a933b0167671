// The ids of the packets that tracking and rewriting read, beyond those that give rows.
import * as roles from '../../../assembly/packets/roles.js';

/** Play ids, and the layouts that go with them. A packet whose id is absent is skipped. */
export interface MovementTable {
  /** The protocol, from 767 to 777, whose layouts these packets have. */
  layout: number;
  login?: number;
  respawn?: number;
  spawnOrb?: number;
  move?: number;
  moveAndRotate?: number;
  rotate?: number;
  headYaw?: number;
  positionSync?: number;
  teleport?: number;
  minecartSteps?: number;
  ownPosition?: number;
  ownRotation?: number;
  ownVehicle?: number;
  passengers?: number;
  explosion?: number;
  remove?: number;
  damage?: number;
  playerInfo?: number;
  playerInfoRemove?: number;
  /** This and the rest are serverbound. */
  playerPosition?: number;
  playerPositionAndLook?: number;
  playerLook?: number;
  playerGround?: number;
  playerVehicle?: number;
  attack?: number;
  /** Only where that packet holds a position, as from 777 on. */
  acceptTeleport?: number;
}

export const FIRST_PROTOCOL = 767;
export const LAST_PROTOCOL = 777;

type Packet = [name: Exclude<keyof MovementTable, 'layout'>, role: number, ids: (number | undefined)[]];

/** The first protocol of each column of ids. */
const CLIENTBOUND_ERAS = [767, 768, 770, 773, 775, 777];
export const CLIENTBOUND_MOVEMENT: Packet[] = [
  ['login', roles.ROLE_LOGIN, [0x2b, 0x2c, 0x2b, 0x30, 0x31, 0x32]],
  ['respawn', roles.ROLE_RESPAWN, [0x47, 0x4c, 0x4b, 0x50, 0x52, 0x54]],
  ['spawnOrb', roles.ROLE_ORB, [0x02, 0x02]],
  ['move', roles.ROLE_MOVE, [0x2e, 0x2f, 0x2e, 0x33, 0x35, 0x36]],
  ['moveAndRotate', roles.ROLE_MOVE_AND_ROTATE, [0x2f, 0x30, 0x2f, 0x34, 0x36, 0x37]],
  ['rotate', roles.ROLE_ROTATE, [0x30, 0x32, 0x31, 0x36, 0x38, 0x39]],
  ['headYaw', roles.ROLE_HEAD, [0x48, 0x4d, 0x4c, 0x51, 0x53, 0x55]],
  ['positionSync', roles.ROLE_SYNC, [undefined, 0x20, 0x1f, 0x23, 0x23, 0x23]],
  ['teleport', roles.ROLE_TELEPORT, [0x70, 0x77, 0x76, 0x7b, 0x7d, 0x80]],
  ['minecartSteps', roles.ROLE_MINECART, [undefined, 0x31, 0x30, 0x35, 0x37, 0x38]],
  ['ownPosition', roles.ROLE_OWN_POSITION, [0x40, 0x42, 0x41, 0x46, 0x48, 0x49]],
  ['ownRotation', roles.ROLE_OWN_ROTATION, [undefined, 0x43, 0x42, 0x47, 0x49, 0x4a]],
  ['passengers', roles.ROLE_PASSENGERS, [0x5f, 0x65, 0x64, 0x69, 0x6b, 0x6d]],
  ['ownVehicle', roles.ROLE_VEHICLE, [0x31, 0x33, 0x32, 0x37, 0x39, 0x3a]],
  ['explosion', roles.ROLE_EXPLOSION, [0x20, 0x21, 0x20, 0x24, 0x24, 0x24]],
  ['remove', roles.ROLE_REMOVE, [0x42, 0x47, 0x46, 0x4b, 0x4d, 0x4e]],
  ['damage', roles.ROLE_DAMAGE, [0x1a, 0x1a, 0x19, 0x19, 0x19, 0x19]],
  ['playerInfo', roles.ROLE_PLAYER_INFO, [0x3e, 0x40, 0x3f, 0x44, 0x46, 0x47]],
  ['playerInfoRemove', roles.ROLE_PLAYER_INFO_REMOVE, [0x3d, 0x3f, 0x3e, 0x43, 0x45, 0x46]],
];

const SERVERBOUND_ERAS = [767, 768, 771, 775, 777];
export const SERVERBOUND_MOVEMENT: Packet[] = [
  ['playerPosition', roles.ROLE_PLAYER_POSITION, [0x1a, 0x1c, 0x1d, 0x1e, 0x1e]],
  ['playerPositionAndLook', roles.ROLE_PLAYER_POSITION_AND_LOOK, [0x1b, 0x1d, 0x1e, 0x1f, 0x1f]],
  ['playerLook', roles.ROLE_PLAYER_LOOK, [0x1c, 0x1e, 0x1f, 0x20, 0x20]],
  ['playerGround', roles.ROLE_PLAYER_GROUND, [0x1d, 0x1f, 0x20, 0x21, 0x21]],
  ['playerVehicle', roles.ROLE_VEHICLE, [0x1e, 0x20, 0x21, 0x22, 0x22]],
  ['attack', roles.ROLE_ATTACK, [undefined, undefined, undefined, 0x01, 0x01]],
  ['acceptTeleport', roles.ROLE_ACCEPT_TELEPORT, [undefined, undefined, undefined, undefined, 0x00]],
];

function idsIn(protocol: number, eras: number[], packets: Packet[]): [string, number][] {
  const era = eras.filter((first) => first <= protocol).length - 1;
  return packets.flatMap(([name, , ids]) => (ids[era] === undefined ? [] : [[name, ids[era]]]));
}

export function movementOf(protocol: number): MovementTable {
  return {
    layout: protocol,
    ...Object.fromEntries(idsIn(protocol, CLIENTBOUND_ERAS, CLIENTBOUND_MOVEMENT)),
    ...Object.fromEntries(idsIn(protocol, SERVERBOUND_ERAS, SERVERBOUND_MOVEMENT)),
  };
}
