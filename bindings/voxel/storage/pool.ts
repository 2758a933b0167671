import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import { expectChunk } from '../chunks/check-chunk.js';
import { type Bounds, isEmpty } from '../geometry/bounds.js';
import type { Material } from '../materials/material.js';
import { FIRST_LAYER } from '../placement/layers.js';
import type { Chunk, GridPose, Triple } from '../types.js';
import type { Block } from './block-allocator.js';
import type { ChunkStore, PreparedChunk } from './chunk-store.js';
import { DenseStore } from './dense/dense-store.js';
import type { StorageKernels } from './kernel.js';
import type { PoolShape } from './pool-shape.js';
import type { SceneMemory } from './scene-memory.js';
import type { GridState, PoolBufferName } from './scene-state.js';
import { SlotTable } from './slot-table.js';
import { SolidBounds } from './solid-bounds.js';
import { SparseStore } from './sparse/sparse-store.js';

/** A slot's chunk is as it was given. */
export const UNEDITED = 0;
export const EDITED = 1;
/** An edit made the chunk out of nothing, so a streamed world may have more to put under it. */
export const CREATED = 2;

/** From this many chunks on, plus one for every `SLOTS_PER_BIT_UPDATE` slots, the pyramid is built in one pass. */
const MIN_CHUNKS_FOR_WHOLE_PYRAMID = 8;
const SLOTS_PER_BIT_UPDATE = 4096;

/** A grid behind its public face: a table of slots, kept in step with the store of their voxels. */
export class Pool extends SlotTable implements GridState {
  isRemoved = false;
  layers = FIRST_LAYER;
  readonly materials = new Map<number, Material>();
  readonly pose: GridPose = { position: [0, 0, 0], rotation: [0, 0, 0, 1], voxelSize: 1 };
  readonly chunks: ChunkStore;
  /** By slot: UNEDITED, EDITED or CREATED. */
  readonly editStates: Uint8Array;
  readonly #changedGrids: Set<GridState>;
  /** Absent where the store knows only whole chunks. */
  readonly #solidBounds: SolidBounds | undefined;

  constructor(
    readonly id: number,
    memory: SceneMemory,
    ranges: Record<PoolBufferName, Block>,
    shape: PoolShape,
    changedGrids: Set<GridState>,
  ) {
    super(memory, ranges, shape);
    this.chunks = shape.storage === 'sparse' ? new SparseStore(memory, this.meta) : new DenseStore(memory, this.meta);
    this.editStates = new Uint8Array(shape.totalSlots);
    this.#changedGrids = changedGrids;
    if (this.chunks.boxOf !== undefined) this.#solidBounds = new SolidBounds((slot) => this.#boxOf(slot));
  }

  /** The kernels, set to read this grid until it or its scene changes. */
  open(): StorageKernels {
    const { kernels, occupancy, colorOffsets, colors, chunkColorsBase, chunkOccupancy, slotChunkIdx } = this.memory;
    // biome-ignore format: the grid, then the buffers
    kernels.openGrid(
      4 * this.metaAt(), this.storage === 'sparse',
      4 * occupancy.base, 4 * colorOffsets.base, 4 * colors.base,
      4 * chunkColorsBase.base, 4 * chunkOccupancy.base, 4 * slotChunkIdx.base,
    );
    return kernels;
  }

  /** Checks a user's chunk in full. Nothing changes. */
  prepare(chunk: Chunk): PreparedChunk {
    return this.chunks.prepare(expectChunk(chunk, this.meta.vsid));
  }

  /** Puts a chunk into its slot, and returns the other chunk that was there. */
  write(index: Triple, chunk: PreparedChunk): Triple | undefined {
    const slot = this.slotOf(index[0], index[1], index[2]);
    chunk.write(slot);
    this.editStates[slot] = UNEDITED;
    this.setSlotBit(slot, this.chunks.hasSolidVoxel(slot));
    this.#changed(slot);
    return this.occupy(slot, index);
  }

  /** Returns false if the chunk is not resident. */
  evict(index: Triple): boolean {
    const slot = this.find(index[0], index[1], index[2]);
    if (slot < 0) return false;
    this.vacate(slot, index);
    this.chunks.release(slot);
    this.editStates[slot] = UNEDITED;
    this.#changed(slot);
    return true;
  }

  /** Follows a committed edit of `slots`. `created` names, by slot, the chunks that were not resident. */
  noteEdit(slots: readonly number[], created: ReadonlyMap<number, Triple>): void {
    for (const slot of slots) {
      const index = created.get(slot);
      if (index !== undefined) this.occupy(slot, index);
      this.editStates[slot] = Math.max(this.editStates[slot], index === undefined ? EDITED : CREATED);
      this.#changed(slot);
    }
    if (slots.length >= MIN_CHUNKS_FOR_WHOLE_PYRAMID + this.meta.totalSlots / SLOTS_PER_BIT_UPDATE) {
      this.setSlotBits(slots, (slot) => this.chunks.hasSolidVoxel(slot));
    } else {
      for (const slot of slots) this.setSlotBit(slot, this.chunks.hasSolidVoxel(slot));
    }
  }

  solidBounds(): Bounds | undefined {
    if (this.#solidBounds !== undefined) return this.#solidBounds.current();
    const { vsid, aabbMin, aabbMax } = this.meta;
    if (isEmpty({ min: aabbMin, max: aabbMax })) return undefined;
    return {
      min: this.#inGrid(aabbMin, [0, 0, 0]),
      max: this.#inGrid(aabbMax, [vsid - 1, vsid - 1, CHUNK_HEIGHT - 1]),
    };
  }

  #boxOf(slot: number): Bounds | undefined {
    const [box, index] = [this.chunks.boxOf?.(slot), this.indexIn(slot) as Triple];
    return box && { min: this.#inGrid(index, box.min), max: this.#inGrid(index, box.max) };
  }

  /** The coordinates of a voxel of chunk `index`. */
  #inGrid(index: Triple, [x, y, z]: Triple): Triple {
    const { vsid } = this.meta;
    return [index[0] * vsid + x, index[1] * vsid + y, index[2] * CHUNK_HEIGHT + z];
  }

  #changed(slot: number): void {
    this.#solidBounds?.touch(slot);
    this.#changedGrids.add(this);
  }
}
