// The tables of a batch: which columns they have, and where the kernel writes them. Each is spelt out as one literal,
// since a batch's views are most of what it costs, and a loop over the columns would double that.
import * as layout from '../../../assembly/packets/layout.js';
import * as tracking from '../../../assembly/packets/tracking/layout.js';
import type { TypedArray } from '../../core/arguments.js';
import type { EntityHits } from '../tracking/hits.js';
import type { Entities, Moves } from '../tracking/moves.js';
import type { EntityBatch, Interactions, Spawns } from './batch.js';

export interface TableKind<Columns> {
  /** `count` rows of a table that is laid out as the kernel's, but from `offset` on and with `slots`. */
  views(buffer: ArrayBuffer, offset: number, slots: number, count: number): Columns;
  /** The table without rows, which all batches share. */
  empty?: Columns;
}

export interface Schema<Columns> extends TableKind<Columns> {
  /** Where the kernel's columns start and end, and how many slots each has there. */
  start: number;
  end: number;
  slots: number;
}

export type Rows = Pick<EntityBatch, 'count' | 'kind' | 'entityId' | 'vector' | 'frameStart' | 'frameEnd'>;

export const ROWS: Schema<Rows> = {
  start: layout.ROW_VECTOR,
  end: layout.ROW_TIME,
  slots: layout.ROW_SLOTS,
  views(buffer, offset, slots, count) {
    const at = (column: number) => offset + ((column - layout.ROW_VECTOR) / layout.ROW_SLOTS) * slots;
    return {
      count,
      kind: new Uint8Array(buffer, at(layout.ROW_KIND), count),
      entityId: new Int32Array(buffer, at(layout.ROW_ENTITY_ID), count),
      vector: new Float64Array(buffer, at(layout.ROW_VECTOR), 3 * count),
      frameStart: new Float64Array(buffer, at(layout.ROW_FRAME_START), count),
      frameEnd: new Float64Array(buffer, at(layout.ROW_FRAME_END), count),
    };
  },
};

export const SPAWNS: Schema<Spawns> = {
  start: layout.DETAIL_VECTOR,
  end: layout.DETAILS_END,
  slots: layout.MAX_DETAILS,
  views(buffer, offset, slots, count) {
    const at = (column: number) => offset + ((column - layout.DETAIL_VECTOR) / layout.MAX_DETAILS) * slots;
    return {
      count,
      row: new Uint32Array(buffer, at(layout.DETAIL_ROW), count),
      entityId: new Int32Array(buffer, at(layout.DETAIL_ENTITY_ID), count),
      vector: new Float64Array(buffer, at(layout.DETAIL_VECTOR), 3 * count),
      uuid: new Uint8Array(buffer, at(layout.DETAIL_UUID), 16 * count),
      type: new Int32Array(buffer, at(layout.DETAIL_TYPE), count),
      position: new Float64Array(buffer, at(layout.DETAIL_POSITION), 3 * count),
      pitch: new Int8Array(buffer, at(layout.DETAIL_PITCH), count),
      yaw: new Int8Array(buffer, at(layout.DETAIL_YAW), count),
      headYaw: new Int8Array(buffer, at(layout.DETAIL_HEAD_YAW), count),
      data: new Int32Array(buffer, at(layout.DETAIL_DATA), count),
    };
  },
};

export const INTERACTIONS: Schema<Interactions> = {
  start: layout.DETAIL_ACTION,
  end: layout.DETAIL_POSITION,
  slots: layout.MAX_DETAILS,
  views(buffer, offset, slots, count) {
    const at = (column: number) => offset + ((column - layout.DETAIL_ACTION) / layout.MAX_DETAILS) * slots;
    return {
      count,
      row: new Uint32Array(buffer, at(layout.DETAIL_ROW), count),
      entityId: new Int32Array(buffer, at(layout.DETAIL_ENTITY_ID), count),
      vector: new Float64Array(buffer, at(layout.DETAIL_VECTOR), 3 * count),
      action: new Uint8Array(buffer, at(layout.DETAIL_ACTION), count),
      hand: new Uint8Array(buffer, at(layout.DETAIL_HAND), count),
      sneaking: new Uint8Array(buffer, at(layout.DETAIL_SNEAKING), count),
    };
  },
};

