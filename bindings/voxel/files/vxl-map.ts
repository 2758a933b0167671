import { COLUMN_WORDS } from '../../../assembly/voxel/layout.js';
import type { Triple } from '../types.js';
import type { Content, PlacedChunk, VoxelBounds } from './content.js';
import { fault } from './faults.js';
import { startsWith, VOXLAP_MAGIC } from './sniff.js';
import { SPAN_BYTES, VxlColumn } from './vxl-column.js';

const VOXLAP_HEADER_BYTES = 108;
const VOXLAP_DEPTH = 256;
const ACE_OF_SPADES = { start: 0, side: 512, depth: 64 };
const MOST_DAMAGED_SHARE = 0.01;
const MAX_SIDE = 8192;
const MAX_FILE_BYTES = 2 ** 31;
/** In place of the offset of a column that has no solid voxel. */
const EMPTY = -1;

/** Without a header, only the spans tell the depth. A few that lie too deep are damage, which the reader then names. */
function guessDepth(bytes: Uint8Array): number {
  let [columns, deepColumns] = [0, 0];
  for (let at = 0; at + SPAN_BYTES <= bytes.length && columns < ACE_OF_SPADES.side ** 2; ) {
    const isLast = bytes[at] === 0;
    const lastColored = bytes[at + 2];
    if (isLast) columns++;
    if (isLast && lastColored >= ACE_OF_SPADES.depth && lastColored >= bytes[at + 1] - 1) deepColumns++;
    at += SPAN_BYTES * (isLast ? Math.max(1, 2 + lastColored - bytes[at + 1]) : bytes[at]);
  }
  return deepColumns > columns * MOST_DAMAGED_SHARE ? VOXLAP_DEPTH : ACE_OF_SPADES.depth;
}

function readLayout(bytes: Uint8Array): { start: number; side: number; depth: number } {
  if (bytes.length >= MAX_FILE_BYTES) throw fault('limit-exceeded', 'a map must be smaller than 2 GiB', 0);
  if (!startsWith(bytes, VOXLAP_MAGIC)) return { ...ACE_OF_SPADES, depth: guessDepth(bytes) };
  if (bytes.length < VOXLAP_HEADER_BYTES) throw fault('truncated', 'the file ends inside its header', bytes.length);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const [side, height] = [view.getUint32(4, true), view.getUint32(8, true)];
  const size = `${side} x ${height} columns`;
  if (side !== height || side === 0) throw fault('invalid-size', `a map must be a square, got ${size}`, 4);
  if (VOXLAP_HEADER_BYTES + side * side * SPAN_BYTES > bytes.length) {
    throw fault('truncated', `the file is too short for the ${size} that it declares`, bytes.length);
  }
  if (side > MAX_SIDE) throw fault('limit-exceeded', `a map may have ${MAX_SIDE} columns a side, got ${size}`, 4);
  return { start: VOXLAP_HEADER_BYTES, side, depth: VOXLAP_DEPTH };
}

/** A checked map. It stays in the file's form, which is compact, and is decoded again for each chunk. */
export class MapContent implements Content {
  readonly bounds: VoxelBounds | undefined;
  readonly #column: VxlColumn;
  readonly #offsets: Int32Array;
  #solidCount = 0;

  constructor(bytes: Uint8Array) {
    const { start, side, depth } = readLayout(bytes);
    const column = new VxlColumn(bytes, side, depth);
    const min: Triple = [side, side, depth];
    const max: Triple = [0, 0, 0];
    this.#offsets = new Int32Array(side * side);
    let offset = start;
    for (let y = 0, index = 0; y < side; y++) {
      for (let x = 0; x < side; x++, index++) {
        const next = column.read(index, offset);
        this.#offsets[index] = column.solidCount === 0 ? EMPTY : offset;
        offset = next;
        if (column.solidCount === 0) continue;
        this.#solidCount += column.solidCount;
        min[0] = Math.min(min[0], x);
        min[1] = Math.min(min[1], y);
        min[2] = Math.min(min[2], column.top);
        max[0] = Math.max(max[0], x);
        max[1] = y;
        max[2] = Math.max(max[2], column.bottom);
      }
    }
    if (offset < bytes.length) {
      const cause = `${bytes.length - offset} bytes follow the last column of a ${side} x ${side} map`;
      throw fault('invalid-size', cause, offset);
    }
    this.bounds = this.#solidCount === 0 ? undefined : { min, max };
    // A copy, so that the model does not change with the caller's bytes.
    this.#column = new VxlColumn(new Uint8Array(bytes), side, depth);
  }

  countVoxels(): number {
    return this.#solidCount;
  }

  countChunks(vsid: number): number {
    return this.#chunkIndices(vsid).length;
  }

  *chunks(vsid: number): Generator<PlacedChunk> {
    const column = this.#column;
    const solid = new Uint32Array(vsid * vsid * COLUMN_WORDS);
    const textured = new Uint32Array(solid.length);
    const colors = new Uint32Array(vsid * vsid * column.depth);
    for (const index of this.#chunkIndices(vsid)) {
      let count = 0;
      solid.fill(0);
      textured.fill(0);
      this.#forEachColumn(index, vsid, (inMap, inChunk) => {
        column.read(inMap, this.#offsets[inMap]);
        for (let word = 0; word < COLUMN_WORDS; word++) {
          solid[inChunk * COLUMN_WORDS + word] = column.solid[word];
          textured[inChunk * COLUMN_WORDS + word] = column.textured[word];
          for (let bits = column.textured[word] | 0; bits !== 0; bits &= bits - 1) {
            colors[count++] = column.colors[word * 32 + 31 - Math.clz32(bits & -bits)];
          }
        }
      });
      yield { index, chunk: { solid, textured, colors: colors.subarray(0, count) } };
    }
  }

  split(): Content[] {
    return this.bounds ? [this] : [];
  }

  #chunkIndices(vsid: number): Triple[] {
    const across = Math.ceil(this.#column.side / vsid);
    const all = Array.from({ length: across * across }, (_, at): Triple => [at % across, Math.floor(at / across), 0]);
    return all.filter((index) => this.#forEachColumn(index, vsid) > 0);
  }

  /** Visits the columns of a chunk that hold a voxel, by their numbers in the map and in the chunk, and counts them. */
  #forEachColumn([cx, cy]: Triple, vsid: number, visit?: (inMap: number, inChunk: number) => void): number {
    const { side } = this.#column;
    let count = 0;
    for (let y = 0; y < Math.min(vsid, side - cy * vsid); y++) {
      for (let x = 0; x < Math.min(vsid, side - cx * vsid); x++) {
        const inMap = cx * vsid + x + (cy * vsid + y) * side;
        if (this.#offsets[inMap] === EMPTY) continue;
        visit?.(inMap, x + y * vsid);
        count++;
      }
    }
    return count;
  }
}
