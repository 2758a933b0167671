import { WINDOW_START } from '../../../assembly/core/layout.js';
import {
  CHUNK_HEIGHT_SHIFT,
  COORDINATE_LIMIT,
  I32_MIN,
  META_AABB_MAX,
  META_AABB_MIN,
  META_WORDS,
  SLOT_INDEX_WORDS,
} from '../../../assembly/voxel/layout.js';
import { integerTriple } from '../geometry/arguments.js';
import type { GridPose, GridStaticMeta, Triple } from '../types.js';
import type { Block } from './block-allocator.js';
import { ChunkBounds } from './chunk-bounds.js';
import { ColorBlock } from './color-blocks.js';
import { log2, type PoolShape, placedMeta } from './pool-shape.js';
import type { SceneMemory } from './scene-memory.js';
import type { GridState, PoolBufferName } from './scene-state.js';

/** A slot's chunk is as it was given. */
export const UNEDITED = 0;
export const EDITED = 1;
/** An edit made the chunk out of nothing, so a streamed world may have more to put under it. */
export const CREATED = 2;

/** The slots of one grid: which chunk each holds, its colour block, and the pyramid and the box over them. */
export class Pool implements GridState {
  metaIndex = 0;
  isRemoved = false;
  chunkCount = 0;
  /** Counts changes of which chunks are resident. */
  residencyVersion = 0;
  readonly meta: GridStaticMeta;
  readonly pose: GridPose = { position: [0, 0, 0], rotation: [0, 0, 0, 1], voxelSize: 1 };
  readonly vsidShift: number;
  /** By slot: UNEDITED, EDITED or CREATED. */
  readonly editStates: Uint8Array;
  readonly #colorBlocks: (ColorBlock | undefined)[];
  readonly #bounds: ChunkBounds;

  constructor(
    readonly id: number,
    readonly memory: SceneMemory,
    readonly ranges: Record<PoolBufferName, Block>,
    shape: PoolShape,
  ) {
    this.meta = placedMeta(shape, ranges);
    this.vsidShift = log2(shape.vsid);
    this.editStates = new Uint8Array(shape.totalSlots);
    this.#colorBlocks = new Array(shape.totalSlots).fill(undefined);
    this.#bounds = new ChunkBounds(this.meta.aabbMin, this.meta.aabbMax);
    for (let slot = 0; slot < shape.totalSlots; slot++) this.#writeIndex(slot, I32_MIN, I32_MIN, I32_MIN);
  }

  /** Checks a chunk index from a user. All voxels of the chunk must have valid coordinates. */
  chunkIndex(name: string, value: unknown): Triple {
    return integerTriple(name, value, COORDINATE_LIMIT >> this.vsidShift, COORDINATE_LIMIT >> CHUNK_HEIGHT_SHIFT);
  }

  slotOf(x: number, y: number, z: number): number {
    const dims = this.meta.poolDims;
    return (x & (dims[0] - 1)) + ((y & (dims[1] - 1)) + (z & (dims[2] - 1)) * dims[1]) * dims[0];
  }

  /** The slot that holds chunk (x, y, z), or -1. */
  find(x: number, y: number, z: number): number {
    const slot = this.slotOf(x, y, z);
    const { i32 } = this.memory.heap;
    const at = this.#indexAt(slot);
    return i32[at] === x && i32[at + 1] === y && i32[at + 2] === z ? slot : -1;
  }

  /** The chunk in a slot, if there is one. */
  indexIn(slot: number): Triple | undefined {
    const { i32 } = this.memory.heap;
    const at = this.#indexAt(slot);
    return i32[at] === I32_MIN ? undefined : [i32[at], i32[at + 1], i32[at + 2]];
  }

  /** The resident chunks, in the order of their slots. */
  chunkIndices(): Triple[] {
    const indices: Triple[] = [];
    for (let slot = 0; indices.length < this.chunkCount; slot++) {
      const index = this.indexIn(slot);
      if (index !== undefined) indices.push(index);
    }
    return indices;
  }

  /** Where a slot's bitmaps start, as a word of the heap. So for the next two. */
  occupancyAt(slot: number): number {
    return this.memory.occupancy.base + this.meta.occupancyOffset + slot * this.meta.occWordsPerSlot;
  }

  offsetsAt(slot: number): number {
    return this.memory.colorOffsets.base + this.meta.colorOffsetsOffset + slot * this.meta.offsetsWordsPerSlot;
  }

