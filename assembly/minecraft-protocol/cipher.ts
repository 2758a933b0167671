// CFB8 decryption around a bulk AES call. Byte i is its cipher byte, xor the first byte of the AES of the 16 cipher
// bytes before it. The input is the 16 cipher bytes that came last, and then the new ones:
//
//   input     h0 h1 .. h15 c0 c1 c2 ..
//   window 0  h0 h1 .. h15              -> AES -> k0 . . .
//   window 1     h1 .. h15 c0           -> AES -> k1 . . .      clear byte i = c(i) xor k(i)
//
// Both kernels work in whole groups, and what they write past `count` is never used.
import { lowHalves, lowPairs } from '../core/lanes';
import { AES_BLOCK_BYTES, INPUT, OUTPUT } from './layout.js';

const GROUP_BYTES = 16 * AES_BLOCK_BYTES;

export function layOutWindows(count: i32): void {
  let out: usize = OUTPUT;
  for (let at: usize = INPUT; at < <usize>(INPUT + count); at += 4, out += 4 * AES_BLOCK_BYTES) {
    v128.store(out, v128.load(at));
    v128.store(out, v128.load(at, 1), 16);
    v128.store(out, v128.load(at, 2), 32);
    v128.store(out, v128.load(at, 3), 48);
  }
}

/** The first bytes of the four blocks at `at`, in lanes 0 to 3. The other lanes hold anything. */
// @inline
function firstOfFour(at: usize): v128 {
  const ab = v128.shuffle<u8>(v128.load(at), v128.load(at, 16), 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  // biome-ignore format: as the line above
  const cd = v128.shuffle<u8>(v128.load(at, 32), v128.load(at, 48), 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  return v128.shuffle<u16>(ab, cd, 0, 8, 1, 9, 2, 10, 3, 11);
}

/** Takes the encrypted windows from the output, and leaves the clear bytes at its start. */
export function applyKeyStream(count: i32): void {
  let blocks: usize = OUTPUT;
  for (let i = 0; i < count; i += 16, blocks += GROUP_BYTES) {
    const low = lowPairs(firstOfFour(blocks), firstOfFour(blocks + 64));
    const high = lowPairs(firstOfFour(blocks + 128), firstOfFour(blocks + 192));
    v128.store(OUTPUT + i, v128.xor(lowHalves(low, high), v128.load(INPUT + AES_BLOCK_BYTES + i)));
  }
}
