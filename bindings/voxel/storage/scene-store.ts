import { I32_MAX, I32_MIN, MAX_POOL_SLOTS, META_WORDS, SLOT_INDEX_WORDS } from '../../../assembly/voxel/layout.js';
import { sizeError } from '../../core/errors.js';
import type { Heap } from '../../core/heap.js';
import { formatTriple } from '../geometry/arguments.js';
import type { GridStaticMeta, PoolOptions, SceneBuffers, Storage, Triple } from '../types.js';
import { Block } from './block-allocator.js';
import { readGridStaticMeta, writeGridStaticMeta } from './meta.js';
import { Pool } from './pool.js';
import { poolShape } from './pool-shape.js';
import { poolSize } from './pool-size.js';
import { SceneMemory, sceneTooLarge, type WordCounts } from './scene-memory.js';
import type { ChangeWatcher, GridState, PoolBufferName, SceneState } from './scene-state.js';

const POOL_BUFFERS: PoolBufferName[] = [
  'occupancy',
  'colorOffsets',
  'chunkColorsBase',
  'chunkOccupancy',
  'slotChunkIdx',
];

/** What `staticMeta` shows of a grid. One with a private layout has no slot there, so other shaders pass it by. */
function documentedMeta({ privateMeta, meta }: Pool): GridStaticMeta {
  if (privateMeta < 0) return meta;
  const aabbMin: Triple = [I32_MAX, I32_MAX, I32_MAX];
  const zeros = readGridStaticMeta(new Uint32Array(META_WORDS));
  return { ...zeros, vsid: meta.vsid, aabbMin, aabbMax: [I32_MIN, I32_MIN, I32_MIN] };
}

/** The grids of a scene, and their places in its buffers. */
export class SceneStore implements SceneState {
  readonly changedGrids = new Set<GridState>();
  materialVersion = 0;
  nextId = 0;
  up: Triple | undefined;
  /** In the order of `staticMeta`. Removed grids keep their places until that order is next looked at. */
  readonly #pools: Pool[] = [];
  #removedCount = 0;
  readonly #memory = new SceneMemory();
  #gridChanges = 0;
  readonly #gridCounts: Record<Storage, number> = { dense: 0, sparse: 0 };

  constructor() {
    this.#fitLengths();
  }

  get heap(): Heap {
    return this.#memory.heap;
  }

  get grids(): Pool[] {
    this.#closeGaps();
    return this.#pools;
  }

  get buffers(): SceneBuffers {
    this.#closeGaps();
    return this.#memory.views;
  }

  get layoutVersion(): number {
    this.#closeGaps();
    return this.#memory.version + this.#gridChanges;
  }

  hasGridOf(storage: Storage): boolean {
    return this.#gridCounts[storage] > 0;
  }

  watch(): ChangeWatcher {
    return this.#memory.watch(() => this.#closeGaps());
  }

  borrowScratch(words: number): number {
    this.#memory.reserve({ scratch: words });
    return 4 * this.#memory.scratch.base;
  }

  get boxesAt(): number {
    return 4 * this.#memory.boxes.base;
  }

  reserveBoxes(words: number): void {
    const { boxes } = this.#memory;
    if (words <= boxes.length) return;
    this.#memory.reserve({ boxes: words });
    boxes.markChanged(boxes.length, words);
    boxes.setLength(words);
  }

  takeId(): number {
    // Hits hold ids in an Int32Array.
    if (this.nextId > I32_MAX) throw sizeError('too-large', `The scene has used all its ids, which end at ${I32_MAX}`);
    return this.nextId++;
  }

  owns(pool: Pool): boolean {
    return pool.memory === this.#memory;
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
    const scratch = Math.max(memory.scratch.length, shape.kind.scratchWords(shape.vsid));
    const lengths: WordCounts = { staticMeta: (this.#pools.length + 1) * META_WORDS, scratch };
    const used = POOL_BUFFERS.filter((name) => shape.words[name] > 0);
    for (const name of used) lengths[name] = memory[name].blocks.topAfter(shape.words[name]);
    memory.reserve(lengths);
    const id = this.takeId();
    memory.setLength(memory.scratch, scratch);

    const ranges = { occupancy: new Block(0, 0), colorOffsets: new Block(0, 0) } as Record<PoolBufferName, Block>;
    for (const name of used) {
      ranges[name] = memory[name].blocks.allocate(shape.words[name]);
      memory.clear(memory[name], ranges[name].start, ranges[name].start + shape.words[name]);
    }
    const pool = new Pool(id, memory, ranges, shape, this.changedGrids);
    pool.metaIndex = this.#pools.push(pool) - 1;
    const at = memory.staticMeta.base + pool.metaIndex * META_WORDS;
    writeGridStaticMeta(documentedMeta(pool), memory.heap.u32.subarray(at));
    memory.staticMeta.markWritten(at, META_WORDS);
    this.#gridCounts[pool.storage]++;
    this.#gridsChanged();
    return pool;
  }

  removePool(pool: Pool): void {
    const memory = this.#memory;
    pool.remove();
    for (const name of POOL_BUFFERS) if (pool.ranges[name].size > 0) memory[name].blocks.release(pool.ranges[name]);
    this.changedGrids.delete(pool);
    this.#gridCounts[pool.storage]--;
    if (2 * ++this.#removedCount > this.#pools.length) this.#closeGaps();
    this.#gridsChanged();
    if (this.#pools.length > 0) return;
    for (const name of [...POOL_BUFFERS, 'colors', 'staticMeta'] as const) {
      memory.clear(memory[name], 0, memory[name].length);
    }
  }

  /** Moves the metas up over those of removed grids. Once for many removals, which keeps their time linear. */
  #closeGaps(): void {
    if (this.#removedCount === 0) return;
    const { staticMeta, heap } = this.#memory;
    const pools = this.#pools;
    const first = pools.findIndex(({ isRemoved }) => isRemoved);
    for (const pool of pools.splice(first)) {
      if (pool.isRemoved) continue;
      const from = staticMeta.base + pool.metaIndex * META_WORDS;
      pool.metaIndex = pools.push(pool) - 1;
      heap.u32.copyWithin(staticMeta.base + pool.metaIndex * META_WORDS, from, from + META_WORDS);
    }
    staticMeta.markChanged(first * META_WORDS, pools.length * META_WORDS);
    this.#removedCount = 0;
    this.#fitLengths();
  }

  #gridsChanged(): void {
    this.#fitLengths();
    this.#gridChanges++;
  }

  /** WebGPU binds no empty buffer, so each keeps one entry. */
  #fitLengths(): void {
    const memory = this.#memory;
    for (const name of POOL_BUFFERS) {
      memory.setLength(memory[name], Math.max(memory[name].blocks.top, name === 'slotChunkIdx' ? SLOT_INDEX_WORDS : 1));
    }
    memory.setLength(memory.colors, Math.max(memory.colors.length, 1));
    memory.setLength(memory.staticMeta, Math.max(this.#pools.length, 1) * META_WORDS);
  }
}
