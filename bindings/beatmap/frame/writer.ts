import { KinevoxError } from '../../core/errors.js';
import { align, MAX_HEAP_BYTES } from '../../core/heap.js';

/** A growing buffer of aligned, zeroed records. */
export class Writer {
  length = 0;
  #view: DataView;
  #words: Int32Array;

  constructor(expectedBytes: number) {
    this.#view = new DataView(new ArrayBuffer(Math.min(align(expectedBytes), MAX_HEAP_BYTES)));
    this.#words = new Int32Array(this.#view.buffer);
  }

  /** Returns the offset of the new record. */
  allocate(bytes: number): number {
    const offset = this.length;
    this.length += align(bytes);
    if (this.length > MAX_HEAP_BYTES) {
      throw new KinevoxError('too-large', `The compiled beatmap takes more than the limit of ${MAX_HEAP_BYTES} bytes`);
    }
    if (this.length > this.#view.byteLength) {
      const larger = new Uint8Array(Math.min(align(Math.ceil(this.length * 1.5)), MAX_HEAP_BYTES));
      larger.set(new Uint8Array(this.#view.buffer));
      this.#view = new DataView(larger.buffer);
      this.#words = new Int32Array(larger.buffer);
    }
    return offset;
  }

  append(bytes: Uint8Array): number {
    const offset = this.allocate(bytes.length);
    this.bytes().set(bytes, offset);
    return offset;
  }

  /** The buffer as words, until the next `allocate`. */
  get words(): Int32Array {
    return this.#words;
  }

  i32(offset: number, value: number): void {
    this.#view.setInt32(offset, value, true);
  }

  f32(offset: number, value: number): void {
    this.#view.setFloat32(offset, value, true);
  }

  f64(offset: number, value: number): void {
    this.#view.setFloat64(offset, value, true);
  }

  vector(offset: number, values: readonly number[]): void {
    for (let i = 0; i < values.length; i++) this.f32(offset + 4 * i, values[i]);
  }

  bytes(): Uint8Array {
    return new Uint8Array(this.#view.buffer, 0, this.length);
  }
}
