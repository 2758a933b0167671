// Takes the pieces of one channel, and cuts them again at the times of its band. A part of a line, an arc or a cubic
// is one of the same kind, so no value changes.
import { ARC_BYTES, LANES, VECTOR_BYTES } from '../../../../assembly/animation/layout.js';
import type { CubicTerms, Span, Vector } from '../../../points/compile/piece-writer.js';
import type { Keyframes } from '../../tracks/keyframes.js';
import type { PieceSink } from '../../tracks/pieces.js';
import { distinctTimes } from './bands.js';

const TERM_WORDS = VECTOR_BYTES / 4;
const ARC_TERMS = ARC_BYTES / VECTOR_BYTES;

/** Where one property's pieces lie in the rows of one clip, or in a single row. */
export interface Column {
  readonly timeline: Float32Array;
  readonly rowWords: number;
  readonly isRotation: boolean;
  /** For each of the property's numbers, the word of its first term in the first row. */
  readonly words: readonly number[];
}

export class RowWriter implements PieceSink {
  readonly #floats: Float32Array;
  readonly #column: Column;
  /** Where each of the channel's pieces ends, but the last. */
  readonly #ends: ArrayLike<number>;
  #piece = 0;
  #row = 0;

  constructor(floats: Float32Array, column: Column, { times }: Keyframes) {
    this.#floats = floats;
    this.#column = column;
    this.#ends = times.length === 1 ? [] : distinctTimes([times]);
  }

  constant(value: Vector): void {
    for (const end = this.#endRow(); this.#row < end; this.#row++) {
      for (let i = 0; i < value.length; i++) this.#put(0, i, value[i]);
    }
  }

  line(span: Span, from: Vector, to: Vector): void {
    this.#cut(span, (start, length) => {
      for (let i = 0; i < from.length; i++) {
        this.#put(0, i, from[i] + start * (to[i] - from[i]));
        this.#put(1, i, length * (to[i] - from[i]));
      }
    });
  }

  arc(span: Span, from: Vector, to: Vector): void {
    const sign = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3] < 0 ? -1 : 1;
    const sum = from.map((value, i) => sign * to[i] + value);
    const chord = from.map((value, i) => sign * to[i] - value);
    const sumLength = lengthOf(sum);
    const chordLength = lengthOf(chord);
    const angle = 2 * Math.atan(chordLength / sumLength);
    this.#cut(span, (start, length) => {
      const turn = (start + length / 2 - 0.5) * angle;
      const cos = Math.cos(turn);
      const sin = Math.sin(turn);
      for (let i = 0; i < LANES; i++) {
        const middle = sum[i] / sumLength;
        const across = chord[i] / (chordLength || 1);
        this.#put(0, i, middle * cos + across * sin);
        this.#put(1, i, (across * cos - middle * sin) * angle * length);
      }
    });
  }

  cubic(span: Span, terms: CubicTerms): void {
    const { isRotation } = this.#column;
    const [a, b, c, d] = terms;
    const first = isRotation ? ARC_TERMS : 0;
    this.#cut(span, (s, length) => {
      for (let i = 0; i < a.length; i++) {
        // The first key stands in where the spline passes through zero.
        if (isRotation) this.#put(0, i, a[i] / lengthOf(a));
        this.#put(first, i, a[i] + s * (b[i] + s * (c[i] + s * d[i])));
        this.#put(first + 1, i, length * (b[i] + s * (2 * c[i] + 3 * s * d[i])));
        this.#put(first + 2, i, length ** 2 * (c[i] + 3 * s * d[i]));
        this.#put(first + 3, i, length ** 3 * d[i]);
      }
    });
  }

  endCurve(): void {}

  /** Moves on to the next piece, and returns the first row after it. Row r ends at `timeline[r]`. */
  #endRow(): number {
    const { timeline } = this.#column;
    if (this.#piece === this.#ends.length) return timeline.length + 1;
    return timeline.indexOf(this.#ends[this.#piece++], this.#row) + 1;
  }

  /** Calls `write` in each row of the next piece, with the part of the piece that the row covers, as fractions. */
  #cut({ start, end }: Span, write: (start: number, length: number) => void): void {
    const { timeline } = this.#column;
    for (const endRow = this.#endRow(); this.#row < endRow; this.#row++) {
      const from = timeline[this.#row - 1];
      write((from - start) / (end - start), (timeline[this.#row] - from) / (end - start));
    }
  }

  #put(term: number, number: number, value: number): void {
    const { words, rowWords } = this.#column;
    this.#floats[words[number] + this.#row * rowWords + term * TERM_WORDS] = value;
  }
}

function lengthOf([x, y, z, w]: Vector): number {
  return Math.sqrt(x * x + y * y + z * z + w * w);
}
