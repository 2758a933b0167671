import * as layout from '../../assembly/packets/layout.js';
import type { Heap } from '../core/heap.js';
import { loadFflate } from './fflate.js';

let fflate: ReturnType<typeof loadFflate> | undefined;

/**
 * Inflates the start of the frame at which the kernel stopped, to INFLATED_HEAD. Returns the number of bytes, which
 * is 0 for a broken stream. Only the head of a frame is ever read, so a bomb gives a megabyte at most.
 */
export function inflateHead(heap: Heap): number {
  fflate ??= loadFflate();
  const { Unzlib, unzlibSync } = fflate;
  const { i32, u8 } = heap;
  const stream = u8.subarray(i32[layout.CELL_ZLIB_START / 4], i32[layout.CELL_ZLIB_END / 4]);
  const out = u8.subarray(layout.INFLATED_HEAD, layout.INFLATED_HEAD + layout.INFLATED_HEAD_BYTES);
  let length = 0;
  try {
    if (i32[layout.CELL_HAS_CHECKSUM / 4] !== 0) return unzlibSync(stream, { out }).length;
    new Unzlib((inflated) => {
      length = Math.min(inflated.length, out.length);
      out.set(inflated.subarray(0, length));
    }).push(stream);
  } catch {
    return 0;
  }
  return length;
}
