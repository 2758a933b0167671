import type { GridStaticMeta } from '../../types.js';
import type { SceneMemory } from '../scene-memory.js';
import { ColorBlock } from './color-blocks.js';

/** Where the parts of each dense slot lie, and the block that holds its colours. */
export class DenseSlots {
  readonly #colorBlocks: (ColorBlock | undefined)[];

  constructor(
    readonly memory: SceneMemory,
    readonly meta: GridStaticMeta,
  ) {
    this.#colorBlocks = new Array(meta.totalSlots).fill(undefined);
  }

  /** Where a slot's bitmaps start, as a word of the heap. So for the next two. */
  occupancyAt(slot: number): number {
    return this.memory.occupancy.base + this.meta.occupancyOffset + slot * this.meta.occWordsPerSlot;
  }

  offsetsAt(slot: number): number {
    return this.memory.colorOffsets.base + this.meta.colorOffsetsOffset + slot * this.meta.offsetsWordsPerSlot;
  }

  colorsAt(slot: number): number {
    return this.memory.colors.base + (this.#colorBlocks[slot]?.start ?? 0);
  }

  /** The colours of a resident chunk, in all mips. */
  colorCount(slot: number): number {
    return this.memory.heap.u32[this.offsetsAt(slot) + this.meta.offsetsWordsPerSlot - 1];
  }

  /** Makes a slot's block fit `colors` colours, keeping its first `kept`. */
  resizeColors(slot: number, colors: number, kept: number): void {
    this.#colorBlocks[slot] ??= new ColorBlock(this.memory);
    this.#colorBlocks[slot].resize(colors, kept);
    this.#writeColorsBase(slot);
  }

  /** Lets a slot's colours start `slide` words earlier, if its block then holds `colors`. No word is moved. */
  slideColors(slot: number, slide: number, colors: number): boolean {
    const block = this.#colorBlocks[slot];
    if (!block?.covers(block.start - slide, colors)) return false;
    block.start -= slide;
    this.#writeColorsBase(slot);
    return true;
  }

  /** Frees a slot's colours. Its bitmaps and offsets stay, but nothing reads them. */
  release(slot: number): void {
    this.#colorBlocks[slot]?.release();
    this.#writeColorsBase(slot);
  }

  /** Fills an empty slot with air. */
  clear(slot: number): void {
    const { memory, meta } = this;
    const occupancy = meta.occupancyOffset + slot * meta.occWordsPerSlot;
    const offsets = meta.colorOffsetsOffset + slot * meta.offsetsWordsPerSlot;
    memory.clear(memory.occupancy, occupancy, occupancy + meta.occWordsPerSlot);
    memory.clear(memory.colorOffsets, offsets, offsets + meta.offsetsWordsPerSlot);
  }

  #writeColorsBase(slot: number): void {
    const { memory, meta } = this;
    memory.setWord(memory.chunkColorsBase, meta.chunkColorsBaseOffset + slot, this.#colorBlocks[slot]?.start ?? 0);
  }
}
