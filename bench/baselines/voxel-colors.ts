// The colour of a voxel, read in JavaScript from the dense buffers of a scene of one grid.
import { readGridStaticMeta, type VoxelScene } from 'kinevox/voxel';

const UNTEXTURED_COLOR = 0x674028;

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Signed words stay small integers in V8. */
export const signed = (words: Uint32Array) => new Int32Array(words.buffer, words.byteOffset, words.length);

export function createColorReader({ buffers }: VoxelScene): (slot: number, x: number, y: number, z: number) => number {
  const { vsid, occWordsPerSlot, offsetsWordsPerSlot } = readGridStaticMeta(buffers.staticMeta, 0);
  const [occupancy, offsets, colors, colorBases] = [
    buffers.occupancy,
    buffers.colorOffsets,
    buffers.colors,
    buffers.chunkColorsBase,
  ].map(signed);
  const shift = 31 - Math.clz32(vsid);
  const mask = vsid - 1;
  return (slot, x, y, z) => {
    const column = (x & mask) + ((y & mask) << shift);
    const textured = slot * occWordsPerSlot + 8 * column;
    const last = textured + ((z & 255) >> 5);
    let count = countBits(occupancy[last] << ~z);
    for (let word = textured; word < last; word++) count += countBits(occupancy[word]);
    const first = offsets[slot * offsetsWordsPerSlot + column];
    if (first === offsets[slot * offsetsWordsPerSlot + column + 1]) return UNTEXTURED_COLOR;
    return colors[colorBases[slot] + first + count - +(count > 0)] & 0xffffff;
  };
}
