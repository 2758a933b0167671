import * as layout from '../../assembly/packets/layout.js';
import type { TypedArray } from '../core/arguments.js';
import type { Heap } from '../core/heap.js';
import type { EntityBatch, Interactions, ReplayBatch, Spawns } from './batch.js';
import { type Column, Columns } from './columns.js';
import { Table } from './table.js';

const ROW_COLUMNS: Column[] = [
  [Uint8Array, 1, layout.ROW_KIND],
  [Int32Array, 1, layout.ROW_ENTITY_ID],
  [Float64Array, 3, layout.ROW_VECTOR],
  [Float64Array, 1, layout.ROW_FRAME_START],
  [Float64Array, 1, layout.ROW_FRAME_END],
];
const TIME_COLUMN: Column = [Int32Array, 1, layout.ROW_TIME];

const DETAIL_COLUMNS: Column[] = [
  [Uint32Array, 1, layout.DETAIL_ROW],
  [Int32Array, 1, layout.DETAIL_ENTITY_ID],
  [Float64Array, 3, layout.DETAIL_VECTOR],
];
const SPAWN_COLUMNS = /* @__PURE__ */ DETAIL_COLUMNS.concat([
  [Uint8Array, 16, layout.DETAIL_UUID],
  [Int32Array, 1, layout.DETAIL_TYPE],
  [Float64Array, 3, layout.DETAIL_POSITION],
  [Int8Array, 1, layout.DETAIL_PITCH],
  [Int8Array, 1, layout.DETAIL_YAW],
  [Int8Array, 1, layout.DETAIL_HEAD_YAW],
  [Int32Array, 1, layout.DETAIL_DATA],
]);
const INTERACT_COLUMNS = /* @__PURE__ */ DETAIL_COLUMNS.concat([
  [Uint8Array, 1, layout.DETAIL_ACTION],
  [Uint8Array, 1, layout.DETAIL_HAND],
  [Uint8Array, 1, layout.DETAIL_SNEAKING],
]);

const ROWS = /* @__PURE__ */ new Columns(ROW_COLUMNS);
const TIMED_ROWS = /* @__PURE__ */ new Columns(/* @__PURE__ */ ROW_COLUMNS.concat([TIME_COLUMN]));
const SPAWNS = /* @__PURE__ */ new Columns(SPAWN_COLUMNS);
const INTERACTIONS = /* @__PURE__ */ new Columns(INTERACT_COLUMNS);

function spawnsOf(count: number, views: TypedArray[]): Spawns {
  const [row, entityId, vector, uuid, type, position, pitch, yaw, headYaw, data] = views;
  return { count, row, entityId, vector, uuid, type, position, pitch, yaw, headYaw, data } as Spawns;
}

function interactionsOf(count: number, views: TypedArray[]): Interactions {
  const [row, entityId, vector, action, hand, sneaking] = views;
  return { count, row, entityId, vector, action, hand, sneaking } as Interactions;
}

/** Shared by all batches, since making a view costs as much as reading several packets. */
let empty: { buffer: ArrayBuffer; spawns: Spawns; interactions: Interactions } | undefined;

function emptyDetails(): NonNullable<typeof empty> {
  // A user can transfer the buffer along with a batch. Its one byte shows whether it is still here.
  if (empty === undefined || empty.buffer.byteLength === 0) {
    const buffer = new ArrayBuffer(1);
    const viewsOf = (columns: Column[]) => columns.map(([Type]) => new Type(buffer, 0, 0));
    const spawns = Object.freeze(spawnsOf(0, viewsOf(SPAWN_COLUMNS)));
    empty = { buffer, spawns, interactions: Object.freeze(interactionsOf(0, viewsOf(INTERACT_COLUMNS))) };
  }
  return empty;
}

/** Gathers the rows of one push. */
export class Collector {
  readonly #rows: Table;
  /** Spawn Entity packets travel one way and Interact packets the other, so one table serves. */
  readonly #details: Table;
  readonly #serverbound: boolean;

  constructor(serverbound: boolean, withTimes: boolean) {
    this.#rows = new Table(withTimes ? TIMED_ROWS : ROWS);
    this.#details = new Table(serverbound ? INTERACTIONS : SPAWNS);
    this.#serverbound = serverbound;
  }

  get count(): number {
    return this.#rows.count;
  }

  clear(): void {
    this.#rows.clear();
    this.#details.clear();
  }

  collect(heap: Heap): void {
    this.#rows.append(heap, heap.i32[layout.CELL_ROWS / 4]);
    this.#details.append(heap, heap.i32[layout.CELL_DETAILS / 4]);
  }

  /** What was collected. It is valid until the next `collect`. */
  finish(framedBytes: number): EntityBatch {
    const none = emptyDetails();
    const details = this.#details;
    const [kind, entityId, vector, frameStart, frameEnd, timeMs] = this.#rows.views();
    const spawns = details.count > 0 && !this.#serverbound ? spawnsOf(details.count, details.views()) : none.spawns;
    const interactions =
      details.count > 0 && this.#serverbound ? interactionsOf(details.count, details.views()) : none.interactions;
    const batch = {
      count: this.count,
      kind,
      entityId,
      vector,
      frameStart,
      frameEnd,
      framedBytes,
      spawns,
      interactions,
    };
    Table.trim();
    return (timeMs === undefined ? batch : { ...batch, timeMs }) as EntityBatch | ReplayBatch;
  }
}
