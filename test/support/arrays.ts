import { expect } from 'vitest';

const GUARD_BYTES = 64;
const GUARD_VALUE = 0xa5;

/**
 * A typed array filled with `content` (or, given a length, with the guard pattern) between two guard zones, in
 * `arena` if there is one. It starts one element off the 16-byte grid, so kernels cannot count on alignment.
 */
export function guarded(Type, content, arena = undefined) {
  const length = typeof content === 'number' ? content : content.length;
  const start = GUARD_BYTES + Type.BYTES_PER_ELEMENT;
  const end = start + length * Type.BYTES_PER_ELEMENT;
  const block = (arena ? arena.u8(end + GUARD_BYTES) : new Uint8Array(end + GUARD_BYTES)).fill(GUARD_VALUE);
  const array = new Type(block.buffer, block.byteOffset + start, length);
  if (typeof content !== 'number') array.set(content);
  /** Fails if a byte outside the first `written` elements changed. */
  const expectIntact = (written = length) => {
    const tail = start + written * Type.BYTES_PER_ELEMENT;
    expect(block.findIndex((byte, at) => (at < start || at >= tail) && byte !== GUARD_VALUE)).toBe(-1);
  };
  return { array, expectIntact };
}

export function detached(Type) {
  const array = new Type(16);
  structuredClone(array, { transfer: [array.buffer] });
  return array;
}

export function shared(Type, content) {
  const array = new Type(new SharedArrayBuffer(content.length * Type.BYTES_PER_ELEMENT));
  array.set(content);
  return array;
}
