// The fast path of tracking: short, uncompressed frames about entities that are known. See reading/walk.ts for the
// prefix. Moves, rotations and head turns, which alternate at random, share one branch.
import { decodePair } from '../../lpvec3/pair';
import {
  CELL_MOVES,
  CELL_ROWS,
  KIND_VELOCITY,
  ROLES,
  ROW_ENTITY_ID,
  ROW_FRAME_END,
  ROW_FRAME_START,
  ROW_KIND,
  ROW_VECTOR,
} from '../layout.js';
import { isOldLayout } from '../reading/fields';
import { origin } from '../reading/input';
import { keepRow, shortVectorMisfit } from '../reading/walk';
import { copyVector, decodeDoubles, decodeSteps, STEPS_BYTES, TOP_BITS } from '../reading/wire';
import { ROLE_SKIP, ROLE_SYNC, ROLE_VELOCITY } from '../roles.js';
import { rebase, turnAndLand } from './entity';
import {
  CAUSE_VELOCITY,
  ENTITY_ID,
  ENTITY_POSITION,
  ENTITY_VELOCITY,
  MAX_MOVES,
  MOVE_CAUSE,
  MOVE_FRAME_START,
  MOVE_TICKS,
  WORLD_SEED,
} from './layout.js';
import { storeState } from './moves';
import {
  applyShape,
  currentShapes,
  SHAPE_BYTES,
  SHAPE_CAUSE,
  SHAPE_LENGTH,
  SHAPE_LOOK,
  SHAPE_POSITION,
  SHAPE_STEP_BITS,
} from './shapes';
import { indexMask, indexStart, probe, world } from './world';

/** The VarInt of up to four bytes in `bytes`. `stops` has the top bits that are clear. */
// @inline
function shortVarInt(bytes: u32, stops: u32): i32 {
  const kept = bytes & (stops ^ (stops - 1));
  const halves = (kept & 0x007f007f) | ((kept & 0x7f007f00) >> 1);
  return (halves & 0xffff) | ((halves >> 16) << 14);
}

/** Gives the velocity to the entity and to a row of the batch. */
// @inline
function takeVelocity(entity: usize, fields: usize, frame: usize, next: usize): void {
  const row = load<usize>(CELL_ROWS);
  const vector = usize(ROW_VECTOR) + row * 24;
  if (isOldLayout()) decodeSteps(fields, vector);
  else decodePair<f64>(fields, fields, vector, 24);
  copyVector(vector, entity + ENTITY_VELOCITY);
  store<u8>(row, KIND_VELOCITY, ROW_KIND);
  store<i32>(row * 4, load<i32>(entity, ENTITY_ID), ROW_ENTITY_ID);
  store<f64>(row * 8, origin() + i32(frame), ROW_FRAME_START);
  store<f64>(row * 8, origin() + i32(next), ROW_FRAME_END);
  keepRow();
}

/** Applies a packet whose role has a shape. */
// @inline
export function applyShort(entity: usize, role: i32, shape: usize, fields: usize): void {
  if (role === ROLE_SYNC) {
    decodeDoubles(fields + load<u8>(shape, SHAPE_POSITION), entity + ENTITY_POSITION);
    rebase(entity);
    turnAndLand(entity, fields + load<u8>(shape, SHAPE_LOOK));
  } else {
    applyShape(entity, shape, fields);
  }
}

/** Returns the address of the first frame that is unusual, malformed or not whole, or for which there is no row. */
export function walkMoves<Prefix>(at: usize, end: usize): usize {
  const shapes = currentShapes();
  const index = indexStart();
  const mask = indexMask();
  const seed = load<u32>(world(), WORLD_SEED);
  let row = load<usize>(CELL_MOVES);
  while (row < usize(MAX_MOVES)) {
    const length = usize(load<Prefix>(at));
    const next = at + 1 + length;
    if (length - sizeof<Prefix>() >= 0x80 - sizeof<Prefix>() || next > end) break;
    const role = i32(load<u8>(usize(load<u8>(at, sizeof<Prefix>())), ROLES));
    if (role !== ROLE_SKIP) {
      const idBytes = load<u32>(at, sizeof<Prefix>() + 1);
      const stops = ~idBytes & TOP_BITS;
      if (role > ROLE_SYNC || stops === 0) break;
      const fields = at + usize(ctz(stops) >> 3) + (sizeof<Prefix>() + 2);
      const entity = load<usize>(probe(shortVarInt(idBytes, stops), index, seed, mask), 4);
      if (entity === 0) break;
      if (role === ROLE_VELOCITY) {
        if (isOldLayout() ? fields + STEPS_BYTES !== next : shortVectorMisfit(fields, next) !== 0) break;
        takeVelocity(entity, fields, at, next);
        store<u8>(row, CAUSE_VELOCITY, MOVE_CAUSE);
      } else {
        const shape = shapes + role * SHAPE_BYTES;
        const hasSteps = usize(load<u8>(fields) & load<u8>(shape, SHAPE_STEP_BITS));
        if (((fields + load<u8>(shape, SHAPE_LENGTH)) ^ next) | hasSteps) break;
        applyShort(entity, role, shape, fields);
        store<u8>(row, load<u8>(shape, SHAPE_CAUSE), MOVE_CAUSE);
      }
      storeState(row, entity);
      store<f64>(row * 8, origin() + i32(at), MOVE_FRAME_START);
      store<u32>(row * 4, 0, MOVE_TICKS);
      row++;
    }
    at = next;
  }
  store<usize>(CELL_MOVES, row);
  return at;
}
