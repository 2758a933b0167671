import { type Arena, regionOf } from './arena.js';
import { KinevoxError } from './errors.js';
import { align, type Heap, MAX_HEAP_BYTES } from './heap.js';
import { Region } from './region.js';

/** From 32 MiB on, V8 collects garbage as soon as the memory is made, which slows the first call. */
const CACHE_BYTES = 24 * 2 ** 20;
/** A larger image gets a memory of its own, rather than push everything else out of the cache. */
const MAX_CACHED_BYTES = CACHE_BYTES / 2;

let cache: Region | undefined;
/** Since the cache was last emptied, the bytes of images that it had dropped and that were wanted again. */
let reloadedBytes = 0;

/**
 * A cache that is full is emptied. But if most of it came back after the last time, more is in use than it holds, and
 * every frame would load it all again. Then its images keep that memory until they are collected, and a new cache starts.
 */
function cacheWithRoomFor(bytes: number, isReload: boolean): Region {
  const reloading = isReload ? bytes : 0;
  cache ??= new Region(CACHE_BYTES);
  if (cache.free < bytes) {
    if (reloadedBytes + reloading > CACHE_BYTES / 2) cache = new Region(CACHE_BYTES);
    else cache.reset();
    reloadedBytes = 0;
  }
  reloadedBytes += reloading;
  return cache;
}

/**
 * Compiled data that a kernel reads, followed by scratch space. Its offsets must be relative to its start.
 *
 * With an arena it lives there. Without one, a small image stays a JavaScript array and a shared cache holds a
 * copy, which may be dropped when the cache fills and is then loaded again on the next use.
 */
export class Image {
  readonly #totalBytes: number;
  /** Kept only if the copy in WASM memory can be dropped. */
  readonly #master: Uint8Array | undefined;
  #region: Region | undefined;
  #address = 0;
  #generation = 0;

  /** Takes over `bytes`. The scratch starts at `align(bytes.length)`. */
  constructor(bytes: Uint8Array, scratchBytes = 0, arena?: Arena) {
    this.#totalBytes = align(bytes.length) + scratchBytes;
    if (this.#totalBytes > MAX_HEAP_BYTES) {
      throw new KinevoxError(
        'too-large',
        `The compiled data takes ${this.#totalBytes} bytes; the limit is ${MAX_HEAP_BYTES}`,
      );
    }
    if (arena !== undefined) this.#load(regionOf(arena), bytes);
    else if (this.#totalBytes > MAX_CACHED_BYTES) this.#load(new Region(this.#totalBytes), bytes);
    else this.#master = bytes;
  }

  /**
   * The memory that holds the image. It and the address are valid until another image is asked for either.
   * @throws KinevoxError `arena-reset` if the arena that held it was reset.
   */
  get heap(): Heap {
    return this.#current().heap;
  }

  /**
   * Where the image starts in `heap`.
   * @throws KinevoxError as `heap` does.
   */
  address(): number {
    this.#current();
    return this.#address;
  }

  /** Changes the image for good, at a byte offset that is a multiple of 4. */
  write(offset: number, values: Float32Array | Uint32Array | Int32Array): void {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.heap.u8.set(bytes, this.address() + offset);
    this.#master?.set(bytes, offset);
  }

  #current(): Region {
    const region = this.#region;
    return region !== undefined && region.generation === this.#generation ? region : this.#reload();
  }

  #reload(): Region {
    if (this.#master === undefined) {
      throw new KinevoxError('arena-reset', 'This object lived in an arena that has been reset; build it again');
    }
    return this.#load(cacheWithRoomFor(this.#totalBytes, this.#region !== undefined), this.#master);
  }

  #load(region: Region, bytes: Uint8Array): Region {
    this.#address = region.allocate(this.#totalBytes);
    region.heap.u8.set(bytes, this.#address);
    this.#region = region;
    this.#generation = region.generation;
    return region;
  }
}
