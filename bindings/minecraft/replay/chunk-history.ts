// The chunks of a whole recording: for each time that one was loaded, how it came and how its blocks changed.
import { bytesOf, type Column, changeBlocks, keyOf } from '../blocks/column.js';
import type { WorldEvents } from '../packets/decoder.js';
import { expectWorldSize } from '../world/draft.js';
import { type Lifetime, Lifetimes } from './lifetimes.js';
import { type Budget, Series } from './series.js';

/** A chunk is kept whole again after so many changes, so that no seek makes more of them. */
const CHANGES_PER_KEYFRAME = 1024;
/** About what the objects of a stay take, without its blocks and changes. */
const STAY_BYTES = 500;

/** A column as it was last shown, and the number of changes that it holds. */
interface Shown {
  column: Column;
  changes: number;
}

/** One chunk, from a load to the next load or unload. */
export class Stay implements Lifetime {
  end = Infinity;
  readonly key: number;
  /** Keyframe n holds the first `n * CHANGES_PER_KEYFRAME` changes. */
  readonly #keyframes: Column[];
  /** A cell and a state. */
  readonly #changes: Series;
  #shown: Shown | undefined;

  constructor(
    readonly start: number,
    column: Column,
    private readonly budget: Budget,
  ) {
    budget.spend(STAY_BYTES + bytesOf(column));
    this.key = keyOf(column.x, column.z);
    this.#keyframes = [column];
    this.#changes = new Series(2, budget);
  }

  get first(): Column {
    return this.#keyframes[0];
  }

  change(time: number, changes: number[]): void {
    for (let at = 0; at < changes.length; at += 2) {
      this.#changes.add(time, changes, at);
      const { count } = this.#changes;
      if (count % CHANGES_PER_KEYFRAME > 0) continue;
      const last = this.#keyframes[this.#keyframes.length - 1];
      const keyframe = this.#advance({ column: last, changes: count - CHANGES_PER_KEYFRAME }, count);
      this.budget.spend(bytesOf(keyframe, last));
      this.#keyframes.push(keyframe);
    }
  }

  /** The same object until a block changes. It goes on from the last result where that is nearer than a keyframe. */
  columnAt(time: number): Column {
    const [changes, shown] = [this.#changes.countAt(time), this.#shown];
    if (shown?.changes === changes) return shown.column;
    const keyframe = Math.floor(changes / CHANGES_PER_KEYFRAME);
    const kept = { column: this.#keyframes[keyframe], changes: keyframe * CHANGES_PER_KEYFRAME };
    const isNearer = shown !== undefined && shown.changes > kept.changes && shown.changes < changes;
    this.#shown = { column: this.#advance(isNearer ? shown : kept, changes), changes };
    return this.#shown.column;
  }

  forget(): void {
    this.#shown = undefined;
  }

  #advance({ column, changes }: Shown, to: number): Column {
    const pairs = [];
    for (let row = changes; row < to; row++) pairs.push(this.#changes.valueAt(row, 0), this.#changes.valueAt(row, 1));
    return changeBlocks(column, pairs);
  }
}

export class ChunkHistory implements WorldEvents {
  /** Of the packet that is being read. */
  time = 0;
  readonly #stays = new Lifetimes<Stay>();
  readonly #loaded = new Map<number, Stay>();
  #loadedBytes = 0;
  #shown: Stay[] = [];

  constructor(private readonly budget: Budget) {}

  /** The chunks that are loaded at `time`. */
  get count(): number {
    return this.#loaded.size;
  }

  load(column: Column): void {
    const stay = new Stay(this.time, column, this.budget);
    this.unload(stay.key);
    this.#stays.begin(stay);
    this.#loaded.set(stay.key, stay);
    this.#loadedBytes += bytesOf(column);
    expectWorldSize(this.#loaded.size, this.#loadedBytes);
  }

  unload(key: number): void {
    const stay = this.#loaded.get(key);
    if (stay === undefined) return;
    stay.end = this.time;
    this.#loaded.delete(key);
    this.#loadedBytes -= bytesOf(stay.first);
  }

  change(key: number, changes: number[]): void {
    this.#loaded.get(key)?.change(this.time, changes);
  }

  clear(): void {
    for (const key of this.#loaded.keys()) this.unload(key);
  }

  /** The chunks that are loaded at a time. The others forget how they were last shown. */
  at(time: number): Stay[] {
    const stays = this.#stays.aliveAt(time);
    for (const stay of this.#shown) if (time < stay.start || time >= stay.end) stay.forget();
    this.#shown = stays;
    return stays;
  }
}
