// Writes the state of entities as rows of the moves.
import { fault } from '../../lpvec3/cursor';
import { CELL_FRAME_START, CELL_MOVES } from '../layout.js';
import { origin, recordTime } from '../reading/input';
import {
  ENTITY_ID,
  ENTITY_POSITION,
  ENTITY_TYPE,
  ENTITY_VELOCITY,
  ENTITY_YAW,
  MAX_MOVES,
  MOVE_ANGLES,
  MOVE_CAUSE,
  MOVE_ENTITY_ID,
  MOVE_FRAME_START,
  MOVE_ON_GROUND,
  MOVE_POSITION,
  MOVE_TICKS,
  MOVE_TIME,
  MOVE_TYPE,
  MOVE_VELOCITY,
  WORLD_HAS_SELF,
} from './layout.js';
import { entityAt, entityCount, NOBODY, ownPlayer, world } from './world';

/** Fills the columns of an entity's state. The fourth lane of the angles lands in the next row. */
// @inline
export function storeState(row: usize, entity: usize): void {
  const angles = v128.load(entity, ENTITY_YAW);
  v128.store(row * 24, v128.load(entity, ENTITY_POSITION), MOVE_POSITION);
  store<u64>(row * 24, load<u64>(entity, ENTITY_POSITION + 16), MOVE_POSITION + 16);
  v128.store(row * 24, v128.load(entity, ENTITY_VELOCITY), MOVE_VELOCITY);
  store<u64>(row * 24, load<u64>(entity, ENTITY_VELOCITY + 16), MOVE_VELOCITY + 16);
  v128.store(row * 12, angles, MOVE_ANGLES);
  store<u8>(row, u8(i32x4.extract_lane(angles, 3) !== 0), MOVE_ON_GROUND);
  store<i32>(row * 4, load<i32>(entity, ENTITY_ID), MOVE_ENTITY_ID);
  store<i32>(row * 4, load<i32>(entity, ENTITY_TYPE), MOVE_TYPE);
}

/** Adds a row for the frame that is being read. There is always room for one. */
export function addMove(entity: usize, cause: i32, ticks: u32 = 0): void {
  if (fault || entity === NOBODY) return;
  const row = load<usize>(CELL_MOVES);
  storeState(row, entity);
  store<u8>(row, cause, MOVE_CAUSE);
  store<u32>(row * 4, ticks, MOVE_TICKS);
  store<f64>(row * 8, origin() + load<i32>(CELL_FRAME_START), MOVE_FRAME_START);
  store<u32>(row * 4, recordTime(), MOVE_TIME);
  store<usize>(CELL_MOVES, row + 1);
}

/** Fills the columns with the live entities from number `first` on, the own player first. Returns how many. */
export function listEntities(first: u32): u32 {
  const own = load<u32>(world(), WORLD_HAS_SELF);
  const count = min<u32>(entityCount() + own - first, MAX_MOVES);
  for (let row: u32 = 0; row < count; row++) {
    const entity = first + row < own ? ownPlayer() : entityAt(first + row - own);
    storeState(row, entity);
  }
  return count;
}
