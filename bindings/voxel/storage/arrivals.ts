import { I32_MIN } from '../../../assembly/voxel/layout.js';
import { ARRIVAL_WORDS, FIRST_ARRIVAL, WORLD_MAX, WORLD_MIN } from '../../../assembly/voxel/streaming/layout.js';
import { type Bounds, contains } from '../geometry/bounds.js';
import type { Triple } from '../types.js';
import type { Block } from './block-allocator.js';
import type { SceneMemory } from './scene-memory.js';

const NONE: Triple = [I32_MIN, I32_MIN, I32_MIN];

/**
 * For each slot of a streamed grid, the chunk that has arrived for it. If the slot is empty, that chunk is air. A slot
 * that is filled though nothing has arrived shows only edits that wait for their chunk.
 */
export class Arrivals {
  #world: Bounds = { min: NONE, max: NONE };
  readonly #block: Block;

  /** @throws RangeError, before anything changes, if the scene cannot hold the table. */
  constructor(
    private readonly memory: SceneMemory,
    slots: number,
  ) {
    const { arrivals } = memory;
    const words = FIRST_ARRIVAL + slots * ARRIVAL_WORDS;
    memory.reserve({ arrivals: arrivals.blocks.topAfter(words) });
    this.#block = arrivals.blocks.allocate(words);
    memory.setLength(arrivals, arrivals.blocks.top);
    arrivals.markWritten(this.#start, words);
    memory.heap.u32.fill(0, this.#start, this.#start + words);
    for (let slot = 0; slot < slots; slot++) this.clear(slot);
  }

  get address(): number {
    return 4 * this.#start;
  }

  /** The chunks that the source has. */
  get world(): Bounds {
    return this.#world;
  }

  set world(world: Bounds) {
    this.#world = world;
    this.memory.heap.i32.set(world.min, this.#start + WORLD_MIN);
    this.memory.heap.i32.set(world.max, this.#start + WORLD_MAX);
  }

  isInWorld(index: Triple): boolean {
    return contains(this.#world, index);
  }

  has(slot: number, index: Triple): boolean {
    const { i32 } = this.memory.heap;
    const at = this.#entryAt(slot);
    return i32[at] === index[0] && i32[at + 1] === index[1] && i32[at + 2] === index[2];
  }

  hasAny(slot: number): boolean {
    return !this.has(slot, NONE);
  }

  set(slot: number, index: Triple): void {
    const { i32 } = this.memory.heap;
    const at = this.#entryAt(slot);
    for (let axis = 0; axis < 3; axis++) i32[at + axis] = index[axis];
  }

  clear(slot: number): void {
    this.set(slot, NONE);
  }

  release(): void {
    this.memory.arrivals.blocks.release(this.#block);
  }

  get #start(): number {
    return this.memory.arrivals.base + this.#block.start;
  }

  #entryAt(slot: number): number {
    return this.#start + FIRST_ARRIVAL + slot * ARRIVAL_WORDS;
  }
}
