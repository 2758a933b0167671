const MODULUS: u64 = 65521;

/** zlib's checksum, as it lies in memory after the data. The sums of the longest packet fit 64 bits. */
export function adler32(at: usize, end: usize): u32 {
  let low: u64 = 1;
  let high: u64 = 0;
  for (; at < end; at++) {
    low += load<u8>(at);
    high += low;
  }
  return bswap<u32>(u32(((high % MODULUS) << 16) | (low % MODULUS)));
}
