import { CHUNK_HEIGHT, COLUMN_WORDS, MAX_VSID } from '../../../assembly/voxel/layout.js';
import { expectArray, expectObject, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { stagingHeap } from '../../core/heap.js';
import { joinBytes } from '../../core/join.js';
import { checkChunk } from '../chunks/check-chunk.js';
import { CHUNK_MAGIC } from '../files/sniff.js';
import type { Chunk, OwnedChunk } from '../types.js';
import { type Block, damaged, readContainer, wordAt, wordBytes, writeContainer } from './container.js';
import { fillColorRuns, fillRuns, findColorRuns, findRuns } from './runs.js';

const FORMAT = { magic: CHUNK_MAGIC, name: 'an encoded chunk' };
const HEADER_WORDS = 5;
/** Two bitmaps with a run at every second voxel, and a colour run for each voxel. */
const MOST_COLUMN_BYTES = 2 * (1 + CHUNK_HEIGHT) + 5 * CHUNK_HEIGHT;

const isVsid = (side: number) => side >= 1 && side <= MAX_VSID && Number.isInteger(Math.log2(side));
const vsidOf = ({ solid }: Chunk) => Math.sqrt(solid.length / COLUMN_WORDS);

export function writeChunkBlock(chunk: Required<Chunk>): Uint8Array {
  const [solid, textured] = [findRuns(chunk.solid), findRuns(chunk.textured)];
  const { words, lengths } = findColorRuns(chunk.colors);
  const header = [vsidOf(chunk), solid.ends.length / 2, textured.ends.length / 2, lengths.length, chunk.colors.length];
  return joinBytes([wordBytes(...header), solid.counts, solid.ends, textured.counts, textured.ends, lengths, words]);
}

/** `gridVsid` is that of the grid which the chunk is for. It spares the work on one that is far too large. */
export function readChunkBlock({ offset, length, inflate }: Block, gridVsid?: number): OwnedChunk {
  if (length > 4 * HEADER_WORDS + (gridVsid ?? MAX_VSID) ** 2 * MOST_COLUMN_BYTES) {
    throw damaged(`a block of ${length} bytes is too long for its chunk`, offset);
  }
  const bytes = inflate();
  let at = 4 * HEADER_WORDS;
  if (bytes.length < at) throw damaged('a chunk has no header', offset);
  const [vsid, solidRuns, texturedRuns, colorRuns, colorCount] = [0, 4, 8, 12, 16].map((word) => wordAt(bytes, word));
  const columns = vsid * vsid;
  const parts = [columns, 2 * solidRuns, columns, 2 * texturedRuns, colorRuns, 4 * colorRuns].map((size) => {
    at += size;
    return bytes.subarray(at - size, at);
  });
  if (!isVsid(vsid) || at !== bytes.length || colorCount > columns * CHUNK_HEIGHT) {
    throw damaged('the sizes of a chunk contradict each other', offset);
  }
  if (vsid !== (gridVsid ?? vsid)) throw damaged(`a chunk of vsid ${vsid} lies in a grid of vsid ${gridVsid}`, offset);
  const solid = fillRuns({ counts: parts[0], ends: parts[1] });
  const textured = fillRuns({ counts: parts[2], ends: parts[3] });
  const colors = fillColorRuns({ lengths: parts[4], words: parts[5] }, colorCount);
  if (!solid || !textured || !colors) throw damaged('the runs of a chunk contradict each other', offset);
  try {
    checkChunk(stagingHeap(), vsid, { solid, textured, colors });
  } catch (error) {
    throw error instanceof KinevoxError && error.code === 'bad-chunk' ? damaged(error.message, offset) : error;
  }
  return { solid, textured, colors };
}

/**
 * A chunk as compressed bytes with a checksum, for a streamer's store. Later releases read them.
 *
 * @throws KinevoxError `bad-chunk`, as `refreshChunk` does.
 * @example
 * new ChunkStreamer(grid, { source, save: (index, chunk) => store.put(String(index), encodeChunk(chunk)) });
 */
export function encodeChunk(chunk: Chunk): Uint8Array<ArrayBuffer> {
  expectObject('chunk', chunk);
  expectArray('chunk.solid', chunk.solid, 'Uint32Array');
  if (!isVsid(vsidOf(chunk))) {
    throw new RangeError(mustBe('chunk.solid.length', `${COLUMN_WORDS} * vsid * vsid`, chunk.solid.length));
  }
  return writeContainer(FORMAT, [writeChunkBlock(checkChunk(stagingHeap(), vsidOf(chunk), chunk))]);
}

/**
 * The chunk that `encodeChunk` was given, word for word.
 *
 * @throws KinevoxError `unknown-format`, `truncated`, `damaged` or `newer-version`, with the `offset` of the fault.
 */
export function decodeChunk(bytes: Uint8Array): OwnedChunk {
  const { count, next } = readContainer(bytes, FORMAT);
  const block = next();
  if (count > 1) throw damaged('it holds more than one chunk', next().offset);
  return readChunkBlock(block);
}
