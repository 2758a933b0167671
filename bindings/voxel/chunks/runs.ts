// Takes a chunk's arrays through the kernels of assembly/voxel/saving, a piece at a time.
import { CHUNK_HEIGHT, COLUMN_WORDS } from '../../../assembly/voxel/layout.js';
import wasm from '../../../build/voxel.wasm';
import { stagingHeap } from '../../core/heap.js';
import { joinBytes } from '../../core/join.js';
import { defineKernel } from '../../core/kernel.js';
import { collectOutput, stageInput, WINDOW_START } from '../../core/staging.js';

interface RunKernels {
  findRuns(bitmap: number, columns: number, counts: number, ends: number): number;
  fillRuns(counts: number, columns: number, ends: number, available: number, bitmap: number): number;
  findColorRuns(colors: number, count: number, words: number, lengths: number): number;
  fillColorRuns(words: number, lengths: number, runs: number, colors: number): number;
}

const runKernels = /* @__PURE__ */ defineKernel<RunKernels>('voxel', wasm);

// The window holds a piece as the chunk has it, then a byte for each column or colour run, then ends or colour words.
const PIECE_COLUMNS = 256;
const PIECE_COLORS = 16384;
const LONGEST_COLOR_RUN = 256;
const BYTES_AT = WINDOW_START + 4 * PIECE_COLORS;
const RUNS_AT = BYTES_AT + PIECE_COLORS;

export interface Runs {
  /** One for each column. */
  counts: Uint8Array;
  /** The first and the last z of each run. */
  ends: Uint8Array;
}

export interface ColorRuns {
  /** Four bytes for each run. */
  words: Uint8Array;
  /** Each less 1. */
  lengths: Uint8Array;
}

export function findRuns(bitmap: Uint32Array): Runs {
  const heap = stagingHeap();
  const counts = new Uint8Array(bitmap.length / COLUMN_WORDS);
  const ends: Uint8Array[] = [];
  for (let first = 0; first < counts.length; first += PIECE_COLUMNS) {
    const columns = Math.min(PIECE_COLUMNS, counts.length - first);
    const bitmapAt = stageInput(heap, bitmap, first * COLUMN_WORDS, columns * COLUMN_WORDS, WINDOW_START);
    const length = runKernels(heap).findRuns(bitmapAt, columns, BYTES_AT, RUNS_AT);
    collectOutput(heap, counts, first, columns, BYTES_AT);
    ends.push(heap.u8.slice(RUNS_AT, RUNS_AT + length));
  }
  return { counts, ends: joinBytes(ends) };
}

/** The bitmap of runs, and the bytes of `ends` that it took. Undefined if the runs contradict themselves. */
export function fillRuns({ counts, ends }: Runs): { bitmap: Uint32Array<ArrayBuffer>; used: number } | undefined {
  const heap = stagingHeap();
  const bitmap = new Uint32Array(counts.length * COLUMN_WORDS);
  let used = 0;
  for (let first = 0; first < counts.length; first += PIECE_COLUMNS) {
    const columns = Math.min(PIECE_COLUMNS, counts.length - first);
    const available = Math.min(columns * CHUNK_HEIGHT, ends.length - used);
    const countsAt = stageInput(heap, counts, first, columns, BYTES_AT);
    const endsAt = stageInput(heap, ends, used, available, RUNS_AT);
    const length = runKernels(heap).fillRuns(countsAt, columns, endsAt, available, WINDOW_START);
    if (length < 0) return undefined;
    collectOutput(heap, bitmap, first * COLUMN_WORDS, columns * COLUMN_WORDS, WINDOW_START);
    used += length;
  }
  return { bitmap, used };
}

export function findColorRuns(colors: Uint32Array): ColorRuns {
  const heap = stagingHeap();
  const [words, lengths]: Uint8Array[][] = [[], []];
  for (let first = 0; first < colors.length; first += PIECE_COLORS) {
    const count = Math.min(PIECE_COLORS, colors.length - first);
    const colorsAt = stageInput(heap, colors, first, count, WINDOW_START);
    const runs = runKernels(heap).findColorRuns(colorsAt, count, RUNS_AT, BYTES_AT);
    words.push(heap.u8.slice(RUNS_AT, RUNS_AT + 4 * runs));
    lengths.push(heap.u8.slice(BYTES_AT, BYTES_AT + runs));
  }
  return { words: joinBytes(words), lengths: joinBytes(lengths) };
}

/** Hands out the colours of runs in order, in portions that need not end where a run does. */
export class ColorReader {
  #nextRun = 0;
  /** Filled, and not yet taken. */
  #rest = new Uint32Array(0);

  constructor(private readonly runs: ColorRuns) {}

  get isAtEnd(): boolean {
    return this.#rest.length === 0 && this.#nextRun === this.runs.lengths.length;
  }

  /** Undefined if fewer are left. */
  take(count: number): Uint32Array<ArrayBuffer> | undefined {
    const { words, lengths } = this.runs;
    if (count > this.#rest.length + (lengths.length - this.#nextRun) * LONGEST_COLOR_RUN) return undefined;
    const heap = stagingHeap();
    const colors = new Uint32Array(count);
    let filled = Math.min(count, this.#rest.length);
    colors.set(this.#rest.subarray(0, filled));
    this.#rest = this.#rest.subarray(filled);
    while (filled < count) {
      const runs = Math.min(PIECE_COLORS / LONGEST_COLOR_RUN, lengths.length - this.#nextRun);
      if (runs === 0) return undefined;
      const wordsAt = stageInput(heap, words, 4 * this.#nextRun, 4 * runs, RUNS_AT);
      const lengthsAt = stageInput(heap, lengths, this.#nextRun, runs, BYTES_AT);
      const length = runKernels(heap).fillColorRuns(wordsAt, lengthsAt, runs, WINDOW_START);
      const taken = Math.min(length, count - filled);
      collectOutput(heap, colors, filled, taken, WINDOW_START);
      if (taken < length) this.#rest = heap.u32.slice(WINDOW_START / 4 + taken, WINDOW_START / 4 + length);
      this.#nextRun += runs;
      filled += taken;
    }
    return colors;
  }
}
