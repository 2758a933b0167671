import { outTooSmall } from '../core/arguments.js';
import { copyOut } from '../core/copies.js';
import { type Heap, stagingHeap } from '../core/heap.js';
import { joinBytes } from '../core/join.js';
import { WINDOW_START } from '../core/staging.js';

/** Has a kernel encode `count` items, from item `first` on, at WINDOW_START. Returns the number of bytes. */
type PieceEncoder = (first: number, count: number) => number;

/** The first item that does not fit into `room` bytes, of a piece that as a whole does not. */
function firstMisfit(first: number, count: number, room: number, encodePiece: PieceEncoder): number {
  let [fitting, tooMany] = [0, count];
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1;
    if (encodePiece(first, middle) <= room) fitting = middle;
    else tooMany = middle;
  }
  return first + fitting;
}

/**
 * Gathers the bytes of `total` items of varying size in `out`, or else in a new array, and returns the filled part.
 * Kernels store whole words past the end of an item, so their output always passes through the window.
 */
export function encodeInPieces(
  heap: Heap,
  total: number,
  pieceItems: number,
  out: Uint8Array | undefined,
  encodePiece: PieceEncoder,
): Uint8Array {
  const pieces: Uint8Array[] = [];
  let length = 0;
  let misfit = -1;
  for (let first = 0; first < total; first += pieceItems) {
    const count = Math.min(pieceItems, total - first);
    const size = encodePiece(first, count);
    if (out === undefined) pieces.push(heap.u8.slice(WINDOW_START, WINDOW_START + size));
    else if (length + size <= out.length) copyOut(heap, out, length, size, WINDOW_START);
    else if (misfit < 0) misfit = firstMisfit(first, count, out.length - length, encodePiece);
    length += size;
  }
  if (out !== undefined) {
    if (misfit >= 0) throw outTooSmall(out.length, length, { index: misfit });
    return filledPart(out, length);
  }
  return pieces.length === 1 ? pieces[0] : joinBytes(pieces);
}

/** The `size` bytes that a small call left in the window, in `out` or a new array. Undefined if `out` is too small. */
export function deliver(size: number, out: Uint8Array | undefined): Uint8Array | undefined {
  const bytes = out ?? new Uint8Array(size);
  if (size > bytes.length) return undefined;
  copyOut(stagingHeap(), bytes, 0, size, WINDOW_START);
  return filledPart(bytes, size);
}

export function filledPart(out: Uint8Array, length: number): Uint8Array {
  return length === out.length ? out : out.subarray(0, length);
}
