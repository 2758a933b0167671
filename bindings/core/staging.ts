// Moves pieces of ordinary arrays through the staging window. Arrays that the heap holds stay where they are.
import type { TypedArray } from './arguments.js';
import { copyIn, copyOut } from './copies.js';
import type { Heap } from './heap.js';

export { WINDOW_BYTES, WINDOW_START } from '../../assembly/core/layout.js';

/**
 * The address at which a kernel reads elements `start` to `start + length` of `array`: their own, or else `slot`,
 * an aligned address in the window to which they are copied.
 */
export function stageInput(heap: Heap, array: TypedArray, start: number, length: number, slot: number): number {
  if (heap.holds(array)) return array.byteOffset + start * array.BYTES_PER_ELEMENT;
  copyIn(heap, array, start, length, slot);
  return slot;
}

/** The address at which a kernel writes `array` from element `start` on: its own, or else `slot`. */
export function stageOutput(heap: Heap, array: TypedArray, start: number, slot: number): number {
  return heap.holds(array) ? array.byteOffset + start * array.BYTES_PER_ELEMENT : slot;
}

/** Ends `stageOutput`: copies `length` elements from `slot` to `array`, unless they were written in place. */
export function collectOutput(heap: Heap, array: TypedArray, start: number, length: number, slot: number): void {
  if (!heap.holds(array)) copyOut(heap, array, start, length, slot);
}
