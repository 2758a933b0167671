// The fields of the three packets that give rows, read at the cursor into a vector and an entry of the details.
import { fail, readVarInt, take } from '../../lpvec3/cursor';
import { readVector } from '../../lpvec3/scalar';
import {
  ACTION_ATTACK,
  ACTION_USE_AT,
  CELL_OLD_LAYOUT,
  DETAIL_ACTION,
  DETAIL_DATA,
  DETAIL_HAND,
  DETAIL_HEAD_YAW,
  DETAIL_PITCH,
  DETAIL_POSITION,
  DETAIL_SNEAKING,
  DETAIL_TYPE,
  DETAIL_UUID,
  DETAIL_YAW,
  FAULT_BAD_FIELD,
  OFF_HAND,
} from '../layout.js';
import { decodeDoubles, decodeSteps, STEPS_BYTES, VECTOR_BYTES } from './wire';

// @inline
export function isOldLayout(): bool {
  return load<i32>(CELL_OLD_LAYOUT) !== 0;
}

export function readVelocity(vector: usize): void {
  if (isOldLayout()) decodeSteps(take(STEPS_BYTES), vector);
  else readVector(vector, 8, 3);
}

function readAnglesAndData(detail: usize): void {
  const angles = take(3);
  store<u8>(detail, load<u8>(angles), DETAIL_PITCH);
  store<u8>(detail, load<u8>(angles, 1), DETAIL_YAW);
  store<u8>(detail, load<u8>(angles, 2), DETAIL_HEAD_YAW);
  store<u32>(detail * 4, readVarInt(), DETAIL_DATA);
}

/** The velocity of a spawn was its last field, until LpVec3 moved it ahead of the angles. */
export function readSpawnUpToVelocity(detail: usize): void {
  v128.store(detail * 16, v128.load(take(16)), DETAIL_UUID);
  store<u32>(detail * 4, readVarInt(), DETAIL_TYPE);
  decodeDoubles(take(VECTOR_BYTES), usize(DETAIL_POSITION) + detail * 24);
  if (isOldLayout()) readAnglesAndData(detail);
}

// @inline
export function readSpawnAfterVelocity(detail: usize): void {
  if (!isOldLayout()) readAnglesAndData(detail);
}

// @inline
export function readSpawn(vector: usize, detail: usize): void {
  readSpawnUpToVelocity(detail);
  readVelocity(vector);
  readSpawnAfterVelocity(detail);
}

function readChoice(last: u32): i32 {
  const choice = readVarInt();
  if (choice > last) fail(FAULT_BAD_FIELD);
  return choice;
}

export function readInteract(vector: usize, detail: usize): void {
  const action = isOldLayout() ? readChoice(ACTION_USE_AT) : ACTION_USE_AT;
  if (isOldLayout()) {
    for (let axis = 0; axis < 3; axis++) {
      const bits: u32 = action === ACTION_USE_AT ? bswap<u32>(load<u32>(take(4))) : 0;
      store<f64>(vector + 8 * axis, reinterpret<f32>(bits));
    }
  }
  store<u8>(detail, action, DETAIL_ACTION);
  store<u8>(detail, action === ACTION_ATTACK ? 0 : readChoice(OFF_HAND), DETAIL_HAND);
  if (!isOldLayout()) readVector(vector, 8, 3);
  store<u8>(detail, u8(load<u8>(take(1)) !== 0), DETAIL_SNEAKING);
}
