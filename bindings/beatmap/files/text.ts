import { KinevoxError } from '../../core/errors.js';

/** Just under the longest string that V8 can hold. */
export const MAX_TEXT_LENGTH = 530_000_000;
/** Node's UTF-16 decoder refuses 256 MiB and more in one call. */
const UTF16_CHUNK_BYTES = 2 ** 24;

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** JSON starts with an ASCII character, so a zero byte gives UTF-16 away even without a byte-order mark. */
export function detectEncoding(bytes: Uint8Array): Encoding {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return 'utf-16be';
  return 'utf-8';
}

/** Refuses a text of `byteLength` bytes that no string could hold. */
export function expectTextSize(byteLength: number, encoding: Encoding = 'utf-8'): void {
  const limit = encoding === 'utf-8' ? MAX_TEXT_LENGTH : 2 * MAX_TEXT_LENGTH;
  if (byteLength > limit) {
    throw new KinevoxError('file-too-large', `The text has ${byteLength} bytes; the limit is ${limit}`);
  }
}

/** UTF-8 or UTF-16 as text, without its byte-order mark. Malformed bytes become U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = detectEncoding(bytes);
  expectTextSize(bytes.length, encoding);
  // Browsers do not decode shared memory.
  const isShared = Object.prototype.toString.call(bytes.buffer) === '[object SharedArrayBuffer]';
  const source = isShared ? new Uint8Array(bytes) : bytes;
  const decoder = new TextDecoder(encoding);
  if (encoding === 'utf-8') return decoder.decode(source);
  let text = '';
  for (let start = 0; start < source.length; start += UTF16_CHUNK_BYTES) {
    text += decoder.decode(source.subarray(start, start + UTF16_CHUNK_BYTES), { stream: true });
  }
  return text + decoder.decode();
}
