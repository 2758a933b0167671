// Where a vector starts depends on the one before, and that chain of loads bounds the speed. So SIMD first works
// out, for every byte of a block, how long a vector and a pair of vectors would be if they started there. The walk
// then takes one dependent load per pair, and its arithmetic runs in the shadow of the next.
import { cursor, fault, seek } from './cursor';
import { MAX_SHORT_BYTES, MORE_SCALE_BIT, WORD_BYTES } from './layout.js';
import { decodePair } from './pair';
import { readVector } from './scalar';

const BLOCK_BYTES = 2048;
/** Set in a length where a vector has more than 7 bytes. */
const LONG_BIT = 0x80;
/** By byte of the block. */
const LENGTHS = memory.data(BLOCK_BYTES + 64, 16);
const PAIR_LENGTHS = memory.data(BLOCK_BYTES + 64, 16);

const SPLAT_BYTES = memory.data<i8>([i8(MORE_SCALE_BIT), i8(WORD_BYTES), i8(1 - WORD_BYTES), -128, 16]);
const LANE_NUMBERS = memory.data<u8>([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 16);

let decodedEnd: usize = 0;

/** The address after the last vector of the last call. */
export function endOfDecoded(): usize {
  return decodedEnd;
}

// @inline
function lengthsAt(at: usize, moreBit: v128, wordBytes: v128, toOne: v128, topBit: v128): v128 {
  const first = v128.load(at);
  const more = i8x16.eq(v128.and(first, moreBit), moreBit);
  const zero = i8x16.eq(first, i8x16.splat(0));
  const long = v128.and(v128.and(v128.load(at, WORD_BYTES), more), topBit);
  return v128.or(i8x16.add(i8x16.sub(wordBytes, more), v128.and(zero, toOne)), long);
}

//   byte       f9 ff 7f fe eb ed 00 f6 ...
//   length      6  7  7  7  6  7  1  7
//   follower    1                 7          the length found at lane + length, in these 16 bytes or the next
//   pair        7                 8
function measureBlock(block: usize, bytes: usize): void {
  const moreBit = v128.load8_splat(SPLAT_BYTES);
  const wordBytes = v128.load8_splat(SPLAT_BYTES, 1);
  const toOne = v128.load8_splat(SPLAT_BYTES, 2);
  const topBit = v128.load8_splat(SPLAT_BYTES, 3);
  const sixteen = v128.load8_splat(SPLAT_BYTES, 4);
  const lanes = v128.load(LANE_NUMBERS);
  let lengths = lengthsAt(block, moreBit, wordBytes, toOne, topBit);
  for (let i: usize = 0; i < bytes; i += 16) {
    const next = lengthsAt(block + i + 16, moreBit, wordBytes, toOne, topBit);
    const target = i8x16.add(lanes, lengths);
    const follower = v128.or(i8x16.swizzle(lengths, target), i8x16.swizzle(next, i8x16.sub(target, sixteen)));
    v128.store(i, lengths, LENGTHS);
    v128.store(i, i8x16.add_sat_u(lengths, follower), PAIR_LENGTHS);
    lengths = next;
  }
  // A step is shorter than these 16 bytes, so the walk stops in them and needs no test for the end of the block.
  v128.store(bytes, topBit, PAIR_LENGTHS);
}

/** Decodes from `at` on, until the block ends, `out` is full or a vector is long. Returns the new `out`, and sets `decodedEnd`. */
function decodePairs<Float>(block: usize, at: usize, out: usize, lastOut: usize, stride: usize): usize {
  const vectorBytes = sizeof<Float>() * stride;
  let i = at - block;
  while (out < lastOut) {
    const pair = usize(load<u8>(i, PAIR_LENGTHS));
    if (pair & LONG_BIT) break;
    decodePair<Float>(block + i, block + i + usize(load<u8>(i, LENGTHS)), out, vectorBytes);
    i += pair;
    out += 2 * vectorBytes;
  }
  decodedEnd = block + i;
  return out;
}

/** Decodes up to `count` vectors, and stops before one that is cut or malformed. Returns how many it decoded. */
export function decode(at: usize, end: usize, out: usize, count: usize, floatBytes: usize, stride: usize): usize {
  const vectorBytes = floatBytes * stride;
  const firstOut = out;
  const lastOut = out + (count - 1) * vectorBytes;
  let block = at;
  let bytes: usize = 0;
  while (out <= lastOut) {
    if (at >= block + bytes) {
      // A pair that starts in the block ends inside the input.
      block = at;
      bytes = max(0, min(i32(end - at) - 2 * MAX_SHORT_BYTES + 1, BLOCK_BYTES));
      measureBlock(block, bytes);
    }
    if (floatBytes === 8) out = decodePairs<f64>(block, at, out, lastOut, stride);
    else out = decodePairs<f32>(block, at, out, lastOut, stride);
    at = decodedEnd;
    if (out > lastOut) break;
    seek(at, end);
    readVector(out, floatBytes, stride);
    if (fault) break;
    at = cursor;
    out += vectorBytes;
  }
  decodedEnd = at;
  return (out - firstOut) / vectorBytes;
}
