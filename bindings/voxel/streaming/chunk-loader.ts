import { isSameCell } from '../geometry/bounds.js';
import type { Arrivals } from '../storage/arrivals.js';
import { isOutOfPool, keyOf, type UnsavedChunk } from '../storage/edit-store.js';
import type { Pool } from '../storage/pool.js';
import type { Triple } from '../types.js';
import { ChunkRequest } from './chunk-request.js';
import type { ChunkSaver } from './chunk-saver.js';
import type { StreamRange } from './stream-range.js';
import type { StreamOptions, StreamUpdate } from './types.js';
import { makeWaitingEdits } from './waiting-edits.js';

/** The most that a load writes to the small tables: identity, colour base, five pyramid words and the box. */
const TABLE_BYTES = 4 * 17;

/** One update in progress. */
interface Round extends StreamUpdate {
  /** Once a chunk is over the budget, no farther one overtakes it. */
  isFull: boolean;
  outstanding: number;
}

/** Moves chunks between the source, the grid's store of edits and the pool, one update at a time. */
export class ChunkLoader {
  /** By key. */
  readonly #requests = new Map<string, ChunkRequest>();
  /** By slot: the chunks for which the source had nothing. Edits may have filled them since. */
  readonly #air = new Map<number, Triple>();
  #isSourceAsync = false;
  #updates = 0;

  constructor(
    private readonly pool: Pool,
    private readonly range: StreamRange,
    private readonly saver: ChunkSaver,
    private readonly options: Required<Pick<StreamOptions, 'source' | 'bytesPerUpdate' | 'maxPending'>>,
  ) {}

