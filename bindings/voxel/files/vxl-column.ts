// A .vxl column is a chain of spans. A span is four bytes, then its colours:
//   length in words (0 in the last span), first and last z of its top colours, first z of the air above it.
// Colours past the top ones belong to the underside of the span's solid run, which ends at the next span's air.
import { CHUNK_HEIGHT, COLUMN_WORDS, UNTEXTURED_COLOR } from '../../../assembly/voxel/layout.js';
import { NEUTRAL } from './content.js';
import { fault } from './faults.js';

export const SPAN_BYTES = 4;

/** Decodes one column after another into the same arrays. */
export class VxlColumn {
  readonly solid = new Uint32Array(COLUMN_WORDS);
  readonly textured = new Uint32Array(COLUMN_WORDS);
  /** By z; meaningful where `textured` is set. */
  readonly colors = new Uint32Array(CHUNK_HEIGHT);
  solidCount = 0;
  /** The first and last solid z. Meaningful unless `solidCount` is 0. */
  top = 0;
  bottom = 0;

  constructor(
    readonly bytes: Uint8Array,
    readonly side: number,
    readonly depth: number,
  ) {}

  /** Decodes column number `index`, which starts at `offset`. Returns where the next column starts. */
  read(index: number, offset: number): number {
    const { bytes, depth } = this;
    for (let word = 0; word < COLUMN_WORDS; word++) this.solid[word] = this.textured[word] = 0;
    this.solidCount = 0;
    for (let at = offset, air = 0; ; ) {
      if (at + SPAN_BYTES > bytes.length) throw this.#cut(index, at);
      const words = bytes[at];
      const start = bytes[at + 1];
      const topColors = bytes[at + 2] - start + 1;
      const isLast = words === 0;
      // roxlap ends a column that has air down to the bottom with this marker.
      if (isLast && topColors < 0) return at + SPAN_BYTES;
      const next = at + SPAN_BYTES * (isLast ? 1 + topColors : words);
      if (next + (isLast ? 0 : SPAN_BYTES) > bytes.length) throw this.#cut(index, at);
      const end = isLast ? depth : bytes[next + 3];
      const underColors = isLast ? 0 : words - 1 - topColors;
      if (topColors < 0 || underColors < 0) throw this.#invalid(index, at, 'is too short for its colours');
      if (start < air) throw this.#invalid(index, at, 'starts inside the span above it');
      if (Math.max(end, start + topColors) > depth)
        throw this.#invalid(index, at, `passes the map's depth of ${depth}`);
      if (start + Math.max(topColors, underColors) > end)
        throw this.#invalid(index, at, 'has more colours than voxels');
      // The top of a run under open air is seen, so it cannot borrow a colour from above.
      if (start < end && (start > air || this.solidCount === 0)) this.#setColor(start, UNTEXTURED_COLOR);
      this.#fill(start, end);
      this.#readColors(at + SPAN_BYTES, start, topColors);
      this.#readColors(next - underColors * SPAN_BYTES, end - underColors, underColors);
      if (isLast) return next;
      at = next;
      air = end;
    }
  }

  #fill(start: number, end: number): void {
    if (start === end) return;
    if (this.solidCount === 0) this.top = start;
    this.bottom = end - 1;
    this.solidCount += end - start;
    for (let z = start; z < end; z = (z | 31) + 1) {
      this.solid[z >> 5] |= (-1 >>> (32 - Math.min(32, end - z))) << z;
    }
  }

  /** The fourth byte of a colour is a shade whose scale differs from map to map, so it is left out. */
  #readColors(offset: number, z: number, count: number): void {
    const { bytes } = this;
    for (let done = 0, at = offset; done < count; done++, at += SPAN_BYTES) {
      this.#setColor(z + done, NEUTRAL | (bytes[at + 2] << 16) | (bytes[at + 1] << 8) | bytes[at]);
    }
  }

  #setColor(z: number, word: number): void {
    this.textured[z >> 5] |= 1 << z;
    this.colors[z] = word;
  }

  #name(index: number): string {
    return `column ${index % this.side}, ${Math.floor(index / this.side)}`;
  }

  #cut(index: number, offset: number): Error {
    const cause = `the file ends inside ${this.#name(index)} of a ${this.side} x ${this.side} map`;
    return fault('truncated', cause, offset, { index });
  }

  #invalid(index: number, offset: number, cause: string): Error {
    return fault('invalid-span', `a span of ${this.#name(index)} ${cause}`, offset, { index });
  }
}
