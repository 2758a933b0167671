// The first byte that a zlib stream inflates to, from its first block's header alone, as the kernel finds it.
const HEADER_ORDER = Uint8Array.of(16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15);
const headerLengths = new Uint8Array(19);
/** By the next 7 bits: symbol * 8 + length. */
const headerTable = new Uint8Array(128);
const lengths = new Uint8Array(512);
const counts = new Uint16Array(16);

const bitsAt = (view: DataView, bit: number) => view.getUint32(bit >> 3, true) >>> (bit & 7);

function buildHeaderTable(): void {
  for (let length = 1, code = 0; length <= 7; length++) {
    for (let symbol = 0; symbol < 19; symbol++) {
      if (headerLengths[symbol] !== length) continue;
      for (let i = code; i < 128; i += 1 << length) headerTable[i] = 8 * symbol + length;
      let bit = 1 << (length - 1);
      for (; code & bit; bit >>= 1) code ^= bit;
      code |= bit;
    }
  }
}

/** Returns the position after the header. */
function readDynamicHeader(view: DataView, start: number): number {
  const sizes = bitsAt(view, start);
  const symbols = 257 + (sizes & 31);
  const total = symbols + 1 + ((sizes >> 5) & 31);
  const sent = 4 + ((sizes >> 10) & 15);
  for (let i = 0; i < 19; i++) headerLengths[HEADER_ORDER[i]] = i < sent ? bitsAt(view, start + 14 + 3 * i) & 7 : 0;
  buildHeaderTable();
  let bit = start + 14 + 3 * sent;
  for (let i = 0, length = 0; i < total; ) {
    const bits = bitsAt(view, bit);
    const entry = headerTable[bits & 127];
    const symbol = entry >> 3;
    const extraBits = symbol < 16 ? 0 : symbol === 18 ? 7 : symbol - 14;
    const repeat = (symbol < 16 ? 1 : symbol === 18 ? 11 : 3) + ((bits >> (entry & 7)) & ((1 << extraBits) - 1));
    if (symbol !== 16) length = symbol < 16 ? symbol : 0;
    counts[length] += Math.max(0, Math.min(repeat, symbols - i));
    for (const end = i + repeat; i < end; i++) lengths[i] = length;
    bit += (entry & 7) + extraBits;
  }
  return bit;
}

export function firstByteOf(view: DataView, start: number): number {
  const type = (view.getUint8(start + 2) >> 1) & 3;
  if (type === 0) return view.getUint8(start + 7);
  let bit = 8 * start + 19;
  counts.fill(0);
  if (type === 2) bit = readDynamicHeader(view, bit);
  else {
    lengths.fill(8, 0, 288).fill(9, 144, 256).fill(7, 256, 280);
    counts.set([24, 152, 112], 7);
  }
  let bits = bitsAt(view, bit);
  for (let length = 1, rank = 0; length < 16; rank -= counts[length++], bits >>= 1) {
    rank = 2 * rank + (bits & 1);
    for (let symbol = 0; rank < counts[length]; symbol++) if (lengths[symbol] === length && rank-- === 0) return symbol;
  }
  throw new Error('A broken zlib stream');
}
