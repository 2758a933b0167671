// Memory for the entities of tracking readers. WASM memories are scarce and never grow, so all readers share a few,
// each larger than those before it together.
import { HEAP_START } from '../../../assembly/core/layout.js';
import { WORK_END } from '../../../assembly/packets/layout.js';
import { Heap } from '../../core/heap.js';

/** With the workspace it stays under 32 MiB, from where V8 collects garbage as soon as a memory is made. */
const FIRST_SLAB_BYTES = 12 * 2 ** 20;
const MAX_SLAB_BYTES = 2 ** 29;

interface Slab {
  heap: Heap;
  /** The address from which nothing was ever handed out. */
  top: number;
  liveBlocks: number;
  /** Addresses by size. There are few sizes, since worlds grow by doubling. */
  released: Map<number, number[]>;
}

export interface Block {
  slab: Slab;
  address: number;
  bytes: number;
}

const slabs: Slab[] = [];

function takeFrom(slab: Slab, bytes: number): Block | undefined {
  let address = slab.released.get(bytes)?.pop();
  if (address === undefined) {
    if (slab.top + bytes > HEAP_START + slab.heap.capacity) return undefined;
    address = slab.top;
    slab.top += bytes;
  }
  slab.liveBlocks++;
  return { slab, address, bytes };
}

/** The block holds whatever was there before. */
export function allocate(bytes: number): Block {
  for (const slab of slabs) {
    const block = takeFrom(slab, bytes);
    if (block !== undefined) return block;
  }
  const total = slabs.reduce((sum, { heap }) => sum + heap.capacity, FIRST_SLAB_BYTES);
  const heap = new Heap(WORK_END - HEAP_START + Math.max(bytes, Math.min(total, MAX_SLAB_BYTES)));
  slabs.push({ heap, top: WORK_END, liveBlocks: 0, released: new Map() });
  return allocate(bytes);
}

/** A slab that empties is dropped, unless it is the first. */
export function release({ slab, address, bytes }: Block): void {
  if (--slab.liveBlocks > 0) {
    const addresses = slab.released.get(bytes) ?? [];
    addresses.push(address);
    slab.released.set(bytes, addresses);
  } else if (slab === slabs[0]) {
    slab.top = WORK_END;
    slab.released.clear();
  } else {
    slabs.splice(slabs.indexOf(slab), 1);
  }
}
