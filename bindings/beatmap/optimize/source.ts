// A JSON text as its author saved it. Cutting code units, never decoding and encoding, keeps every other byte.
import { detectEncoding } from '../files/text.js';

export type Range = readonly [start: number, end: number];

export interface Source {
  /** Every mark of JSON is one code unit in each encoding, and no part of another character looks like one. */
  unitAt(index: number): number;
  text(start: number, end: number): string;
  /** A copy without `cuts`, which are in order and apart. */
  without(cuts: readonly Range[]): string | Uint8Array<ArrayBuffer>;
}

/** The ranges between the cuts. */
function remainder(cuts: readonly Range[], length: number): Range[] {
  return [...cuts, [length, length]].map(([start], index) => [cuts[index - 1]?.[1] ?? 0, start]);
}

export function sourceOf(input: string | Uint8Array): Source {
  if (typeof input === 'string') {
    const text = (start: number, end: number) => input.slice(start, end);
    const without = (cuts: readonly Range[]) =>
      remainder(cuts, input.length)
        .map((range) => text(...range))
        .join('');
    return { unitAt: (index) => input.charCodeAt(index), text, without };
  }

  const encoding = detectEncoding(input);
  const unitBytes = encoding === 'utf-8' ? 1 : 2;
  const decoder = new TextDecoder(encoding);
  const view = new DataView(input.buffer, input.byteOffset, input.length);
  const isLittleEndian = encoding === 'utf-16le';
  const bytesOf = (start: number, end: number) => input.subarray(start * unitBytes, end * unitBytes);
  return {
    unitAt: unitBytes === 1 ? (index) => input[index] : (index) => view.getUint16(2 * index, isLittleEndian),
    // Browsers do not decode shared memory.
    text: (start, end) => decoder.decode(new Uint8Array(bytesOf(start, end))),
    without(cuts) {
      const output = new Uint8Array(
        cuts.reduce((size, [start, end]) => size - (end - start) * unitBytes, input.length),
      );
      let filled = 0;
      for (const range of remainder(cuts, input.length / unitBytes)) {
        const piece = bytesOf(...range);
        output.set(piece, filled);
        filled += piece.length;
      }
      return output;
    },
  };
}
