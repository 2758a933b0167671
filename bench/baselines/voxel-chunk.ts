// The work of refreshChunk in plain JavaScript: check a chunk, copy it into a slot, and build all its mips.
import type { GridStaticMeta } from 'kinevox/voxel';
import { buildOccupancyMips } from './voxel-bitmaps.js';

export interface Slot {
  occupancy: Int32Array;
  offsets: Int32Array;
  colors: Int32Array;
}

export interface SignedChunk {
  solid: Int32Array;
  textured: Int32Array;
  colors: Int32Array;
}

const RECIPROCAL_SHIFT = 14;
const RECIPROCALS = Int32Array.from({ length: 9 }, (_, count) => Math.ceil(2 ** RECIPROCAL_SHIFT / count));
const EVEN_BYTES = 0x00ff00ff;

function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** One pass checks the chunk and gives the offsets of mip 0. */
function checkAndCount({ solid, textured, colors }: SignedChunk, offsets: Int32Array): void {
  let total = 0;
  let strays = 0;
  for (let column = 0, at = 0; at < textured.length; column++) {
    offsets[column] = total;
    for (const end = at + 8; at < end; at++) {
      const word = textured[at];
      if (word === 0) continue;
      strays |= word & ~solid[at];
      total += countBits(word);
    }
  }
  offsets[textured.length / 8] = total;
  if (strays !== 0 || total !== colors.length) throw new Error('The chunk is inconsistent');
}

/** Writes the colours and the offsets of the mip after `mip`, in one pass over its textured bits. */
function blendMip({ occupancy, offsets, colors }: Slot, meta: GridStaticMeta, mip: number): void {
  const side = meta.vsid >> mip;
  const size = Math.max(8 >> mip, 1);
  const parentSize = Math.max(size >> 1, 1);
  const children = meta.mipOccRel[mip];
  const childOffsets = meta.mipCoffRel[mip];
  let parent = meta.mipOccRel[mip + 1];
  let parentOffset = meta.mipCoffRel[mip + 1];
  let out = offsets[parentOffset - 1];
  for (let y = 0; y < side; y += 2) {
    for (let child = y * side; child < (y + 1) * side; child += 2) {
      offsets[parentOffset++] = out;
      let stream0 = offsets[childOffsets + child];
      let stream1 = offsets[childOffsets + child + 1];
      let stream2 = offsets[childOffsets + child + side];
      let stream3 = offsets[childOffsets + child + side + 1];
      for (let word = 0; word < parentSize; word++) {
        for (let bits = occupancy[parent++]; bits !== 0; bits &= bits - 1) {
          const z = 2 * (31 - Math.clz32(bits & -bits));
          const upper = children + child * size + 2 * word + (z >> 5);
          const lower = upper + side * size;
          const pair0 = (occupancy[upper] >>> z) & 3;
          const pair1 = (occupancy[upper + size] >>> z) & 3;
          const pair2 = (occupancy[lower] >>> z) & 3;
          const pair3 = (occupancy[lower + size] >>> z) & 3;
          // Masks in place of branches: a child column gives its next colour if any bit is set, and one more if both.
          const any0 = (0 - pair0) >> 31;
          const any1 = (0 - pair1) >> 31;
          const any2 = (0 - pair2) >> 31;
          const any3 = (0 - pair3) >> 31;
          const both0 = (2 - pair0) >> 31;
          const both1 = (2 - pair1) >> 31;
          const both2 = (2 - pair2) >> 31;
          const both3 = (2 - pair3) >> 31;
          const a = colors[stream0] & any0;
          const b = colors[stream0 + 1] & both0;
          const c = colors[stream1] & any1;
          const d = colors[stream1 + 1] & both1;
          const e = colors[stream2] & any2;
          const f = colors[stream2 + 1] & both2;
          const g = colors[stream3] & any3;
          const h = colors[stream3 + 1] & both3;
          stream0 -= any0 + both0;
          stream1 -= any1 + both1;
          stream2 -= any2 + both2;
          stream3 -= any3 + both3;
          const even = sumEvenBytes(a, b, c, d) + sumEvenBytes(e, f, g, h);
          const odd = sumEvenBytes(a >> 8, b >> 8, c >> 8, d >> 8) + sumEvenBytes(e >> 8, f >> 8, g >> 8, h >> 8);
          const reciprocal = RECIPROCALS[(0 - any0 - both0 - any1 - both1 - any2 - both2 - any3 - both3) | 0];
          colors[out++] = divideHalves(even, reciprocal) | (divideHalves(odd, reciprocal) << 8);
        }
      }
    }
  }
  offsets[parentOffset] = out;
}

function sumEvenBytes(a: number, b: number, c: number, d: number): number {
  return (a & EVEN_BYTES) + (b & EVEN_BYTES) + (c & EVEN_BYTES) + (d & EVEN_BYTES);
}

function divideHalves(sums: number, reciprocal: number): number {
  const high = Math.imul(sums >> 16, reciprocal) >> RECIPROCAL_SHIFT;
  return (Math.imul(sums & 0xffff, reciprocal) >> RECIPROCAL_SHIFT) | (high << 16);
}

/** `slot.colors` has room for the colours of all mips, and one more. */
export function buildChunk(chunk: SignedChunk, slot: Slot, meta: GridStaticMeta): void {
  checkAndCount(chunk, slot.offsets);
  slot.occupancy.set(chunk.textured);
  slot.occupancy.set(chunk.solid, chunk.textured.length);
  slot.colors.set(chunk.colors);
  buildOccupancyMips(slot.occupancy, meta);
  for (let mip = 0; mip + 1 < meta.mipCount; mip++) blendMip(slot, meta, mip);
}
