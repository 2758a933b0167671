// Each packet that moves an entity, in any form. Fields are read and checked first, so a bad packet changes nothing.
import { cursor, readVarInt, take } from '../../lpvec3/cursor';
import {
  ACTION_ATTACK,
  CELL_SELF_ID,
  CELL_SERVERBOUND,
  DETAIL_ACTION,
  DETAIL_HEAD_YAW,
  DETAIL_PITCH,
  DETAIL_POSITION,
  DETAIL_TYPE,
  DETAIL_YAW,
  KIND_INTERACT,
  KIND_SPAWN,
} from '../layout.js';
import { endsAt } from '../reading/input';
import { copyVector, decodeDoubles, floatAt, VECTOR_BYTES } from '../reading/wire';
import * as roles from '../roles.js';
import { clearEntity, degreesAt, rebase, setOnGround, turn, turnCoarsely } from './entity';
import { addExplosionHit, readDamage } from './hits';
import * as layout from './layout.js';
import { readLogin, readRespawn } from './lifetimes';
import {
  readMinecartSteps,
  readPassengers,
  readPath,
  readPlayerInfo,
  readPlayerInfoRemove,
  readRemove,
  readSteppedMove,
} from './lists';
import { addMove } from './moves';
import { isRiding, ON_FOOT, ridingOf, setRiding, VEHICLE_REMOVED } from './riding';
import { currentShapes, isAtLeast, SHAPE_BYTES, SHAPE_CAUSE, SHAPE_LENGTH, SHAPE_STEP_BITS } from './shapes';
import {
  applyChange,
  applyOldChange,
  applyRotation,
  CHANGE_BYTES,
  OLD_CHANGE_BYTES,
  readKnockback,
  setLook,
} from './teleports';
import { applyShort } from './walk';
import { entityFor, ownPlayer, passerBy } from './world';

const KNOCKBACK = memory.data(VECTOR_BYTES, 16);

/** A spawn replaces an entity with the same id. */
function spawn(id: i32): usize {
  const entity = entityFor(id, true);
  clearEntity(entity, id);
  if (ridingOf(id) !== ON_FOOT) setRiding(ON_FOOT);
  return entity;
}

/** For a packet that has given a row of the batch. */
export function trackRow(kind: i32, id: i32, vector: usize, detail: usize): void {
  if (kind === KIND_INTERACT) {
    if (i32(load<u8>(detail, DETAIL_ACTION)) === ACTION_ATTACK) addMove(passerBy(id), layout.CAUSE_ATTACK);
    return;
  }
  const entity = kind === KIND_SPAWN ? spawn(id) : entityFor(id, false);
  copyVector(vector, entity + layout.ENTITY_VELOCITY);
  if (kind === KIND_SPAWN) {
    copyVector(usize(DETAIL_POSITION) + detail * 24, entity + layout.ENTITY_POSITION);
    rebase(entity);
    store<f32>(entity, degreesAt(detail + DETAIL_YAW), layout.ENTITY_YAW);
    store<f32>(entity, degreesAt(detail + DETAIL_PITCH), layout.ENTITY_PITCH);
    store<f32>(entity, degreesAt(detail + DETAIL_HEAD_YAW), layout.ENTITY_HEAD_YAW);
    store<i32>(entity, load<i32>(detail * 4, DETAIL_TYPE), layout.ENTITY_TYPE);
  }
  addMove(entity, kind === KIND_SPAWN ? layout.CAUSE_SPAWN : layout.CAUSE_VELOCITY);
}

function readShort(role: i32, end: usize): void {
  const id = readVarInt();
  const shape = currentShapes() + role * SHAPE_BYTES;
  if (load<u8>(cursor) & load<u8>(shape, SHAPE_STEP_BITS)) {
    if (role === roles.ROLE_SYNC) readPath(id, end);
    else readSteppedMove(id, role === roles.ROLE_MOVE_AND_ROTATE, end);
    return;
  }
  const fields = take(load<u8>(shape, SHAPE_LENGTH));
  if (!endsAt(end)) return;
  const entity = entityFor(id, false);
  applyShort(entity, role, shape, fields);
  addMove(entity, load<u8>(shape, SHAPE_CAUSE));
}

function readOrb(end: usize): void {
  const id = readVarInt();
  const position = take(VECTOR_BYTES + 2);
  if (!endsAt(end)) return;
  const entity = spawn(id);
  decodeDoubles(position, entity + layout.ENTITY_POSITION);
  rebase(entity);
  addMove(entity, layout.CAUSE_SPAWN);
}

function readTeleport(end: usize): void {
  const hasFlags = isAtLeast(layout.FIRST_WITH_TELEPORT_FLAGS);
  const id = readVarInt();
  const fields = take(hasFlags ? CHANGE_BYTES : VECTOR_BYTES + 2);
  const ground = take(1);
  if (!endsAt(end)) return;
  if (hasFlags && ridingOf(id) === VEHICLE_REMOVED) {
    applyChange(ownPlayer(), fields);
    addMove(ownPlayer(), layout.CAUSE_TELEPORT);
    return;
  }
  const entity = entityFor(id, false);
  if (hasFlags) {
    applyChange(entity, fields);
  } else {
    decodeDoubles(fields, entity + layout.ENTITY_POSITION);
    rebase(entity);
    turnCoarsely(entity, fields + VECTOR_BYTES);
  }
  setOnGround(entity, load<u8>(ground));
  addMove(entity, layout.CAUSE_TELEPORT);
}

