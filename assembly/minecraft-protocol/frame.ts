// The head of a frame, as both walks read it.
import { MAX_PACKET_BYTES, NEXT_CUT, NEXT_TOO_LONG } from './layout.js';

/** The number of bytes in the VarInt at `at`, which is over 5 if it does not end by then. */
// @inline
export function varIntBytes(at: usize): i32 {
  return <i32>(ctz<u64>(~load<u64>(at) & 0x8080808080) >> 3) + 1;
}

/** The value of a VarInt of up to 5 bytes. As in the game, bits above the 32nd are dropped. */
// @inline
export function varIntValue(at: usize, bytes: i32): i32 {
  const word = load<u64>(at) & (~(<u64>0) >> <u64>(64 - 8 * bytes));
  const low = (word & 0x7f) | ((word >> 1) & 0x3f80) | ((word >> 2) & 0x1fc000);
  return <i32>(low | ((word >> 3) & 0xfe00000) | ((word >> 4) & 0xf0000000));
}

/** The game's frames have up to 3, but minecraft-protocol also sends and takes longer ones. */
const MAX_HEADER_BYTES = 4;

/** The length of the frame at `at` with its `headerBytes`, or NEXT_CUT or NEXT_TOO_LONG. */
// @inline
export function frameBytes(at: usize, headerBytes: i32, end: usize): i32 {
  if (at + min(headerBytes, MAX_HEADER_BYTES) > end) return NEXT_CUT;
  if (headerBytes > MAX_HEADER_BYTES) return NEXT_TOO_LONG;
  const length = headerBytes === 1 ? <i32>load<u8>(at) : varIntValue(at, headerBytes);
  return length > MAX_PACKET_BYTES ? NEXT_TOO_LONG : headerBytes + length;
}
