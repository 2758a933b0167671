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
const MAX_REPEAT = 138;

/** A dynamic block sends its code lengths in a code of its own, with these symbols in this order. */
const HEADER_SYMBOLS = 19;
const HEADER_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);
const MAX_HEADER_CODE_BITS = 7;
const HEADER_LENGTHS = memory.data(24, 8);
/** By the next 7 bits: symbol * 8 + length, or 0. */
const HEADER_TABLE = memory.data(1 << MAX_HEADER_CODE_BITS, 8);

const CODE_LENGTHS = memory.data(MAX_SYMBOLS + MAX_REPEAT, 16);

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

function readHeaderCode(sent: u32): void {
  for (let i: u32 = 0; i < u32(HEADER_SYMBOLS); i++) {
    store<u8>(HEADER_LENGTHS + load<u8>(HEADER_ORDER + i), i < sent ? takeBits(3) : 0);
  }
  memory.fill(HEADER_TABLE, 0, 1 << MAX_HEADER_CODE_BITS);
  // Codes are sent top bit first, so this counts with its bits reversed.
  let code = 0;
  for (let length = 1; length <= MAX_HEADER_CODE_BITS; length++) {
    for (let symbol = 0; symbol < HEADER_SYMBOLS; symbol++) {
      if (i32(load<u8>(HEADER_LENGTHS + symbol)) !== length) continue;
      for (let i = code; i < 1 << MAX_HEADER_CODE_BITS; i += 1 << length) {
        store<u8>(HEADER_TABLE + i, 8 * symbol + length);
      }
      let bit = 1 << (length - 1);
      for (; code & bit; bit >>= 1) code ^= bit;
      code |= bit;
    }
  }
}

/** Reads a dynamic block's header into CODE_LENGTHS. The distance codes are only passed over. */
function readCodeLengths(): bool {
  const symbols: u32 = 257 + takeBits(5);
  const total = symbols + 1 + takeBits(5);
  readHeaderCode(4 + takeBits(4));
  let at = position;
  let previous: u32 = 0;
  for (let i: u32 = 0; i < total; ) {
    const bits = bitsAt(at);
    const entry = u32(load<u8>(HEADER_TABLE + (bits & 127)));
    if (entry === 0 || at > bitCount) return false;
    const symbol = entry >> 3;
    at += entry & 7;
    if (symbol < 16) {
      previous = symbol;
      store<u8>(CODE_LENGTHS + i++, symbol);
      continue;
    }
    const extraBits: u32 = symbol === 18 ? 7 : symbol - 14;
    const repeat: u32 = (symbol === 18 ? 11 : 3) + ((bits >> (entry & 7)) & ((1 << extraBits) - 1));
    at += extraBits;
    if (symbol !== 16) previous = 0;
    if (i + repeat > total) return false;
    for (const end = i + repeat; i < end; i++) store<u8>(CODE_LENGTHS + i, previous);
  }
  memory.fill(CODE_LENGTHS + symbols, 0, MAX_SYMBOLS - symbols);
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

/** Among 16 symbols from `first` on, a bit for each whose code has `length` bits. */
// @inline
function symbolsOfLength(first: i32, length: i32): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load(CODE_LENGTHS + first), i8x16.splat(i8(length))));
}

/** The codes of one length are consecutive numbers, in the order of their symbols. So no table is needed. */
function readSymbol(): i32 {
  let rank = 0;
  for (let length = 1; length <= MAX_CODE_BITS; length++) {
    rank = 2 * rank + takeBits(1);
    for (let first = 0; first < MAX_SYMBOLS; first += 16) {
      let symbols = symbolsOfLength(first, length);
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
