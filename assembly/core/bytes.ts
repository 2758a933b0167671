// Shuffles of bytes and of 16-bit lanes that are one instruction each:
//
//   lowBytePairs(a, b)  = a0 b0 a1 b1 ... a7 b7      highBytePairs(a, b)  = a8 b8 a9 b9 ... a15 b15
//   lowShortPairs(a, b) = a0 b0 a1 b1 ... a3 b3      highShortPairs(a, b) = a4 b4 a5 b5 ... a7 b7

// @inline
export function lowBytePairs(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

// @inline
export function highBytePairs(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

// @inline
export function lowShortPairs(a: v128, b: v128): v128 {
  return v128.shuffle<u16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

// @inline
export function highShortPairs(a: v128, b: v128): v128 {
  return v128.shuffle<u16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}
