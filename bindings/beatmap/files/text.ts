import { KinevoxError } from '../../core/errors.js';

/** Just under the longest string that V8 can hold. */
export const MAX_TEXT_LENGTH = 530_000_000;
/** Node's UTF-16 decoder refuses 256 MiB and more in one call. */
const UTF16_CHUNK_BYTES = 2 ** 24;

/** JSON starts with an ASCII character, so a zero byte gives UTF-16 away even without a byte-order mark. */
export function encodingOf([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second > 0) ? 'utf-16be' : 'utf-8';
}

export function expectFileSize(bytes: number, limit = MAX_TEXT_LENGTH): void {
  if (bytes > limit) throw new KinevoxError('file-too-large', `The file has ${bytes} bytes; the limit is ${limit}`);
}

/** The text without its byte-order mark. Malformed bytes become U+FFFD. */
export function textOf(input: string | Uint8Array): string {
  if (typeof input === 'string') return input.replace(/^\ufeff/, '');
  const decoder = new TextDecoder(encodingOf(input));
  expectFileSize(input.length, decoder.encoding === 'utf-8' ? MAX_TEXT_LENGTH : 2 * MAX_TEXT_LENGTH);
  // Browsers do not decode shared memory.
  const bytes = input.buffer instanceof ArrayBuffer ? input : new Uint8Array(input);
  if (decoder.encoding === 'utf-8') return decoder.decode(bytes);
  let text = '';
  for (let start = 0; start < bytes.length; start += UTF16_CHUNK_BYTES) {
    text += decoder.decode(bytes.subarray(start, start + UTF16_CHUNK_BYTES), { stream: true });
  }
  return text + decoder.decode();
}
