import { expectInteger, expectSize, mustBe } from './arguments.js';
import { MAX_HEAP_BYTES } from './heap.js';
import { Region } from './region.js';

const regions = /* @__PURE__ */ new WeakMap<object, Region>();

/** @internal */
export function regionOf(arena: Arena): Region {
  const region = regions.get(arena);
  if (region === undefined) throw new TypeError(mustBe('arena', 'an Arena', arena));
  return region;
}

/**
 * A fixed block of WASM memory. The bulk calls for LpVec3, the packet writers, and curves, rigs and beatmaps that were
 * built with it work on its arrays in place. `queue.writeBuffer` takes them as they are. It never grows, so its arrays
 * are never detached. Arrays start zeroed, on a 16-byte boundary.
 *
 * @example
 * const arena = new Arena(1 << 20);
 * const xyz = arena.f64(3 * 1000);
 */
export class Arena {
  /** @throws RangeError if `bytes` is not a whole number a little under 2 GiB or less. */
  constructor(bytes: number) {
    expectSize('bytes', bytes, 0, MAX_HEAP_BYTES);
    regions.set(this, new Region(bytes));
  }

  /** Bytes handed out since the last reset, with the padding between arrays. */
  get used(): number {
    return regionOf(this).used;
  }

  /** The size given to the constructor. */
  get capacity(): number {
    return regionOf(this).heap.capacity;
  }

  /**
   * A new array of `length` bytes in the arena.
   * @throws RangeError with code `arena-full`, and the bytes needed and free.
   */
  u8(length: number): Uint8Array<ArrayBuffer> {
    return this.#allocate<Uint8Array<ArrayBuffer>>(Uint8Array, length);
  }

  /** As `u8`, for unsigned 32-bit integers. */
  u32(length: number): Uint32Array<ArrayBuffer> {
    return this.#allocate<Uint32Array<ArrayBuffer>>(Uint32Array, length);
  }

  /** As `u8`, for signed 32-bit integers. */
  i32(length: number): Int32Array<ArrayBuffer> {
    return this.#allocate<Int32Array<ArrayBuffer>>(Int32Array, length);
  }

  /** As `u8`, for 32-bit floats. */
  f32(length: number): Float32Array<ArrayBuffer> {
    return this.#allocate<Float32Array<ArrayBuffer>>(Float32Array, length);
  }

  /** As `u8`, for 64-bit floats. */
  f64(length: number): Float64Array<ArrayBuffer> {
    return this.#allocate<Float64Array<ArrayBuffer>>(Float64Array, length);
  }

  /**
   * Makes all the memory available again. An array from before sees whatever is stored there next, and curves and
   * beatmaps built in this arena throw when used.
   */
  reset(): void {
    regionOf(this).reset();
  }

  #allocate<View>(
    Type: { new (buffer: ArrayBuffer, byteOffset: number, length: number): View; BYTES_PER_ELEMENT: number },
    length: number,
  ): View {
    expectInteger('length', length, 0, Number.MAX_SAFE_INTEGER);
    const region = regionOf(this);
    return new Type(region.heap.buffer, region.allocate(length * Type.BYTES_PER_ELEMENT), length);
  }
}
