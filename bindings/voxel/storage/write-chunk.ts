// Puts whole chunks into slots.
import { COLUMN_WORDS } from '../../../assembly/voxel/layout.js';
import { expectArray, expectObject, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { stageInput, WINDOW_BYTES, WINDOW_START } from '../../core/staging.js';
import type { Chunk, Triple } from '../types.js';
import { blockWords } from './color-blocks.js';
import { type Pool, UNEDITED } from './pool.js';
import { bitmapWords, mostColors } from './pool-shape.js';

/** Bitmaps are checked in pieces, two of which fill the window. */
const PIECE_WORDS = WINDOW_BYTES / 8;

function expectBitmap(name: string, bitmap: unknown, vsid: number): asserts bitmap is Uint32Array {
  expectArray(name, bitmap, 'Uint32Array');
  const words = bitmapWords(vsid, 0);
  if (bitmap.length !== words)
    throw new RangeError(mustBe(`${name}.length`, `${words} at vsid ${vsid}`, bitmap.length));
}

function strayTexturedVoxel({ solid, textured }: Required<Chunk>, vsid: number): KinevoxError {
  const index = textured.findIndex((word, at) => (word & ~solid[at]) !== 0);
  const column = Math.floor(index / COLUMN_WORDS);
  const z = 32 * (index % COLUMN_WORDS) + 31 - Math.clz32(textured[index] & ~solid[index]);
  const voxel = `(${column % vsid}, ${Math.floor(column / vsid)}, ${z})`;
  return new KinevoxError('bad-chunk', `Voxel ${voxel} of the chunk is textured but not solid`, { index });
}

/** Checks a user's chunk in full, and returns it with both bitmaps. */
export function checkChunk(pool: Pool, chunk: Chunk): Required<Chunk> {
  expectObject('chunk', chunk);
  const { vsid } = pool.meta;
  const { solid, textured = solid, colors } = chunk;
  expectBitmap('chunk.solid', solid, vsid);
  expectBitmap('chunk.textured', textured, vsid);
  expectArray('chunk.colors', colors, 'Uint32Array');

  const { heap, kernels } = pool.memory;
  let count = 0;
  for (let start = 0; start < solid.length; start += PIECE_WORDS) {
    const words = Math.min(PIECE_WORDS, solid.length - start);
    const solidAt = stageInput(heap, solid, start, words, WINDOW_START);
    const texturedAt =
      textured === solid ? solidAt : stageInput(heap, textured, start, words, WINDOW_START + 4 * words);
    const inPiece = kernels.countTextured(texturedAt, solidAt, words / COLUMN_WORDS);
    if (inPiece < 0) throw strayTexturedVoxel({ solid, textured, colors }, vsid);
    count += inPiece;
  }
  if (colors.length !== count) {
    throw new KinevoxError('bad-chunk', `The chunk has ${count} textured voxels but ${colors.length} colours`);
  }
  // Views of the scene's own buffers could be overwritten before they are read.
  const own = (array: Uint32Array) => (heap.holds(array) ? array.slice() : array);
  return { solid: own(solid), textured: own(textured), colors: own(colors) };
}

/** Builds all mips of a checked chunk in its slot. Returns the other chunk that was there. */
export function writeChunk(pool: Pool, index: Triple, chunk: Required<Chunk>): Triple | undefined {
  const { memory, meta } = pool;
  memory.reserveColors(blockWords(mostColors(meta, chunk.colors.length)));

  const { heap, kernels } = memory;
  const slot = pool.slotOf(index[0], index[1], index[2]);
  const occupancy = pool.occupancyAt(slot);
  const offsets = pool.offsetsAt(slot);
  // One bitmap at a time, so that each is still in cache for the passes that read it.
  heap.u32.set(chunk.solid, occupancy + chunk.solid.length);
  kernels.buildBitmapMips(4 * occupancy, meta.vsid, true);
  heap.u32.set(chunk.textured, occupancy);
  kernels.buildBitmapMips(4 * occupancy, meta.vsid, false);
  const colorCount = kernels.buildColorOffsets(4 * occupancy, 4 * offsets, meta.vsid);
  pool.resizeColors(slot, colorCount, 0);
  const colors = pool.colorsAt(slot);
  heap.u32.set(chunk.colors, colors);
  kernels.buildColorMips(4 * occupancy, 4 * offsets, 4 * colors, meta.vsid);

  memory.occupancy.markWritten(occupancy, meta.occWordsPerSlot);
  memory.colorOffsets.markWritten(offsets, meta.offsetsWordsPerSlot);
  memory.colors.markWritten(colors, colorCount);
  pool.editStates[slot] = UNEDITED;
  pool.updateSlotBit(slot);
  return pool.occupy(slot, index);
}

/** Puts a chunk of air into an empty slot, whose bit is clear already. */
export function writeAirChunk(pool: Pool, slot: number, index: Triple): void {
  const { memory, meta } = pool;
  const occupancy = meta.occupancyOffset + slot * meta.occWordsPerSlot;
  const offsets = meta.colorOffsetsOffset + slot * meta.offsetsWordsPerSlot;
  memory.clear(memory.occupancy, occupancy, occupancy + meta.occWordsPerSlot);
  memory.clear(memory.colorOffsets, offsets, offsets + meta.offsetsWordsPerSlot);
  pool.occupy(slot, index);
}