/** The teleport's number comes first with the new flags, and last before them. With them, a rider ignores it. */
function readOwnPosition(end: usize): void {
  const hasFlags = isAtLeast(layout.FIRST_WITH_TELEPORT_FLAGS);
  const oldFields = take(hasFlags ? 0 : OLD_CHANGE_BYTES);
  readVarInt();
  const fields = take(hasFlags ? usize(CHANGE_BYTES) : 0);
  if (!endsAt(end) || (hasFlags && isRiding())) return;
  if (hasFlags) applyChange(ownPlayer(), fields);
  else applyOldChange(ownPlayer(), oldFields);
  addMove(ownPlayer(), layout.CAUSE_TELEPORT);
}

function readOwnRotation(end: usize): void {
  const hasFlags = isAtLeast(layout.FIRST_WITH_RELATIVE_ROTATION);
  const fields = take(hasFlags ? 10 : 8);
  if (!endsAt(end)) return;
  if (hasFlags) applyRotation(ownPlayer(), fields);
  else setLook(ownPlayer(), floatAt(fields), floatAt(fields + 4));
  addMove(ownPlayer(), layout.CAUSE_ROTATE);
}

function readExplosion(): void {
  if (readKnockback(KNOCKBACK) === 0) return;
  const velocity = ownPlayer() + layout.ENTITY_VELOCITY;
  for (let at: usize = 0; at < 24; at += 8)
    store<f64>(velocity + at, load<f64>(velocity + at) + load<f64>(KNOCKBACK + at));
  addMove(ownPlayer(), layout.CAUSE_EXPLOSION);
  addExplosionHit(KNOCKBACK);
}

/** The packet does not say which entity the player rides, so the row has the player's id and nothing is kept. */
function readVehicle(end: usize): void {
  const hasGround = load<i32>(CELL_SERVERBOUND) !== 0 && isAtLeast(layout.FIRST_WITH_VEHICLE_GROUND);
  const fields = take(VECTOR_BYTES + 8 + i32(hasGround));
  if (!endsAt(end)) return;
  const vehicle = passerBy(load<i32>(CELL_SELF_ID));
  decodeDoubles(fields, vehicle + layout.ENTITY_POSITION);
  turn(vehicle, fields + VECTOR_BYTES);
  if (hasGround) setOnGround(vehicle, load<u8>(end - 1));
  addMove(vehicle, layout.CAUSE_VEHICLE);
}

function readPlayerMove(moves: bool, turns: bool, end: usize): void {
  const position = take(moves ? usize(VECTOR_BYTES) : 0);
  const look = take(turns ? 8 : 0);
  const flags = u32(load<u8>(take(1)));
  if (!endsAt(end)) return;
  const player = ownPlayer();
  if (moves) decodeDoubles(position, player + layout.ENTITY_POSITION);
  if (turns) turn(player, look);
  setOnGround(player, isAtLeast(layout.FIRST_WITH_TELEPORT_FLAGS) ? flags & 1 : flags);
  addMove(player, moves ? layout.CAUSE_MOVE : turns ? layout.CAUSE_ROTATE : layout.CAUSE_GROUND);
}

/** After the teleport's number, the client says where it now is. */
function readAcceptTeleport(end: usize): void {
  readVarInt();
  const fields = take(VECTOR_BYTES + 8);
  if (!endsAt(end)) return;
  decodeDoubles(fields, ownPlayer() + layout.ENTITY_POSITION);
  turn(ownPlayer(), fields + VECTOR_BYTES);
  addMove(ownPlayer(), layout.CAUSE_MOVE);
}

function readAttack(end: usize): void {
  const id = readVarInt();
  if (endsAt(end)) addMove(passerBy(id), layout.CAUSE_ATTACK);
}

/** Reads the fields of a whole packet at the cursor, for the roles from ROLE_MOVE to ROLE_LOGIN. */
export function trackPacket(role: i32, end: usize): void {
  if (role <= roles.ROLE_SYNC) readShort(role, end);
  else if (role === roles.ROLE_TELEPORT) readTeleport(end);
  else if (role === roles.ROLE_MINECART) readMinecartSteps(end);
  else if (role === roles.ROLE_ORB) readOrb(end);
  else if (role === roles.ROLE_REMOVE) readRemove(end);
  else if (role === roles.ROLE_OWN_POSITION) readOwnPosition(end);
  else if (role === roles.ROLE_OWN_ROTATION) readOwnRotation(end);
  else if (role === roles.ROLE_PASSENGERS) readPassengers(end);
  else if (role === roles.ROLE_EXPLOSION) readExplosion();
  else if (role === roles.ROLE_RESPAWN) readRespawn(end);
  else if (role === roles.ROLE_VEHICLE) readVehicle(end);
  else if (role === roles.ROLE_PLAYER_POSITION) readPlayerMove(true, false, end);
  else if (role === roles.ROLE_PLAYER_POSITION_AND_LOOK) readPlayerMove(true, true, end);
  else if (role === roles.ROLE_PLAYER_LOOK) readPlayerMove(false, true, end);
  else if (role === roles.ROLE_PLAYER_GROUND) readPlayerMove(false, false, end);
  else if (role === roles.ROLE_ATTACK) readAttack(end);
  else if (role === roles.ROLE_ACCEPT_TELEPORT) readAcceptTeleport(end);
  else if (role === roles.ROLE_DAMAGE) readDamage(end);
  else if (role === roles.ROLE_PLAYER_INFO) readPlayerInfo(end);
  else if (role === roles.ROLE_PLAYER_INFO_REMOVE) readPlayerInfoRemove(end);
  else readLogin();
}
