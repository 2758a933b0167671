import { HEAP_START } from '../../../assembly/core/layout.js';
import { Heap, MAX_HEAP_BYTES } from '../../core/heap.js';
import type { BufferName, SceneBuffers } from '../types.js';
import { type StorageKernels, storageKernels } from './kernel.js';
import { RangeSet } from './range-set.js';
import { SceneBuffer } from './scene-buffer.js';
import type { ChangeWatcher } from './scene-state.js';

export type WordCounts = Partial<Record<BufferName, number>>;

/** The least spare words of each buffer in a new heap. Small scenes never outgrow them. */
const MIN_SPARE: Record<BufferName, number> = {
  occupancy: 1048576,
  colorOffsets: 131072,
  colors: 1048576,
  chunkColorsBase: 4096,
  chunkOccupancy: 1024,
  slotChunkIdx: 16384,
  staticMeta: 4096,
};
const NAMES = /* @__PURE__ */ Object.keys(MIN_SPARE) as BufferName[];
/** Buffers start on a cache line. */
const LINE_WORDS = 16;
/** Typical terrain takes a tenth as many words of colour as of occupancy. */
const COLORS_PER_OCCUPANCY_WORD = 0.25;

const sum = (values: number[]) => values.reduce((total, value) => total + value);

export function sceneTooLarge(message: string): RangeError {
  return Object.assign(new RangeError(message), { code: 'scene-too-large' });
}

/** The heap of a scene and the seven buffers in it. A buffer that runs out of room moves all to a larger heap. */
export class SceneMemory {
  readonly occupancy = new SceneBuffer();
  readonly colorOffsets = new SceneBuffer();
  readonly colors = new SceneBuffer();
  readonly chunkColorsBase = new SceneBuffer();
  readonly chunkOccupancy = new SceneBuffer();
  readonly slotChunkIdx = new SceneBuffer();
  readonly staticMeta = new SceneBuffer();
  /** Counts changes of the heap and of lengths. */
  version = 0;
  #heap: Heap | undefined;
  #views: SceneBuffers | undefined;

  /** Made on first use, since memories are scarce and the first grid usually decides the size. */
  get heap(): Heap {
    return this.#heap ?? this.#move({});
  }

  get kernels(): StorageKernels {
    return storageKernels(this.heap);
  }

  get views(): SceneBuffers {
    const { heap } = this;
    this.#views ??= Object.freeze(
      Object.fromEntries(
        NAMES.map((name) => {
          const { base, length } = this[name];
          return [name, (name === 'slotChunkIdx' ? heap.i32 : heap.u32).subarray(base, base + length)];
        }),
      ) as unknown as SceneBuffers,
    );
    return this.#views;
  }

  /**
   * Makes room for buffers of these lengths. No word changes, but addresses may.
   *
   * @throws RangeError if they cannot fit.
   */
  reserve(lengths: WordCounts): void {
    if (NAMES.some((name) => (lengths[name] ?? 0) > this[name].room)) this.#move(lengths);
  }

  /** `reserve` for new colour blocks of `words` in all. */
  reserveColors(words: number): void {
    const colors = this.colors.blocks.top + words;
    if (colors > this.colors.room) this.#move({ colors });
  }

  /** The room must be there. */
  setLength(buffer: SceneBuffer, length: number): void {
    if (length === buffer.length) return;
    buffer.setLength(length);
    this.#views = undefined;
    this.version++;
  }

  /** Zeroes a range without touching pages that were never written. */
  clear(buffer: SceneBuffer, start: number, end: number): void {
    buffer.forEachWritten(start, end, (from, to) => {
      this.heap.u32.fill(0, buffer.base + from, buffer.base + to);
      buffer.markChanged(from, to);
    });
  }

  watch(): ChangeWatcher {
    const sets = Object.fromEntries(NAMES.map((name) => [name, new RangeSet()]));
    const watcher: ChangeWatcher = {
      drain: (name, visit) => sets[name].drain(this[name].length, visit),
      restart: (name) => this[name].forEachWritten(0, this[name].length, (start, end) => sets[name].add(start, end)),
      release: () => {
        for (const name of NAMES) {
          const index = this[name].watchers.indexOf(sets[name]);
          if (index >= 0) this[name].watchers.splice(index, 1);
        }
      },
    };
    for (const name of NAMES) {
      this[name].watchers.push(sets[name]);
      watcher.restart(name);
    }
    return watcher;
  }

  #move(lengths: WordCounts): Heap {
    const needed = NAMES.map((name) => Math.max(lengths[name] ?? 0, this[name].length));
    const available = MAX_HEAP_BYTES / 4 - NAMES.length * LINE_WORDS;
    if (sum(needed) > available) {
      throw sceneTooLarge(
        `The scene would need ${4 * sum(needed)} bytes, and can hold ${4 * available}: ` +
          'use smaller poolDims, fewer grids or fewer coloured voxels',
      );
    }
    const spare = NAMES.map((name, index) => Math.max(needed[index], MIN_SPARE[name]));
    const colors = NAMES.indexOf('colors');
    spare[colors] = Math.max(spare[colors], needed[NAMES.indexOf('occupancy')] * COLORS_PER_OCCUPANCY_WORD);
    const share = Math.min(1, (available - sum(needed)) / sum(spare));
    const rooms = needed.map((words, index) => Math.ceil((words + share * spare[index]) / LINE_WORDS) * LINE_WORDS);

    const heap = new Heap(4 * sum(rooms));
    // Compiling can be refused too, and must be while nothing has changed.
    storageKernels(heap);
    let base = HEAP_START / 4;
    for (const [index, name] of NAMES.entries()) {
      this[name].move((this.#heap ?? heap).u32, heap.u32, base, rooms[index]);
      base += rooms[index];
    }
    this.#heap = heap;
    this.#views = undefined;
    this.version++;
    return heap;
  }
}
