import { LANES, VECTOR_BYTES } from '../../../../assembly/animation/layout.js';
import { align } from '../../../core/heap.js';
import { expectAtMost, MAX_RIG_BYTES } from './limits.js';

type Fill = (words: Int32Array, floats: Float32Array) => void;

/** Lays out an image first and fills it afterwards, so that one too large is refused before any work is spent on it. */
export class ImageWriter {
  #bytes = 0;
  readonly #fills: Fill[] = [];

  /** Returns the offset of a zeroed block on a 16-byte boundary. */
  reserve(bytes: number): number {
    const offset = this.#bytes;
    this.#bytes += align(bytes);
    expectAtMost(this.#bytes, MAX_RIG_BYTES, 'bytes of tables');
    return offset;
  }

  later(fill: Fill): void {
    this.#fills.push(fill);
  }

  /** Sets integer fields of the record at `offset`. */
  record(offset: number, fields: Record<number, number>): void {
    this.later((words) => {
      for (const [field, value] of Object.entries(fields)) words[(offset + Number(field)) / 4] = value;
    });
  }

  integers(offset: number, values: ArrayLike<number>): void {
    this.later((words) => words.set(values, offset / 4));
  }

  floats(offset: number, values: ArrayLike<number>): void {
    this.later((_, floats) => floats.set(values, offset / 4));
  }

  /** Writes each value to all lanes of a vector. */
  splats(offset: number, values: readonly number[]): void {
    this.later((_, floats) => {
      for (const [i, value] of values.entries()) {
        const word = (offset + i * VECTOR_BYTES) / 4;
        floats.fill(value, word, word + LANES);
      }
    });
  }

  finish(): Uint8Array {
    const buffer = new ArrayBuffer(this.#bytes);
    const words = new Int32Array(buffer);
    const floats = new Float32Array(buffer);
    for (const fill of this.#fills) fill(words, floats);
    return new Uint8Array(buffer);
  }
}
