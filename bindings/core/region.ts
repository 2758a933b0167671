import { HEAP_START } from '../../assembly/core/layout.js';
import { sizeError } from './errors.js';
import { align, Heap } from './heap.js';

/** Hands out zeroed, aligned blocks of a heap one after another, and takes them back all at once. */
export class Region {
  readonly heap: Heap;
  used = 0;
  /** Counts resets, so that the owner of a block can tell that it is gone. */
  generation = 0;
  /** Bytes past this mark were never handed out, so they are still zero and need not be touched. */
  #highWater = 0;

  constructor(capacity: number) {
    this.heap = new Heap(capacity);
  }

  get free(): number {
    return Math.max(0, this.heap.capacity - align(this.used));
  }

  /** Returns the address of the block. */
  allocate(bytes: number): number {
    if (bytes > this.free) {
      const message = `The arena is full: ${bytes} bytes are needed, ${this.free} of ${this.heap.capacity} are free`;
      throw sizeError('arena-full', message);
    }
    const start = align(this.used);
    if (bytes > 0) this.used = start + bytes;
    this.heap.u8.fill(0, HEAP_START + start, HEAP_START + Math.min(this.used, this.#highWater));
    this.#highWater = Math.max(this.#highWater, this.used);
    return HEAP_START + start;
  }

  reset(): void {
    this.used = 0;
    this.generation++;
  }
}
