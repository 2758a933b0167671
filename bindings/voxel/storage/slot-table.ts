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
import { lowestBit } from '../chunks/words.js';
import { integerTriple } from '../geometry/arguments.js';
import type { GridStaticMeta, Storage, Triple } from '../types.js';
import type { Block } from './block-allocator.js';
import { ChunkBounds } from './chunk-bounds.js';
import { log2 } from './chunk-shape.js';
import { writeGridStaticMeta } from './meta.js';
import { type PoolShape, placedMeta } from './pool-shape.js';
import type { SceneMemory } from './scene-memory.js';
import type { PoolBufferName } from './scene-state.js';

/** The slots of one grid: which chunk each holds, and the pyramid and the box over them. */
export class SlotTable {
  metaIndex = 0;
  chunkCount = 0;
  residencyVersion = 0;
  readonly storage: Storage;
  readonly meta: GridStaticMeta;
  readonly privateMeta: number;
  readonly vsidShift: number;
  readonly #bounds: ChunkBounds;
  /** A bit for each slot that holds a chunk, since a large pool is mostly empty. */
  readonly #filledSlots: Int32Array;

  constructor(
    readonly memory: SceneMemory,
    readonly ranges: Record<PoolBufferName, Block>,
    shape: PoolShape,
  ) {
    this.storage = shape.storage;
    this.meta = placedMeta(shape, ranges);
    this.privateMeta = shape.kind.hasPrivateLayout ? ranges.chunkColorsBase.start : -1;
    this.vsidShift = log2(shape.vsid);
    this.#filledSlots = new Int32Array(Math.ceil(shape.totalSlots / 32));
    this.#bounds = new ChunkBounds(this.meta.aabbMin, this.meta.aabbMax);
    for (let slot = 0; slot < shape.totalSlots; slot++) this.#writeIndex(slot, I32_MIN, I32_MIN, I32_MIN);
    if (this.privateMeta >= 0) {
      writeGridStaticMeta(this.meta, memory.heap.u32.subarray(this.metaAt()));
      memory.chunkColorsBase.markWritten(this.metaAt(), META_WORDS);
    }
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
    for (let word = 0; indices.length < this.chunkCount; word++) {
      for (let bits = this.#filledSlots[word]; bits !== 0; bits &= bits - 1) {
        indices.push(this.indexIn(32 * word + lowestBit(bits)) as Triple);
      }
    }
    return indices;
  }

  /** Where the words of `meta` lie in the heap. */
  protected metaAt(): number {
    const { staticMeta, chunkColorsBase } = this.memory;
    if (this.privateMeta >= 0) return chunkColorsBase.base + this.privateMeta;
    return staticMeta.base + this.metaIndex * META_WORDS;
  }

  /** Records that a slot now holds chunk `index`. */
  protected occupy(slot: number, index: Triple): void {
    if (this.find(index[0], index[1], index[2]) >= 0) return;
    const displaced = this.indexIn(slot);
    const grew = this.#bounds.add(index);
    const shrank = displaced !== undefined && this.#bounds.remove(displaced);
    if (grew || shrank) this.#writeBounds();
    if (displaced === undefined) this.chunkCount++;
    this.#filledSlots[slot >> 5] |= 1 << slot;
    this.#writeIndex(slot, index[0], index[1], index[2]);
  }

  /** Records that the slot of chunk `index` is empty. */
  protected vacate(slot: number, index: Triple): void {
    if (this.#bounds.remove(index)) this.#writeBounds();
    this.#writeIndex(slot, I32_MIN, I32_MIN, I32_MIN);
    this.setSlotBit(slot, 0);
    this.#filledSlots[slot >> 5] &= ~(1 << slot);
    this.chunkCount--;
  }

  /** `setSlotBit` for so many slots that one pass over the whole pyramid is cheaper. */
  protected setSlotBits(slots: readonly number[], bitOf: (slot: number) => number): void {
    const { chunkOccupancy, heap, kernels } = this.memory;
    const { start, size } = this.ranges.chunkOccupancy;
    for (const slot of slots) {
      const word = chunkOccupancy.base + start + (slot >> 5);
      heap.u32[word] = (heap.u32[word] & ~(1 << slot)) | (bitOf(slot) << slot);
    }
    kernels.buildPyramid(4 * chunkOccupancy.base, 4 * this.metaAt());
    chunkOccupancy.markChanged(start, start + size);
  }

  /** Says whether a slot has a solid voxel, and corrects the pyramid above it. */
  protected setSlotBit(slot: number, value: number): void {
    const { chunkOccupancy, heap, kernels } = this.memory;
    const changed = kernels.setSlotBit(4 * chunkOccupancy.base, 4 * this.metaAt(), slot, value);
    for (let level = 0; level < changed; level++) {
      const word = heap.u32[WINDOW_START / 4 + level];
      chunkOccupancy.markChanged(word, word + 1);
    }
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

  #writeBounds(): void {
    const { staticMeta, chunkColorsBase, heap } = this.memory;
    const at = this.metaAt();
    for (let axis = 0; axis < 3; axis++) {
      heap.i32[at + META_AABB_MIN + axis] = this.meta.aabbMin[axis];
      heap.i32[at + META_AABB_MAX + axis] = this.meta.aabbMax[axis];
    }
    const buffer = this.privateMeta >= 0 ? chunkColorsBase : staticMeta;
    buffer.markWritten(at + META_AABB_MIN, META_AABB_MAX + 3 - META_AABB_MIN);
  }
}
