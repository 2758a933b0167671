import { SLOT_BYTES } from '../../../assembly/points/layout.js';
import { KinevoxError } from '../../core/errors.js';
import { MAX_HEAP_BYTES } from '../../core/heap.js';

export const SLOT_WORDS = SLOT_BYTES / 4;
const MAX_SLOTS = Math.floor(MAX_HEAP_BYTES / SLOT_BYTES);

/** A growing list of slots, seen as floats and as integers. `add` may replace both views. */
export class Slots {
  count = 0;
  f32 = new Float32Array(8 * SLOT_WORDS);
  u32 = new Uint32Array(this.f32.buffer);

  /** Appends a zeroed slot and returns the index of its first word. */
  add(): number {
    const word = this.count * SLOT_WORDS;
    if (word === this.u32.length) {
      if (this.count === MAX_SLOTS) {
        throw new KinevoxError('too-large', `The compiled curves take more than ${MAX_HEAP_BYTES} bytes`);
      }
      const larger = new Uint32Array(Math.min(2 * this.count, MAX_SLOTS) * SLOT_WORDS);
      larger.set(this.u32);
      this.u32 = larger;
      this.f32 = new Float32Array(larger.buffer);
    }
    this.count++;
    return word;
  }

  words(): Uint32Array {
    return this.u32.subarray(0, this.count * SLOT_WORDS);
  }

  clear(): void {
    this.u32.fill(0, 0, this.count * SLOT_WORDS);
    this.count = 0;
  }
}
