import { ADLER_OF_NOTHING } from './layout.js';

const MODULUS: u64 = 65521;

/**
 * zlib's checksum, as it lies in memory after the data. `before` is that of the bytes before these.
 * The sums of the longest packet fit 64 bits.
 */
export function extendAdler32(at: usize, end: usize, before: u32): u32 {
  let low = u64(bswap<u32>(before) & 0xffff);
  let high = u64(bswap<u32>(before) >> 16);
  for (; at < end; at++) {
    low += load<u8>(at);
    high += low;
  }
  return bswap<u32>(u32(((high % MODULUS) << 16) | (low % MODULUS)));
}

// @inline
export function adler32(at: usize, end: usize): u32 {
  return extendAdler32(at, end, ADLER_OF_NOTHING);
}
