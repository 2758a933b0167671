// Copies between ordinary arrays and a heap.
//
// On AMD's Zen 3, a long copy is many times slower if its target lies 1 to 31 bytes past its source, counted within a
// page of 4,096. A script cannot see where an array lies, but the buffer of a large one starts at a page, or 16 bytes
// into one. So a copy that may meet those distances is made as two, by way of a place half a page further on.
import { DETOUR_BYTES, DETOUR_START } from '../../assembly/core/layout.js';
import type { TypedArray } from './arguments.js';
import type { Heap } from './heap.js';

const PAGE = 4096;
/** The slow distances, in either direction and from either start of a buffer, are all below this. */
const NEAR_BYTES = 48;
/** The C library makes shorter copies without the instruction that is slow. */
const LONG_BYTES = 2048;
/** Whole pages, so that every piece keeps its distance. */
const DETOUR_PIECE_BYTES = DETOUR_BYTES - PAGE;
/** Up to this many elements, a loop is cheaper than making the view that `set` needs. */
const LOOP_LIMIT = 32;

/** A view of the whole heap with the element type of `array`. */
function viewLike(heap: Heap, array: TypedArray): TypedArray {
  const type = array[Symbol.toStringTag];
  heap.views[type] ??= new globalThis[type](heap.buffer);
  return heap.views[type];
}

function needsDetour(array: TypedArray, start: number, length: number, address: number): boolean {
  const size = array.BYTES_PER_ELEMENT;
  if (length * size < LONG_BYTES) return false;
  return ((array.byteOffset + start * size - address + NEAR_BYTES) & (PAGE - 1)) < 2 * NEAR_BYTES;
}

const detourFor = (address: number) => DETOUR_START + ((address + PAGE / 2) & (PAGE - 1));

/** Copies elements `start` to `start + length` of `array` to `address`, which is aligned for them. */
export function copyIn(heap: Heap, array: TypedArray, start: number, length: number, address: number): void {
  const size = array.BYTES_PER_ELEMENT;
  if (!needsDetour(array, start, length, address)) {
    viewLike(heap, array).set(length === array.length ? array : array.subarray(start, start + length), address / size);
    return;
  }
  const detour = detourFor(address);
  for (let done = 0; done < length; done += DETOUR_PIECE_BYTES / size) {
    const count = Math.min(DETOUR_PIECE_BYTES / size, length - done);
    copyIn(heap, array, start + done, count, detour);
    heap.u8.copyWithin(address + done * size, detour, detour + count * size);
  }
}

/** As `copyOut`, from a view of the heap that the caller keeps, so that the usual copy makes none. */
export function copyViewOut(heap: Heap, array: TypedArray, start: number, view: TypedArray): void {
  if (needsDetour(array, start, view.length, view.byteOffset))
    copyOut(heap, array, start, view.length, view.byteOffset);
  else array.set(view, start);
}

/** Copies from `address` to elements `start` to `start + length` of `array`. */
export function copyOut(heap: Heap, array: TypedArray, start: number, length: number, address: number): void {
  const size = array.BYTES_PER_ELEMENT;
  if (!needsDetour(array, start, length, address)) {
    const view = viewLike(heap, array);
    const first = address / size;
    if (length > LOOP_LIMIT) array.set(view.subarray(first, first + length), start);
    else for (let i = 0; i < length; i++) array[start + i] = view[first + i];
    return;
  }
  const detour = detourFor(address);
  for (let done = 0; done < length; done += DETOUR_PIECE_BYTES / size) {
    const count = Math.min(DETOUR_PIECE_BYTES / size, length - done);
    heap.u8.copyWithin(detour, address + done * size, address + (done + count) * size);
    copyOut(heap, array, start + done, count, detour);
  }
}
