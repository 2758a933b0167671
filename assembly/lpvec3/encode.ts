import { BLOCK_VECTORS, quantizeBlock, WORDS } from './quantize';
import { writeVector } from './scalar';

// @inline
function append(out: usize, word: u64): usize {
  store<u64>(out, word);
  return out + usize(word >> 56);
}

/**
 * Encodes `count` vectors, and may store 7 bytes past them. Returns the address after the last, or the complement
 * of the index of a vector that the strict rules refuse.
 */
export function encode(input: usize, count: usize, floatBytes: usize, stride: usize, strict: bool, out: usize): isize {
  for (let first: usize = 0; first < count; first += BLOCK_VECTORS) {
    const blockCount = min<usize>(count - first, BLOCK_VECTORS);
    const isSure = quantizeBlock(input + first * floatBytes * stride, blockCount, floatBytes, stride);
    const end: usize = 8 * blockCount;
    const sureEnd = isSure ? end & ~31 : 0;
    for (let at: usize = 0; at < sureEnd; at += 32) {
      out = append(append(out, load<u64>(at, WORDS)), load<u64>(at, WORDS + 8));
      out = append(append(out, load<u64>(at, WORDS + 16)), load<u64>(at, WORDS + 24));
    }
    for (let at = sureEnd; at < end; at += 8) {
      // A loop of its own, so that the call below costs it no registers.
      for (; at < end; at += 8) {
        const length = usize(load<u8>(at, WORDS + 7));
        if (length === 0) break;
        store<u64>(out, load<u64>(at, WORDS));
        out += length;
      }
      if (at === end) break;
      const index = first + at / 8;
      out = writeVector(out, input + index * floatBytes * stride, floatBytes, strict);
      if (out === 0) return ~index;
    }
  }
  return out;
}
