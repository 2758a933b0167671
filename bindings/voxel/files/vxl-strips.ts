// Takes the columns of a .vxl map through the kernel of assembly/voxel/files, a strip at a time.
import * as layout from '../../../assembly/voxel/files/layout.js';
import wasm from '../../../build/voxel.wasm';
import { type Heap, stagingHeap } from '../../core/heap.js';
import { defineKernel } from '../../core/kernel.js';
import { stageInput } from '../../core/staging.js';
import { fault } from './faults.js';

interface SpanKernels {
  beginSpans(offset: number, columns: number): void;
  readSpans(piece: number, length: number, columns: number, depth: number, decodes: boolean): number;
}

const spanKernels = /* @__PURE__ */ defineKernel<SpanKernels>('voxel', wasm);

/** Enough for a strip of most maps. */
const USUAL_STRIP_BYTES = 4096;

/** Each method leaves its results in the staging window, where the layout says, and returns that heap. */
export class StripReader {
  constructor(
    readonly bytes: Uint8Array,
    readonly side: number,
    readonly depth: number,
  ) {}

  /** Checks and measures `columns` from column number `first` on, which starts at `offset`. */
  measure(first: number, columns: number, offset: number): Heap {
    return this.#read(first, columns, offset, USUAL_STRIP_BYTES, false);
  }

  /** Decodes columns that lie from `offset` to `end`. */
  decode(first: number, columns: number, offset: number, end: number): Heap {
    return this.#read(first, columns, offset, Math.min(end - offset, layout.PIECE_BYTES), true);
  }

  #read(first: number, columns: number, offset: number, pieceBytes: number, decodes: boolean): Heap {
    const { bytes, depth } = this;
    const heap = stagingHeap();
    const { beginSpans, readSpans } = spanKernels(heap);
    beginSpans(offset, columns);
    for (let at = offset; ; ) {
      const length = Math.min(pieceBytes, bytes.length - at);
      const piece = stageInput(heap, bytes, at, length, layout.STAGED_PIECE);
      const status = readSpans(piece, length, columns, depth, decodes);
      if (status === layout.SPANS_DONE) return heap;
      const isFileRead = at + length === bytes.length;
      at = heap.i32[layout.CELL_OFFSET / 4];
      if (status !== layout.SPANS_CUT || isFileRead) {
        throw this.#fault(status, first + heap.i32[layout.CELL_COLUMNS / 4], at);
      }
    }
  }

  #fault(status: number, index: number, offset: number): Error {
    const { side, depth } = this;
    const column = `column ${index % side}, ${Math.floor(index / side)}`;
    if (status === layout.SPANS_CUT) {
      return fault('truncated', `the file ends inside ${column} of a ${side} x ${side} map`, offset, { index });
    }
    const causes: Record<number, string> = {
      [layout.SPANS_TOO_SHORT]: 'is too short for its colours',
      [layout.SPANS_OVERLAP]: 'starts inside the span above it',
      [layout.SPANS_TOO_DEEP]: `passes the map's depth of ${depth}`,
      [layout.SPANS_TOO_COLORFUL]: 'has more colours than voxels',
    };
    return fault('invalid-span', `a span of ${column} ${causes[status]}`, offset, { index });
  }
}
