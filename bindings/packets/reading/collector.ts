import * as layout from '../../../assembly/packets/layout.js';
import { type Heap, heapOf, stagingHeap } from '../../core/heap.js';
import type { Moves } from '../tracking/moves.js';
import { World } from '../tracking/world.js';
import {
  copyBatch,
  type EntityBatch,
  type Interactions,
  ownInteractions,
  ownSpawns,
  type ReplayBatch,
  type Spawns,
} from './batch.js';
import type { Cipher } from './connection.js';
import type { Context } from './context.js';
import { PacketError } from './faults.js';
import { Scanner } from './scanner.js';
import { emptyTables, type Rows, SCHEMAS } from './schemas.js';
import { Table } from './table.js';

/** A push may give this many moves more than it has bytes. That fits the removal of a full world, and stops a bomb. */
const MAX_EXTRA_MOVES = 2 ** 20;
/** Up to this size, copying an arena's bytes is cheaper than finding the arena and scanning a cut frame apart. */
const COPIED_PUSH_BYTES = 8192;

/** Gathers the rows of each push into a batch. */
export class Collector extends Scanner {
  readonly world: World | undefined;
  readonly #hasTimes: boolean;
  readonly #rows: Table<Rows>;
  /** Spawn Entity packets travel one way and Interact packets the other, so one table serves. */
  readonly #details: Table<Spawns> | Table<Interactions>;
  readonly #moves: Table<Moves> | undefined;
  #pushedBytes = 0;

  constructor(context: Context, decrypt?: Cipher) {
    super(context, decrypt);
    this.#hasTimes = context.framing === layout.FRAMING_RECORDS;
    this.#rows = new Table(this.#hasTimes ? SCHEMAS.timedRows : SCHEMAS.rows);
    this.#details = context.serverbound ? new Table(SCHEMAS.interactions) : new Table(SCHEMAS.spawns);
    if (context.job !== layout.JOB_TRACK) return;
    this.#moves = new Table<Moves>(this.#hasTimes ? SCHEMAS.timedMoves : SCHEMAS.moves);
    this.world = new World(context);
  }

  push(bytes: Uint8Array): EntityBatch {
    this.#begin(bytes.length);
    this.feed(bytes);
    return this.#batch();
  }

  pushPacket(packet: Uint8Array): EntityBatch {
    this.#begin(packet.length);
    this.feedPacket(packet);
    return this.#batch();
  }

  end(): void {
    this.#begin(0);
    this.finish();
  }

  protected heapFor(bytes: Uint8Array): Heap {
    if (this.world !== undefined) return this.world.heap;
    return (bytes.length > COPIED_PUSH_BYTES ? heapOf(bytes) : undefined) ?? stagingHeap();
  }

  protected rowsBefore(): number {
    return this.#rows.count;
  }

  protected collect(heap: Heap, status: number, _stop: number, _origin: number, isLast: boolean): void {
    const rows = heap.i32[layout.CELL_ROWS / 4];
    const moves = heap.i32[layout.CELL_MOVES / 4];
    if (rows + moves > 0) {
      this.noteRows();
      this.#rows.append(heap, rows, isLast);
      this.#details.append(heap, heap.i32[layout.CELL_DETAILS / 4], isLast);
      this.#moves?.append(heap, moves, isLast);
    }
    if (status === layout.STATUS_CROWDED) this.world?.grow();
    if (status === layout.STATUS_FULL && (this.#moves?.count ?? 0) > this.#pushedBytes + MAX_EXTRA_MOVES) {
      this.fail(
        'too-many-moves',
        `takes a push of ${this.#pushedBytes} bytes past ${MAX_EXTRA_MOVES} more moves than bytes, which is the limit`,
      );
    }
  }

  protected skim(): void {}

  protected errorOf(code: string, message: string): PacketError {
    return new PacketError(code, message, this.frameStart, copyBatch(this.#batch()));
  }

  #begin(bytes: number): void {
    this.expectReady();
    this.#pushedBytes = bytes;
    this.#rows.count = 0;
    this.#details.count = 0;
    if (this.#moves !== undefined) this.#moves.count = 0;
  }

  #batch(): EntityBatch {
    const none = emptyTables();
    const rows = this.#rows.count > 0 ? this.#rows.columns() : none.rows;
    const details = this.#details.count > 0 ? this.#details.columns() : undefined;
    const { serverbound } = this.context;
    const { count, kind, entityId, vector, frameStart, frameEnd } = rows;
    const framedBytes = this.frameStart;
    const spawns = details === undefined || serverbound ? none.spawns : ownSpawns(details as Spawns);
    const interactions =
      details !== undefined && serverbound ? ownInteractions(details as Interactions) : none.interactions;
    const moves = this.#moves?.count ? this.#moves.columns() : this.#hasTimes ? none.timedMoves : none.moves;
    // Two literals, since adding a field to the first would cost a second allocation.
    const batch: EntityBatch =
      this.#moves === undefined
        ? { count, kind, entityId, vector, frameStart, frameEnd, framedBytes, spawns, interactions }
        : { count, kind, entityId, vector, frameStart, frameEnd, framedBytes, spawns, interactions, moves };
    return this.#hasTimes ? ({ ...batch, timeMs: rows.timeMs } as ReplayBatch) : batch;
  }
}
