import { BlockAllocator } from './block-allocator.js';
import type { RangeSet } from './range-set.js';

/** 1,024 words: a page of the operating system. */
const PAGE_SHIFT = 10;

/** One buffer of a scene: its place in the heap, its blocks, and which of its words were written. */
export class SceneBuffer {
  /** The word of the heap at which it starts. */
  base = 0;
  /** The words that it can reach without a new heap. */
  room = 0;
  /** The words in its view. */
  length = 0;
  readonly blocks = new BlockAllocator();
  readonly watchers: RangeSet[] = [];
  /** A flag per page. The others are zero, and cost no memory for as long as nothing touches them. */
  #writtenPages = new Uint8Array(0);
  #longest = 0;

  /** Every write to the buffer is reported here. */
  markChanged(start: number, end: number): void {
    if (start >= end) return;
    for (let page = start >> PAGE_SHIFT; page <= (end - 1) >> PAGE_SHIFT; page++) this.#writtenPages[page] = 1;
    for (const watcher of this.watchers) watcher.add(start, end);
  }

  /** `markChanged` for `count` words from a word of the heap on. */
  markWritten(at: number, count: number): void {
    this.markChanged(at - this.base, at - this.base + count);
  }

  /** Words that come back into view count as changed, since a copy of the buffer may still hold older ones. */
  setLength(length: number): void {
    const end = Math.min(length, this.#longest);
    if (end > this.length) for (const watcher of this.watchers) watcher.add(this.length, end);
    this.length = length;
    this.#longest = Math.max(this.#longest, length);
  }

  /** Visits the parts of a range that may differ from zero. */
  forEachWritten(start: number, end: number, visit: (start: number, end: number) => void): void {
    const pages = this.#writtenPages.subarray(0, Math.ceil(end / 2 ** PAGE_SHIFT));
    for (let first = pages.indexOf(1, start >> PAGE_SHIFT); first >= 0; ) {
      const next = pages.indexOf(0, first);
      const after = next < 0 ? pages.length : next;
      visit(Math.max(start, first << PAGE_SHIFT), Math.min(end, after << PAGE_SHIFT));
      first = pages.indexOf(1, after);
    }
  }

  /** Copies the written pages from one heap to a new place in another, as far as they fit. */
  move(from: Uint32Array, to: Uint32Array, base: number, room: number): void {
    this.forEachWritten(0, Math.min(this.room, room), (start, end) => {
      to.set(from.subarray(this.base + start, this.base + end), base + start);
    });
    const pages = new Uint8Array(Math.ceil(room / 2 ** PAGE_SHIFT));
    pages.set(this.#writtenPages.subarray(0, pages.length));
    this.#writtenPages = pages;
    this.base = base;
    this.room = room;
  }
}
