import { expectFunction, expectInteger, expectNumber, expectObject, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { checkChunk } from '../chunks/check-chunk.js';
import { mergeChunks } from '../chunks/merge-chunks.js';
import { formatTriple } from '../geometry/arguments.js';
import { isSameCell } from '../geometry/bounds.js';
import { type Grid, poolOf } from '../grid.js';
import type { PreparedChunk } from '../storage/chunk-store.js';
import { CREATED, EDITED, type Pool, UNEDITED } from '../storage/pool.js';
import type { Chunk, OwnedChunk, Triple } from '../types.js';
import { ChunkRequest } from './chunk-request.js';
import { StreamRange } from './stream-range.js';
import type { ChunkSource, StreamFailure, StreamOptions, StreamUpdate } from './types.js';
import { cloneChunk, UnsavedChunks } from './unsaved-chunks.js';

const DEFAULT_BYTES_PER_UPDATE = 4194304;
const DEFAULT_MAX_PENDING = 8;
/** The most that a load writes to the small tables: identity, colour base, five pyramid words and the box. */
const TABLE_BYTES = 4 * 17;

/** One update in progress. */
interface Round extends StreamUpdate {
  /** Once a chunk is over the budget, no farther one overtakes it. */
  isFull: boolean;
  outstanding: number;
}

/**
 * Keeps the chunks around a moving point resident in a grid. The grid changes only inside `update` and `flush`.
 * An edit of a chunk that has not arrived yet is laid over the chunk when it does.
 *
 * @example
 * const streamer = new ChunkStreamer(grid, { source: (index) => makeTerrain(index), radius: [3, 3, 0] });
 * streamer.update(camera.position); // every frame, before gpuScene.sync()
 */
export class ChunkStreamer {
  readonly #grid: Grid;
  readonly #pool: Pool;
  readonly #source: ChunkSource;
  readonly #bytesPerUpdate: number;
  readonly #maxPending: number;
  readonly #range: StreamRange;
  readonly #unsaved: UnsavedChunks;
  /** By slot. A chunk of air keeps its request, so that it is not asked for again while in range. */
  readonly #requests = new Map<number, ChunkRequest>();
  /** By slot: the chunks that `flush` waits for. An update that installs one first makes that answer stale. */
  readonly #completing = new Map<number, Triple>();
  #updates = 0;
  /** The pool's residency when nothing was missing. While it holds and the point stays, there is nothing to do. */
  #completeAt = -1;
  #isSourceAsync = false;

  /** @throws RangeError if the radius does not fit the grid's pool, with the pool that it would take. */
  constructor(grid: Grid, options: StreamOptions) {
    this.#grid = grid;
    this.#pool = poolOf('grid', grid);
    expectObject('options', options);
    const { source, save, bytesPerUpdate = DEFAULT_BYTES_PER_UPDATE, maxPending = DEFAULT_MAX_PENDING } = options;
    expectFunction('source', source);
    if (save !== undefined) expectFunction('save', save);
    expectNumber('bytesPerUpdate', bytesPerUpdate);
    if (!(bytesPerUpdate > 0)) throw new RangeError(mustBe('bytesPerUpdate', 'above 0', bytesPerUpdate));
    expectInteger('maxPending', maxPending, 1, Number.MAX_SAFE_INTEGER);
    this.#source = source;
    this.#bytesPerUpdate = bytesPerUpdate;
    this.#maxPending = maxPending;
    this.#range = new StreamRange(this.#pool.meta, options);
    this.#unsaved = new UnsavedChunks(save);
  }

  /**
   * Evicts chunks that are too far from a world point, and loads missing ones, nearest first, within the budget.
   * Failures of `source` and `save` are reported in the result, not thrown.
   */
  update(point: ArrayLike<number>): StreamUpdate {
    const hasMoved = this.#range.moveTo(this.#grid.worldToGrid(point));
    const round: Round = { loaded: [], evicted: [], failed: [], bytes: 0, missing: 0, isFull: false, outstanding: 0 };
    this.#updates++;
    if (hasMoved || this.#completeAt !== this.#pool.residencyVersion) {
      const strays = this.#sweep(round);
      for (const index of [...strays, ...this.#range.wanted]) if (!this.#advance(index, round)) round.missing++;
      // A source may edit the grid, so an update that loaded something is followed by another look.
      this.#completeAt = round.missing + round.loaded.length + strays.length === 0 ? this.#pool.residencyVersion : -1;
    }
    const { loaded, evicted, failed, bytes, missing } = round;
    return { loaded, evicted, failed: [...failed, ...this.#unsaved.failures.splice(0)], bytes, missing };
  }

  /**
   * Hands every edited chunk to `save`, resident ones too, and waits until all are stored.
   *
   * @throws KinevoxError `save-failed` if one could not be stored. It is kept, and another call tries again.
   */
  async flush(): Promise<void> {
    const pool = poolOf('grid', this.#grid);
    let failure: StreamFailure | undefined;
    for (const index of pool.chunkIndices().filter((resident) => this.#isPartial(resident))) {
      await this.#complete(index).catch((error) => {
        failure ??= { index, during: 'load', error };
      });
    }
    this.#unsaved.retry();
    const resident = pool.isRemoved ? [] : pool.chunkIndices();
    for (const index of resident) if (!this.#isPartial(index)) this.#saveIfEdited(index);
    failure = (await this.#unsaved.settle()) ?? failure;
    if (failure === undefined) return;
    const problem = failure.during === 'save' ? 'could not be saved' : 'could not be loaded to go under its edits';
    throw new KinevoxError('save-failed', `Chunk ${formatTriple(failure.index)} ${problem}`, { cause: failure.error });
  }

  /** Copies of the edited chunks that the streamer holds because `save` is absent, failed or is still at work. */
  unsavedChunks(): { index: Triple; chunk: OwnedChunk }[] {
    return this.#unsaved.list();
  }

  /** Aborts the requests in progress and forgets which chunks were air. A later update asks again. */
  cancel(): void {
    for (const slot of [...this.#requests.keys()]) this.#forget(slot);
    this.#completeAt = -1;
  }

  /** Whether a chunk holds only edits, and still lacks what the source has there. */
  #isPartial(index: Triple): boolean {
    const slot = this.#pool.find(...index);
    return slot >= 0 && this.#pool.editStates[slot] === CREATED && this.#range.isInWorld(index);
  }

  /** Loads what lies under a partial chunk, outside the budget. */
  async #complete(index: Triple): Promise<void> {
    const slot = this.#pool.slotOf(...index);
    this.#completing.set(slot, index);
    const answer = this.#unsaved.get(index) ?? (await this.#source([...index], new AbortController().signal));
    if (this.#completing.get(slot) !== index || !this.#isPartial(index)) return;
    this.#install(index, answer ? this.#prepare(index, answer) : undefined);
  }

  /** Lets go of what is out of range. Returns the partial chunks there, which are completed before they leave. */
  #sweep(round: Round): Triple[] {
    const strays = [];
    for (const index of this.#pool.chunkIndices()) {
      if (!this.#range.isInWorld(index) || this.#range.isWanted(index)) continue;
      if (this.#isPartial(index)) strays.push(index);
      else if (this.#range.isTooFar(index)) this.#evict(index, round);
    }
    for (const [slot, { index, isOutstanding }] of this.#requests) {
      if (!this.#range.isWanted(index) && !this.#isPartial(index)) this.#forget(slot);
      else if (isOutstanding) round.outstanding++;
    }
    return strays;
  }

  /** Takes a chunk as far towards being resident as it can get now. Returns whether it is done. */
  #advance(index: Triple, round: Round): boolean {
    const slot = this.#pool.slotOf(...index);
    if (this.#pool.find(...index) >= 0 && !this.#isPartial(index)) {
      this.#forget(slot);
      return true;
    }
    if (this.#isBlocked(slot, index)) return false;
    const request = this.#requestFor(slot, index);
    const kept = this.#unsaved.get(index);
    round.isFull ||= !this.#fits(this.#pool.chunks.leastBytes, round);
    const mayAsk = round.outstanding < this.#maxPending && (!round.isFull || this.#isSourceAsync);
    if (kept === undefined && request.isDue(this.#updates) && mayAsk) {
      this.#isSourceAsync = request.start(this.#source);
      if (request.isOutstanding) round.outstanding++;
    }
    const hasAnswer = kept !== undefined || request.state === 'answered';
    const isDone = hasAnswer && !this.#isBlocked(slot, index) && this.#load(request, kept ?? request.chunk, round);
    if (request.state === 'failed') {
      round.failed.push({ index: [...index], during: 'load', error: request.error });
      request.scheduleRetry(this.#updates);
    }
    return isDone;
  }

  #load(request: ChunkRequest, answer: Chunk | undefined, round: Round): boolean {
    const { index, isOutstanding } = request;
    const slot = this.#pool.slotOf(...index);
    try {
      if (answer === undefined) {
        this.#install(index, undefined);
        return true;
      }
      if (round.isFull) return false;
      const chunk = this.#prepare(index, answer);
      round.isFull = !this.#fits(chunk.bytes, round);
      if (round.isFull) {
        // A source may reuse its arrays on the next call.
        if (request.chunk !== undefined) request.chunk = cloneChunk(answer);
        return false;
      }
      const other = this.#pool.indexIn(slot);
      if (other !== undefined && !isSameCell(other, index)) this.#evict(other, round);
      this.#install(index, chunk);
    } catch (error) {
      request.fail(error);
      return false;
    }
    if (isOutstanding) round.outstanding--;
    round.loaded.push([...index]);
    round.bytes += this.#pool.chunks.bytesOf(slot) + TABLE_BYTES;
    return true;
  }

  /** Checks an answer, and lays over it the edits that were made while it was missing. */
  #prepare(index: Triple, answer: Chunk): PreparedChunk {
    const pool = poolOf('grid', this.#grid);
    if (!this.#isPartial(index)) return pool.prepare(answer);
    const { heap } = pool.memory;
    const base = checkChunk(heap, pool.meta.vsid, answer);
    return pool.prepare(mergeChunks(heap, base, pool.chunks.copy(pool.slotOf(...index))));
  }

  #install(index: Triple, chunk: PreparedChunk | undefined): void {
    const pool = poolOf('grid', this.#grid);
    const slot = pool.slotOf(...index);
    const hasEdits = this.#isPartial(index);
    if (chunk !== undefined) pool.write(index, chunk);
    if (hasEdits) pool.editStates[slot] = EDITED;
    this.#completing.delete(slot);
    if (hasEdits || chunk !== undefined) this.#forget(slot);
  }

  #isBlocked(slot: number, index: Triple): boolean {
    if (this.#pool.editStates[slot] !== CREATED) return false;
    const other = this.#pool.indexIn(slot) as Triple;
    return !isSameCell(other, index) && this.#isPartial(other);
  }

  #requestFor(slot: number, index: Triple): ChunkRequest {
    let request = this.#requests.get(slot);
    if (request === undefined || !isSameCell(request.index, index)) {
      this.#forget(slot);
      request = new ChunkRequest(index);
      this.#requests.set(slot, request);
    }
    return request;
  }

  #forget(slot: number): void {
    const request = this.#requests.get(slot);
    this.#requests.delete(slot);
    request?.abort();
  }

  #fits(bytes: number, round: Round): boolean {
    return round.bytes === 0 || round.bytes + bytes + TABLE_BYTES <= this.#bytesPerUpdate;
  }

  #evict(index: Triple, round: Round): void {
    this.#saveIfEdited(index);
    this.#pool.evict(index);
    round.evicted.push([...index]);
  }

  #saveIfEdited(index: Triple): void {
    const slot = this.#pool.find(...index);
    if (slot < 0 || this.#pool.editStates[slot] === UNEDITED) return;
    this.#pool.editStates[slot] = UNEDITED;
    this.#unsaved.add(index, this.#pool.chunks.copy(slot));
  }
}
