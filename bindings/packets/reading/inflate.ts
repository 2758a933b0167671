import * as layout from '../../../assembly/packets/layout.js';
import type { Heap } from '../../core/heap.js';
import { loadFflate } from '../fflate.deferred.js';

let loaded: ReturnType<typeof loadFflate> | undefined;

export function fflate(): ReturnType<typeof loadFflate> {
  loaded ??= loadFflate();
  return loaded;
}

/**
 * Inflates as much as `out` holds. Returns the number of bytes, which is 0 for a broken stream. The inflater gets a
 * head's worth at a time, so a bomb gives a megabyte too many at most.
 */
export function inflateInto(out: Uint8Array, stream: Uint8Array, isFinished: boolean): number {
  const { Unzlib, unzlibSync } = fflate();
  let length = 0;
  try {
    if (isFinished && stream.length <= layout.HEAD_BYTES) return unzlibSync(stream, { out }).length;
    const inflater = new Unzlib((inflated) => {
      const wanted = inflated.subarray(0, out.length - length);
      out.set(wanted, length);
      length += wanted.length;
    });
    for (let at = 0; at < stream.length && length < out.length; at += layout.HEAD_BYTES) {
      inflater.push(stream.subarray(at, at + layout.HEAD_BYTES));
    }
  } catch {
    return 0;
  }
  return length;
}

/** Inflates the frame at which the kernel stopped, as far as it asks. */
export function inflateFrame({ i32, u8 }: Heap): number {
  const stream = u8.subarray(i32[layout.CELL_ZLIB_START / 4], i32[layout.CELL_ZLIB_END / 4]);
  const out = u8.subarray(i32[layout.CELL_INFLATED_START / 4], i32[layout.CELL_INFLATED_END / 4]);
  return inflateInto(out, stream, i32[layout.CELL_HAS_CHECKSUM / 4] !== 0);
}
