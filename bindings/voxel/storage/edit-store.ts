import type { RunChunk } from '../chunks/run-chunk.js';
import type { Shape } from '../editing/shapes.js';
import type { Triple } from '../types.js';

/** Without a colour, it clears. */
export interface ShapeEdit {
  readonly shape: Shape;
  readonly color?: number;
}

/** Without colours, it clears. */
export interface ListEdit {
  readonly xyz: Int32Array;
  readonly colors?: Uint32Array;
}

/** Voxels that were built before the grid had a streamer, which may have more to put under them. */
export interface OverlayEdit {
  readonly overlay: RunChunk;
}

export type Edit = ShapeEdit | ListEdit | OverlayEdit;

/**
 * A chunk that was edited and is not saved. Its voxels are in one of three places:
 *
 *   in the pool      neither `held` nor `lacksBase`, and nothing waits
 *   in `held`        it has left the pool, and `waiting` are the edits since
 *   at the source    `lacksBase`, and `waiting` are all its edits
 *
 * In a grid that is not streamed nothing is held or waits, and `lacksBase` marks the chunks that an edit created.
 */
export interface UnsavedChunk {
  readonly index: Triple;
  /** Counts its edits. */
  revision: number;
  lacksBase: boolean;
  held: RunChunk | undefined;
  /** Oldest first. */
  waiting: Edit[];
}

/** The streamer of a grid, as the store sees it. */
export interface Follower {
  /** From now on, the source has a newer chunk than it had. */
  noteSaved(index: Triple): void;
}

export const keyOf = (index: Triple) => `${index[0]},${index[1]},${index[2]}`;

export const isOutOfPool = ({ held, waiting }: UnsavedChunk) => held !== undefined || waiting.length > 0;

/** The one owner of all that was edited in a grid and is not yet saved. Only a save or a new chunk ends an entry. */
export class EditStore {
  /** Changes when there is something new to do for a streamer. */
  version = 0;
  follower: Follower | undefined;
  /** By key: the last save that was asked for, until it ends. It outlives its streamer, and never rejects. */
  readonly saving = new Map<string, Promise<unknown>>();
  readonly #chunks = new Map<string, UnsavedChunk>();

  get(index: Triple): UnsavedChunk | undefined {
    return this.#chunks.size === 0 ? undefined : this.#chunks.get(keyOf(index));
  }

  list(): UnsavedChunk[] {
    return [...this.#chunks.values()];
  }

  /** Notes an edit. `lacksBase` counts only for the first. */
  touch(index: Triple, lacksBase: boolean): UnsavedChunk {
    const key = keyOf(index);
    let chunk = this.#chunks.get(key);
    if (chunk === undefined) {
      chunk = { index, revision: 0, lacksBase, held: undefined, waiting: [] };
      this.#chunks.set(key, chunk);
    }
    chunk.revision++;
    return chunk;
  }

  /** Keeps an edit of a chunk that has not arrived. */
  defer(index: Triple, edit: Edit): void {
    this.touch(index, true).waiting.push(edit);
    this.version++;
  }

  /** Keeps the voxels of a chunk, with all its edits in them. */
  hold(chunk: UnsavedChunk, voxels: RunChunk): void {
    Object.assign(chunk, { held: voxels, lacksBase: false, waiting: [] });
    this.version++;
  }

  /** Follows a save of `revision`. Edits since then remain to be saved. */
  noteSaved(chunk: UnsavedChunk, revision: number): void {
    if (this.get(chunk.index) === chunk && chunk.revision === revision) this.drop(chunk.index);
    this.follower?.noteSaved(chunk.index);
  }

  drop(index: Triple): void {
    if (this.#chunks.size > 0 && this.#chunks.delete(keyOf(index))) this.version++;
  }
}
