import * as layout from '../../../assembly/voxel/files/layout.js';
import { COLUMN_WORDS } from '../../../assembly/voxel/layout.js';
import { collectOutput } from '../../core/staging.js';
import type { Triple } from '../types.js';
import { type Content, type PlacedChunk, unite, type VoxelBounds } from './content.js';
import { fault } from './faults.js';
import { readMapSize } from './vxl-header.js';
import { StripReader } from './vxl-strips.js';

/** A checked map. It stays in the file's form, which is compact, and is decoded again for each chunk. */
export class MapContent implements Content {
  readonly bounds: VoxelBounds | undefined;
  readonly #reader: StripReader;
  /** As STRIP_STARTS, for the whole map, and then the end of the file. */
  readonly #starts: Int32Array;
  #solidCount = 0;

  constructor(bytes: Uint8Array) {
    const { start, side, depth } = readMapSize(bytes);
    const reader = new StripReader(bytes, side, depth);
    this.#starts = new Int32Array(side * side + 1);
    let offset = start;
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x += layout.STRIP_COLUMNS) {
        const columns = Math.min(layout.STRIP_COLUMNS, side - x);
        const heap = reader.measure(x + y * side, columns, offset);
        const cell = (address: number) => heap.i32[address / 4];
        collectOutput(heap, this.#starts, x + y * side, columns, layout.STRIP_STARTS);
        offset = cell(layout.CELL_OFFSET);
        if (cell(layout.CELL_VOXELS) === 0) continue;
        this.#solidCount += cell(layout.CELL_VOXELS);
        this.bounds = unite(this.bounds, {
          min: [x + cell(layout.CELL_LEFT), y, cell(layout.CELL_TOP)],
          max: [x + cell(layout.CELL_RIGHT), y, cell(layout.CELL_BOTTOM)],
        });
      }
    }
    if (offset < bytes.length) {
      const cause = `${bytes.length - offset} bytes follow the last column of a ${side} x ${side} map`;
      throw fault('invalid-size', cause, offset);
    }
    this.#starts[side * side] = offset;
    // A copy, so that the model does not change with the caller's bytes.
    this.#reader = new StripReader(new Uint8Array(bytes), side, depth);
  }

  countVoxels(): number {
    return this.#solidCount;
  }

  countChunks(vsid: number): number {
    return this.#chunkIndices(vsid).length;
  }

  *chunks(vsid: number): Generator<PlacedChunk> {
    const { side, depth } = this.#reader;
    const solid = new Uint32Array(vsid * vsid * COLUMN_WORDS);
    const textured = new Uint32Array(solid.length);
    const colors = new Uint32Array(vsid * vsid * depth);
    for (const index of this.#chunkIndices(vsid)) {
      const { corner, width, rows } = this.#areaOf(index, vsid);
      let count = 0;
      solid.fill(0);
      textured.fill(0);
      for (let y = 0; y < rows; y++) {
        for (let x = 0; x < width; x += layout.STRIP_COLUMNS) {
          const first = corner + x + y * side;
          const columns = Math.min(layout.STRIP_COLUMNS, width - x);
          const heap = this.#reader.decode(first, columns, this.#startOf(first), this.#startOf(first + columns));
          const word = (x + y * vsid) * COLUMN_WORDS;
          const added = heap.i32[layout.CELL_COLORS / 4];
          collectOutput(heap, solid, word, columns * COLUMN_WORDS, layout.STRIP_SOLID);
          collectOutput(heap, textured, word, columns * COLUMN_WORDS, layout.STRIP_TEXTURED);
          collectOutput(heap, colors, count, added, layout.STRIP_COLORS);
          count += added;
        }
      }
      yield { index, chunk: { solid, textured, colors: colors.subarray(0, count) } };
    }
  }

  split(): Content[] {
    return this.bounds ? [this] : [];
  }

  #startOf(column: number): number {
    const start = this.#starts[column];
    return start < 0 ? ~start : start;
  }

  /** The part of a chunk that lies in the map. `corner` is the number of its first column. */
  #areaOf([cx, cy]: Triple, vsid: number): { corner: number; width: number; rows: number } {
    const { side } = this.#reader;
    const [x, y] = [cx * vsid, cy * vsid];
    return { corner: x + y * side, width: Math.min(vsid, side - x), rows: Math.min(vsid, side - y) };
  }

  #chunkIndices(vsid: number): Triple[] {
    const across = Math.ceil(this.#reader.side / vsid);
    const all = Array.from({ length: across * across }, (_, at): Triple => [at % across, Math.floor(at / across), 0]);
    return all.filter((index) => this.#hasVoxel(index, vsid));
  }

  #hasVoxel(index: Triple, vsid: number): boolean {
    const { corner, width, rows } = this.#areaOf(index, vsid);
    for (let y = 0; y < rows; y++) {
      const first = corner + y * this.#reader.side;
      for (let column = first; column < first + width; column++) if (this.#starts[column] >= 0) return true;
    }
    return false;
  }
}