export const MOVES: Schema<Moves> = {
  start: tracking.MOVE_POSITION,
  end: tracking.MOVE_TIME,
  slots: tracking.MOVE_SLOTS,
  views(buffer, offset, slots, count) {
    const at = (column: number) => offset + ((column - tracking.MOVE_POSITION) / tracking.MOVE_SLOTS) * slots;
    return {
      count,
      entityId: new Int32Array(buffer, at(tracking.MOVE_ENTITY_ID), count),
      type: new Int32Array(buffer, at(tracking.MOVE_TYPE), count),
      position: new Float64Array(buffer, at(tracking.MOVE_POSITION), 3 * count),
      velocity: new Float64Array(buffer, at(tracking.MOVE_VELOCITY), 3 * count),
      angles: new Float32Array(buffer, at(tracking.MOVE_ANGLES), 3 * count),
      onGround: new Uint8Array(buffer, at(tracking.MOVE_ON_GROUND), count),
      cause: new Uint8Array(buffer, at(tracking.MOVE_CAUSE), count),
      ticks: new Int32Array(buffer, at(tracking.MOVE_TICKS), count),
      frameStart: new Float64Array(buffer, at(tracking.MOVE_FRAME_START), count),
    };
  },
};

export const ENTITIES: Schema<Entities> = {
  start: tracking.MOVE_POSITION,
  end: tracking.MOVE_TIME,
  slots: tracking.MOVE_SLOTS,
  views(buffer, offset, slots, rows) {
    const { count, entityId, type, position, velocity, angles, onGround } = MOVES.views(buffer, offset, slots, rows);
    return { count, entityId, type, position, velocity, angles, onGround };
  },
};

export const HITS: Schema<EntityHits> = {
  start: tracking.HIT_KNOCKBACK,
  end: tracking.HIT_TIME,
  slots: tracking.MAX_HITS,
  views(buffer, offset, slots, count) {
    const at = (column: number) => offset + ((column - tracking.HIT_KNOCKBACK) / tracking.MAX_HITS) * slots;
    return {
      count,
      entityId: new Int32Array(buffer, at(tracking.HIT_ENTITY_ID), count),
      attackerId: new Int32Array(buffer, at(tracking.HIT_ATTACKER_ID), count),
      damageType: new Int32Array(buffer, at(tracking.HIT_DAMAGE_TYPE), count),
      knockback: new Float64Array(buffer, at(tracking.HIT_KNOCKBACK), 3 * count),
      frameStart: new Float64Array(buffer, at(tracking.HIT_FRAME_START), count),
    };
  },
};

/** With the column of times, which follows the others. */
export function timed<Columns>({
  start,
  end,
  slots,
  views,
}: Schema<Columns>): Schema<Columns & { timeMs: Int32Array }> {
  return {
    start,
    end: end + 4 * slots,
    slots,
    views: (buffer, offset, packedSlots, count) => ({
      ...views(buffer, offset, packedSlots, count),
      timeMs: new Int32Array(buffer, offset + ((end - start) / slots) * packedSlots, count),
    }),
  };
}

/** A table without rows that makes a column whenever it is read, since a shared one could be transferred to a worker. */
function withoutBuffers<Columns>(columns: Columns): Columns {
  for (const name in columns) {
    const column = columns[name];
    if (!ArrayBuffer.isView(column)) continue;
    const Column = column.constructor as new () => TypedArray;
    Object.defineProperty(columns, name, { get: () => new Column() });
  }
  return Object.freeze(columns);
}

export function emptyTable<Columns>(schema: TableKind<Columns>): Columns {
  schema.empty ??= withoutBuffers(schema.views(new ArrayBuffer(0), 0, 0, 0));
  return schema.empty;
}
