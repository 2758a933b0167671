import * as layout from '../../../assembly/packets/layout.js';
import type { Heap } from '../../core/heap.js';
import type { EntityHits } from '../tracking/hits.js';
import type { Moves } from '../tracking/moves.js';
import type { Interactions, Spawns } from './batch.js';
import { HITS, INTERACTIONS, MOVES, ROWS, type Rows, type Schema, SPAWNS, timed } from './schemas.js';
import { packedBytes, Table } from './table.js';

/** Where the kernel counts the rows of each table, in the order in which they lie. */
const COUNT_CELLS = [layout.CELL_ROWS / 4, layout.CELL_DETAILS / 4, layout.CELL_MOVES / 4, layout.CELL_HITS / 4];

/** The tables of the batch that is being gathered. */
export class Tables {
  readonly rows: Table<Rows & { timeMs?: Int32Array<ArrayBuffer> }>;
  /** Spawn Entity packets travel one way and Interact packets the other, so one table serves. */
  readonly details: Table<Spawns | Interactions>;
  readonly moves: Table<Moves>;
  readonly hits: Table<EntityHits>;
  readonly #all: Table<{ count: number }>[];
  readonly #reuses: boolean;

  constructor(serverbound: boolean, hasTimes: boolean, reuses: boolean) {
    const tableOf = <Columns extends { count: number }>(schema: Schema<Columns>) =>
      new Table<Columns>(hasTimes ? timed(schema) : schema, reuses);
    this.rows = tableOf(ROWS);
    this.details = new Table<Spawns | Interactions>(serverbound ? INTERACTIONS : SPAWNS, reuses);
    this.moves = tableOf(MOVES);
    this.hits = tableOf(HITS);
    this.#all = [this.rows, this.details, this.moves, this.hits];
    this.#reuses = reuses;
  }

  /** Takes what a scan has found, and spoils the kernel's columns. `isLast` says that no more is expected. */
  add(heap: Heap, isLast: boolean): void {
    const tables = this.#all;
    const { i32 } = heap;
    if (!isLast || this.rows.count + this.moves.count + this.hits.count > 0) {
      for (let i = 0; i < tables.length; i++) tables[i].append(heap, i32[COUNT_CELLS[i]]);
    } else if (this.#reuses) {
      for (let i = 0; i < tables.length; i++) tables[i].refill(heap, i32[COUNT_CELLS[i]]);
    } else {
      // A buffer costs as much as reading a dozen packets, so all tables share one. Made as a copy, it is not zeroed first.
      let end: number = layout.PACKED;
      for (let i = 0; i < tables.length; i++) end = tables[i].pack(heap, i32[COUNT_CELLS[i]], end);
      const bytes = new Uint8Array(packedBytes(heap, end));
      for (let i = 0; i < tables.length; i++) tables[i].adopt(bytes);
    }
  }

  letGo(): void {
    for (const table of this.#all) table.letGo();
  }
}
