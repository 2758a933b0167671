import type { TypedArray } from '../core/arguments.js';
import type { Heap } from '../core/heap.js';

interface ArrayType {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): TypedArray;
  BYTES_PER_ELEMENT: number;
}

/** A column's type, its elements per row, and where the kernel writes it. */
export type Column = readonly [Type: ArrayType, width: number, address: number];

/** Rows come in eights, which keeps every column aligned. */
const ROW_STEP = 8;

/** All tables together keep this much for their next batch. So an idle reader soon holds nothing. */
const MAX_KEPT_BYTES = 16 * 2 ** 20;
/** Tables that have storage, oldest first. */
const keepers = /* @__PURE__ */ new Set<Table>();
let keptBytes = 0;

const NO_STORAGE = /* @__PURE__ */ new Uint8Array(0);

/** Columns of one reader, one after another in an ordinary buffer that is used again for each batch. */
export class Table {
  count = 0;
  readonly #columns: readonly Column[];
  #capacity = 0;
  #bytes = NO_STORAGE;
  /** Counted apart from the storage, which a user can transfer to a worker along with a batch. */
  #keptBytes = 0;

  constructor(columns: readonly Column[]) {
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
    if (this.#bytes.length !== this.#keptBytes) this.#replace(0, NO_STORAGE);
  }

  /** Adds the rows that the kernel left in the window. */
  append(heap: Heap, rows: number): void {
    if (rows === 0) return;
    if (this.count + rows > this.#capacity) this.#grow(this.count + rows);
    let start = 0;
    for (const column of this.#columns) {
      const size = rowBytes(column);
      this.#bytes.set(new Uint8Array(heap.buffer, column[2], rows * size), start + this.count * size);
      start += this.#capacity * size;
    }
    this.count += rows;
  }

  /** The filled part of each column. */
  views(): TypedArray[] {
    const buffer = this.#capacity > 0 ? this.#bytes.buffer : new ArrayBuffer(0);
    let start = 0;
    return this.#columns.map((column) => {
      const view = new column[0](buffer, start, this.count * column[1]);
      start += this.#capacity * rowBytes(column);
      return view;
    });
  }

  #grow(rows: number): void {
    const capacity = Math.ceil(Math.max(rows, 1.5 * this.#capacity) / ROW_STEP) * ROW_STEP;
    const bytes = new Uint8Array(this.#columns.reduce((sum, column) => sum + capacity * rowBytes(column), 0));
    let before = 0;
    for (const column of this.count > 0 ? this.#columns : []) {
      const start = before * this.#capacity;
      bytes.set(this.#bytes.subarray(start, start + this.count * rowBytes(column)), before * capacity);
      before += rowBytes(column);
    }
    this.#replace(capacity, bytes);
  }

  #replace(capacity: number, bytes: Uint8Array<ArrayBuffer>): void {
    keptBytes += bytes.length - this.#keptBytes;
    this.#keptBytes = bytes.length;
    this.#capacity = capacity;
    this.#bytes = bytes;
    keepers.delete(this);
    if (capacity > 0) keepers.add(this);
  }
}

function rowBytes(column: Column): number {
  return column[0].BYTES_PER_ELEMENT * column[1];
}
