// The tables of a batch: which columns they have, and where the kernel writes them.
import * as layout from '../../../assembly/packets/layout.js';
import * as tracking from '../../../assembly/packets/tracking/layout.js';
import type { Entities, Moves, ReplayMoves } from '../tracking/moves.js';
import type { Interactions, ReplayBatch, Spawns } from './batch.js';
import { type Schema, viewsOf } from './table.js';

export type Rows = Pick<ReplayBatch, 'count' | 'kind' | 'entityId' | 'vector' | 'frameStart' | 'frameEnd'> &
  Partial<Pick<ReplayBatch, 'timeMs'>>;

function createSchemas() {
  const rows: Schema<Rows> = {
    ...{ id: layout.TABLE_ROWS, start: layout.ROW_VECTOR, end: layout.ROWS_END, slots: layout.ROW_SLOTS },
    columns: {
      kind: [Uint8Array, 1, layout.ROW_KIND],
      entityId: [Int32Array, 1, layout.ROW_ENTITY_ID],
      vector: [Float64Array, 3, layout.ROW_VECTOR],
      frameStart: [Float64Array, 1, layout.ROW_FRAME_START],
      frameEnd: [Float64Array, 1, layout.ROW_FRAME_END],
    },
  };
  const timedRows: Schema<Rows> = { ...rows, columns: { ...rows.columns, timeMs: [Int32Array, 1, layout.ROW_TIME] } };

  const details = {
    id: layout.TABLE_DETAILS,
    start: layout.DETAIL_VECTOR,
    end: layout.DETAILS_END,
    slots: layout.MAX_DETAILS,
  };
  const common = {
    row: [Uint32Array, 1, layout.DETAIL_ROW],
    entityId: [Int32Array, 1, layout.DETAIL_ENTITY_ID],
    vector: [Float64Array, 3, layout.DETAIL_VECTOR],
  } as const;
  const spawns: Schema<Spawns> = {
    ...details,
    columns: {
      ...common,
      uuid: [Uint8Array, 16, layout.DETAIL_UUID],
      type: [Int32Array, 1, layout.DETAIL_TYPE],
      position: [Float64Array, 3, layout.DETAIL_POSITION],
      pitch: [Int8Array, 1, layout.DETAIL_PITCH],
      yaw: [Int8Array, 1, layout.DETAIL_YAW],
      headYaw: [Int8Array, 1, layout.DETAIL_HEAD_YAW],
      data: [Int32Array, 1, layout.DETAIL_DATA],
    },
  };
  const interactions: Schema<Interactions> = {
    ...details,
    columns: {
      ...common,
      action: [Uint8Array, 1, layout.DETAIL_ACTION],
      hand: [Uint8Array, 1, layout.DETAIL_HAND],
      sneaking: [Uint8Array, 1, layout.DETAIL_SNEAKING],
    },
  };

  const states = {
    id: layout.TABLE_MOVES,
    start: tracking.MOVE_POSITION,
    end: tracking.MOVES_END,
    slots: tracking.MOVE_SLOTS,
  };
  const state = {
    entityId: [Int32Array, 1, tracking.MOVE_ENTITY_ID],
    position: [Float64Array, 3, tracking.MOVE_POSITION],
    velocity: [Float64Array, 3, tracking.MOVE_VELOCITY],
    angles: [Float32Array, 3, tracking.MOVE_ANGLES],
    onGround: [Uint8Array, 1, tracking.MOVE_ON_GROUND],
  } as const;
  const moves: Schema<Moves> = {
    ...states,
    columns: {
      ...state,
      cause: [Uint8Array, 1, tracking.MOVE_CAUSE],
      frameStart: [Float64Array, 1, tracking.MOVE_FRAME_START],
    },
  };
  const timedMoves: Schema<ReplayMoves> = {
    ...states,
    columns: { ...moves.columns, timeMs: [Int32Array, 1, tracking.MOVE_TIME] },
  };
  const entities: Schema<Entities> = { ...states, columns: { ...state, type: [Int32Array, 1, tracking.MOVE_TIME] } };
  return { rows, timedRows, spawns, interactions, moves, timedMoves, entities };
}

export const SCHEMAS = /* @__PURE__ */ createSchemas();

function createEmpty() {
  const marker = new Uint8Array(new ArrayBuffer(1));
  const none = <Columns>(schema: Schema<Columns>) => viewsOf(schema, marker.buffer, 0, 0);
  return {
    marker,
    rows: none(SCHEMAS.timedRows),
    spawns: none(SCHEMAS.spawns),
    interactions: none(SCHEMAS.interactions),
    moves: none(SCHEMAS.moves),
    timedMoves: none(SCHEMAS.timedMoves),
  };
}

let empty: ReturnType<typeof createEmpty> | undefined;

/** Tables without rows, which all batches share. */
export function emptyTables(): NonNullable<typeof empty> {
  // A user can transfer their buffer along with a batch. Its one byte shows whether it is still here.
  if (empty === undefined || empty.marker.length === 0) empty = createEmpty();
  return empty;
}
