import * as layout from '../../../assembly/packets/tracking/layout.js';
import type { Heap } from '../../core/heap.js';
import { kernel } from '../kernel.js';
import type { Context } from '../reading/context.js';
import { SCHEMAS } from '../reading/schemas.js';
import { Table, viewsOf } from '../reading/table.js';
import type { Entities } from './moves.js';
import { allocate, type Block, release } from './pool.js';

const FIRST_CAPACITY = 64;

let collected: FinalizationRegistry<Block> | undefined;

/** One reader's entities, in a block of the pool. The block goes back when the reader is garbage-collected. */
export class World {
  heap: Heap;
  readonly #context: Context;
  #block: Block;
  #capacity = FIRST_CAPACITY;

  constructor(context: Context) {
    this.#context = context;
    this.#block = this.#take(FIRST_CAPACITY);
    this.heap = this.#block.slab.heap;
    kernel(this.heap).createWorld(this.#block.address, FIRST_CAPACITY, Math.random() * 2 ** 31);
  }

  /** Doubles the room, which may move the world to another heap. */
  grow(): void {
    const old = this.#block;
    const used = this.heap.u8.subarray(
      old.address,
      old.address + layout.WORLD_ENTITIES + this.#capacity * layout.ENTITY_BYTES,
    );
    this.#block = this.#take(2 * this.#capacity);
    this.#capacity *= 2;
    this.heap = this.#block.slab.heap;
    this.heap.u8.set(used, this.#block.address);
    kernel(this.heap).reindex(this.#block.address, this.#capacity);
    collected?.unregister(old);
    release(old);
  }

  adoptSelf(): void {
    this.#context.send(this.heap);
    kernel(this.heap).adoptSelf();
  }

  entities(): Entities {
    const table = new Table(SCHEMAS.entities);
    this.#context.send(this.heap);
    for (let rows = layout.MAX_MOVES; rows === layout.MAX_MOVES; ) {
      rows = kernel(this.heap).listEntities(table.count);
      table.append(this.heap, rows, rows < layout.MAX_MOVES);
    }
    return { ...(table.count > 0 ? table.columns() : viewsOf(SCHEMAS.entities, new ArrayBuffer(0), 0, 0)) };
  }

  #take(capacity: number): Block {
    const block = allocate(layout.WORLD_ENTITIES + capacity * (layout.ENTITY_BYTES + layout.INDEX_BYTES_PER_ENTITY));
    collected ??= new FinalizationRegistry(release);
    collected.register(this, block, block);
    this.#context.setWorld(block.address);
    return block;
  }
}
