// Learns the id of a compressed packet from the first symbols of its zlib stream (RFC 1950, 1951), without
// inflating it. Whatever is unusual or wrong gives UNKNOWN, and is left to a real inflater.
import { MAX_VARINT_BYTES } from '../../lpvec3/layout.js';

export const UNKNOWN = -1;

const STORED_BLOCK = 0;
const FIXED_BLOCK = 1;
const DYNAMIC_BLOCK = 2;
const END_OF_BLOCK = 256;
const MAX_CODE_BITS = 15;
const MAX_SYMBOLS = 288;

/** A dynamic block sends its code lengths in a code of its own, with these symbols in this order. */
const HEADER_SYMBOLS = 19;
const HEADER_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);
const MAX_HEADER_CODE_BITS = 7;
const FIRST_REPEAT: u32 = 16;
const NO_SYMBOL: u32 = 19;
/** A load gives 57 bits, which hold this many symbols and the count of a repeat. */
const SYMBOLS_PER_LOAD: u32 = 7;
const HEADER_LENGTHS = memory.data(32, 16);
/** By the next 7 bits: symbol * 256 + length. */
const HEADER_TABLE = memory.data(2 << MAX_HEADER_CODE_BITS, 16);

/** After a 0, which a repeat at the start takes. The distance codes follow, and room for whole stores. */
const CODE_LENGTHS = memory.data(16 + MAX_SYMBOLS + 48, 16) + 16;

let data: usize = 0;
let position: u32 = 0;
let bitCount: u32 = 0;

// @inline
function bitsAt(at: u32): u32 {
  return load<u32>(data + (at >> 3)) >> (at & 7);
}

// @inline
function takeBits(count: u32): u32 {
  const bits = bitsAt(position) & ((1 << count) - 1);
  position += count;
  return bits;
}

/** Among 16 lengths from `at` on, a bit for each that is `length`. */
// @inline
function havingLength(at: usize, length: i32): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(i8(length))));
}

function readHeaderCode(sent: u32): void {
  const lengths = (load<u64>(data + (position >> 3)) >> (position & 7)) & ((u64(1) << (3 * sent)) - 1);
  position += 3 * sent;
  for (let i = 0; i < HEADER_SYMBOLS; i++) {
    store<u8>(HEADER_LENGTHS + load<u8>(HEADER_ORDER + i), u32(lengths >> (3 * i)) & 7);
  }
  // Codes are sent top bit first, so this counts with its bits reversed, and a longer code's table repeats the last.
  store<u16>(HEADER_TABLE, NO_SYMBOL << 8);
  let code = 0;
  for (let length = 1; length <= MAX_HEADER_CODE_BITS; length++) {
    for (let i = 0; i < 1 << length; i += 16) v128.store(HEADER_TABLE + (1 << length) + i, v128.load(HEADER_TABLE + i));
    let symbols = havingLength(HEADER_LENGTHS, length) | (havingLength(HEADER_LENGTHS + 16, length) << 16);
    for (; symbols !== 0; symbols &= symbols - 1) {
      store<u16>(HEADER_TABLE + 2 * code, (ctz(symbols) << 8) | length);
      const highestZero = 1 << (31 - clz((code ^ ((1 << length) - 1)) | 1));
      code = (code & (highestZero - 1)) | highestZero;
    }
  }
}

