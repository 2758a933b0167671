import { ALIGNMENT, HEAP_START, OVERREAD_BYTES, PAGE_BYTES } from '../../assembly/core/layout.js';
import type { TypedArray } from './arguments.js';
import { sizeError } from './errors.js';
import { expectWebAssembly } from './support.js';

/** Keeps every address below 2 GiB, where pointers turn negative in JavaScript and browsers refuse uploads. */
export const MAX_HEAP_BYTES = 2 ** 31 - HEAP_START - 2 * PAGE_BYTES;

export function align(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

const heapsByBuffer = /* @__PURE__ */ new WeakMap<ArrayBufferLike, Heap>();

/** One WASM memory that never grows, with `capacity` bytes from `HEAP_START` on. Pages cost nothing until touched. */
export class Heap {
  /** @internal */
  readonly memory: WebAssembly.Memory;
  readonly buffer: ArrayBuffer;
  readonly u8: Uint8Array<ArrayBuffer>;
  readonly u32: Uint32Array<ArrayBuffer>;
  readonly i32: Int32Array<ArrayBuffer>;
  readonly f32: Float32Array<ArrayBuffer>;
  readonly f64: Float64Array<ArrayBuffer>;
  /** Views of the whole memory that staging has needed, by the name of their type. */
  readonly views: Record<string, TypedArray | undefined> = {};
  /** Exports of the modules instantiated on this memory, by module index. */
  readonly instances: unknown[] = [];

  constructor(readonly capacity: number) {
    expectWebAssembly();
    const pages = Math.ceil((HEAP_START + capacity + OVERREAD_BYTES) / PAGE_BYTES);
    try {
      this.memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    } catch (cause) {
      throw sizeError('out-of-memory', `The engine refused a WebAssembly memory of ${pages * PAGE_BYTES} bytes`, {
        cause,
      });
    }
    this.buffer = this.memory.buffer;
    this.u8 = new Uint8Array(this.buffer);
    this.u32 = new Uint32Array(this.buffer);
    this.i32 = new Int32Array(this.buffer);
    this.f32 = new Float32Array(this.buffer);
    this.f64 = new Float64Array(this.buffer);
    heapsByBuffer.set(this.buffer, this);
  }

  /** Whether a kernel on this heap can work on `array` in place, at the address `array.byteOffset`. */
  holds(array: ArrayBufferView): boolean {
    return mayLieInHeap(array) && array.buffer === this.buffer;
  }
}

// Tested before `.buffer`, whose first read makes V8 move a small array off its own heap.
function mayLieInHeap(array: ArrayBufferView): boolean {
  return array.byteOffset >= HEAP_START;
}

/** The heap that `array` lies in, or undefined for an ordinary array. */
export function heapOf(array: ArrayBufferView | undefined): Heap | undefined {
  return array !== undefined && mayLieInHeap(array) ? heapsByBuffer.get(array.buffer) : undefined;
}

let windowOnlyHeap: Heap | undefined;

/** The heap for stateless work on ordinary arrays: a staging window and nothing else. */
export function stagingHeap(): Heap {
  windowOnlyHeap ??= new Heap(0);
  return windowOnlyHeap;
}
