import { HEAP_START } from '../../../assembly/core/layout.js';
import { sizeError } from '../../core/errors.js';
import { Heap, MAX_HEAP_BYTES } from '../../core/heap.js';
import type { BufferName, SceneBuffers } from '../types.js';
import { type StorageKernels, storageKernels } from './kernel.js';
import { RangeSet } from './range-set.js';
import { SceneBuffer } from './scene-buffer.js';
import type { ChangeWatcher } from './scene-state.js';

type RegionName = BufferName | 'arrivals' | 'scratch' | 'boxes';
export type WordCounts = Partial<Record<RegionName, number>>;

/** The least spare words of each buffer in a new heap. Small scenes never outgrow them. */
const MIN_SPARE: Record<RegionName, number> = {
  occupancy: 1048576,
  colorOffsets: 131072,
  colors: 1048576,
  chunkColorsBase: 4096,
  chunkOccupancy: 1024,
  slotChunkIdx: 16384,
  staticMeta: 4096,
  arrivals: 16384,
  scratch: 1048576,
  boxes: 262144,
};
const REGIONS = /* @__PURE__ */ Object.keys(MIN_SPARE) as RegionName[];
const NAMES = /* @__PURE__ */ REGIONS.filter((name) => name !== 'arrivals' && name !== 'scratch' && name !== 'boxes');
/** Buffers start on a cache line. */
const LINE_WORDS = 16;
/** Typical dense terrain takes one or two words of colour for each of the colour offsets. */
const COLORS_PER_OFFSET_WORD = 3.5;

/** Where the engine refuses a heap, its spare room is halved so many times, and then left out. */
const SPARE_HALVINGS = 6;

const sum = (values: number[]) => values.reduce((total, value) => total + value);

export function sceneTooLarge(message: string, options?: ErrorOptions): RangeError {
  return sizeError('scene-too-large', message, options);
}

export function editTooLarge(bytes: number): RangeError {
  return sceneTooLarge(`The edit would need at least ${bytes} bytes, and can have ${MAX_HEAP_BYTES}: make it in parts`);
}

/** A heap with the needed words of each region and as much of its spare ones as the engine allows. */
function largestHeap(needed: number[], spare: number[]): { heap: Heap; rooms: number[] } {
  const available = MAX_HEAP_BYTES / 4 - REGIONS.length * LINE_WORDS;
  const refusal = (limit: string, options?: ErrorOptions) => {
    const remedy = 'use smaller poolDims, sparse grids, fewer grids or fewer coloured voxels';
    return sceneTooLarge(`The scene would need ${4 * sum(needed)} bytes, ${limit}: ${remedy}`, options);
  };
  if (sum(needed) > available) throw refusal(`and can hold ${4 * available}`);
  const most = Math.min(1, (available - sum(needed)) / sum(spare));
  for (let halvings = 0; ; halvings++) {
    const share = halvings > SPARE_HALVINGS ? 0 : most / 2 ** halvings;
    const rooms = needed.map((words, index) => Math.ceil((words + share * spare[index]) / LINE_WORDS) * LINE_WORDS);
    try {
      return { heap: new Heap(4 * sum(rooms)), rooms };
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
      if (share === 0) throw refusal('and the engine refused a WebAssembly memory of that size', { cause });
    }
  }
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
  /** The tables of streamed grids, which only kernels read. */
  readonly arrivals = new SceneBuffer();
  /** Room for the work of kernels. Nothing in it outlasts a move, and no copy of the scene has it. */
  readonly scratch = new SceneBuffer();
  /** The tree of the grids and instances. */
  readonly boxes = new SceneBuffer();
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
    if (REGIONS.some((name) => (lengths[name] ?? 0) > this[name].room)) this.#move(lengths);
  }

  /** `reserve` for new blocks of `words` in all, in the colours or the occupancy. */
  reserveAbove(buffer: SceneBuffer, words: number): void {
    const length = buffer.blocks.top + words;
    if (length > buffer.room) this.#move(buffer === this.colors ? { colors: length } : { occupancy: length });
  }

  /** `reserveAbove` for work that can be left undone. Returns whether there is room. */
  tryReserveAbove(buffer: SceneBuffer, words: number): boolean {
    try {
      this.reserveAbove(buffer, words);
      return true;
    } catch (error) {
      if (error instanceof RangeError) return false;
      throw error;
    }
  }

  /** Writes a word of a buffer, unless it has that value. */
  setWord(buffer: SceneBuffer, word: number, value: number): void {
    const { u32 } = this.heap;
    if (u32[buffer.base + word] === value) return;
    u32[buffer.base + word] = value;
    buffer.markChanged(word, word + 1);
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

  /** `settle` makes the changes that were put off, before any are reported. */
  watch(settle: () => void): ChangeWatcher {
    const sets = Object.fromEntries(NAMES.map((name) => [name, new RangeSet()]));
    const watcher: ChangeWatcher = {
      drain: (name, visit) => {
        settle();
        sets[name].drain(this[name].length, visit);
      },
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
    const needed = REGIONS.map((name) => Math.max(lengths[name] ?? 0, this[name].length));
    const spare = REGIONS.map((name, index) => Math.max(name === 'scratch' ? 0 : needed[index], MIN_SPARE[name]));
    const colors = REGIONS.indexOf('colors');
    spare[colors] = Math.max(spare[colors], needed[REGIONS.indexOf('colorOffsets')] * COLORS_PER_OFFSET_WORD);
    const { heap, rooms } = largestHeap(needed, spare);
    // Compiling can be refused too, and must be while nothing has changed.
    storageKernels(heap);
    let base = HEAP_START / 4;
    for (const [index, name] of REGIONS.entries()) {
      this[name].move((this.#heap ?? heap).u32, heap.u32, base, rooms[index]);
      base += rooms[index];
    }
    this.#heap = heap;
    this.#views = undefined;
    this.version++;
    return heap;
  }
}
