import type { TypedArray } from '../core/arguments.js';
import type { Heap } from '../core/heap.js';
import { type Columns, MAX_SMALL_ROWS } from './columns.js';

/** Rows come in eights, which keeps every column aligned. */
const ROW_STEP = 8;

/** All tables together keep this much for their next batch. So an idle reader soon holds nothing. */
const MAX_KEPT_BYTES = 16 * 2 ** 20;
/** Tables that have storage, oldest first. */
const keepers = /* @__PURE__ */ new Set<Table>();
let keptBytes = 0;

/** About what V8 takes for one typed array object. */
const VIEW_BYTES = 100;

const NO_STORAGE = /* @__PURE__ */ new Uint8Array(0);

/** Columns of one reader, one after another in an ordinary buffer that is used again for each batch. */
export class Table {
  count = 0;
  readonly #columns: Columns;
  #capacity = 0;
  #bytes = NO_STORAGE;
  /** By count of rows. */
  #views: (TypedArray[] | undefined)[] = [];
  /** This table's part of `keptBytes`. */
  #keptBytes = 0;

  constructor(columns: Columns) {
    this.#columns = columns;
  }

  /** Takes storage from the tables that have had theirs longest. Batches that users hold stay as they are. */
  static trim(): void {
    if (keptBytes <= MAX_KEPT_BYTES) return;
    for (const table of keepers) {
      table.#replace(0, NO_STORAGE);
      if (keptBytes <= MAX_KEPT_BYTES / 2) return;
    }
  }

  clear(): void {
    this.count = 0;
    // A user can transfer the storage to a worker along with a batch.
    if (this.#capacity > 0 && this.#bytes.length === 0) this.#replace(0, NO_STORAGE);
  }

  /** Adds the rows that the kernel left in the window. */
  append(heap: Heap, rows: number): void {
    if (rows === 0) return;
    if (this.count + rows > this.#capacity) this.#grow(this.count + rows);
    const sources = this.#columns.sources(heap, rows);
    const { rowBytes } = this.#columns;
    for (let i = 0, start = 0; i < sources.length; start += this.#capacity * rowBytes[i++]) {
      this.#bytes.set(sources[i], start + this.count * rowBytes[i]);
    }
    this.count += rows;
  }

  /** The filled part of each column. */
  views(): TypedArray[] {
    return this.#views[this.count] ?? this.#makeViews();
  }

  #makeViews(): TypedArray[] {
    const { list, rowBytes } = this.#columns;
    const buffer = this.#capacity > 0 ? this.#bytes.buffer : new ArrayBuffer(0);
    let start = 0;
    const views = list.map(([Type, width], i) => {
      const view = new Type(buffer, start, this.count * width);
      start += this.#capacity * rowBytes[i];
      return view;
    });
    if (this.#capacity > 0 && this.count <= MAX_SMALL_ROWS) {
      this.#views[this.count] = views;
      this.#account(this.#keptBytes + views.length * VIEW_BYTES);
    }
    return views;
  }

  #grow(rows: number): void {
    const { rowBytes } = this.#columns;
    const capacity = Math.ceil(Math.max(rows, 1.5 * this.#capacity) / ROW_STEP) * ROW_STEP;
    const bytes = new Uint8Array(rowBytes.reduce((sum, size) => sum + capacity * size, 0));
    let before = 0;
    for (const size of this.count > 0 ? rowBytes : []) {
      const start = before * this.#capacity;
      bytes.set(this.#bytes.subarray(start, start + this.count * size), before * capacity);
      before += size;
    }
    this.#replace(capacity, bytes);
  }

  #replace(capacity: number, bytes: Uint8Array<ArrayBuffer>): void {
    this.#account(bytes.length);
    this.#capacity = capacity;
    this.#bytes = bytes;
    this.#views = [];
    keepers.delete(this);
    if (capacity > 0) keepers.add(this);
  }

  #account(bytes: number): void {
    keptBytes += bytes - this.#keptBytes;
    this.#keptBytes = bytes;
  }
}
