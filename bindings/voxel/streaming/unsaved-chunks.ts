import type { Chunk, OwnedChunk, Triple } from '../types.js';
import type { StreamFailure, StreamOptions } from './types.js';

interface Entry {
  readonly index: Triple;
  chunk: OwnedChunk;
  /** The save in progress. It never rejects. */
  saving?: Promise<void>;
  /** Set while the last save has failed. */
  failure?: StreamFailure;
}

export function cloneChunk({ solid, textured = solid, colors }: Chunk): OwnedChunk {
  return { solid: solid.slice(), textured: textured.slice(), colors: colors.slice() };
}

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

/** Edited chunks that the user has not yet stored. Saves of one chunk never overlap, so the newest ends last. */
export class UnsavedChunks {
  /** Saves that failed since this list was last emptied. */
  readonly failures: StreamFailure[] = [];
  readonly #entries = new Map<string, Entry>();

  constructor(private readonly save: StreamOptions['save']) {}

  get(index: Triple): OwnedChunk | undefined {
    return this.#entries.size === 0 ? undefined : this.#entries.get(String(index))?.chunk;
  }

  list(): { index: Triple; chunk: OwnedChunk }[] {
    return Array.from(this.#entries.values(), ({ index, chunk }) => ({ index: [...index], chunk: cloneChunk(chunk) }));
  }

  add(index: Triple, chunk: OwnedChunk): void {
    const entry = this.#entries.get(String(index)) ?? { index, chunk };
    entry.chunk = chunk;
    this.#entries.set(String(index), entry);
    this.#startSave(entry);
  }

  /** Tries the failed saves again. */
  retry(): void {
    this.failures.length = 0;
    for (const entry of [...this.#entries.values()]) this.#startSave(entry);
  }

  /** Resolves once no save is in progress, with a failure that still stands. */
  async settle(): Promise<StreamFailure | undefined> {
    const inProgress = () => [...this.#entries.values()].flatMap(({ saving }) => saving ?? []);
    for (let saves = inProgress(); saves.length > 0; saves = inProgress()) await Promise.all(saves);
    return [...this.#entries.values()].find(({ failure }) => failure)?.failure;
  }

  #startSave(entry: Entry): void {
    const { save } = this;
    if (save === undefined || entry.saving !== undefined) return;
    const { index, chunk } = entry;
    entry.failure = undefined;
    const finish = (thrown?: { error: unknown }) => {
      entry.saving = undefined;
      if (entry.chunk !== chunk) this.#startSave(entry);
      else if (thrown === undefined) this.#entries.delete(String(index));
      else {
        entry.failure = { index: [...index], during: 'save', error: thrown.error };
        this.failures.push(entry.failure);
      }
    };
    try {
      // The user gets a copy, and may transfer it to a worker.
      const result = save([...index], cloneChunk(chunk));
      if (!isPromise(result)) finish();
      else
        entry.saving = Promise.resolve(result).then(
          () => finish(),
          (error) => finish({ error }),
        );
    } catch (error) {
      finish({ error });
    }
  }
}
