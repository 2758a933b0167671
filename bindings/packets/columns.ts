import type { TypedArray } from '../core/arguments.js';
import type { Heap } from '../core/heap.js';

interface ArrayType {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): TypedArray;
  BYTES_PER_ELEMENT: number;
}

/** A column's type, its elements per row, and where the kernel writes it. */
export type Column = readonly [Type: ArrayType, width: number, address: number];

// Making a view costs as much as reading several packets, so those for the small batches of a socket are kept.
export const MAX_SMALL_ROWS = 256;

/** What one row holds, and the views of the kernel's output, which all readers share. */
export class Columns {
  readonly list: readonly Column[];
  readonly rowBytes: readonly number[];
  readonly #sources = new WeakMap<Heap, Uint8Array[][]>();

  constructor(list: readonly Column[]) {
    this.list = list;
    this.rowBytes = list.map(([Type, width]) => Type.BYTES_PER_ELEMENT * width);
  }

  /** The bytes of the first `rows` rows of each column in the window. */
  sources(heap: Heap, rows: number): Uint8Array[] {
    return this.#sources.get(heap)?.[rows] ?? this.#makeSources(heap, rows);
  }

  #makeSources(heap: Heap, rows: number): Uint8Array[] {
    const sources = this.list.map(([, , address], i) => new Uint8Array(heap.buffer, address, rows * this.rowBytes[i]));
    if (rows <= MAX_SMALL_ROWS) {
      const byRows = this.#sources.get(heap) ?? new Array(MAX_SMALL_ROWS + 1);
      byRows[rows] = sources;
      this.#sources.set(heap, byRows);
    }
    return sources;
  }
}
