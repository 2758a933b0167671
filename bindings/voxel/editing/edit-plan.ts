import { HEAP_START } from '../../../assembly/core/layout.js';
import { PLANNED, PLANNED_COUNT, RUN_WORDS } from '../../../assembly/voxel/editing/layout.js';
import { Heap, MAX_HEAP_BYTES } from '../../core/heap.js';
import { isSameCell } from '../geometry/bounds.js';
import type { ChunkRuns, PendingEdit } from '../storage/chunk-store.js';
import { type StorageKernels, storageKernels } from '../storage/kernel.js';
import type { Pool } from '../storage/pool.js';
import { editTooLarge, sceneTooLarge } from '../storage/scene-memory.js';
import type { Triple } from '../types.js';
import { Deferral } from './deferral.js';

const RUN_BYTES = 4 * RUN_WORDS;

function sortingHeap(bytes: number): Heap {
  if (bytes > MAX_HEAP_BYTES) throw editTooLarge(bytes);
  try {
    return new Heap(bytes);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw sceneTooLarge(`The edit would need ${bytes} bytes, and the engine refused them: make it in parts`, { cause });
  }
}

/** Takes the runs that the kernels plan to the grid's store, sorted and by chunk. Nothing changes before `commit`. */
export class EditPlan {
  readonly kernels: StorageKernels;
  /** Present in a streamed grid. */
  readonly deferral: Deferral | undefined;
  readonly #pending: PendingEdit;
  readonly #slots: number[] = [];
  /** By slot: the chunks that the edit would create. */
  readonly #created = new Map<number, Triple>();
  #pieces: Uint32Array[] = [];
  #count = 0;

  constructor(
    readonly pool: Pool,
    isClearing: boolean,
  ) {
    this.deferral = pool.arrivals && new Deferral(pool, pool.arrivals, isClearing);
    this.kernels = pool.open();
    this.#pending = pool.chunks.beginEdit();
  }

  /** Reserves the slot of a chunk in which voxels will be set. Returns the chunk that is in the way, if one is. */
  claim(index: Triple): Triple | undefined {
    const slot = this.pool.slotOf(index[0], index[1], index[2]);
    const holder = this.pool.indexIn(slot) ?? this.#created.get(slot);
    if (holder === undefined) this.#created.set(slot, index);
    return holder === undefined || isSameCell(holder, index) ? undefined : holder;
  }

  /** Takes the runs that the last kernel left in the window, and returns their number. */
  collect(): number {
    const { u32 } = this.pool.memory.heap;
    const count = u32[PLANNED_COUNT / 4];
    if (count > 0) this.#pieces.push(u32.slice(PLANNED / 4, PLANNED / 4 + count * RUN_WORDS));
    this.#count += count;
    return count;
  }

  /** Hands over what was collected, and returns it. No later run may lie in the same chunks. */
  flush(): ChunkRuns[] {
    if (this.#count === 0) return [];
    const { heap, at } = this.#gather();
    const kernels = storageKernels(heap);
    const sorted = kernels.sortRuns(at, this.#count);
    // All are copied out first, since a store may work in the same scratch.
    const chunks = [];
    for (let first = 0; first < this.#count; ) {
      const start = sorted + first * RUN_BYTES;
      const count = kernels.countSlotRuns(start, this.#count - first);
      const runs = heap.u32.slice(start / 4, start / 4 + count * RUN_WORDS);
      const slot = runs[RUN_WORDS - 1];
      chunks.push({
        slot,
        isResident: !this.#created.has(slot),
        runs,
        mostColored: kernels.countColored(start, count),
      });
      first += count;
    }
    this.#count = 0;
    for (const chunk of chunks) this.add(chunk);
    return chunks;
  }

  /** Hands over the runs of a claimed or resident chunk. */
  add(chunk: ChunkRuns): void {
    this.#pending.add(chunk);
    this.#slots.push(chunk.slot);
  }

  /** @throws RangeError, before anything changes, if the scene might not hold the result. */
  commit(): void {
    this.flush();
    this.#pending.commit();
    this.pool.noteEdit(this.#slots, this.#created);
    this.deferral?.commit();
  }

  /** Joins the pieces where there is room to sort them. Many get a heap of their own, which is freed like any object. */
  #gather(): { heap: Heap; at: number } {
    const { memory } = this.pool;
    const bytes = 2 * this.#count * RUN_BYTES;
    const isSmall = bytes <= 4 * memory.scratch.room;
    const [heap, at] = isSmall ? [memory.heap, 4 * memory.scratch.base] : [sortingHeap(bytes), HEAP_START];
    let word = at / 4;
    for (const piece of this.#pieces) {
      heap.u32.set(piece, word);
      word += piece.length;
    }
    this.#pieces = [];
    return { heap, at };
  }
}
