import { checkContent } from '../../chunks/check-chunk.js';
import type { Chunk, GridStaticMeta, OwnedChunk } from '../../types.js';
import type { ChunkRuns, ChunkStore, PendingEdit, PreparedChunk } from '../chunk-store.js';
import { bitmapWords, mostColors } from '../pool-shape.js';
import type { SceneMemory } from '../scene-memory.js';
import { applyRuns } from './apply-runs.js';
import { blockWords } from './color-blocks.js';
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
    const bytes = this.leastBytes + 4 * mostColors(this.meta, chunk.colors.length);
    return { bytes, write: (slot) => this.#write(slot, safe) };
  }

  beginEdit(): PendingEdit {
    const chunks: ChunkRuns[] = [];
    return { add: (chunk) => chunks.push(chunk), commit: () => applyRuns(this, chunks) };
  }

  copy(slot: number): OwnedChunk {
    const { vsid } = this.meta;
    const { u32 } = this.memory.heap;
    const words = bitmapWords(vsid, 0);
    const textured = this.occupancyAt(slot);
    const colors = this.colorsAt(slot);
    return {
      solid: u32.slice(textured + words, textured + 2 * words),
      textured: u32.slice(textured, textured + words),
      colors: u32.slice(colors, colors + u32[this.offsetsAt(slot) + vsid * vsid]),
    };
  }

  hasSolidVoxel(slot: number): number {
    return this.memory.kernels.hasSolidVoxel(4 * this.occupancyAt(slot + 1), this.meta.vsid);
  }

  bytesOf(slot: number): number {
    return this.leastBytes + 4 * this.colorCount(slot);
  }

  /** Builds all mips of a chunk in its slot. */
  #write(slot: number, chunk: Required<Chunk>): void {
    const { memory, meta } = this;
    memory.reserveAbove(memory.colors, blockWords(mostColors(meta, chunk.colors.length)));

    const { heap, kernels } = memory;
    const occupancy = this.occupancyAt(slot);
    const offsets = this.offsetsAt(slot);
    // One bitmap at a time, so that each is still in cache for the passes that read it.
    heap.u32.set(chunk.solid, occupancy + chunk.solid.length);
    kernels.buildBitmapMips(4 * occupancy, meta.vsid, true);
    heap.u32.set(chunk.textured, occupancy);
    kernels.buildBitmapMips(4 * occupancy, meta.vsid, false);
    const colorCount = kernels.buildColorOffsets(4 * occupancy, 4 * offsets, meta.vsid);
    this.resizeColors(slot, colorCount, 0);
    const colors = this.colorsAt(slot);
    heap.u32.set(chunk.colors, colors);
    kernels.buildColorMips(4 * occupancy, 4 * offsets, 4 * colors, meta.vsid);

    memory.occupancy.markWritten(occupancy, meta.occWordsPerSlot);
    memory.colorOffsets.markWritten(offsets, meta.offsetsWordsPerSlot);
    memory.colors.markWritten(colors, colorCount);
  }
}
