import { expectFunction, expectInteger, expectNumber, expectObject, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { finiteTriple, formatTriple } from '../geometry/arguments.js';
import { type Grid, poolOf } from '../grid.js';
import { worldToGrid } from '../placement/poses.js';
import type { Follower, UnsavedChunk } from '../storage/edit-store.js';
import type { Pool } from '../storage/pool.js';
import type { OwnedChunk, Triple } from '../types.js';
import { ChunkLoader } from './chunk-loader.js';
import { isPromise } from './chunk-request.js';
import { ChunkSaver } from './chunk-saver.js';
import { type CrowdedOut, StreamRange } from './stream-range.js';
import type { ChunkSource, StreamFailure, StreamOptions, StreamUpdate } from './types.js';
import { copyUnsaved, makeWaitingEdits } from './waiting-edits.js';

const DEFAULT_BYTES_PER_UPDATE = 4194304;
const DEFAULT_MAX_PENDING = 8;

function checkedPoints(points: ArrayLike<number> | readonly ArrayLike<number>[]): Triple[] {
  const isList = Array.isArray(points) && (points.length === 0 || typeof points[0] === 'object');
  return isList
    ? Array.from(points, (point, at) => finiteTriple(`points[${at}]`, point))
    : [finiteTriple('point', points)];
}

function slotFailure({ index, other }: CrowdedOut, { meta }: Pool): StreamFailure {
  const message =
    `Chunk ${formatTriple(index)} needs the slot of chunk ${formatTriple(other)}, which is nearer to a point, in a ` +
    `pool of ${formatTriple(meta.poolDims)}: use larger poolDims`;
  return { index: [...index], during: 'load', error: new KinevoxError('slot-collision', message) };
}

/**
 * Keeps the chunks around moving points resident in a grid, which changes only inside `update` and `flush`. From now
 * on the grid takes edits anywhere within the bounds, and keeps them until `save` has stored them.
 *
 * @example
 * const streamer = new ChunkStreamer(grid, { source: (index) => makeTerrain(index), radius: [3, 3, 0] });
 * const { failed } = streamer.update(camera.position); // every frame, before moving bodies and drawing
 */
export class ChunkStreamer {
  readonly #grid: Grid;
  readonly #pool: Pool;
  readonly #source: ChunkSource;
  readonly #maxPending: number;
  readonly #range: StreamRange;
  readonly #saver: ChunkSaver;
  readonly #loader: ChunkLoader;
  readonly #follower: Follower = { noteSaved: (index) => this.#loader.forget(index) };
  /** The grid's version when nothing was missing. While it holds and the points stay, there is nothing to do. */
  #completeAt = -1;
  /** The next update reports these. */
  readonly #loadedByFlush: Triple[] = [];

  /**
   * @throws RangeError if the radius does not fit the grid's pool, or the bounds leave out an edited chunk.
   * @throws KinevoxError `already-streamed` if the grid has another streamer that was not cancelled.
   */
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
    this.#maxPending = maxPending;
    this.#range = new StreamRange(this.#pool, options);
    this.#saver = new ChunkSaver(this.#pool, save);
    this.#loader = new ChunkLoader(this.#pool, this.#range, this.#saver, { source, bytesPerUpdate, maxPending });
    this.#takeGrid();
  }

  /**
   * Takes a world point, or a list with one for each player. Evicts the chunks that are too far from all, and loads
   * missing ones, nearest first, within the budget. Failures of `source` and `save` are in the result, not thrown.
   */
  update(points: ArrayLike<number> | readonly ArrayLike<number>[]): StreamUpdate {
    const pool = poolOf('grid', this.#grid);
    const inGrid = checkedPoints(points).map((point) => worldToGrid(pool.pose, point));
    this.#takeGrid();
    const hasMoved = this.#range.moveTo(inGrid);
    const version = pool.residencyVersion + pool.edits.version;
    const isIdle = !hasMoved && this.#completeAt === version;
    const update = isIdle ? { loaded: [], evicted: [], failed: [], bytes: 0, missing: 0 } : this.#loader.update();
    // The callbacks may edit the grid, so an update that changed something is followed by another look.
    this.#completeAt = update.missing === 0 ? version : -1;
    const { crowdedOut } = this.#range;
    const collisions = hasMoved ? crowdedOut.map((chunk) => slotFailure(chunk, pool)) : [];
    const failed = [...update.failed, ...collisions, ...this.#saver.failures.splice(0)];
    const loaded = [...this.#loadedByFlush.splice(0), ...update.loaded];
    return { ...update, loaded, failed, missing: update.missing + crowdedOut.length };
  }

  /**
   * Hands every edited chunk to `save`, resident ones too, and waits until all are stored. Where edits wait for their
   * chunk, it first loads that.
   *
   * @throws KinevoxError `save-failed` if one could not be stored. It is kept, and another call tries again.
   */
  async flush(): Promise<void> {
    this.#expectNoOther();
    this.#saver.failures.length = 0;
    const { edits } = this.#pool;
    const chunks = edits.list();
    const incomplete = chunks.filter(({ lacksBase }) => lacksBase).values();
    const outcomes = chunks.map(({ index }) => this.#saver.save(index));
    // Each worker takes the next chunk from the one iterator.
    const work = async () => {
      for (const chunk of incomplete) outcomes.push((await this.#complete(chunk)) ?? this.#saver.save(chunk.index));
    };
    await Promise.all(Array.from({ length: Math.min(this.#maxPending, chunks.length) }, work));
    await Promise.all(edits.saving.values());
    const failure = (await Promise.all(outcomes)).find((outcome) => outcome !== undefined);
    if (failure === undefined) return;
    const problem = failure.during === 'save' ? 'could not be saved' : 'could not be loaded to go under its edits';
    throw new KinevoxError('save-failed', `Chunk ${formatTriple(failure.index)} ${problem}`, { cause: failure.error });
  }

  /**
   * Copies of the edited chunks that `save` has not stored, resident or not. A chunk for which edits still wait joins
   * them once it has been loaded, which `await flush()` sees to.
   */
  unsavedChunks(): { index: Triple; chunk: OwnedChunk }[] {
    const chunks = this.#pool.edits.list().filter(({ lacksBase }) => !lacksBase);
    return chunks.map((chunk) => ({ index: [...chunk.index], chunk: copyUnsaved(this.#pool, chunk) }));
  }

  /**
   * Aborts the requests in progress, forgets which chunks were air, and leaves the grid with its edits to another
   * streamer. If none takes it, a later update goes on.
   */
  cancel(): void {
    const { edits } = this.#pool;
    if (edits.follower !== this.#follower) return;
    edits.follower = undefined;
    this.#loader.forgetAll();
    this.#completeAt = -1;
  }

  #expectNoOther(): void {
    if ((this.#pool.edits.follower ?? this.#follower) === this.#follower) return;
    const remedy = 'give its update a list of all points, or cancel it first';
    throw new KinevoxError('already-streamed', `Grid ${this.#pool.id} has another streamer: ${remedy}`);
  }

  #takeGrid(): void {
    const pool = this.#pool;
    if (pool.edits.follower === this.#follower) return;
    this.#expectNoOther();
    pool.stream(this.#range.world);
    pool.edits.follower = this.#follower;
    pool.hadStreamer = true;
  }

  /** Loads what lies under the edits of a chunk, outside the budget. */
  async #complete(chunk: UnsavedChunk): Promise<StreamFailure | undefined> {
    const pool = this.#pool;
    const { index } = chunk;
    // An update may be quicker, and this answer then stale.
    const isIncomplete = () => pool.edits.get(index) === chunk && chunk.lacksBase;
    try {
      const asked = isIncomplete() ? this.#source([...index], new AbortController().signal) : undefined;
      // An answer that comes at once is used at once, since the source may reuse its arrays for the next.
      const answer = isPromise(asked) ? await asked : asked;
      if (!isIncomplete()) return undefined;
      makeWaitingEdits(pool, chunk, answer ?? undefined);
      const isShown = !pool.isRemoved && pool.find(...index) >= 0;
      if (isShown && chunk.held !== undefined) {
        pool.restore(index, pool.chunks.prepareRuns(chunk.held));
        this.#loadedByFlush.push([...index]);
      }
      return undefined;
    } catch (error) {
      return isIncomplete() || chunk.held ? { index: [...index], during: 'load', error } : undefined;
    }
  }
}
