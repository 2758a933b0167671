// Gives each resident chunk a block of the scene's colour buffer, with spare words at both ends for edits.
import type { Block } from '../block-allocator.js';
import type { SceneMemory } from '../scene-memory.js';

const MIN_BUFFER_WORDS = 16384;
/** The largest binding of a device with default limits. Spare room alone never takes the buffer past it. */
const DEFAULT_BINDING_WORDS = 33554432;

/** Below this many colours, a block has no spare words in front: moving them all costs little. */
const MIN_COLORS_FOR_LEAD = 4096;

const spareBefore = (colors: number) => (colors < MIN_COLORS_FOR_LEAD ? 0 : colors >> 4);
const spareAfter = (colors: number) => (colors >> 4) + 32;

/** The size of a new block for `colors` colours. */
export function blockWords(colors: number): number {
  return spareBefore(colors) + colors + spareAfter(colors);
}

/** Sets the length of the colour buffer to half more than its blocks reach, so that GPU copies are seldom remade. */
export function fitColorBuffer(memory: SceneMemory): void {
  const { top } = memory.colors.blocks;
  const limit = Math.min(memory.colors.room, top <= DEFAULT_BINDING_WORDS ? DEFAULT_BINDING_WORDS : Infinity);
  memory.setLength(memory.colors, top === 0 ? 1 : Math.min(Math.max(top + (top >> 1), MIN_BUFFER_WORDS), limit));
}

/** The colours of one chunk. They start at word `start` of the buffer, somewhere in the block. */
export class ColorBlock {
  start = 0;
  #block: Block | undefined;

  constructor(private readonly memory: SceneMemory) {}

  /** Whether the block has room for `colors` colours from word `start` on. */
  covers(start: number, colors: number): boolean {
    const block = this.#block;
    return block !== undefined && start >= block.start && start + colors <= block.start + block.size;
  }

  /**
   * Makes room for `colors` colours, and keeps the first `kept`. They usually stay where they are. The buffer must
   * have room for `blockWords(colors)` above its top.
   */
  resize(colors: number, kept: number): void {
    const buffer = this.memory.colors;
    const block = this.#block;
    // A block that is far too large moves: cut short where it lies, it would splinter the free space.
    const mayStay = block !== undefined && block.size <= 2 * blockWords(colors);
    if (mayStay && this.covers(this.start, colors)) return;
    if (!mayStay || !buffer.blocks.grow(block, this.start - block.start + colors + spareAfter(colors))) {
      const from = buffer.base + this.start;
      // Releasing first lets the new block overlap the old one, which copyWithin allows.
      this.release();
      this.#block = buffer.blocks.allocate(blockWords(colors));
      this.start = this.#block.start + spareBefore(colors);
      this.memory.heap.u32.copyWithin(buffer.base + this.start, from, from + kept);
      buffer.markChanged(this.start, this.start + kept);
    }
    if (buffer.blocks.top > buffer.length) fitColorBuffer(this.memory);
  }

  release(): void {
    if (this.#block !== undefined) this.memory.colors.blocks.release(this.#block);
    this.#block = undefined;
    this.start = 0;
  }
}
