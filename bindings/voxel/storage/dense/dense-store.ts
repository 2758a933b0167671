import { MAX_MIPS } from '../../../../assembly/voxel/layout.js';
import { copyIn } from '../../../core/copies.js';
import { checkContent } from '../../chunks/check-chunk.js';
import { type RunChunk, toRunChunk, wholeChunk } from '../../chunks/run-chunk.js';
import type { Chunk, GridStaticMeta, OwnedChunk } from '../../types.js';
import { bitmapWords, mipCountOf, mostColors } from '../chunk-shape.js';
import type { ChunkRuns, ChunkStore, PendingEdit, PreparedChunk, SlotLayout, StoreKind } from '../chunk-store.js';
import type { SceneMemory } from '../scene-memory.js';
import { applyRuns } from './apply-runs.js';
import { blockWords, fitColorBuffer } from './color-blocks.js';
import { DenseSlots } from './dense-slots.js';

/** Keeps chunks in the documented buffers: bitmaps and colour offsets for every slot and mip, and a block of colours. */
export class DenseStore extends DenseSlots implements ChunkStore {
  readonly leastBytes: number;

  constructor(memory: SceneMemory, meta: GridStaticMeta) {
    super(memory, meta);
    this.leastBytes = 4 * (meta.occWordsPerSlot + meta.offsetsWordsPerSlot);
  }

  prepare(chunk: Required<Chunk>): PreparedChunk {
    const { heap } = this.memory;
    checkContent(heap, chunk, this.meta.vsid);
    // Views of the scene's own buffers could be overwritten before they are read.
    const own = (array: Uint32Array) => (heap.holds(array) ? array.slice() : array);
    const safe = { solid: own(chunk.solid), textured: own(chunk.textured), colors: own(chunk.colors) };
    return { bytes: this.#mostBytes(chunk.colors.length), write: (slot) => this.#write(slot, safe) };
  }

  prepareRuns(chunk: RunChunk, checkSize?: (bytes: number) => void): PreparedChunk {
    checkSize?.(this.#mostBytes(chunk.colorCount));
    return this.prepare(wholeChunk(chunk));
  }

  beginEdit(): PendingEdit {
    const chunks: ChunkRuns[] = [];
    return { add: (chunk) => chunks.push(chunk), commit: () => applyRuns(this, chunks) };
  }

  releaseAll(): void {
    const { memory, meta } = this;
    for (let slot = 0; slot < meta.totalSlots; slot++) this.release(slot);
    if (4 * memory.colors.blocks.top < memory.colors.length) fitColorBuffer(memory);
  }

  copy(slot: number): OwnedChunk {
    const { solid, textured, colors } = this.#view(slot);
    return { solid: solid.slice(), textured: textured.slice(), colors: colors.slice() };
  }

  copyRuns(slot: number): RunChunk {
    return toRunChunk(this.meta.vsid, [this.#view(slot)]);
  }

  hasSolidVoxel(slot: number): number {
    return this.memory.kernels.hasSolidVoxel(4 * this.occupancyAt(slot + 1), this.meta.vsid);
  }

  bytesOf(slot: number): number {
    return this.leastBytes + 4 * this.colorCount(slot);
  }

  #mostBytes(colorCount: number): number {
    return this.leastBytes + 4 * mostColors(this.meta, colorCount);
  }

  /** The chunk of a slot, as views of the heap. */
  #view(slot: number): OwnedChunk {
    const { vsid } = this.meta;
    const { u32 } = this.memory.heap;
    const words = bitmapWords(vsid, 0);
    const textured = this.occupancyAt(slot);
    const colors = this.colorsAt(slot);
    return {
      solid: u32.subarray(textured + words, textured + 2 * words),
      textured: u32.subarray(textured, textured + words),
      colors: u32.subarray(colors, colors + u32[this.offsetsAt(slot) + vsid * vsid]),
    };
  }

  /** Builds all mips of a chunk in its slot. */
  #write(slot: number, chunk: Required<Chunk>): void {
    const { memory, meta } = this;
    memory.reserveAbove(memory.colors, blockWords(mostColors(meta, chunk.colors.length)));

    const { heap, kernels } = memory;
    const occupancy = this.occupancyAt(slot);
    const offsets = this.offsetsAt(slot);
    // One bitmap at a time, so that each is still in cache for the passes that read it.
    copyIn(heap, chunk.solid, 0, chunk.solid.length, 4 * (occupancy + chunk.solid.length));
    kernels.buildBitmapMips(4 * occupancy, meta.vsid, true);
    copyIn(heap, chunk.textured, 0, chunk.textured.length, 4 * occupancy);
    kernels.buildBitmapMips(4 * occupancy, meta.vsid, false);
    const colorCount = kernels.buildColorOffsets(4 * occupancy, 4 * offsets, meta.vsid);
    this.resizeColors(slot, colorCount, 0);
    const colors = this.colorsAt(slot);
    copyIn(heap, chunk.colors, 0, chunk.colors.length, 4 * colors);
    kernels.buildColorMips(4 * occupancy, 4 * offsets, 4 * colors, meta.vsid);

    memory.occupancy.markWritten(occupancy, meta.occWordsPerSlot);
    memory.colorOffsets.markWritten(offsets, meta.offsetsWordsPerSlot);
    memory.colors.markWritten(colors, colorCount);
  }
}

function slotLayout(vsid: number): SlotLayout {
  const mipOccRel = new Array<number>(MAX_MIPS).fill(0);
  const mipCoffRel = new Array<number>(MAX_MIPS).fill(0);
  let occWordsPerSlot = 0;
  let offsetsWordsPerSlot = 0;
  for (let mip = 0; mip < mipCountOf(vsid); mip++) {
    mipOccRel[mip] = occWordsPerSlot;
    mipCoffRel[mip] = offsetsWordsPerSlot;
    occWordsPerSlot += 2 * bitmapWords(vsid, mip);
    offsetsWordsPerSlot += (vsid >> mip) * (vsid >> mip) + 1;
  }
  return { occWordsPerSlot, offsetsWordsPerSlot, mipOccRel, mipCoffRel };
}

export const DENSE: StoreKind = {
  hasPrivateLayout: false,
  slotLayout,
  scratchWords: () => 0,
  vsidsFor: () => [128, 64, 32, 16],
  create: (memory, meta) => new DenseStore(memory, meta),
};
