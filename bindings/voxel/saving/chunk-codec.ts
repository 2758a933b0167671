import { CHUNK_HEIGHT, COLUMN_WORDS, MAX_VSID } from '../../../assembly/voxel/layout.js';
import { expectArray, expectObject, mustBe } from '../../core/arguments.js';
import { stagingHeap } from '../../core/heap.js';
import { joinBytes } from '../../core/join.js';
import { checkChunk } from '../chunks/check-chunk.js';
import { type RunChunk, toRunChunk, wholeChunk } from '../chunks/run-chunk.js';
import { Allowance, type LoadOptions } from '../files/allowance.js';
import { CHUNK_MAGIC } from '../files/sniff.js';
import type { Chunk, OwnedChunk } from '../types.js';
import { type Block, damaged, readContainer, restoring, wordAt, wordBytes, writeContainer } from './container.js';

const FORMAT = { magic: CHUNK_MAGIC, name: 'an encoded chunk', version: 1 };
const HEADER_WORDS = 5;
/** Two bitmaps with a run at every second voxel, and a colour run for each voxel. */
const MOST_COLUMN_BYTES = 2 * (1 + CHUNK_HEIGHT) + 5 * CHUNK_HEIGHT;

const isVsid = (side: number) => side >= 1 && side <= MAX_VSID && Number.isInteger(Math.log2(side));
const vsidOf = ({ solid }: Chunk) => Math.sqrt(solid.length / COLUMN_WORDS);

export function writeChunkBlock({
  vsid,
  solid,
  textured,
  colors: { words, lengths },
  colorCount,
}: RunChunk): Uint8Array {
  const header = [vsid, solid.ends.length / 2, textured.ends.length / 2, lengths.length, colorCount];
  return joinBytes([wordBytes(...header), solid.counts, solid.ends, textured.counts, textured.ends, lengths, words]);
}

/** The runs are checked only when they are unpacked. `gridVsid` is that of the grid which the chunk is for. */
export function readChunkBlock({ offset, length, inflate }: Block, allowance: Allowance, gridVsid?: number): RunChunk {
  if (length > 4 * HEADER_WORDS + (gridVsid ?? MAX_VSID) ** 2 * MOST_COLUMN_BYTES) {
    throw damaged(`a block of ${length} bytes is too long for its chunk`, offset);
  }
  allowance.expect(length, offset);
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
  const [solid, textured] = [0, 2].map((first) => ({ counts: parts[first], ends: parts[first + 1] }));
  return { vsid, solid, textured, colors: { lengths: parts[4], words: parts[5] }, colorCount };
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
  const vsid = vsidOf(chunk);
  return writeContainer(FORMAT, [writeChunkBlock(toRunChunk(vsid, [checkChunk(stagingHeap(), vsid, chunk)]))]);
}

/**
 * The chunk that `encodeChunk` was given, word for word.
 *
 * @throws KinevoxError `unknown-format`, `truncated`, `damaged`, `newer-version` or `limit-exceeded`, with the `offset`
 * of the fault.
 */
export function decodeChunk(bytes: Uint8Array, options: LoadOptions = {}): OwnedChunk {
  const allowance = new Allowance(options);
  const { count, next } = readContainer(bytes, FORMAT);
  const block = next();
  if (count > 1) throw damaged('it holds more than one chunk', next().offset);
  const chunk = readChunkBlock(block, allowance);
  allowance.expect(4 * (2 * chunk.vsid ** 2 * COLUMN_WORDS + chunk.colorCount), block.offset);
  return restoring(block, () => wholeChunk(chunk));
}
