import { type Arena, regionOf } from './arena.js';
import { KinevoxError } from './errors.js';
import { align, type Heap, MAX_HEAP_BYTES } from './heap.js';
import { Region } from './region.js';

/** From 32 MiB on, V8 collects garbage as soon as the memory is made, which slows the first call. */
const CACHE_BYTES = 24 * 2 ** 20;
/** A larger image gets a memory of its own, rather than push everything else out of the cache. */
const MAX_CACHED_BYTES = CACHE_BYTES / 2;

let cache: Region | undefined;

function cacheRegion(): Region {
  cache ??= new Region(CACHE_BYTES);
  return cache;
}

/**
 * Compiled data that a kernel reads, followed by scratch space. Its offsets must be relative to its start.
 *
 * With an arena it lives there. Without one, a small image stays a JavaScript array and the shared cache holds a
 * copy, which is dropped when the cache fills and loaded again on the next use.
 */
export class Image {
  readonly heap: Heap;
  readonly #region: Region;
  readonly #totalBytes: number;
  /** Kept only while the copy in WASM memory can be dropped. */
  readonly #master: Uint8Array | undefined;
  #address = 0;
  #generation = -1;

  /** Takes over `bytes`. The scratch starts at `align(bytes.length)`. */
  constructor(bytes: Uint8Array, scratchBytes = 0, arena?: Arena) {
    this.#totalBytes = align(bytes.length) + scratchBytes;
    if (this.#totalBytes > MAX_HEAP_BYTES) {
      throw new KinevoxError(
        'too-large',
        `The compiled data takes ${this.#totalBytes} bytes; the limit is ${MAX_HEAP_BYTES}`,
      );
    }
    if (arena !== undefined) this.#region = regionOf(arena);
    else this.#region = this.#totalBytes > MAX_CACHED_BYTES ? new Region(this.#totalBytes) : cacheRegion();
    this.heap = this.#region.heap;
    if (this.#region === cache) this.#master = bytes;
    else this.#load(bytes);
  }

  /**
   * Where the image starts in `heap`. Valid until another image is asked for its address.
   * @throws KinevoxError `arena-reset` if the arena that held it was reset.
   */
  address(): number {
    if (this.#generation !== this.#region.generation) this.#reload();
    return this.#address;
  }

  /** Changes the image for good, at a byte offset that is a multiple of 4. */
  write(offset: number, values: Float32Array | Uint32Array | Int32Array): void {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.heap.u8.set(bytes, this.address() + offset);
    this.#master?.set(bytes, offset);
  }

  #reload(): void {
    if (this.#master === undefined) {
      throw new KinevoxError('arena-reset', 'This object lived in an arena that has been reset; build it again');
    }
    if (this.#region.free < this.#totalBytes) this.#region.reset();
    this.#load(this.#master);
  }

  #load(bytes: Uint8Array): void {
    this.#address = this.#region.allocate(this.#totalBytes);
    this.heap.u8.set(bytes, this.#address);
    this.#generation = this.#region.generation;
  }
}