  colorsAt(slot: number): number {
    return this.memory.colors.base + (this.#colorBlocks[slot]?.start ?? 0);
  }

  /** The colours of a resident chunk, in all mips. */
  colorCount(slot: number): number {
    return this.memory.heap.u32[this.offsetsAt(slot) + this.meta.offsetsWordsPerSlot - 1];
  }

  /** Makes a slot's block fit `colors` colours, keeping its first `kept`. */
  resizeColors(slot: number, colors: number, kept: number): void {
    this.#colorBlocks[slot] ??= new ColorBlock(this.memory);
    this.#colorBlocks[slot].resize(colors, kept);
    this.#writeColorsBase(slot);
  }

  /** Lets a slot's colours start `slide` words earlier, if its block then holds `colors`. No word is moved. */
  slideColors(slot: number, slide: number, colors: number): boolean {
    const block = this.#colorBlocks[slot];
    if (!block?.covers(block.start - slide, colors)) return false;
    block.start -= slide;
    this.#writeColorsBase(slot);
    return true;
  }

  releaseColors(slot: number): void {
    this.#colorBlocks[slot]?.release();
    this.#writeColorsBase(slot);
  }

  /** Records that a slot now holds chunk `index`, and returns the other chunk that it held. */
  occupy(slot: number, index: Triple): Triple | undefined {
    if (this.find(index[0], index[1], index[2]) >= 0) return undefined;
    const displaced = this.indexIn(slot);
    const grew = this.#bounds.add(index);
    const shrank = displaced !== undefined && this.#bounds.remove(displaced);
    if (grew || shrank) this.#writeBounds();
    if (displaced === undefined) this.chunkCount++;
    this.#writeIndex(slot, index[0], index[1], index[2]);
    return displaced;
  }

  /** Returns false if the chunk is not resident. Its bitmaps and offsets stay, but nothing reads them. */
  evict(index: Triple): boolean {
    const slot = this.find(index[0], index[1], index[2]);
    if (slot < 0) return false;
    if (this.#bounds.remove(index)) this.#writeBounds();
    this.#writeIndex(slot, I32_MIN, I32_MIN, I32_MIN);
    this.#setSlotBit(slot, 0);
    this.releaseColors(slot);
    this.editStates[slot] = UNEDITED;
    this.chunkCount--;
    return true;
  }

  /** Brings a resident chunk's bit, and the pyramid above it, in line with its voxels. */
  updateSlotBit(slot: number): void {
    this.#setSlotBit(slot, this.#hasSolidVoxel(slot));
  }

  /** `updateSlotBit` for so many slots that one pass over the whole pyramid is cheaper. */
  updateSlotBits(slots: Iterable<number>): void {
    const { chunkOccupancy, heap, kernels } = this.memory;
    const { start, size } = this.ranges.chunkOccupancy;
    for (const slot of slots) {
      const word = chunkOccupancy.base + start + (slot >> 5);
      heap.u32[word] = (heap.u32[word] & ~(1 << slot)) | (this.#hasSolidVoxel(slot) << slot);
    }
    kernels.buildPyramid(4 * chunkOccupancy.base, 4 * this.#metaAt());
    chunkOccupancy.markChanged(start, start + size);
  }

  #hasSolidVoxel(slot: number): number {
    return this.memory.kernels.hasSolidVoxel(4 * this.occupancyAt(slot + 1), this.meta.vsid);
  }

  #setSlotBit(slot: number, value: number): void {
    const { chunkOccupancy, heap, kernels } = this.memory;
    const changed = kernels.setSlotBit(4 * chunkOccupancy.base, 4 * this.#metaAt(), slot, value);
    for (let level = 0; level < changed; level++) {
      const word = heap.u32[WINDOW_START / 4 + level];
      chunkOccupancy.markChanged(word, word + 1);
    }
  }

  #writeColorsBase(slot: number): void {
    const { chunkColorsBase, heap } = this.memory;
    const word = this.meta.chunkColorsBaseOffset + slot;
    const start = this.#colorBlocks[slot]?.start ?? 0;
    if (heap.u32[chunkColorsBase.base + word] === start) return;
    heap.u32[chunkColorsBase.base + word] = start;
    chunkColorsBase.markChanged(word, word + 1);
  }

  #indexAt(slot: number): number {
    return this.memory.slotChunkIdx.base + this.meta.slotChunkIdxOffset + slot * SLOT_INDEX_WORDS;
  }

  #writeIndex(slot: number, x: number, y: number, z: number): void {
    const { slotChunkIdx, heap } = this.memory;
    const at = this.#indexAt(slot);
    heap.i32[at] = x;
    heap.i32[at + 1] = y;
    heap.i32[at + 2] = z;
    slotChunkIdx.markWritten(at, SLOT_INDEX_WORDS);
    this.residencyVersion++;
  }

  #metaAt(): number {
    return this.memory.staticMeta.base + this.metaIndex * META_WORDS;
  }

  #writeBounds(): void {
    const { staticMeta, heap } = this.memory;
    const at = this.#metaAt();
    for (let axis = 0; axis < 3; axis++) {
      heap.i32[at + META_AABB_MIN + axis] = this.meta.aabbMin[axis];
      heap.i32[at + META_AABB_MAX + axis] = this.meta.aabbMax[axis];
    }
    staticMeta.markWritten(at + META_AABB_MIN, META_AABB_MAX + 3 - META_AABB_MIN);
  }
}
