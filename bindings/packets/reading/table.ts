// How columns get from the kernel to the user. A table is laid out as the kernel's own columns are, with fewer or more
// slots, so a batch that one scan found takes one copy.
import { PACKED, SLOT_STEP } from '../../../assembly/packets/layout.js';
import type { TypedArray } from '../../core/arguments.js';
import type { Heap } from '../../core/heap.js';
import { kernel } from '../kernel.js';
import { emptyTable, type Schema } from './schemas.js';

/** Making a view costs as much as reading a packet. So with `reuse` they are kept, in this many places by count. */
const KEPT_VIEWS = 128;
/** A buffer that is reused is given up once a batch needs less than this part of it, unless it is small. */
const LEAST_USE = 1 / 16;
const SMALL_BYTES = 32768;
const GROWTH = 1.5;
/** A batch is expected to be a little larger than the one before, but not this many times its first scan. */
const MAX_GUESS = 8;

const NO_STORAGE = /* @__PURE__ */ new Uint8Array(0);

const slotsFor = (rows: number) => Math.ceil(rows / SLOT_STEP) * SLOT_STEP;

/** By their end. All readers share them. */
const packedViews = /* @__PURE__ */ new WeakMap<Heap, Map<number, Uint8Array>>();

/** What has been packed, up to the address `end`. */
export function packedBytes(heap: Heap, end: number): Uint8Array {
  let views = packedViews.get(heap);
  if (views === undefined) {
    views = new Map();
    packedViews.set(heap, views);
  }
  let bytes = views.get(end);
  if (bytes === undefined) {
    bytes = new Uint8Array(heap.buffer, PACKED, end - PACKED);
    views.set(end, bytes);
  }
  return bytes;
}

/** The rows of one table of the batch that is being gathered. */
export class Table<Columns extends { count: number }> {
  count = 0;
  readonly #schema: Schema<Columns>;
  readonly #rowBytes: number;
  /** Whether the next batch gets the same storage. */
  readonly #reuses: boolean;
  #bytes = NO_STORAGE;
  /** Where the table starts in `bytes`, and how many slots each column has there. */
  #offset = 0;
  #slots = 0;
  #lastCount = 0;
  #kept: ({ slots: number; columns: Columns } | undefined)[] = [];

  constructor(schema: Schema<Columns>, reuses: boolean) {
    this.#schema = schema;
    this.#rowBytes = (schema.end - schema.start) / schema.slots;
    this.#reuses = reuses;
  }

  /** Has the kernel pack the `rows` of an empty table to the address `to`. Returns the address after them. */
  pack(heap: Heap, rows: number, to: number): number {
    if (rows === 0) return to;
    const { start, end, slots } = this.#schema;
    this.count = rows;
    this.#offset = to - PACKED;
    this.#slots = slotsFor(rows);
    return kernel(heap).packColumns(start, end, slots, rows, to);
  }

  /** Takes a copy of all that was packed as its storage. */
  adopt(bytes: Uint8Array<ArrayBuffer>): void {
    if (this.count > 0) this.#bytes = bytes;
  }

  /** Packs the `rows` of an empty table into the storage that it has. */
  refill(heap: Heap, rows: number): void {
    if (rows === 0) return;
    const packed = packedBytes(heap, this.pack(heap, rows, PACKED));
    // The length is also 0 after a user has transferred the bytes to a worker.
    const { length } = this.#bytes;
    if (packed.length > length || (length > SMALL_BYTES && packed.length < length * LEAST_USE)) {
      this.#allocate(GROWTH * rows);
    }
    this.#bytes.set(packed);
  }

  /** Adds the rows that the kernel has just written, column by column. */
  append(heap: Heap, rows: number): void {
    if (rows === 0) return;
    const schema = this.#schema;
    if (this.count === 0 || this.count + rows > this.#slots) this.#spread(this.count + rows);
    this.#copy(schema.views(heap.buffer, schema.start, schema.slots, rows), this.count);
    this.count += rows;
  }

  /** The filled part of each column. The table is empty afterwards. */
  take(): Columns {
    if (this.count === 0) {
      if (!this.#reuses) return emptyTable(this.#schema);
      if (this.#bytes.length === 0) this.#allocate(1);
      this.#slots = 0;
    }
    const columns = this.#reuses ? this.#keptViews() : this.#views(this.count);
    if (!this.#reuses) this.#bytes = NO_STORAGE;
    this.#lastCount = this.count;
    this.count = 0;
    return columns;
  }

  /** Leaves the storage to the batch that has it. */
  letGo(): void {
    this.#bytes = NO_STORAGE;
    this.#kept = [];
  }

  #views(count: number): Columns {
    return this.#schema.views(this.#bytes.buffer, this.#offset, this.#slots, count);
  }

  /** The object is frozen, since a later batch may get it too. */
  #keptViews(): Columns {
    const kept = this.#kept[this.count % KEPT_VIEWS];
    if (kept !== undefined && kept.columns.count === this.count && kept.slots === this.#slots) return kept.columns;
    const columns = Object.freeze(this.#views(this.count));
    this.#kept[this.count % KEPT_VIEWS] = { slots: this.#slots, columns };
    return columns;
  }

  #allocate(rows: number): void {
    this.#bytes = new Uint8Array(slotsFor(rows) * this.#rowBytes);
    if (this.#reuses) this.#kept = new Array(KEPT_VIEWS);
  }

  /** Spreads the columns over a whole buffer that has room for `rows`. */
  #spread(rows: number): void {
    const before = this.count > 0 ? this.#views(this.count) : undefined;
    if (before !== undefined) this.#allocate(GROWTH * rows);
    else if (rows * this.#rowBytes > this.#bytes.length) {
      this.#allocate(Math.max(rows, Math.min(1.125 * this.#lastCount, MAX_GUESS * rows)));
    }
    this.#offset = 0;
    this.#slots = this.#bytes.length / this.#rowBytes;
    if (before !== undefined) this.#copy(before, 0);
  }

  #copy(source: Columns, firstRow: number): void {
    const target = this.#views(this.#slots);
    for (const name in source) {
      const column = source[name] as TypedArray;
      if (name !== 'count') (target[name] as TypedArray).set(column, (column.length / source.count) * firstRow);
    }
  }
}
