// What saved scenes and encoded chunks share: a header with a checksum, and then compressed blocks.
import { expectArray } from '../../core/arguments.js';
import { sizeError } from '../../core/errors.js';
import { fault } from '../files/faults.js';
import { joinBytes, lengthOf } from '../files/join-bytes.js';
import { startsWith, wrongFormat } from '../files/sniff.js';
import { loadSavingLibraries } from './libraries.deferred.js';

export interface Format {
  magic: string;
  /** Such as "a saved scene". */
  name: string;
}

/** A block of a file, and where it starts there. */
export interface Block {
  offset: number;
  inflate(): Uint8Array;
}

const VERSION = 1;
const [VERSION_AT, LENGTH_AT, CHECKSUM_AT, HEADER_BYTES] = [4, 8, 12, 16];
const BLOCK_HEADER_BYTES = 8;
const MAX_FILE_BYTES = 2 ** 31 - 1;
/** Deflate cannot shrink data more than this. */
const MAX_RATIO = 1032;

let libraries: ReturnType<typeof loadSavingLibraries> | undefined;

function load() {
  libraries ??= loadSavingLibraries();
  return libraries;
}

export const wordBytes = (...words: number[]) => new Uint8Array(Uint32Array.from(words).buffer);
export const wordAt = (bytes: Uint8Array, at: number) =>
  new DataView(bytes.buffer, bytes.byteOffset).getUint32(at, true);

export const damaged = (cause: string, offset: number) => fault('damaged', `the data is damaged: ${cause}`, offset);

export function writeContainer({ magic, name }: Format, blocks: Iterable<Uint8Array>): Uint8Array<ArrayBuffer> {
  const { crc32, deflateSync } = load();
  const pieces: Uint8Array[] = [new Uint8Array(HEADER_BYTES)];
  for (const block of blocks) {
    const packed = deflateSync(block);
    pieces.push(wordBytes(packed.length, block.length), packed);
  }
  const length = lengthOf(pieces);
  if (length > MAX_FILE_BYTES)
    throw sizeError('too-large', `As ${name} this takes ${length} bytes; the limit is 2 GiB`);
  const file = joinBytes(pieces);
  file.set([...magic].map((character) => character.charCodeAt(0)));
  file.set(wordBytes(VERSION, length, crc32(file.subarray(HEADER_BYTES))), VERSION_AT);
  return file;
}

function checkHeader(bytes: Uint8Array, { magic, name }: Format): void {
  expectArray('bytes', bytes, 'Uint8Array');
  if (bytes.length === 0 || !startsWith(bytes, magic.slice(0, bytes.length))) throw wrongFormat(bytes, name);
  if (bytes.length < HEADER_BYTES) throw fault('truncated', 'the data ends inside its header', bytes.length);
  const [version, length] = [wordAt(bytes, VERSION_AT), wordAt(bytes, LENGTH_AT)];
  if (version > VERSION) {
    const cause = `this is version ${version} of the format, and this kinevox reads up to ${VERSION}: upgrade it`;
    throw fault('newer-version', cause, VERSION_AT);
  }
  if (version === 0) throw damaged('there is no version 0', VERSION_AT);
  if (bytes.length < length) throw fault('truncated', `the data has ${bytes.length} of ${length} bytes`, bytes.length);
  if (bytes.length > length) throw damaged(`${bytes.length - length} bytes follow its end`, length);
  if (load().crc32(bytes.subarray(HEADER_BYTES)) !== wordAt(bytes, CHECKSUM_AT)) {
    throw damaged('its checksum is wrong', CHECKSUM_AT);
  }
}

function inflate(packed: Uint8Array, length: number, offset: number): Uint8Array {
  let block: Uint8Array | undefined;
  try {
    // One byte to spare shows a block that is longer than it says.
    if (length <= packed.length * MAX_RATIO) block = load().inflateSync(packed, { out: new Uint8Array(length + 1) });
  } catch (cause) {
    throw damaged(`a block does not inflate: ${(cause as Error).message}`, offset);
  }
  if (block?.length !== length) throw damaged(`a block does not inflate to its ${length} bytes`, offset);
  return block;
}

/** Checks all of `bytes` against its checksum, and finds the blocks. There is at least one. */
export function readContainer(bytes: Uint8Array, format: Format): Block[] {
  checkHeader(bytes, format);
  const blocks: Block[] = [];
  for (let next = HEADER_BYTES; next < bytes.length || blocks.length === 0; ) {
    const [offset, start] = [next, next + BLOCK_HEADER_BYTES];
    next = start > bytes.length ? start : start + wordAt(bytes, offset);
    if (next > bytes.length || next === start) throw damaged('a block is empty or runs past the end', offset);
    const end = next;
    blocks.push({ offset, inflate: () => inflate(bytes.subarray(start, end), wordAt(bytes, offset + 4), offset) });
  }
  return blocks;
}
