import type { WordRange } from './scene-state.js';

/** A piece of a buffer. Blocks tile it up to the top, and no two free ones touch. */
export class Block implements WordRange {
  isFree = false;
  before: Block | undefined;
  after: Block | undefined;
  previousInBin: Block | undefined;
  nextInBin: Block | undefined;

  constructor(
    public start: number,
    public size: number,
  ) {}
}

const BINS_PER_OCTAVE_SHIFT = 2;
const BIN_COUNT = 32 << BINS_PER_OCTAVE_SHIFT;
/** Blocks in a request's own bin may be too small. Only so many are tried, which bounds the time of a search. */
const MAX_TRIES = 8;

/** The exponent of `size` and the two bits after its leading one. */
function binOf(size: number): number {
  const zeros = Math.clz32(size);
  return ((31 - zeros) << BINS_PER_OCTAVE_SHIFT) | ((size << (zeros + 1)) >>> (32 - BINS_PER_OCTAVE_SHIFT));
}

/** Hands out ranges of words in constant time: free blocks are merged with their neighbours and binned by size. */
export class BlockAllocator {
  #last: Block | undefined;
  readonly #bins = new Array<Block | undefined>(BIN_COUNT).fill(undefined);
  /** No bin above this one has ever held a block. */
  #highestBin = 0;

  /** The end of the last block in use. */
  get top(): number {
    return this.#last === undefined ? 0 : this.#last.start + this.#last.size;
  }

  /** What `top` would be after `allocate(size)`. */
  topAfter(size: number): number {
    return this.#findFree(size) === undefined ? this.top + size : this.top;
  }

  /** `size` is above 0. */
  allocate(size: number): Block {
    const found = this.#findFree(size);
    if (found === undefined) return this.#insertAfter(this.#last, new Block(this.top, size));
    this.#takeFromBin(found);
    this.shrink(found, size);
    return found;
  }

  /** Enlarges a block to `size` where it lies. Returns false if the words after it are taken. */
  grow(block: Block, size: number): boolean {
    const { after } = block;
    if (after === undefined) {
      block.size = size;
      return true;
    }
    if (!after.isFree || block.size + after.size < size) return false;
    this.#takeFromBin(after);
    this.#absorbNext(block);
    this.shrink(block, size);
    return true;
  }

  /** Frees what a block has beyond `size`, which is above 0. */
  shrink(block: Block, size: number): void {
    if (size === block.size) return;
    const rest = this.#insertAfter(block, new Block(block.start + size, block.size - size));
    block.size = size;
    this.release(rest);
  }

  release(block: Block): void {
    let merged = block;
    if (block.after?.isFree) {
      this.#takeFromBin(block.after);
      this.#absorbNext(block);
    }
    if (block.before?.isFree) {
      merged = block.before;
      this.#takeFromBin(merged);
      this.#absorbNext(merged);
    }
    if (merged === this.#last) this.#unlink(merged);
    else this.#putInBin(merged);
  }

  #findFree(size: number): Block | undefined {
    const bin = binOf(size);
    let block = this.#bins[bin];
    for (let tries = 0; block !== undefined && tries < MAX_TRIES; tries++, block = block.nextInBin) {
      if (block.size >= size) return block;
    }
    for (let larger = bin + 1; larger <= this.#highestBin; larger++) {
      if (this.#bins[larger] !== undefined) return this.#bins[larger];
    }
    return undefined;
  }

  #insertAfter(before: Block | undefined, block: Block): Block {
    block.before = before;
    block.after = before?.after;
    if (before !== undefined) before.after = block;
    if (block.after === undefined) this.#last = block;
    else block.after.before = block;
    return block;
  }

  #unlink({ before, after }: Block): void {
    if (before !== undefined) before.after = after;
    if (after === undefined) this.#last = before;
    else after.before = before;
  }

  #absorbNext(block: Block): void {
    const next = block.after as Block;
    block.size += next.size;
    this.#unlink(next);
  }

  #putInBin(block: Block): void {
    const bin = binOf(block.size);
    block.isFree = true;
    block.previousInBin = undefined;
    block.nextInBin = this.#bins[bin];
    if (block.nextInBin !== undefined) block.nextInBin.previousInBin = block;
    this.#bins[bin] = block;
    this.#highestBin = Math.max(this.#highestBin, bin);
  }

  #takeFromBin(block: Block): void {
    const { previousInBin, nextInBin } = block;
    if (previousInBin === undefined) this.#bins[binOf(block.size)] = nextInBin;
    else previousInBin.nextInBin = nextInBin;
    if (nextInBin !== undefined) nextInBin.previousInBin = previousInBin;
    block.isFree = false;
    block.previousInBin = undefined;
    block.nextInBin = undefined;
  }
}
