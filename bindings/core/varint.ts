// Minecraft's number of variable length: 7 bits in a byte, lowest first, with the top bit set in all but the last.

const MAX_VARINT_BYTES = 5;

/** Undefined if it is cut off or too long. */
export function readVarInt(bytes: Uint8Array, start: number): { value: number; end: number } | undefined {
  let value = 0;
  for (let at = start; at < Math.min(bytes.length, start + MAX_VARINT_BYTES); at++) {
    value |= (bytes[at] & 0x7f) << (7 * (at - start));
    if (bytes[at] < 0x80) return { value: value >>> 0, end: at + 1 };
  }
  return undefined;
}

export function varInt(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varInt(value >>> 7)];
}