  /** Lets go of what is out of range, loads what is in it, and then sees to the edits that lie elsewhere. */
  update(): StreamUpdate {
    const round: Round = { loaded: [], evicted: [], failed: [], bytes: 0, missing: 0, isFull: false, outstanding: 0 };
    this.#updates++;
    this.#sweep(round);
    for (const index of this.range.wanted) if (!this.#bringIn(index, round)) round.missing++;
    this.#tendStrays(round);
    const { loaded, evicted, failed, bytes, missing } = round;
    return { loaded, evicted, failed, bytes, missing };
  }

  /** Aborts the request for a chunk, and ignores its answer. */
  forget(index: Triple): void {
    if (this.#requests.size === 0) return;
    const request = this.#requests.get(keyOf(index));
    this.#requests.delete(keyOf(index));
    request?.abort();
  }

  /** Forgets all requests, and which chunks were air. */
  forgetAll(): void {
    for (const { index } of [...this.#requests.values()]) this.forget(index);
    for (const slot of this.#air.keys()) this.#forgetAir(slot);
  }

  get #arrivals(): Arrivals {
    return this.pool.arrivals as Arrivals;
  }

  #sweep(round: Round): void {
    const { pool, range } = this;
    for (const index of pool.chunkIndices()) {
      if (this.#arrivals.isInWorld(index) && range.isTooFar(index)) this.#evict(index, round);
    }
    for (const [slot, index] of this.#air) if (range.isTooFar(index)) this.#forgetAir(slot);
    for (const { index, isOutstanding } of this.#requests.values()) {
      const isNeeded = range.isWanted(index) ? !pool.hasArrived(index) : pool.edits.get(index)?.waiting.length;
      if (!isNeeded) this.forget(index);
      else if (isOutstanding) round.outstanding++;
    }
  }

  /** Returns whether the chunk has arrived. */
  #bringIn(index: Triple, round: Round): boolean {
    if (this.pool.hasArrived(index)) return true;
    round.isFull ||= !this.#fits(this.pool.chunks.leastBytes, round);
    const mayAsk = !round.isFull || this.#isSourceAsync;
    return this.#withBase(index, round, mayAsk, (request) => this.#load(request, round));
  }

  /** Completes and saves the edited chunks that are out of range, as few at a time as may be pending. */
  #tendStrays(round: Round): void {
    let turns = this.options.maxPending;
    // Where chunks in range found no room to ask, the room that is made here is theirs.
    const mayAsk = round.outstanding < this.options.maxPending;
    const complete = (chunk: UnsavedChunk, request: ChunkRequest) => {
      turns--;
      if (this.pool.edits.get(chunk.index) === chunk) makeWaitingEdits(this.pool, chunk, request.chunk);
      return true;
    };
    for (const chunk of this.pool.edits.list()) {
      if (!isOutOfPool(chunk) || this.range.isWanted(chunk.index)) continue;
      const isComplete =
        chunk.waiting.length === 0 ||
        (turns > 0 && this.#withBase(chunk.index, round, mayAsk, (request) => complete(chunk, request)));
      if (isComplete) this.saver.saveOnce(chunk);
      else round.missing++;
    }
  }

  /** Calls `use` once the store holds a chunk or the source has answered. Returns whether that was the end of it. */
  #withBase(index: Triple, round: Round, mayAsk: boolean, use: (request: ChunkRequest) => boolean): boolean {
    const key = keyOf(index);
    const request = this.#requests.get(key) ?? new ChunkRequest(index);
    if (!request.isDue(this.#updates)) return false;
    const isHeld = this.pool.edits.get(index)?.held !== undefined;
    if (!isHeld && request.state === 'idle') {
      if (!mayAsk || round.outstanding >= this.options.maxPending) return false;
      this.#requests.set(key, request);
      this.#isSourceAsync = request.start(this.options.source);
      if (request.isOutstanding) round.outstanding++;
    }
    try {
      if ((isHeld || request.state === 'answered') && use(request)) {
        if (request.isOutstanding) round.outstanding--;
        this.forget(index);
        return true;
      }
      request.keepCopy();
    } catch (error) {
      request.fail(error);
    }
    if (request.state === 'failed') {
      round.failed.push({ index: [...index], during: 'load', error: request.error });
      request.scheduleRetry(this.#updates);
      this.#requests.set(key, request);
    }
    return false;
  }

  #load({ index, chunk: answer }: ChunkRequest, round: Round): boolean {
    const { pool } = this;
    // The source may have changed the grid.
    if (pool.hasArrived(index)) return true;
    const unsaved = pool.edits.get(index);
    if (round.isFull && (unsaved ?? answer) !== undefined) return false;
    if (unsaved !== undefined) makeWaitingEdits(pool, unsaved, answer);
    const held = unsaved?.held;
    const chunk = held === undefined ? answer && pool.prepare(answer) : pool.chunks.prepareRuns(held);
    if (chunk !== undefined && !this.#fits(chunk.bytes, round)) {
      round.isFull = true;
      return false;
    }
    const slot = pool.slotOf(...index);
    const other = pool.indexIn(slot);
    if (other !== undefined && (chunk === undefined || !isSameCell(other, index))) {
      this.#evict(other, round);
      // So may `save`.
      if (pool.indexIn(slot) !== undefined || pool.edits.get(index)?.waiting.length) return false;
    }
    if (chunk === undefined) {
      this.#arrivals.set(slot, index);
      this.#air.set(slot, index);
    } else {
      pool.restore(index, chunk);
      round.loaded.push([...index]);
      round.bytes += pool.chunks.bytesOf(slot) + TABLE_BYTES;
    }
    return true;
  }

  #fits(bytes: number, round: Round): boolean {
    return round.bytes === 0 || round.bytes + bytes + TABLE_BYTES <= this.options.bytesPerUpdate;
  }

  #evict(index: Triple, round: Round): void {
    this.saver.save(index);
    if (this.pool.evict(index)) round.evicted.push([...index]);
  }

  #forgetAir(slot: number): void {
    this.#air.delete(slot);
    if (!this.pool.isRemoved && this.pool.indexIn(slot) === undefined) this.#arrivals.clear(slot);
  }
}
