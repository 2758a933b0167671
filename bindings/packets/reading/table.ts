// How columns get from the kernel to the user. A table's buffer is laid out as the kernel's own columns are, with
// fewer or more slots, so a batch that one scan found takes one copy.
import { SLOT_STEP, TABLE_COUNT } from '../../../assembly/packets/layout.js';
import type { TypedArray } from '../../core/arguments.js';
import type { Heap } from '../../core/heap.js';
import { kernel } from '../kernel.js';

interface ArrayType {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): TypedArray;
  BYTES_PER_ELEMENT: number;
}

/** A column's type, its elements per row, and where the kernel writes it. */
export type Column = readonly [Type: ArrayType, width: number, address: number];

export interface Schema<Columns> {
  /** The kernel's number for the table, where that starts and ends, and how many slots each column has there. */
  id: number;
  start: number;
  end: number;
  slots: number;
  columns: { [Name in keyof Omit<Columns, 'count'>]: Column } & Record<string, Column>;
}

/** Making a view costs as much as reading several packets. So views are kept, in this many places by count of rows. */
const KEPT_VIEWS = 128;
/** A buffer is given up once a batch needs less than this part of it, unless it is small. */
const LEAST_USE = 1 / 16;
const SMALL_BYTES = 32768;

const NO_STORAGE = /* @__PURE__ */ new Uint8Array(0);

/** By table and number of slots. All readers share them. */
const packedViews = /* @__PURE__ */ new WeakMap<Heap, Uint8Array[]>();

function packedBytes(heap: Heap, schema: Omit<Schema<unknown>, 'columns'>, slots: number): Uint8Array {
  let views = packedViews.get(heap);
  if (views === undefined) {
    views = [];
    packedViews.set(heap, views);
  }
  const place = (slots / SLOT_STEP) * TABLE_COUNT + schema.id;
  views[place] ??= new Uint8Array(heap.buffer, schema.start, ((schema.end - schema.start) / schema.slots) * slots);
  return views[place];
}

/** The columns of one reader, in an ordinary buffer that is used again for each batch. */
export class Table<Columns extends { count: number }> {
  count = 0;
  readonly #schema: Schema<Columns>;
  readonly #rowBytes: number;
  #bytes = NO_STORAGE;
  /** Of each column in `bytes`. */
  #slots = 0;
  #kept: ({ slots: number; columns: Columns } | undefined)[] = [];

  constructor(schema: Schema<Columns>) {
    this.#schema = schema;
    this.#rowBytes = (schema.end - schema.start) / schema.slots;
  }

  /** Adds the rows that the kernel has just written. `isLast` says that no more are expected for this batch. */
  append(heap: Heap, rows: number, isLast: boolean): void {
    if (rows === 0) return;
    const schema = this.#schema;
    if (this.count === 0 && isLast) {
      const slots = (rows + SLOT_STEP - 1) & -SLOT_STEP;
      this.#reserve(slots);
      this.#slots = slots;
      kernel(heap).packColumns(schema.id, slots);
      this.#bytes.set(packedBytes(heap, schema, slots));
    } else {
      if (this.count === 0 || this.count + rows > this.#slots) this.#spread(this.count + rows);
      this.#copyColumns(heap.u8, schema.start, schema.slots, this.count, rows);
    }
    this.count += rows;
  }

  /** The filled part of each column. The object is frozen, since a later batch may get it too. */
  columns(): Columns {
    const kept = this.#kept[this.count % KEPT_VIEWS];
    if (kept !== undefined && kept.columns.count === this.count && kept.slots === this.#slots) return kept.columns;
    const columns = viewsOf(this.#schema, this.#bytes.buffer, this.#slots, this.count);
    this.#kept[this.count % KEPT_VIEWS] = { slots: this.#slots, columns };
    return columns;
  }

  /** The length of `bytes` is also 0 after a user has transferred them to a worker along with a batch. */
  #reserve(slots: number): void {
    const needed = slots * this.#rowBytes;
    const { length } = this.#bytes;
    if (needed > length || (length > SMALL_BYTES && needed < length * LEAST_USE)) this.#replace(slots);
  }

  #replace(slots: number): void {
    this.#bytes = new Uint8Array(Math.ceil((1.5 * slots) / SLOT_STEP) * SLOT_STEP * this.#rowBytes);
    this.#kept = new Array(KEPT_VIEWS);
  }

  /** Spreads the columns over a whole buffer that has room for `rows`. */
  #spread(rows: number): void {
    const [before, slotsBefore] = [this.#bytes, this.#slots];
    if (this.count > 0 || rows * this.#rowBytes > before.length)
      this.#replace(Math.max(rows, before.length / this.#rowBytes));
    this.#slots = this.#bytes.length / this.#rowBytes;
    if (this.count > 0) this.#copyColumns(before, 0, slotsBefore, 0, this.count);
  }

  #copyColumns(source: Uint8Array, start: number, slots: number, firstRow: number, rows: number): void {
    for (const [Type, width, address] of Object.values<Column>(this.#schema.columns)) {
      const place = (address - this.#schema.start) / this.#schema.slots;
      const bytes = Type.BYTES_PER_ELEMENT * width;
      const from = start + place * slots;
      this.#bytes.set(source.subarray(from, from + rows * bytes), place * this.#slots + firstRow * bytes);
    }
  }
}

export function viewsOf<Columns>(schema: Schema<Columns>, buffer: ArrayBuffer, slots: number, count: number): Columns {
  const views: Record<string, number | TypedArray> = { count };
  for (const name in schema.columns) {
    const [Type, width, address]: Column = schema.columns[name];
    views[name] = new Type(buffer, ((address - schema.start) / schema.slots) * slots, count * width);
  }
  return Object.freeze(views) as Columns;
}
