// Gives each resident chunk a block of the scene's colour buffer, with some spare words for edits.
import type { Block } from './block-allocator.js';
import type { SceneMemory } from './scene-memory.js';

const MIN_BUFFER_WORDS = 16384;
/** The largest binding of a device with default limits. Spare room alone never takes the buffer past it. */
const DEFAULT_BINDING_WORDS = 33554432;

/** The size of a new block for `colors` colours. */
export function blockWords(colors: number): number {
  return colors + (colors >> 3) + 16;
}

/** Sets the length of the colour buffer to half more than its blocks reach, so that GPU copies are seldom remade. */
export function fitColorBuffer(memory: SceneMemory): void {
  const { top } = memory.colors.blocks;
  const limit = Math.min(memory.colors.room, top <= DEFAULT_BINDING_WORDS ? DEFAULT_BINDING_WORDS : Infinity);
  memory.setLength(memory.colors, top === 0 ? 1 : Math.min(Math.max(top + (top >> 1), MIN_BUFFER_WORDS), limit));
}

/**
 * Returns a block that holds `colors` colours and starts with the first `kept` words of `block`. That is usually
 * `block` itself. The buffer must have room for `blockWords(colors)` above its top.
 */
export function resizeColorBlock(memory: SceneMemory, block: Block | undefined, colors: number, kept: number): Block {
  const buffer = memory.colors;
  const words = blockWords(colors);
  if (block !== undefined && block.size >= colors && block.size <= 2 * words) return block;
  let result = block;
  // A block that is far too large moves as well: cut short where it lies, it would splinter the free space.
  if (result === undefined || result.size > words || !buffer.blocks.resize(result, words)) {
    const from = buffer.base + (block?.start ?? 0);
    // Releasing first lets the new block overlap the old one, which copyWithin allows.
    if (block !== undefined) buffer.blocks.release(block);
    result = buffer.blocks.allocate(words);
    memory.heap.u32.copyWithin(buffer.base + result.start, from, from + kept);
    buffer.markChanged(result.start, result.start + kept);
  }
  if (buffer.blocks.top > buffer.length) fitColorBuffer(memory);
  return result;
}
