// Teleports and explosions, whose velocities a rewriter needs too.
import { fault, readCount, take } from '../../lpvec3/cursor';
import { decodeDoubles, floatAt, VECTOR_BYTES } from '../reading/wire';
import {
  ENTITY_PITCH,
  ENTITY_POSITION,
  ENTITY_VELOCITY,
  ENTITY_YAW,
  FIRST_WITH_EARLY_PITCH_LIMIT,
  FIRST_WITH_EXPLOSION_RADIUS,
  FIRST_WITH_PITCH_LIMIT,
  FIRST_WITH_TELEPORT_FLAGS,
} from './layout.js';
import { isAtLeast } from './shapes';

/** A position, a velocity, yaw, pitch and flags. */
export const CHANGE_BYTES = 2 * VECTOR_BYTES + 12;
/** Before FIRST_WITH_TELEPORT_FLAGS, for the own player: a position, yaw, pitch and flags. */
export const OLD_CHANGE_BYTES = VECTOR_BYTES + 9;

// A flag that is set adds its field to the current value. Bits 0 to 2 are those of the position.
const RELATIVE_YAW = 8;
const RELATIVE_PITCH = 16;
const RELATIVE_VELOCITY_SHIFT = 5;
const TURN_VELOCITY = 256;

const FIELD = memory.data(VECTOR_BYTES, 16);

/** Sets or adds each axis, by the three low bits of `relative`. */
function combine(vector: usize, at: usize, relative: u32): void {
  decodeDoubles(at, FIELD);
  for (let axis: usize = 0; axis < 3; axis++) {
    const value = load<f64>(FIELD + 8 * axis);
    store<f64>(vector + 8 * axis, (relative >> u32(axis)) & 1 ? load<f64>(vector + 8 * axis) + value : value);
  }
}

// @inline
function limited(pitch: f32): f32 {
  return max<f32>(-90, min<f32>(pitch, 90));
}

export function setLook(entity: usize, yaw: f32, pitch: f32): void {
  store<f32>(entity, yaw, ENTITY_YAW);
  store<f32>(entity, isAtLeast(FIRST_WITH_PITCH_LIMIT) ? limited(pitch % 360) : pitch, ENTITY_PITCH);
}

/** Returns the pitch that a velocity is turned to, which the entity itself may not reach. */
function changeLook(entity: usize, yaw: f32, pitch: f32, flags: u32): f32 {
  if (flags & RELATIVE_YAW) yaw += load<f32>(entity, ENTITY_YAW);
  if (flags & RELATIVE_PITCH) pitch += load<f32>(entity, ENTITY_PITCH);
  if (isAtLeast(FIRST_WITH_EARLY_PITCH_LIMIT)) pitch = limited(pitch);
  setLook(entity, yaw, pitch);
  return pitch;
}

/** Turns the component at `axis` and the one at `z` by an angle. */
function rotate(axis: usize, z: usize, degrees: f32): void {
  const radians = f64(degrees) * (Math.PI / 180);
  const cos = Math.cos(radians);
  const sin = Math.sin(radians);
  const before = load<f64>(axis);
  store<f64>(axis, before * cos + load<f64>(z) * sin);
  store<f64>(z, load<f64>(z) * cos - before * sin);
}

/** The base stays, as in the client. */
export function applyChange(entity: usize, at: usize): void {
  const flags = bswap<u32>(load<u32>(at, CHANGE_BYTES - 4));
  const yaw = load<f32>(entity, ENTITY_YAW);
  const pitch = load<f32>(entity, ENTITY_PITCH);
  const velocity = entity + ENTITY_VELOCITY;
  combine(entity + ENTITY_POSITION, at, flags);
  const newPitch = changeLook(entity, floatAt(at + 2 * VECTOR_BYTES), floatAt(at + 2 * VECTOR_BYTES + 4), flags);
  if (flags & TURN_VELOCITY) {
    rotate(velocity + 8, velocity + 16, pitch - newPitch);
    rotate(velocity, velocity + 16, yaw - load<f32>(entity, ENTITY_YAW));
  }
  combine(velocity, at + VECTOR_BYTES, flags >> RELATIVE_VELOCITY_SHIFT);
}

/** The player stops along each axis that is not relative. */
export function applyOldChange(entity: usize, at: usize): void {
  const flags = u32(load<u8>(at, OLD_CHANGE_BYTES - 1));
  combine(entity + ENTITY_POSITION, at, flags);
  changeLook(entity, floatAt(at + VECTOR_BYTES), floatAt(at + VECTOR_BYTES + 4), flags);
  for (let axis: u32 = 0; axis < 3; axis++)
    if (!((flags >> axis) & 1)) store<f64>(entity + 8 * axis, 0, ENTITY_VELOCITY);
}

/** From a yaw and a pitch that are each followed by whether they are relative. */
export function applyRotation(entity: usize, at: usize): void {
  const flags = (load<u8>(at, 4) ? RELATIVE_YAW : 0) | (load<u8>(at, 9) ? RELATIVE_PITCH : 0);
  changeLook(entity, floatAt(at), floatAt(at + 5), flags);
}

/** Reads an Explosion packet as far as its knockback, which goes to `vector`. Returns that field's address, or 0. */
export function readKnockback(vector: usize): usize {
  take(VECTOR_BYTES);
  if (!isAtLeast(FIRST_WITH_TELEPORT_FLAGS)) {
    // The power, and the blocks that it destroyed.
    take(4);
    take(3 * readCount(3));
    const floats = take(12);
    for (let axis: usize = 0; axis < 3; axis++) store<f64>(vector + 8 * axis, floatAt(floats + 4 * axis));
    return fault ? 0 : floats;
  }
  if (isAtLeast(FIRST_WITH_EXPLOSION_RADIUS)) take(8);
  if (load<u8>(take(1)) === 0) return 0;
  const doubles = take(VECTOR_BYTES);
  decodeDoubles(doubles, vector);
  return fault ? 0 : doubles;
}
