import { keyOf, type UnsavedChunk } from '../storage/edit-store.js';
import type { Pool } from '../storage/pool.js';
import type { Triple } from '../types.js';
import { isPromise } from './chunk-request.js';
import type { StreamFailure, StreamOptions } from './types.js';
import { copyUnsaved } from './waiting-edits.js';

type Outcome = StreamFailure | undefined;

/** Hands a grid's unsaved chunks to the user's `save`. Saves of one chunk never overlap, so the newest ends last. */
export class ChunkSaver {
  /** Saves that failed since this list was last emptied. */
  readonly failures: StreamFailure[] = [];
  /** The revision of each chunk at which it was last asked to be saved. */
  readonly #asked = new WeakMap<UnsavedChunk, number>();

  constructor(
    private readonly pool: Pool,
    private readonly store: StreamOptions['save'],
  ) {}

  /** Saves a chunk if it has edits: at once, or after the save of it that is in progress. It never throws or rejects. */
  save(index: Triple): Outcome | Promise<Outcome> {
    const { edits } = this.pool;
    const chunk = edits.get(index);
    if (chunk === undefined || chunk.lacksBase || this.store === undefined) return undefined;
    this.#asked.set(chunk, chunk.revision);
    const key = keyOf(index);
    const outcome = edits.saving.get(key)?.then(() => this.#attempt(index)) ?? this.#attempt(index);
    if (outcome instanceof Promise) {
      edits.saving.set(key, outcome);
      outcome.then(() => edits.saving.get(key) === outcome && edits.saving.delete(key));
    }
    return outcome;
  }

  /** `save`, unless that was asked for since the chunk's last edit. */
  saveOnce(chunk: UnsavedChunk): void {
    if (this.#asked.get(chunk) !== chunk.revision) this.save(chunk.index);
  }

  #attempt(index: Triple): Outcome | Promise<Outcome> {
    const { pool, store } = this;
    const chunk = pool.edits.get(index);
    if (chunk === undefined || chunk.lacksBase) return undefined;
    const { revision } = chunk;
    const succeed = () => void pool.edits.noteSaved(chunk, revision);
    const fail = (error: unknown) => {
      const failure: StreamFailure = { index: [...index], during: 'save', error };
      this.failures.push(failure);
      return failure;
    };
    try {
      const result = store?.([...index], copyUnsaved(pool, chunk));
      return isPromise(result) ? Promise.resolve(result).then(succeed, fail) : succeed();
    } catch (error) {
      return fail(error);
    }
  }
}
