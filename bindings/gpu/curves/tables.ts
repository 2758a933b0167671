import { sizeError } from '../../core/errors.js';
import type { ByteRange } from '../../points/compile/live-curves.js';
import type { CurveSet } from '../../points/curve-set.js';
import { BUFFER_COPY_DST, BUFFER_STORAGE, STAGE_COMPUTE, STAGE_FRAGMENT, STAGE_VERTEX } from '../flags.js';

/** Sending this many unchanged bytes again is cheaper than another call of `writeBuffer`. */
const MAX_GAP_BYTES = 1024;

function joinNeighbours(ranges: readonly ByteRange[]): ByteRange[] {
  const joined: ByteRange[] = [];
  for (const { offset, bytes } of ranges) {
    const last = joined.at(-1);
    if (last && offset - (last.offset + last.bytes) <= MAX_GAP_BYTES) last.bytes = offset + bytes - last.offset;
    else joined.push({ offset, bytes });
  }
  return joined;
}

function expectRoom({ limits }: GPUDevice, bytes: number): void {
  const exceeded = (['maxStorageBufferBindingSize', 'maxBufferSize'] as const).filter((name) => bytes > limits[name]);
  if (exceeded.length === 0) return;
  const allowed = exceeded.map((name) => `${name} is ${limits[name]}`).join(' and ');
  const message = `The curves take ${bytes} bytes, but the device's ${allowed}. Request more, or split the curves`;
  throw sizeError('curves-too-large', message);
}

/** The copy of a set's tables on a device. Each copy catches up on its own, so a set may have many. */
export class Tables {
  readonly layout: GPUBindGroupLayout;
  readonly bindGroup: GPUBindGroup;
  readonly buffer: GPUBuffer;
  readonly #queue: GPUQueue;
  readonly #set: CurveSet;
  #version: number;

  constructor(device: GPUDevice, set: CurveSet) {
    expectRoom(device, set.bytes);
    const address = set.currentAddress();
    this.#queue = device.queue;
    this.#set = set;
    this.#version = set.live.version;
    const usage = BUFFER_STORAGE | BUFFER_COPY_DST;
    this.buffer = device.createBuffer({ label: 'kinevox curves', size: set.bytes, usage });
    this.#upload(address, { offset: 0, bytes: set.bytes });
    // In compatibility mode, a device may have no storage buffers for vertex shaders.
    const vertex = device.limits.maxStorageBuffersInVertexStage === 0 ? 0 : STAGE_VERTEX;
    const visibility = vertex | STAGE_FRAGMENT | STAGE_COMPUTE;
    this.layout = device.createBindGroupLayout({
      entries: [{ binding: 0, visibility, buffer: { type: 'read-only-storage' } }],
    });
    const entries = [{ binding: 0, resource: { buffer: this.buffer } }];
    this.bindGroup = device.createBindGroup({ layout: this.layout, entries });
  }

  /** Returns the bytes written. */
  sync(): number {
    const { live, image } = this.#set;
    live.refresh(image);
    let written = 0;
    // The address is asked for only after a change, since that loads a set which WASM memory has dropped.
    for (const range of joinNeighbours(live.changesSince(this.#version))) {
      this.#upload(image.address(), range);
      written += range.bytes;
    }
    this.#version = live.version;
    return written;
  }

  #upload(address: number, { offset, bytes }: ByteRange): void {
    const start = address + offset;
    this.#queue.writeBuffer(this.buffer, offset, this.#set.image.heap.u8.subarray(start, start + bytes));
  }
}
