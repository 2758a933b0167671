// Writes the pieces of assembly/points/layout.ts. It knows no format: a front end decides where a curve is cut.
import {
  MODE_LAST_LANE_SHIFT,
  MODE_ROTATION,
  MODE_SPLINE,
  PIECE_ARC,
  PIECE_BASE,
  PIECE_DELTA,
  PIECE_DURATION,
  PIECE_MODE,
} from '../../../assembly/points/layout.js';
import { SLOT_WORDS, type Slots } from './slots.js';

export type Vector = readonly number[];
/** The coefficients of 1, s, s^2 and s^3. */
export type CubicTerms = readonly Vector[];

/** The times from which to which a piece runs, and the bits of its mode that the front end chooses. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly mode: number;
}

const BASE = PIECE_BASE / 4;
const DELTA = PIECE_DELTA / 4;
const NONE: Vector = [];

const float = /* @__PURE__ */ new Float32Array(1);
const floatBits = /* @__PURE__ */ (() => new Int32Array(float.buffer))();

/** The largest 32-bit float below `time`. As a bound, it leaves `time` itself to the next piece. */
export function justBefore(time: number): number {
  float[0] = time || -0;
  floatBits[0] += time > 0 ? -1 : 1;
  return float[0];
}

/** Appends the pieces of one curve after another, each in the order of time and closed by `endCurve`. */
export class PieceWriter {
  readonly #slots: Slots;
  readonly #cubics: [word: number, terms: CubicTerms][] = [];

  constructor(slots: Slots) {
    this.#slots = slots;
  }

  constant(value: Vector): void {
    const word = this.#addVectors(value, NONE);
    this.#slots.f32[word + PIECE_DURATION / 4] = Infinity;
    this.#slots.u32[word + PIECE_MODE / 4] = (value.length - 1) << MODE_LAST_LANE_SHIFT;
  }

  /** Rounded as the kernel will round, so that base + delta lands on `to` as closely as a blend in f32 does. */
  line(span: Span, from: Vector, to: Vector): void {
    const word = this.#addPiece(span, 0, from, NONE);
    const { f32 } = this.#slots;
    for (let lane = 0; lane < to.length; lane++) {
      f32[word + DELTA + lane] = Math.fround(to[lane]) - Math.fround(from[lane]);
    }
  }

  /** The short way between unit quaternions: at an even pace, or along the chord from a cosine of `chordCosine` on. */
  arc(span: Span, from: Vector, to: Vector, chordCosine = Infinity): void {
    let cosine = 0;
    for (let lane = 0; lane < 4; lane++) cosine += from[lane] * to[lane];
    const sign = cosine < 0 ? -1 : 1;
    let sumSquare = 0;
    let chordSquare = 0;
    for (let lane = 0; lane < 4; lane++) {
      const sum = sign * to[lane] + from[lane];
      const chord = sign * to[lane] - from[lane];
      sumSquare += sum * sum;
      chordSquare += chord * chord;
    }
    const sumLength = Math.sqrt(sumSquare);
    const chordLength = Math.sqrt(chordSquare);
    const halfTangent = chordLength / sumLength;
    const arc = sign * cosine < chordCosine ? 2 * Math.atan(halfTangent) : -2 * halfTangent;
    const word = this.#addPiece(span, MODE_ROTATION, from, NONE);
    // The kernel takes a piece without an arc for a line, so that one must have no delta.
    if (Math.fround(arc) === 0) return;
    const { f32 } = this.#slots;
    f32[word + PIECE_ARC / 4] = arc;
    for (let lane = 0; lane < 4; lane++) {
      f32[word + BASE + lane] = (sign * to[lane] + from[lane]) / sumLength;
      f32[word + DELTA + lane] = (Math.sign(arc) * (sign * to[lane] - from[lane])) / chordLength;
    }
  }

  /** With MODE_ROTATION in the span's mode, the kernel normalises the value. */
  cubic(span: Span, terms: CubicTerms): void {
    this.#cubics.push([this.#addPiece(span, MODE_SPLINE, terms[0], terms[1]), terms]);
  }

  /** A curve's pieces must lie side by side, so the higher terms of its cubics come after them all. */
  endCurve(): void {
    for (const [word, terms] of this.#cubics) {
      const distance = (this.#addVectors(terms[2], terms[3]) - word) / SLOT_WORDS;
      this.#slots.f32[word + PIECE_ARC / 4] = distance;
    }
    this.#cubics.length = 0;
  }

  #addPiece({ start, end, mode }: Span, shape: number, base: Vector, delta: Vector): number {
    const word = this.#addVectors(base, delta);
    const { f32, u32 } = this.#slots;
    f32[word] = start;
    f32[word + PIECE_DURATION / 4] = end - start;
    u32[word + PIECE_MODE / 4] = mode | shape;
    return word;
  }

  #addVectors(base: Vector, delta: Vector): number {
    const word = this.#slots.add();
    const { f32 } = this.#slots;
    for (let lane = 0; lane < base.length; lane++) f32[word + BASE + lane] = base[lane];
    for (let lane = 0; lane < delta.length; lane++) f32[word + DELTA + lane] = delta[lane];
    return word;
  }
}
