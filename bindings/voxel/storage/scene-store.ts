import { MAX_POOL_SLOTS, META_WORDS, SLOT_INDEX_WORDS } from '../../../assembly/voxel/layout.js';
import type { Heap } from '../../core/heap.js';
import { formatTriple } from '../geometry/arguments.js';
import type { PoolOptions, SceneBuffers } from '../types.js';
import type { Block } from './block-allocator.js';
import { fitColorBuffer } from './color-blocks.js';
import { writeGridStaticMeta } from './meta.js';
import { Pool } from './pool.js';
import { poolShape } from './pool-shape.js';
import { poolSize } from './pool-size.js';
import { SceneMemory, sceneTooLarge, type WordCounts } from './scene-memory.js';
import type { ChangeWatcher, PoolBufferName, SceneState } from './scene-state.js';

const POOL_BUFFERS: PoolBufferName[] = [
  'occupancy',
  'colorOffsets',
  'chunkColorsBase',
  'chunkOccupancy',
  'slotChunkIdx',
];

/** The grids of a scene, and their places in its buffers. */
export class SceneStore implements SceneState {
  readonly grids: Pool[] = [];
  poseVersion = 0;
  readonly #memory = new SceneMemory();
  #gridChanges = 0;
  #nextId = 0;

  constructor() {
    this.#fitLengths();
  }

  get heap(): Heap {
    return this.#memory.heap;
  }

  get buffers(): SceneBuffers {
    return this.#memory.views;
  }

  get layoutVersion(): number {
    return this.#memory.version + this.#gridChanges;
  }

  watch(): ChangeWatcher {
    return this.#memory.watch();
  }

  addPool(options: PoolOptions): Pool {
    const shape = poolShape(options);
    if (shape.totalSlots > MAX_POOL_SLOTS) {
      throw sceneTooLarge(
        `poolDims ${formatTriple(shape.poolDims)} make ${shape.totalSlots} slots of ${poolSize(shape).bytes} bytes ` +
          `in all, and a grid can have ${MAX_POOL_SLOTS} slots: use smaller poolDims`,
      );
    }
    const memory = this.#memory;
    const lengths: WordCounts = { staticMeta: (this.grids.length + 1) * META_WORDS };
    for (const name of POOL_BUFFERS) lengths[name] = memory[name].blocks.topAfter(shape.words[name]);
    memory.reserve(lengths);

    const ranges = {} as Record<PoolBufferName, Block>;
    for (const name of POOL_BUFFERS) {
      ranges[name] = memory[name].blocks.allocate(shape.words[name]);
      memory.clear(memory[name], ranges[name].start, ranges[name].start + shape.words[name]);
    }
    const pool = new Pool(this.#nextId++, memory, ranges, shape);
    this.grids.push(pool);
    this.#gridsChangedFrom(this.grids.length - 1);
    return pool;
  }

  removePool(pool: Pool): void {
    const memory = this.#memory;
    for (let slot = 0; slot < pool.meta.totalSlots; slot++) pool.releaseColors(slot);
    for (const name of POOL_BUFFERS) memory[name].blocks.release(pool.ranges[name]);
    pool.isRemoved = true;
    this.grids.splice(pool.metaIndex, 1);
    this.#gridsChangedFrom(pool.metaIndex);
    if (4 * memory.colors.blocks.top < memory.colors.length) fitColorBuffer(memory);
    if (this.grids.length > 0) return;
    for (const name of [...POOL_BUFFERS, 'colors', 'staticMeta'] as const) {
      memory.clear(memory[name], 0, memory[name].length);
    }
  }

  #gridsChangedFrom(first: number): void {
    const { staticMeta, heap } = this.#memory;
    for (let index = first; index < this.grids.length; index++) {
      this.grids[index].metaIndex = index;
      writeGridStaticMeta(this.grids[index].meta, heap.u32.subarray(staticMeta.base + index * META_WORDS));
    }
    staticMeta.markChanged(first * META_WORDS, this.grids.length * META_WORDS);
    this.#fitLengths();
    this.#gridChanges++;
    this.poseVersion++;
  }

  /** WebGPU binds no empty buffer, so each keeps one entry. */
  #fitLengths(): void {
    const memory = this.#memory;
    for (const name of POOL_BUFFERS) {
      memory.setLength(memory[name], Math.max(memory[name].blocks.top, name === 'slotChunkIdx' ? SLOT_INDEX_WORDS : 1));
    }
    memory.setLength(memory.colors, Math.max(memory.colors.length, 1));
    memory.setLength(memory.staticMeta, Math.max(this.grids.length, 1) * META_WORDS);
  }
}
