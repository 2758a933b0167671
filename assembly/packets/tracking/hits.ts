// Who was hurt by whom, and which explosions pushed the player.
import { readVarInt, take } from '../../lpvec3/cursor';
import { CELL_FRAME_START, CELL_HITS, CELL_SELF_ID } from '../layout.js';
import { endsAt, origin, recordTime } from '../reading/input';
import { copyVector, VECTOR_BYTES } from '../reading/wire';
import { HIT_ATTACKER_ID, HIT_DAMAGE_TYPE, HIT_ENTITY_ID, HIT_FRAME_START, HIT_KNOCKBACK, HIT_TIME } from './layout.js';

const NOT_SAID = -1;
const NO_KNOCKBACK = memory.data<f64>([NaN, NaN, NaN], 16);

/** There is always room for one. */
function addHit(entityId: i32, attackerId: i32, damageType: i32, knockback: usize): void {
  const row = load<usize>(CELL_HITS);
  store<i32>(row * 4, entityId, HIT_ENTITY_ID);
  store<i32>(row * 4, attackerId, HIT_ATTACKER_ID);
  store<i32>(row * 4, damageType, HIT_DAMAGE_TYPE);
  copyVector(knockback, usize(HIT_KNOCKBACK) + row * 24);
  store<f64>(row * 8, origin() + load<i32>(CELL_FRAME_START), HIT_FRAME_START);
  store<u32>(row * 4, recordTime(), HIT_TIME);
  store<usize>(CELL_HITS, row + 1);
}

/** The entity to blame and the one that touched, such as its arrow, are each sent as their id plus 1, or as 0. */
export function readDamage(end: usize): void {
  const entityId = readVarInt();
  const damageType = readVarInt();
  const attackerId = readVarInt() - 1;
  readVarInt();
  if (load<u8>(take(1)) !== 0) take(VECTOR_BYTES);
  if (endsAt(end)) addHit(entityId, attackerId, damageType, NO_KNOCKBACK);
}

/** Up to protocol 767, an explosion that does not reach the player has a knockback of zero. */
export function addExplosionHit(knockback: usize): void {
  if (load<f64>(knockback) === 0 && load<f64>(knockback, 8) === 0 && load<f64>(knockback, 16) === 0) return;
  addHit(load<i32>(CELL_SELF_ID), NOT_SAID, NOT_SAID, knockback);
}