/** Reads a dynamic block's header into CODE_LENGTHS. The distance codes are only passed over. */
function readCodeLengths(): bool {
  const symbols: u32 = 257 + takeBits(5);
  const total = symbols + 1 + takeBits(5);
  readHeaderCode(4 + takeBits(4));
  let at = position;
  for (let i: u32 = 0; i < total; ) {
    if (at > bitCount) return false;
    // Each symbol waits for the one before, so the chain is kept to one look-up and one shift.
    let bits = load<u64>(data + (at >> 3)) >> (at & 7);
    let entry: u32 = 0;
    for (const last = min(total, i + SYMBOLS_PER_LOAD); i < last; i++) {
      entry = load<u16>(2 * (u32(bits) & 127), HEADER_TABLE);
      bits >>= entry;
      at += entry & 7;
      if (entry >= FIRST_REPEAT << 8) break;
      store<u8>(i, entry >> 8, CODE_LENGTHS);
    }
    const symbol = entry >> 8;
    if (symbol < FIRST_REPEAT) continue;
    const extraBits: u32 = symbol === 18 ? 7 : symbol - 14;
    const end = i + (symbol === 18 ? 11 : 3) + (u32(bits) & ((1 << extraBits) - 1));
    if (symbol === NO_SYMBOL || end > total) return false;
    at += extraBits;
    const repeated = i8x16.splat(symbol === FIRST_REPEAT ? load<i8>(CODE_LENGTHS + i - 1) : 0);
    for (; i < end; i += 16) v128.store(i, repeated, CODE_LENGTHS);
    i = end;
  }
  v128.store(symbols, i8x16.splat(0), CODE_LENGTHS);
  v128.store(symbols, i8x16.splat(0), CODE_LENGTHS + 16);
  position = at;
  return true;
}

/** The length starts at a whole byte, and its complement follows. */
function readStoredLength(): i32 {
  position = (position + 7) & ~7;
  const length = takeBits(16);
  position += 16;
  return length;
}

function setFixedLengths(): void {
  memory.fill(CODE_LENGTHS, 8, MAX_SYMBOLS);
  memory.fill(CODE_LENGTHS + 144, 9, 256 - 144);
  memory.fill(CODE_LENGTHS + 256, 7, 280 - 256);
}

/** The codes of one length are consecutive numbers, in the order of their symbols. So no table is needed. */
function readSymbol(): i32 {
  let rank = 0;
  for (let length = 1; length <= MAX_CODE_BITS; length++) {
    rank = 2 * rank + takeBits(1);
    for (let first = 0; first < MAX_SYMBOLS; first += 16) {
      let symbols = havingLength(CODE_LENGTHS + first, length);
      if (rank < popcnt(symbols)) {
        for (; rank > 0; rank--) symbols &= symbols - 1;
        return first + ctz(symbols);
      }
      rank -= popcnt(symbols);
    }
  }
  return UNKNOWN;
}

/** The VarInt at the start of the `size` bytes that the stream inflates to, or UNKNOWN. */
export function peekPacketId(start: usize, end: usize, size: u32): i32 {
  const header = u32(bswap<u16>(load<u16>(start)));
  // Deflate, a window of 32 kB at most, no dictionary, and the header's own check.
  if ((header & 0x8f20) !== 0x0800 || header % 31 !== 0) return UNKNOWN;
  data = start;
  bitCount = 8 * u32(end - start);
  position = 16;
  const idBits = 7 * min<u32>(size, MAX_VARINT_BYTES);
  let id = 0;
  let shift: u32 = 0;
  // A sender that flushes can put empty blocks before the id, or end a block inside it.
  for (let isLastBlock = false; !isLastBlock; ) {
    isLastBlock = takeBits(1) !== 0;
    const type = i32(takeBits(2));
    let storedBytes = 0;
    if (type === STORED_BLOCK) storedBytes = readStoredLength();
    else if (type === FIXED_BLOCK) setFixedLengths();
    else if (type !== DYNAMIC_BLOCK || !readCodeLengths()) return UNKNOWN;
    while (true) {
      const symbol = type !== STORED_BLOCK ? readSymbol() : storedBytes-- > 0 ? i32(takeBits(8)) : END_OF_BLOCK;
      if (u32(symbol) > u32(END_OF_BLOCK) || position > bitCount || shift === idBits) return UNKNOWN;
      if (symbol === END_OF_BLOCK) break;
      id |= (symbol & 0x7f) << shift;
      // No packet has a negative id, and it must not pass for UNKNOWN.
      if (symbol < 0x80) return id < 0 ? i32.MAX_VALUE : id;
      shift += 7;
    }
  }
  return UNKNOWN;
}
