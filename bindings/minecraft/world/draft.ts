import { sizeError } from '../../core/errors.js';
import { bytesOf, type Column, changeBlocks, keyOf } from '../blocks/column.js';
import type { WorldEvents } from '../packets/decoder.js';

/** Fifteen times what a client holds at the greatest view distance. */
export const MAX_CHUNKS = 65536;
/** Keeps the scene, which can take twice as much, within its memory. */
export const MAX_WORLD_BYTES = 2 ** 29;

export function expectWorldSize(chunks: number, bytes: number): void {
  if (chunks <= MAX_CHUNKS && bytes <= MAX_WORLD_BYTES) return;
  const limits = `${MAX_CHUNKS} chunks and ${MAX_WORLD_BYTES} bytes`;
  throw sizeError('too-large', `The world would have ${chunks} chunks in ${bytes} bytes, and may have ${limits}`);
}

/** What a batch does to a world, kept apart from it until the whole batch has been read. */
export class Draft implements WorldEvents {
  /** Whether all of the world's columns go. */
  isCleared = false;
  /** By key: the new column, or undefined for none. */
  readonly #columns = new Map<number, Column | undefined>();
  /** By key. They wait, so that a section is packed once however many of its blocks change. */
  readonly #changes = new Map<number, number[]>();

  constructor(private readonly base: ReadonlyMap<number, Column>) {}

  load(column: Column): void {
    this.#put(keyOf(column.x, column.z), column);
  }

  unload(key: number): void {
    this.#put(key, undefined);
  }

  change(key: number, changes: number[]): void {
    const earlier = this.#changes.get(key);
    if (earlier === undefined) this.#changes.set(key, changes);
    else for (const value of changes) earlier.push(value);
  }

  clear(): void {
    this.isCleared = true;
    this.#columns.clear();
    this.#changes.clear();
  }

  /**
   * The columns that differ, by key. `baseBytes` are those of the world.
   * @throws RangeError if the world would be too large.
   */
  finish(baseBytes: number): ReadonlyMap<number, Column | undefined> {
    for (const [key, changes] of this.#changes) {
      const column = this.#columns.has(key) ? this.#columns.get(key) : this.#kept(key);
      if (column !== undefined) this.#columns.set(key, changeBlocks(column, changes));
    }
    let [chunks, bytes] = this.isCleared ? [0, 0] : [this.base.size, baseBytes];
    for (const [key, column] of this.#columns) {
      const old = this.#kept(key);
      chunks += Number(old === undefined) - Number(column === undefined);
      bytes += bytesOf(column) - bytesOf(old);
    }
    expectWorldSize(chunks, bytes);
    return this.#columns;
  }

  #kept(key: number): Column | undefined {
    return this.isCleared ? undefined : this.base.get(key);
  }

  #put(key: number, column: Column | undefined): void {
    this.#columns.set(key, column);
    this.#changes.delete(key);
  }
}
