// What saved scenes and encoded chunks share: a header with a checksum, and then compressed blocks.
import { expectArray } from '../../core/arguments.js';
import { sizeError } from '../../core/errors.js';
import { joinBytes, lengthOf } from '../../core/join.js';
import { fault } from '../files/faults.js';
import { startsWith, wrongFormat } from '../files/sniff.js';
import { loadSavingLibraries } from './libraries.deferred.js';

export interface Format {
  magic: string;
  /** Such as "a saved scene". */
  name: string;
  /** The one to write, or the newest to read. */
  version: number;
}

/** A block of a file, and where it starts there. */
export interface Block {
  offset: number;
  /** What it says that it inflates to. */
  length: number;
  inflate(): Uint8Array;
}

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

/** Runs a step that hands the file's values to the scene, whose own checks then find what is wrong with them. */
export function restoring<Result>({ offset }: Block, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    // An error with another code has a cause of its own, such as an engine that is out of memory or blocks WebAssembly.
    throw code === undefined || code === 'too-large' || code === 'bad-chunk' ? damaged(message, offset) : error;
  }
}

export function writeContainer(
  { magic, name, version }: Format,
  blocks: Iterable<Uint8Array>,
): Uint8Array<ArrayBuffer> {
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
  file.set(wordBytes(version, length, crc32(file.subarray(HEADER_BYTES))), VERSION_AT);
  return file;
}

function checkHeader(bytes: Uint8Array, { magic, name, version: newest }: Format): void {
  expectArray('bytes', bytes, 'Uint8Array');
  if (bytes.length === 0 || !startsWith(bytes, magic.slice(0, bytes.length))) throw wrongFormat(bytes, name);
  if (bytes.length < HEADER_BYTES) throw fault('truncated', 'the data ends inside its header', bytes.length);
  const [version, length] = [wordAt(bytes, VERSION_AT), wordAt(bytes, LENGTH_AT)];
  if (version > newest) {
    const cause = `this is version ${version} of the format, and this kinevox reads up to ${newest}: upgrade it`;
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
  // One byte to spare shows a block that is longer than it says.
  const out = new Uint8Array(length + 1);
  let block: Uint8Array;
  try {
    block = load().inflateSync(packed, { out });
  } catch (cause) {
    throw damaged(`a block does not inflate: ${(cause as Error).message}`, offset);
  }
  if (block.length !== length) throw damaged(`a block does not inflate to its ${length} bytes`, offset);
  return block;
}

/** The block at `offset` of a checked file, and where the next one starts. */
function blockAt(bytes: Uint8Array, offset: number): [Block, number] {
  const start = offset + BLOCK_HEADER_BYTES;
  const end = start > bytes.length ? start : start + wordAt(bytes, offset);
  if (end > bytes.length || end === start) throw damaged('a block is empty or runs past the end', offset);
  const length = wordAt(bytes, offset + 4);
  if (length > Math.min((end - start) * MAX_RATIO, MAX_FILE_BYTES)) {
    throw damaged(`a block does not inflate to its ${length} bytes`, offset);
  }
  return [{ offset, length, inflate: () => inflate(bytes.subarray(start, end), length, offset) }, end];
}

/** Checks all of `bytes` against its checksum. There is at least one block, and `next` gives them one by one. */
export function readContainer(bytes: Uint8Array, format: Format): { count: number; next(): Block } {
  checkHeader(bytes, format);
  let count = 0;
  for (let at = HEADER_BYTES; at < bytes.length || count === 0; count++) at = blockAt(bytes, at)[1];
  let at = HEADER_BYTES;
  function next() {
    const [block, end] = blockAt(bytes, at);
    at = end;
    return block;
  }
  return { count, next };
}
