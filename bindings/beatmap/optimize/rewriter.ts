// Changes parts of a JSON text as its author saved it. Copying code units, never encoding, keeps every other byte.
import { encodingOf, textOf } from '../files/text.js';

export type Saved = string | Uint8Array;

export interface Rewriter {
  /** Without its byte-order mark. Offsets count in this. */
  readonly text: string;
  /**
   * Calls come in the order of the text. Both offsets are those of ASCII characters or of the end, and `replacement`
   * is ASCII and no longer than what it replaces.
   */
  replace(start: number, end: number, replacement: string): void;
  finish(): string | Uint8Array<ArrayBuffer>;
}

const FIRST_BEYOND_ASCII = 0x80;
/** Each piece takes more memory than its few characters. */
const PIECES_PER_JOIN = 4096;

export const rewriterOf = (input: Saved) => (typeof input === 'string' ? stringRewriter(input) : byteRewriter(input));

function stringRewriter(input: string): Rewriter {
  const text = textOf(input);
  const joined = [input.slice(0, input.length - text.length)];
  const pieces: string[] = [];
  let done = 0;
  return {
    text,
    replace(start, end, replacement) {
      if (pieces.push(text.slice(done, start), replacement) >= PIECES_PER_JOIN) joined.push(pieces.splice(0).join(''));
      done = end;
    },
    finish: () => [...joined, ...pieces, text.slice(done)].join(''),
  };
}

function byteRewriter(input: Uint8Array): Rewriter {
  const text = textOf(input);
  const encoding = encodingOf(input);
  const unitBytes = encoding === 'utf-8' ? 1 : 2;
  const lowByte = encoding === 'utf-16be' ? 1 : 0;
  const output = new Uint8Array(input.length);
  let [offset, read, written] = [0, 0, 0];

  /**
   * Moves on to an offset of the text. Decoding keeps each ASCII character and makes no new one, even from malformed
   * bytes, so counting those finds the place in the bytes.
   */
  function advance(to: number, isCopying: boolean): void {
    let asciiLeft = 0;
    for (; offset < to; offset++) if (text.charCodeAt(offset) < FIRST_BEYOND_ASCII) asciiLeft++;
    for (; read < input.length; read += unitBytes) {
      const isAscii =
        input[read + lowByte] < FIRST_BEYOND_ASCII && (unitBytes === 1 || input[read + 1 - lowByte] === 0);
      if (isAscii && asciiLeft-- === 0) return;
      if (isCopying) for (let i = 0; i < unitBytes; i++) output[written++] = input[read + i];
    }
  }

  return {
    text,
    replace(start, end, replacement) {
      advance(start, true);
      advance(end, false);
      for (let i = 0; i < replacement.length; i++, written += unitBytes) {
        output[written + lowByte] = replacement.charCodeAt(i);
      }
    },
    finish() {
      const rest = input.subarray(read);
      output.set(rest, written);
      return output.slice(0, written + rest.length);
    },
  };
}
