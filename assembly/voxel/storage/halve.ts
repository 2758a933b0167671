// Halves a bitmap along three axes: each bit of the result is the OR of 2 x 2 x 2 bits.
// The bitmap is `down` rows of `across` columns, and a column is a run of bits.

// Loaded once per call: V8 would rebuild a vector constant at every use.
const PACKING = memory.data<u16>([0xaaaa, 3, 0xcccc, 5, 0xf0f0, 17]);

/**
 * ORs each pair of bits in a 16-bit lane, and packs the eight results into the lane's low byte.
 * A product with 3, 5 or 17 is `x | x << 1`, `2` or `4`, since no two set bits meet.
 *
 *   h.g.f.e.d.c.b.a.  ->  hg..fe..dc..ba..  ->  hgfe....dcba....  ->  ........hgfedcba
 */
// @inline
function packPairs(bits: v128, odd: v128, three: v128, twos: v128, five: v128, fours: v128, seventeen: v128): v128 {
  const singles = v128.and(v128.or(bits, i16x8.add(bits, bits)), odd);
  const doubles = v128.and(i16x8.mul(singles, three), twos);
  const nibbles = v128.and(i16x8.mul(doubles, five), fours);
  return i16x8.shr_u(i16x8.mul(nibbles, seventeen), 8);
}

/** [c0 c1] and [c2 c3] give [c0|c1, c2|c3], for columns of 64 bits. */
// @inline
function mergeHalves(first: v128, second: v128): v128 {
  return v128.or(i64x2.shuffle(first, second, 0, 2), i64x2.shuffle(first, second, 1, 3));
}

/** Inlined once for each column size, so that the choice of loads is made when compiling. */
// @inline
function halveRows(source: usize, target: usize, columnBytes: u32, across: u32, down: u32): void {
  const odd = v128.load16_splat(PACKING, 0);
  const three = v128.load16_splat(PACKING, 2);
  const twos = v128.load16_splat(PACKING, 4);
  const five = v128.load16_splat(PACKING, 6);
  const fours = v128.load16_splat(PACKING, 8);
  const seventeen = v128.load16_splat(PACKING, 10);
  const rowBytes = across * columnBytes;
  const end = source + down * rowBytes;
  let out = target;
  for (let row = source; row < end; row += 2 * rowBytes) {
    const rowEnd = row + rowBytes;
    for (let upper = row; upper < rowEnd; upper += 64, out += 16) {
      const lower = upper + rowBytes;
      const a = v128.or(v128.load(upper, 0), v128.load(lower, 0));
      const b = v128.or(v128.load(upper, 16), v128.load(lower, 16));
      const c = v128.or(v128.load(upper, 32), v128.load(lower, 32));
      const d = v128.or(v128.load(upper, 48), v128.load(lower, 48));
      // Columns of 32 bytes are ab and cd; of 16 bytes, one vector each; of 8 bytes, two to a vector.
      const low = columnBytes === 32 ? v128.or(a, c) : columnBytes === 16 ? v128.or(a, b) : mergeHalves(a, b);
      const high = columnBytes === 32 ? v128.or(b, d) : columnBytes === 16 ? v128.or(c, d) : mergeHalves(c, d);
      const packedLow = packPairs(low, odd, three, twos, five, fours, seventeen);
      const packedHigh = packPairs(high, odd, three, twos, five, fours, seventeen);
      v128.store(out, i8x16.narrow_i16x8_u(packedLow, packedHigh));
    }
  }
}

/** Halves the bitmap with vectors and returns true, or returns false if its shape does not suit them. */
export function halveWide(source: usize, target: usize, columnBytes: u32, across: u32, down: u32): bool {
  if (across * columnBytes < 64 || down < 2) return false;
  if (columnBytes === 32) halveRows(source, target, 32, across, down);
  else if (columnBytes === 16) halveRows(source, target, 16, across, down);
  else if (columnBytes === 8) halveRows(source, target, 8, across, down);
  else return false;
  return true;
}

/** 64-bit masks, as pairs of words, that keep the even groups of 1, 2, 4, 8, 16 and 32 bits. */
const EVEN_GROUPS = memory.data<u32>(
  [
    0x55555555, 0x55555555, 0x33333333, 0x33333333, 0x0f0f0f0f, 0x0f0f0f0f, 0x00ff00ff, 0x00ff00ff, 0x0000ffff,
    0x0000ffff, 0xffffffff, 0,
  ],
  8,
);

/** ORs each even group of `1 << groupShift` bits with the next one, and closes the gaps. */
// @inline
export function foldGroups(bits: u64, groupShift: u32): u32 {
  let folded = (bits | (bits >> (1 << groupShift))) & load<u64>(EVEN_GROUPS + 8 * groupShift);
  if (groupShift < 1) folded = (folded | (folded >> 1)) & load<u64>(EVEN_GROUPS, 8);
  if (groupShift < 2) folded = (folded | (folded >> 2)) & load<u64>(EVEN_GROUPS, 16);
  if (groupShift < 3) folded = (folded | (folded >> 4)) & load<u64>(EVEN_GROUPS, 24);
  if (groupShift < 4) folded = (folded | (folded >> 8)) & load<u64>(EVEN_GROUPS, 32);
  if (groupShift < 5) folded |= folded >> 16;
  return <u32>folded;
}

/** Writes one column of the result, from the two columns at `upper` and the two a row further on. */
// @inline
export function halveColumn(upper: usize, rowBytes: u32, columnBytes: u32, target: usize): void {
  const lower = upper + rowBytes;
  if (columnBytes === 4) {
    const pair = load<u64>(upper) | load<u64>(lower);
    store<u32>(target, foldGroups(<u32>(pair | (pair >> 32)), 0));
    return;
  }
  for (let at: u32 = 0; at < columnBytes; at += 8) {
    const left = load<u64>(upper + at) | load<u64>(lower + at);
    const right = load<u64>(upper + columnBytes + at) | load<u64>(lower + columnBytes + at);
    store<u32>(target + (at >> 1), foldGroups(left | right, 0));
  }
}
