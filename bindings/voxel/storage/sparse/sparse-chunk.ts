import { WINDOW_START } from '../../../../assembly/core/layout.js';
import { BRICK_WORDS, SECTOR_SHIFT, SECTOR_WORDS } from '../../../../assembly/voxel/sparse/layout.js';
import { CHANGED_RANGES, COMMITTED } from '../../../../assembly/voxel/sparse/scratch.js';
import type { Bounds } from '../../geometry/bounds.js';
import type { Block } from '../block-allocator.js';
import type { SceneMemory } from '../scene-memory.js';
import type { Records } from './records.js';

/** Compacting uploads the whole chunk, so it waits until it wins this share of it, and these words more. */
const WASTE_SHARE = 1 / 8;
const LEAST_WASTE = 256;
/** Many small blocks would splinter the buffer. */
const MAX_BLOCKS = 256;

const sectorCount = (vsid: number) => 4 * Math.max(vsid >> SECTOR_SHIFT, 1) ** 2;

/** The most words that a new tree takes. A record is a word longer than its brick. */
export function mostTreeWords(vsid: number, { words, count }: Records): number {
  return sectorCount(vsid) * SECTOR_WORDS + words - count;
}

/** The most words that changing a tree takes: every brick moves and gains room to grow, and so do their sectors' nodes. */
export function mostFreshWords(vsid: number, { words, count }: Records): number {
  return words + Math.ceil(words / 8) + Math.min(count, sectorCount(vsid)) * 64 * BRICK_WORDS;
}

/**
 * The tree of one chunk, in blocks of the occupancy buffer. The first holds it as it was built, and an edit adds one for
 * what outgrew its place. Methods that allocate need room above the buffer's top.
 */
export class SparseChunk {
  /** The word of the buffer at which its sectors start. */
  table: number;
  #blocks: Block[];
  /** The words of the blocks, and those among them that edits have abandoned. */
  #words = 0;
  #waste = 0;

  constructor(
    private readonly memory: SceneMemory,
    private readonly vsid: number,
    records: Records,
  ) {
    const { occupancy, heap } = memory;
    const block = occupancy.blocks.allocate(mostTreeWords(vsid, records));
    const free = block.start + sectorCount(vsid) * SECTOR_WORDS;
    this.table = block.start;
    this.#blocks = [];
    heap.u32.fill(0, occupancy.base + block.start, occupancy.base + free);
    this.#commit(records, block, free);
  }

  get liveWords(): number {
    return this.#words - this.#waste;
  }

  get isAir(): boolean {
    return this.liveWords === sectorCount(this.vsid) * SECTOR_WORDS;
  }

  get isWasteful(): boolean {
    return this.#waste > LEAST_WASTE + WASTE_SHARE * this.liveWords || this.#blocks.length > MAX_BLOCKS;
  }

  /** The box of its leaves. */
  measure(): Bounds {
    const { heap, kernels, occupancy } = this.memory;
    kernels.measureTree(4 * occupancy.base, this.table, this.vsid);
    const [x0, y0, z0, x1, y1, z1] = heap.i32.subarray(WINDOW_START / 4);
    return { min: [x0, y0, z0], max: [x1, y1, z1] };
  }

  change(records: Records): void {
    const block = this.memory.occupancy.blocks.allocate(mostFreshWords(this.vsid, records));
    this.#commit(records, block, block.start);
  }

  /** Moves the tree to one block of `liveWords`, and then down into the space that this frees, if it fits there. */
  compact(): void {
    const { blocks } = this.memory.occupancy;
    this.#moveTo(blocks.allocate(this.liveWords));
    const lower = blocks.allocate(this.liveWords);
    if (lower.start < this.table) this.#moveTo(lower);
    else blocks.release(lower);
  }

  release(): void {
    for (const block of this.#blocks) this.memory.occupancy.blocks.release(block);
  }

  #moveTo(block: Block): void {
    const { kernels, occupancy } = this.memory;
    kernels.compactTree(4 * occupancy.base, this.table, this.vsid, block.start);
    occupancy.markChanged(block.start, block.start + block.size);
    this.release();
    this.table = block.start;
    this.#blocks = [block];
    this.#words = block.size;
    this.#waste = 0;
  }

  /** Places records, taking fresh words of `block` from word `free` on. The rest of the block is given back. */
  #commit(records: Records, block: Block, free: number): void {
    const { heap, kernels, occupancy, scratch } = this.memory;
    kernels.beginCommit(4 * occupancy.base, this.table, this.vsid, free, 4 * scratch.base);
    for (const piece of records.pieces) {
      heap.u32.set(piece, scratch.base);
      this.#markRanges(kernels.placeRecords(piece.length));
    }
    this.#markRanges(kernels.endCommit());
    const end = heap.u32[COMMITTED / 4];
    occupancy.markChanged(block.start, end);
    this.#words += end - block.start;
    this.#waste += heap.u32[COMMITTED / 4 + 1];
    if (end === block.start) {
      occupancy.blocks.release(block);
    } else {
      occupancy.blocks.shrink(block, end - block.start);
      this.#blocks.push(block);
    }
  }

  #markRanges(count: number): void {
    const { heap, occupancy } = this.memory;
    for (let at = CHANGED_RANGES / 4; at < CHANGED_RANGES / 4 + 2 * count; at += 2) {
      occupancy.markChanged(heap.u32[at], heap.u32[at + 1]);
    }
  }
}
