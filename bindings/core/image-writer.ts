import { KinevoxError } from './errors.js';
import { align, MAX_HEAP_BYTES } from './heap.js';

/**
 * Builds the bytes of an `Image` from aligned, zeroed blocks. A block from `allocate` can be written at once. One from
 * `reserve` takes no memory yet and is written `later`, so that too large an image is refused before it costs any work.
 */
export class ImageWriter {
  length = 0;
  readonly #what: string;
  readonly #maxBytes: number;
  readonly #fills: (() => void)[] = [];
  #view: DataView;
  #words: Int32Array;
  #floats: Float32Array;

  /** `what` names the image in the error for one past `maxBytes`. */
  constructor(what: string, { expectedBytes = 0, maxBytes = MAX_HEAP_BYTES } = {}) {
    this.#what = what;
    this.#maxBytes = maxBytes;
    const buffer = new ArrayBuffer(Math.min(align(expectedBytes), maxBytes));
    [this.#view, this.#words, this.#floats] = viewsOf(buffer);
  }

  /** Returns the offset of the new block. */
  reserve(bytes: number): number {
    const offset = this.length;
    this.length += align(bytes);
    if (this.length <= this.#maxBytes) return offset;
    const message = `The compiled ${this.#what} takes more than the limit of ${this.#maxBytes} bytes`;
    throw new KinevoxError('too-large', message);
  }

  /** Returns the offset of the new block. */
  allocate(bytes: number): number {
    const offset = this.reserve(bytes);
    if (this.length > this.#view.byteLength) this.#grow(Math.min(align(1.5 * this.length), this.#maxBytes));
    return offset;
  }

  /** Returns the offset of the copy. */
  append(bytes: Uint8Array): number {
    const offset = this.allocate(bytes.length);
    new Uint8Array(this.#view.buffer).set(bytes, offset);
    return offset;
  }

  /** Leaves `fill` to `finish`, when every block has its memory. */
  later(fill: () => void): void {
    this.#fills.push(fill);
  }

  /** Sets integer fields of the record at `offset`, `later`. */
  record(offset: number, fields: Record<number, number>): void {
    this.later(() => {
      for (const [field, value] of Object.entries(fields)) this.i32(offset + Number(field), value);
    });
  }

  /** The image as integers, until the next `allocate`. */
  get words(): Int32Array {
    return this.#words;
  }

  /** The image as floats, until the next `allocate`. */
  get floats(): Float32Array {
    return this.#floats;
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

  vector(offset: number, values: ArrayLike<number>): void {
    for (let i = 0; i < values.length; i++) this.f32(offset + 4 * i, values[i]);
  }

  finish(): Uint8Array {
    if (this.length > this.#view.byteLength) this.#grow(this.length);
    for (const fill of this.#fills.splice(0)) fill();
    return new Uint8Array(this.#view.buffer, 0, this.length);
  }

  #grow(bytes: number): void {
    const larger = new Uint8Array(bytes);
    larger.set(new Uint8Array(this.#view.buffer));
    [this.#view, this.#words, this.#floats] = viewsOf(larger.buffer);
  }
}

function viewsOf(buffer: ArrayBuffer): [DataView, Int32Array, Float32Array] {
  return [new DataView(buffer), new Int32Array(buffer), new Float32Array(buffer)];
}
