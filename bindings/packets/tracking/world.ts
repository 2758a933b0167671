import * as layout from '../../../assembly/packets/tracking/layout.js';
import type { Heap } from '../../core/heap.js';
import { kernel } from '../kernel.js';
import type { Context } from '../reading/context.js';
import { ENTITIES } from '../reading/schemas.js';
import { Table } from '../reading/table.js';
import type { Entities } from './moves.js';
import { allocate, type Block, release } from './pool.js';

const FIRST_CAPACITY = 64;

let collected: FinalizationRegistry<Block> | undefined;

/**
 * One reader's entities. While they are in use they lie in a block of the pool, which goes back when the reader ends, or
 * else some time after it is garbage-collected.
 */
export class World {
  readonly #context: Context;
  #block: Block | undefined;
  /** Without a block: the header and the entities, unless there never were any. */
  #parked: Uint8Array | undefined;
  #capacity = FIRST_CAPACITY;

  constructor(context: Context) {
    this.#context = context;
  }

  /** The heap on which the kernel finds this world. It must be asked for before the context is sent. */
  open(): Heap {
    this.#block ??= this.#unpark();
    return this.#block.slab.heap;
  }

  /** Moves the world to ordinary memory, which the engine frees without waiting for a turn of the event loop. */
  park(): void {
    if (this.#block === undefined) return;
    const { slab, address } = this.#block;
    const count = slab.heap.i32[(address + layout.WORLD_COUNT) / 4];
    this.#parked = slab.heap.u8.slice(address, address + layout.WORLD_ENTITIES + count * layout.ENTITY_BYTES);
    collected?.unregister(this.#block);
    release(this.#block);
    this.#block = undefined;
  }

  /** Doubles the room, which may move the world to another heap. */
  grow(): void {
    this.park();
    this.#capacity *= 2;
  }

  adoptSelf(): void {
    this.#visit((heap) => kernel(heap).adoptSelf());
  }

  entities(): Entities {
    const table = new Table(ENTITIES, false);
    this.#visit((heap) => {
      for (let rows = layout.MAX_MOVES; rows === layout.MAX_MOVES; ) {
        rows = kernel(heap).listEntities(table.count);
        table.append(heap, rows);
      }
    });
    return { ...table.take() };
  }

  /** A world that was parked is parked again. */
  #visit(action: (heap: Heap) => void): void {
    const wasParked = this.#block === undefined;
    const heap = this.open();
    this.#context.send(heap);
    action(heap);
    if (wasParked) this.park();
  }

  #unpark(): Block {
    const capacity = this.#capacity;
    const block = allocate(layout.WORLD_ENTITIES + capacity * (layout.ENTITY_BYTES + layout.INDEX_BYTES_PER_ENTITY));
    const { heap } = block.slab;
    collected ??= new FinalizationRegistry(release);
    collected.register(this, block, block);
    this.#context.setWorld(block.address);
    if (this.#parked === undefined) kernel(heap).createWorld(block.address, capacity, Math.random() * 2 ** 31);
    else {
      heap.u8.set(this.#parked, block.address);
      kernel(heap).reindex(block.address, capacity);
    }
    this.#parked = undefined;
    return block;
  }
}
