// In a small call, making the view that `set` needs takes as long as the kernel. So short views are kept.
import { WINDOW_START } from '../../assembly/core/layout.js';
import { stagingHeap } from './heap.js';

const MAX_KEPT_LENGTH = 1024;

type ViewType<View> = new (buffer: ArrayBuffer, byteOffset: number, length: number) => View;

/** Returns a function that gives the first `length` elements of the staging heap's window. */
export function windowViews<View>(Type: ViewType<View>): (length: number) => View {
  const kept = new Array<View | undefined>(MAX_KEPT_LENGTH + 1);
  return (length) => {
    if (length > MAX_KEPT_LENGTH) return new Type(stagingHeap().buffer, WINDOW_START, length);
    kept[length] ??= new Type(stagingHeap().buffer, WINDOW_START, length);
    return kept[length];
  };
}
