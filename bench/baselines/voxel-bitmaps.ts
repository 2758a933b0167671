// Occupancy mips and the slot pyramid in plain JavaScript. Int32Array keeps every word a small integer for V8.
import type { GridStaticMeta } from 'kinevox/voxel';

/** ORs each pair of bits, and packs the 16 results. */
function halveWord(word: number): number {
  let bits = (word | (word >>> 1)) & 0x55555555;
  bits = (bits | (bits >>> 1)) & 0x33333333;
  bits = (bits | (bits >>> 2)) & 0x0f0f0f0f;
  bits = (bits | (bits >>> 4)) & 0x00ff00ff;
  return (bits | (bits >>> 8)) & 0xffff;
}

/** Halves `down` rows of `across` columns of `size` words, where `size` is even. */
function halveTall(
  words: Int32Array,
  source: number,
  target: number,
  size: number,
  across: number,
  down: number,
): void {
  const row = across * size;
  let out = target;
  for (let start = source; start < source + down * row; start += 2 * row) {
    for (let column = start; column < start + row; column += 2 * size) {
      for (let at = column; at < column + size; at += 2) {
        const below = at + row;
        const low = words[at] | words[at + size] | words[below] | words[below + size];
        const high = words[at + 1] | words[at + size + 1] | words[below + 1] | words[below + size + 1];
        // Most words of terrain are all air or all solid.
        if (low === high && (low === 0 || low === -1)) words[out++] = low;
        else words[out++] = halveWord(low) | (halveWord(high) << 16);
      }
    }
  }
}

function halveShort(words: Int32Array, source: number, target: number, side: number): void {
  let out = target;
  for (let start = source; start < source + side * side; start += 2 * side) {
    for (let at = start; at < start + side; at += 2) {
      words[out++] = halveWord(words[at] | words[at + 1] | words[at + side] | words[at + side + 1]);
    }
  }
}

export function buildOccupancyMips(occupancy: Int32Array, { vsid, mipCount, mipOccRel }: GridStaticMeta): void {
  for (let mip = 0; mip + 1 < mipCount; mip++) {
    const side = vsid >> mip;
    const size = Math.max(8 >> mip, 1);
    for (let bitmap = 0; bitmap < 2; bitmap++) {
      const source = mipOccRel[mip] + bitmap * side * side * size;
      const target = mipOccRel[mip + 1] + bitmap * ((side * side) >> 2) * Math.max(size >> 1, 1);
      if (size > 1) halveTall(occupancy, source, target, size, side, side);
      else halveShort(occupancy, source, target, side);
    }
  }
}

/** The pyramid of a 64 x 64 x 16 pool, with a loop of its own for the row length of each level. */
export function buildPyramid(bits: Int32Array, [first, second, third, fourth]: number[]): void {
  halveTall(bits, 0, first, 2, 64, 16);
  for (let out = second, slab = first; slab < second; slab += 64) {
    for (let at = slab; at < slab + 32; at += 4) {
      const low = bits[at] | bits[at + 1] | bits[at + 32] | bits[at + 33];
      bits[out++] = halveWord(low) | (halveWord(bits[at + 2] | bits[at + 3] | bits[at + 34] | bits[at + 35]) << 16);
    }
  }
  const rowPair = (at: number) => {
    const rows = bits[at] | bits[at + 8];
    return (rows | (rows >>> 16)) & 0xffff;
  };
  for (let out = third, slab = second; slab < third; slab += 16) {
    for (let at = slab; at < slab + 8; at += 4) {
      const low = halveWord(rowPair(at) | (rowPair(at + 1) << 16));
      bits[out++] = low | (halveWord(rowPair(at + 2) | (rowPair(at + 3) << 16)) << 16);
    }
  }
  const fourRows = (at: number) => {
    const rows = bits[at] | bits[at + 2];
    return ((rows | (rows >>> 8)) & 0xff) | (((rows >>> 8) | (rows >>> 16)) & 0xff00);
  };
  bits[fourth] = halveWord(fourRows(third) | (fourRows(third + 1) << 16));
}

/** Fills `solid` and `colors` from a word per voxel, and returns the number of colours. */
export function packVoxels(dense: Int32Array, solid: Int32Array, colors: Int32Array): number {
  let count = 0;
  for (let word = 0, at = 0; word < solid.length; word++) {
    let bits = 0;
    for (let bit = 1; bit !== 0; bit <<= 1) {
      const color = dense[at++];
      if (color === 0) continue;
      bits |= bit;
      colors[count++] = color;
    }
    solid[word] = bits;
  }
  return count;
}
