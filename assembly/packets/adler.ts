const MODULUS = 65521;

/** zlib's checksum, as it lies in memory after the data. For short data only: the sums must fit 32 bits. */
export function adler32(at: usize, end: usize): u32 {
  let low: u32 = 1;
  let high: u32 = 0;
  for (; at < end; at++) {
    low += load<u8>(at);
    high += low;
  }
  return bswap<u32>(((high % MODULUS) << 16) | (low % MODULUS));
}
