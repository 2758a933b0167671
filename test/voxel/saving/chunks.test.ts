import fc from 'fast-check';
import { Arena, ChunkStreamer, decodeChunk, encodeChunk, VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { shared } from '../../support/arrays.js';
import { thrownBy } from '../../support/errors.js';
import { groundCells, randomCells, seededRandom } from '../generate.js';
import { chunkOf, expectWords } from '../reference.js';
import { blocksOf, chunkBlock, readChunkBlock, seal } from './reference.js';

const MAGIC = '\x89KVC';
const ground = chunkOf(groundCells(2, 200, 0x80123456));

function expectSameChunk(actual, expected) {
  for (const name of ['solid', 'textured', 'colors']) expectWords(actual[name], expected[name], name);
}

test('chunks are written and read as the format says, from ordinary and arena arrays', () => {
  const arena = new Arena(2 ** 22);
  const inArena = (words) => Object.assign(arena.u32(words.length), words);
  const property = fc.property(
    fc.nat(),
    fc.constantFrom(1, 2, 4, 8, 32),
    fc.constantFrom(-1, 1 << 31),
    (seed, vsid, mask) => {
      const chunk = chunkOf(randomCells(seededRandom(seed), vsid, { bareTops: true }));
      // With one bit left of each colour, there are runs of them.
      chunk.colors = chunk.colors.map((color) => color & mask);
      const bytes = encodeChunk(chunk);
      expect(readChunkBlock(blocksOf(bytes)[0])).toEqual(readChunkBlock(chunkBlock(chunk)));
      expectSameChunk(decodeChunk(bytes), chunk);
      expectSameChunk(decodeChunk(seal(MAGIC, [chunkBlock(chunk)])), chunk);
      arena.reset();
      const moved = { solid: inArena(chunk.solid), textured: inArena(chunk.textured), colors: inArena(chunk.colors) };
      expect(Buffer.compare(encodeChunk(moved), bytes)).toBe(0);
    },
  );
  fc.assert(property, { numRuns: 25 });
});

test.each([
  ['air', 0],
  ['solid', 0xffffffff],
  ['every second voxel', 0xaaaaaaaa],
])('a chunk of %s, without a textured bitmap, takes a few bytes', (_, word) => {
  const solid = new Uint32Array(32 * 32 * 8).fill(word);
  const colors = new Uint32Array(solid.length * word.toString(2).replaceAll('0', '').length).fill(0xff000001);
  const bytes = encodeChunk({ solid, colors });
  expect(bytes.length).toBeLessThan(4000);
  expectSameChunk(decodeChunk(shared(Uint8Array, bytes)), { solid, textured: solid, colors });
});

test('a streamer keeps its edits in encoded chunks', () => {
  const grid = new VoxelScene().addGrid({ vsid: 2, poolDims: [4, 4, 1], storage: 'sparse' });
  const store = new Map();
  const streamer = new ChunkStreamer(grid, {
    source: (index) => (store.has(`${index}`) ? decodeChunk(store.get(`${index}`)) : ground),
    save: (index, chunk) => store.set(`${index}`, encodeChunk(chunk)),
    radius: [1, 1, 0],
  });
  streamer.update([0, 0, 0]);
  grid.setVoxels(Int32Array.of(1, 1, 9), Uint32Array.of(7));
  for (const x of [100, 0]) streamer.update([x, 0, 0]);
  expect([store.size, grid.getVoxel(1, 1, 9), grid.getVoxel(1, 1, 255)]).toEqual([1, 7, 0x123456]);
});

test('every cut and every flipped bit is an error', () => {
  const bytes = encodeChunk(ground);
  for (let at = 1; at < bytes.length; at++) {
    expect(thrownBy(() => decodeChunk(bytes.subarray(0, at)))).toMatchObject({ code: 'truncated', offset: at });
  }
  for (let bit = 0; bit < 8 * bytes.length; bit++) {
    const flipped = bytes.with(bit >> 3, bytes[bit >> 3] ^ (1 << (bit & 7)));
    const codes = [['unknown-format'], ['newer-version', 'damaged'], ['truncated', 'damaged']][bit >> 5] ?? ['damaged'];
    expect(codes).toContain(thrownBy(() => decodeChunk(flipped)).code);
  }
});

const block = chunkBlock(ground);
const changed = (at, ...bytes) => seal(MAGIC, [Buffer.from(block).fill(Buffer.from(bytes), at, at + bytes.length)]);

test.each([
  [seal(MAGIC, [block], 2), 'newer-version', 'version 2 of the format'],
  [new VoxelScene().save(), 'unknown-format', 'got a saved scene'],
  [new Uint8Array(0), 'unknown-format', 'got an empty file'],
  [seal(MAGIC, []), 'damaged', 'a block is empty'],
  [seal(MAGIC, [block, block]), 'damaged', 'more than one chunk'],
  [changed(0, 3), 'damaged', 'sizes of a chunk'],
  [changed(16, 5), 'damaged', 'runs of a chunk'],
  [changed(20, 2), 'damaged', 'runs of a chunk'],
  [changed(24, 255, 200), 'damaged', 'runs of a chunk'],
  [changed(24, 201), 'damaged', 'textured but not solid'],
])('data with a right checksum is checked too: %#', (bytes, code, message) => {
  expect(thrownBy(() => decodeChunk(bytes))).toMatchObject({ code, message: expect.stringContaining(message) });
});

test('a chunk that a grid would refuse is not encoded', () => {
  expect(thrownBy(() => encodeChunk({ ...ground, colors: Uint32Array.of(1) })).code).toBe('bad-chunk');
  expect(() => encodeChunk({ ...ground, solid: new Uint32Array(72) })).toThrow('8 * vsid * vsid, got 72');
});
