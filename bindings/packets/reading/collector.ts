import * as layout from '../../../assembly/packets/layout.js';
import { type Heap, heapOf, stagingHeap } from '../../core/heap.js';
import { Selector } from '../selecting/selector.js';
import type { Entities } from '../tracking/moves.js';
import type { Player } from '../tracking/players.js';
import { MAX_NAMES, Roster } from '../tracking/roster.js';
import { World } from '../tracking/world.js';
import type { EntityBatch, Interactions, ReplayBatch, Spawns } from './batch.js';
import type { PacketReaderOptions } from './connection.js';
import type { Context } from './context.js';
import { PacketError } from './faults.js';
import { Scanner } from './scanner.js';
import { emptyTable, INTERACTIONS, SPAWNS } from './schemas.js';
import { Tables } from './tables.js';

/** A push may give this many moves more than it has bytes. That fits the removal of a full world, and stops a bomb. */
const MAX_EXTRA_MOVES = 2 ** 20;
/** Up to this size, copying an arena's bytes is cheaper than finding the arena and scanning a cut frame apart. */
const COPIED_PUSH_BYTES = 8192;

/** Gathers the rows of each push into a batch. */
export class Collector extends Scanner {
  readonly #hasTimes: boolean;
  readonly #tables: Tables;
  readonly #selector: Selector;
  readonly #tracker: { world: World; roster: Roster } | undefined;
  #pushedBytes = 0;

  constructor(
    context: Context,
    { decrypt, inflate, reuse = false }: Pick<PacketReaderOptions, 'decrypt' | 'inflate' | 'reuse'>,
  ) {
    super(context, decrypt);
    this.#hasTimes = context.framing === layout.FRAMING_RECORDS;
    this.#tables = new Tables(context.serverbound, this.#hasTimes, reuse);
    this.#selector = new Selector(this.#hasTimes, inflate, (code, problem) => this.fail(code, problem));
    if (context.job !== layout.JOB_TRACK) return;
    const world = new World(context);
    this.#tracker = { world, roster: new Roster(world, this.#hasTimes) };
  }

  /** Of the last whole record of a replay. */
  get timeMs(): number {
    return this.context.recordTime(this.next <= this.received);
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
    this.rest();
    this.finish();
  }

  /** Gives back all memory that would outlive the reader, or that only more pushes need. */
  rest(): void {
    this.#tables.letGo();
    this.#tracker?.world.park();
  }

  adoptSelf(): void {
    this.#tracker?.world.adoptSelf();
  }

  entities(): Entities {
    return this.#trackerFor('entities').world.entities();
  }

  players(): Player[] {
    return this.#trackerFor('players').roster.players(this.context.selfId);
  }

  protected heapFor(bytes: Uint8Array): Heap {
    if (this.#tracker !== undefined) return this.#tracker.world.open();
    return (bytes.length > COPIED_PUSH_BYTES ? heapOf(bytes) : undefined) ?? stagingHeap();
  }

  protected rowsBefore(): number {
    return this.#tables.rows.count;
  }

  protected takeSelected(heap: Heap, end: number, origin: number): boolean {
    return this.#selector.begin(heap, end, origin);
  }

  protected collect(heap: Heap, status: number, _stop: number, _origin: number, isLast: boolean): void {
    const { i32 } = heap;
    const tracker = this.#tracker;
    const isOverfull = !this.context.serverbound && tracker?.roster.read(heap, this.#tables.rows.count) === false;
    if (i32[layout.CELL_ROWS / 4] + i32[layout.CELL_MOVES / 4] + i32[layout.CELL_HITS / 4] > 0)
      this.#tables.add(heap, isLast);
    if (status === layout.STATUS_CROWDED) tracker?.world.grow();
    if (status === layout.STATUS_FULL && this.#tables.moves.count > this.#pushedBytes + MAX_EXTRA_MOVES) {
      this.fail(
        'too-many-moves',
        `takes a push of ${this.#pushedBytes} bytes past ${MAX_EXTRA_MOVES} more moves than bytes, which is the limit`,
      );
    }
    if (isOverfull)
      this.fail('too-many-players', `comes with more than ${MAX_NAMES} named players, which is the limit`);
  }

  protected skim(bytes: Uint8Array, end: number): void {
    this.#selector.skim(bytes, this.received, end);
  }

  protected errorOf(code: string, message: string): PacketError {
    const error = new PacketError(code, message, this.frameStart, this.#batch());
    this.rest();
    return error;
  }

  #trackerFor(method: string): { world: World; roster: Roster } {
    if (this.#tracker === undefined) throw new TypeError(`${method}() needs the option track`);
    return this.#tracker;
  }

  #begin(bytes: number): void {
    this.expectReady();
    this.#pushedBytes = bytes;
  }

  #batch(): EntityBatch {
    const tables = this.#tables;
    const { serverbound } = this.context;
    const { count, kind, entityId, vector, frameStart, frameEnd, timeMs } = tables.rows.take();
    const framedBytes = this.frameStart;
    const spawns = serverbound ? emptyTable(SPAWNS) : (tables.details.take() as Spawns);
    const interactions = serverbound ? (tables.details.take() as Interactions) : emptyTable(INTERACTIONS);
    const selected = this.#selector.take();
    // Two literals, since adding fields to the first would cost a second allocation.
    // biome-ignore format: a line for each
    const batch: EntityBatch = this.#tracker === undefined
      ? { count, kind, entityId, vector, frameStart, frameEnd, framedBytes, spawns, interactions, selected }
      : { count, kind, entityId, vector, frameStart, frameEnd, framedBytes, spawns, interactions, selected,
          moves: tables.moves.take(), hits: tables.hits.take(), newPlayers: this.#tracker.roster.takeNew() };
    return this.#hasTimes ? ({ ...batch, timeMs } as ReplayBatch) : batch;
  }
}
