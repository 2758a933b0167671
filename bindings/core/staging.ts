// Moves pieces of ordinary arrays through the staging window. Arrays that the heap holds stay where they are.
import type { TypedArray } from './arguments.js';
import type { Heap } from './heap.js';

export { WINDOW_BYTES, WINDOW_START } from '../../assembly/core/layout.js';

/** Up to this many elements, a loop is cheaper than making the view that `set` needs. */
const LOOP_LIMIT = 32;

/** A view of the whole heap with the element type of `array`. */
function viewLike(heap: Heap, array: TypedArray): TypedArray {
  const type = array[Symbol.toStringTag];
  heap.views[type] ??= new globalThis[type](heap.buffer);
  return heap.views[type];
}

/**
 * The address at which a kernel reads elements `start` to `start + length` of `array`: their own, or else `slot`,
 * an aligned address in the window to which they are copied.
 */
export function stageInput(heap: Heap, array: TypedArray, start: number, length: number, slot: number): number {
  if (heap.holds(array)) return array.byteOffset + start * array.BYTES_PER_ELEMENT;
  const view = viewLike(heap, array);
  const first = slot / array.BYTES_PER_ELEMENT;
  if (length === array.length) view.set(array, first);
  else view.set(array.subarray(start, start + length), first);
  return slot;
}

/** The address at which a kernel writes `array` from element `start` on: its own, or else `slot`. */
export function stageOutput(heap: Heap, array: TypedArray, start: number, slot: number): number {
  return heap.holds(array) ? array.byteOffset + start * array.BYTES_PER_ELEMENT : slot;
}

/** Ends `stageOutput`: copies `length` elements from `slot` to `array`, unless they were written in place. */
export function collectOutput(heap: Heap, array: TypedArray, start: number, length: number, slot: number): void {
  if (heap.holds(array)) return;
  const view = viewLike(heap, array);
  const first = slot / array.BYTES_PER_ELEMENT;
  if (length > LOOP_LIMIT) array.set(view.subarray(first, first + length), start);
  else for (let i = 0; i < length; i++) array[start + i] = view[first + i];
}
