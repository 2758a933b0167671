import * as layout from '../../../assembly/voxel/layout.js';
import { expectArray, expectInteger, expectObject, mustBe, outTooSmall } from '../../core/arguments.js';
import { expectLength } from '../geometry/arguments.js';
import type { GridStaticMeta } from '../types.js';

/** The size of a `GridStaticMeta` in a buffer, and its stride in an array. */
export const GRID_STATIC_META_BYTES = 176;

type Field = [name: keyof GridStaticMeta, word: number, arrayLength?: number, signed?: boolean];

const fields = (): Field[] => [
  ['occupancyOffset', layout.META_OCCUPANCY_OFFSET],
  ['colorOffsetsOffset', layout.META_COLOR_OFFSETS_OFFSET],
  ['colorsOffset', layout.META_COLORS_OFFSET],
  ['chunkColorsBaseOffset', layout.META_CHUNK_COLORS_BASE_OFFSET],
  ['chunkOccupancyOffset', layout.META_CHUNK_OCCUPANCY_OFFSET],
  ['slotChunkIdxOffset', layout.META_SLOT_CHUNK_IDX_OFFSET],
  ['vsid', layout.META_VSID],
  ['totalSlots', layout.META_TOTAL_SLOTS],
  ['poolDims', layout.META_POOL_DIMS, 3],
  ['occWordsPerSlot', layout.META_OCC_WORDS_PER_SLOT],
  ['offsetsWordsPerSlot', layout.META_OFFSETS_WORDS_PER_SLOT],
  ['mipCount', layout.META_MIP_COUNT],
  ['mipOccRel', layout.META_MIP_OCC_REL, layout.MAX_MIPS],
  ['mipCoffRel', layout.META_MIP_COFF_REL, layout.MAX_MIPS],
  ['aabbMin', layout.META_AABB_MIN, 3, true],
  ['aabbMax', layout.META_AABB_MAX, 3, true],
  ['chunkOccMipOff', layout.META_CHUNK_OCC_MIP_OFF, layout.MAX_PYRAMID_LEVELS],
  ['chunkOccLevels', layout.META_CHUNK_OCC_LEVELS],
];

/**
 * Reads entry `index` of an array of `GridStaticMeta`, such as `scene.buffers.staticMeta`.
 *
 * @throws RangeError if `buffer` does not hold that entry.
 * @example
 * const { vsid, aabbMin } = readGridStaticMeta(scene.buffers.staticMeta, 1);
 */
export function readGridStaticMeta(buffer: Uint32Array | Uint8Array, index = 0): GridStaticMeta {
  expectArray('buffer', buffer, 'Uint32Array', 'Uint8Array');
  expectInteger('index', index, 0, layout.I32_MAX);
  const start = index * GRID_STATIC_META_BYTES;
  const end = start + GRID_STATIC_META_BYTES;
  if (buffer.byteLength < end) {
    throw new RangeError(mustBe('buffer.byteLength', `at least ${end} for entry ${index}`, buffer.byteLength));
  }
  const view = new DataView(buffer.buffer, buffer.byteOffset + start, GRID_STATIC_META_BYTES);
  const entries = fields().map(([name, word, length, signed]) => {
    const read = (at: number) => (signed ? view.getInt32(4 * at, true) : view.getUint32(4 * at, true));
    return [name, length === undefined ? read(word) : Array.from({ length }, (_, item) => read(word + item))];
  });
  return Object.fromEntries(entries);
}

/**
 * Writes a `GridStaticMeta` as 44 words, with zeros in the padding. Returns those words: the start of `out`, or a
 * new array.
 *
 * @throws TypeError or RangeError if a field is missing or does not fit 32 bits, or if `out` is too small.
 */
export function writeGridStaticMeta<Memory extends ArrayBufferLike = ArrayBuffer>(
  meta: Readonly<GridStaticMeta>,
  out?: Uint32Array<Memory>,
): Uint32Array<Memory> {
  expectObject('meta', meta);
  const words = new Uint32Array(layout.META_WORDS);
  for (const [name, word, length, signed] of fields()) {
    const write = (label: string, value: unknown, at: number) => {
      expectInteger(label, value, signed ? layout.I32_MIN : 0, signed ? layout.I32_MAX : 2 ** 32 - 1);
      words[at] = value;
    };
    const value = meta[name];
    if (length === undefined) {
      write(`meta.${name}`, value, word);
    } else {
      expectLength(`meta.${name}`, value, length);
      for (let item = 0; item < length; item++) write(`meta.${name}[${item}]`, value[item], word + item);
    }
  }
  if (out === undefined) return words as Uint32Array<Memory>;
  expectArray('out', out, 'Uint32Array');
  if (out.length < words.length) throw outTooSmall(out.length, words.length, { index: 0 });
  out.set(words);
  return out.subarray(0, words.length);
}
