// A tracker on the packets that minecraft-protocol parses, as its users write one. For protocols 768 to 772.
import { MoveCause } from 'kinevox/packets';
import type { Vector } from './minecraft-protocol.js';

type Fields = Record<'entityId' | 'dX' | 'dY' | 'dZ' | 'yaw' | 'pitch' | 'headYaw' | 'headPitch', number>;

export interface MovePacket {
  name: string;
  params: Vector & Fields & { onGround: boolean; velocity: Vector; entityIds: number[] };
}

export type PeerEntity = Record<'x' | 'y' | 'z' | 'vx' | 'vy' | 'vz' | 'yaw' | 'pitch' | 'headYaw', number> & {
  onGround: boolean;
};

const DEGREES = 360 / 256;
const advance = (base: number, delta: number) => (delta === 0 ? base : (Math.round(base * 4096) + delta) / 4096);

function setVelocity(entity: PeerEntity, { x, y, z }: Vector): void {
  entity.vx = x / 8000;
  entity.vy = y / 8000;
  entity.vz = z / 8000;
}

/** Returns the cause, or undefined for a packet that moves nothing. */
function apply(entity: PeerEntity, { name, params }: MovePacket): number | undefined {
  if (name === 'entity_head_rotation') {
    entity.headYaw = params.headYaw * DEGREES;
    return MoveCause.head;
  }
  if (name === 'entity_velocity') {
    setVelocity(entity, params.velocity);
    return MoveCause.velocity;
  }
  if (name === 'sync_entity_position') {
    entity.x = params.x;
    entity.y = params.y;
    entity.z = params.z;
    entity.yaw = params.yaw;
    entity.pitch = params.pitch;
    entity.onGround = params.onGround;
    return MoveCause.sync;
  }
  const moves = name === 'entity_move_look' || name === 'rel_entity_move';
  const turns = name === 'entity_move_look' || name === 'entity_look';
  if (!moves && !turns) return undefined;
  if (moves) {
    entity.x = advance(entity.x, params.dX);
    entity.y = advance(entity.y, params.dY);
    entity.z = advance(entity.z, params.dZ);
  }
  if (turns) {
    entity.yaw = params.yaw * DEGREES;
    entity.pitch = params.pitch * DEGREES;
  }
  entity.onGround = params.onGround;
  return moves ? MoveCause.move : MoveCause.rotate;
}

export function peerTracker(
  emit: (id: number, cause: number, entity: PeerEntity) => void,
): (packet: MovePacket) => void {
  const entities = new Map<number, PeerEntity>();
  return (packet) => {
    const { name, params } = packet;
    if (name === 'spawn_entity') {
      const { x, y, z, yaw, pitch, headPitch } = params;
      const entity = {
        x,
        y,
        z,
        vx: 0,
        vy: 0,
        vz: 0,
        yaw: yaw * DEGREES,
        pitch: pitch * DEGREES,
        headYaw: headPitch * DEGREES,
        onGround: false,
      };
      setVelocity(entity, params.velocity);
      entities.set(params.entityId, entity);
      emit(params.entityId, MoveCause.spawn, entity);
    } else if (name === 'entity_destroy') {
      for (const id of params.entityIds) {
        const entity = entities.get(id);
        if (entity !== undefined) emit(id, MoveCause.remove, entity);
        entities.delete(id);
      }
    } else {
      const entity = entities.get(params.entityId);
      const cause = entity && apply(entity, packet);
      if (entity !== undefined && cause !== undefined) emit(params.entityId, cause, entity);
    }
  };
}
