import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import { expectChunk } from '../chunks/check-chunk.js';
import type { RunChunk } from '../chunks/run-chunk.js';
import { formatTriple } from '../geometry/arguments.js';
import { type Bounds, contains, isEmpty } from '../geometry/bounds.js';
import type { Material } from '../materials/material.js';
import { FIRST_LAYER } from '../placement/layers.js';
import type { Chunk, GridPose, Triple } from '../types.js';
import { Arrivals } from './arrivals.js';
import type { Block } from './block-allocator.js';
import type { ChunkStore, PreparedChunk } from './chunk-store.js';
import { EditStore, type UnsavedChunk } from './edit-store.js';
import type { StorageKernels } from './kernel.js';
import type { PoolShape } from './pool-shape.js';
import type { SceneMemory } from './scene-memory.js';
import type { GridState, PoolBufferName } from './scene-state.js';
import { SlotTable } from './slot-table.js';
import { SolidBounds } from './solid-bounds.js';

/** From this many chunks on, plus one for every `SLOTS_PER_BIT_UPDATE` slots, the pyramid is built in one pass. */
const MIN_CHUNKS_FOR_WHOLE_PYRAMID = 8;
const SLOTS_PER_BIT_UPDATE = 4096;

/** A grid behind its public face: a table of slots, kept in step with the stores of its voxels and its edits. */
export class Pool extends SlotTable implements GridState {
  isRemoved = false;
  layers = FIRST_LAYER;
  readonly materials = new Map<number, Material>();
  readonly pose: GridPose = { position: [0, 0, 0], rotation: [0, 0, 0, 1], voxelSize: 1 };
  readonly chunks: ChunkStore;
  readonly edits = new EditStore();
  /** Present in a streamed grid. */
  arrivals: Arrivals | undefined;
  /** False in a streamed grid that was loaded from a file, where no chunk is on its way yet. */
  hadStreamer = false;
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
    this.chunks = shape.kind.create(memory, this.meta);
    this.#changedGrids = changedGrids;
    if (this.chunks.boxOf !== undefined) this.#solidBounds = new SolidBounds((slot) => this.#boxOf(slot));
  }

  get arrivalsAt(): number {
    return this.hadStreamer && this.arrivals !== undefined ? this.arrivals.address : 0;
  }

  /** The kernels, set to read this grid until it or its scene changes. */
  open(): StorageKernels {
    const { kernels, occupancy, colorOffsets, colors, chunkColorsBase, chunkOccupancy, slotChunkIdx } = this.memory;
    // biome-ignore format: the grid, then the buffers
    kernels.openGrid(
      4 * this.metaAt(),
      4 * occupancy.base, 4 * colorOffsets.base, 4 * colors.base,
      4 * chunkColorsBase.base, 4 * chunkOccupancy.base, 4 * slotChunkIdx.base,
    );
    return kernels;
  }

  /** Checks a user's chunk in full. Nothing changes. */
  prepare(chunk: Chunk): PreparedChunk {
    return this.chunks.prepare(expectChunk(chunk, this.meta.vsid));
  }

  /** Whether what the grid shows of a chunk is all there is. Only a streamed grid waits for any. */
  hasArrived(index: Triple): boolean {
    const { arrivals } = this;
    return arrivals === undefined || arrivals.has(this.slotOf(...index), index) || !arrivals.isInWorld(index);
  }

  /**
   * Makes the grid a streamed one for good, whose source has the chunks of `world`.
   *
   * @throws RangeError, before anything changes, if an edited chunk lies outside it, and so would never come back.
   */
  stream(world: Bounds): void {
    const stray = this.edits.list().find(({ index }) => !contains(world, index));
    if (stray !== undefined) {
      throw new RangeError(
        `bounds must hold every edited chunk of the grid, and leave out ${formatTriple(stray.index)}`,
      );
    }
    if (this.arrivals === undefined) {
      this.arrivals = new Arrivals(this.memory, this.meta.totalSlots);
      for (const index of this.chunkIndices()) {
        const slot = this.slotOf(...index);
        if (this.edits.get(index)?.lacksBase) this.edits.defer(index, { overlay: this.chunks.copyRuns(slot) });
        else this.arrivals.set(slot, index);
      }
    }
    this.arrivals.world = world;
    this.#changedGrids.add(this);
  }

  /** Puts a chunk into its slot in place of all that it was. */
  write(index: Triple, chunk: PreparedChunk): void {
    this.restore(index, chunk);
    this.edits.drop(index);
  }

  /** `write` for a chunk that holds its unsaved edits. */
  restore(index: Triple, chunk: PreparedChunk): void {
    const slot = this.slotOf(index[0], index[1], index[2]);
    const other = this.find(index[0], index[1], index[2]) < 0 ? this.indexIn(slot) : undefined;
    const leaving = other && this.#voxelsToHold(slot, other);
    chunk.write(slot);
    if (other !== undefined) this.#noteLeft(other, leaving);
    const unsaved = this.edits.get(index);
    if (unsaved !== undefined) unsaved.held = undefined;
    this.arrivals?.set(slot, index);
    this.setSlotBit(slot, this.chunks.hasSolidVoxel(slot));
    this.#changed(slot);
    this.occupy(slot, index);
  }

  /** Returns false if the chunk is not resident. */
  evict(index: Triple): boolean {
    const slot = this.find(index[0], index[1], index[2]);
    if (slot < 0) return false;
    this.#noteLeft(index, this.#voxelsToHold(slot, index));
    this.arrivals?.clear(slot);
    this.vacate(slot, index);
    this.chunks.release(slot);
    this.#changed(slot);
    return true;
  }

  /** Frees the chunks. A streamer can still save the edited ones. */
  remove(): void {
    for (const { index } of this.edits.list()) this.#noteLeft(index, this.#voxelsToHold(this.slotOf(...index), index));
    this.chunks.releaseAll();
    this.arrivals?.release();
    this.isRemoved = true;
  }

  /** Follows a committed edit of `slots`. `created` names, by slot, the chunks that were not resident. */
  noteEdit(slots: readonly number[], created: ReadonlyMap<number, Triple>): void {
    const { arrivals } = this;
    for (const slot of slots) {
      const index = created.get(slot) ?? (this.indexIn(slot) as Triple);
      if (created.has(slot)) this.occupy(slot, index);
      if (arrivals === undefined) this.edits.touch(index, created.has(slot));
      // Outside the world, an edit only has voxels store the colour that they showed before.
      else if (arrivals.has(slot, index) && arrivals.isInWorld(index)) this.edits.touch(index, false);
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

  /** What must be kept of a chunk that leaves its slot. */
  #voxelsToHold(slot: number, index: Triple): RunChunk | undefined {
    return this.arrivals?.has(slot, index) && this.edits.get(index) ? this.chunks.copyRuns(slot) : undefined;
  }

  #noteLeft(index: Triple, voxels: RunChunk | undefined): void {
    if (this.arrivals === undefined) this.edits.drop(index);
    else if (voxels !== undefined) this.edits.hold(this.edits.get(index) as UnsavedChunk, voxels);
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
