// An upload reaches the device before any commands that have not been submitted yet. So each pose that waits in an
// encoder needs a crowd buffer of its own, or all of them would show the last crowd.
//
// WebGPU does not tell whether an encoder has been submitted. So the encoder clears a word of the buffer after the pass,
// and a buffer is used again only once that word has been read back as 0.
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_MAP_READ, BUFFER_STORAGE, MAP_READ } from '../flags.js';
import { CROWD_IS_WAITING } from './header.js';

/** The words are read back once this many buffers are lent, so that it takes a submit only every few frames. */
const LENT_TO_READ = 4;
/** Of more lent buffers, the oldest are left to their encoders and the garbage collector. */
const MAX_LENT = 256;

export function createCrowdBuffer(device: GPUDevice, size: number): GPUBuffer {
  const usage = BUFFER_STORAGE | BUFFER_COPY_SRC | BUFFER_COPY_DST;
  return device.createBuffer({ label: 'kinevox crowd', size, usage });
}

/** The crowd buffers of one `GpuRig`. */
export class Inputs {
  readonly #device: GPUDevice;
  readonly #maxBytes: number;
  readonly #free: GPUBuffer[] = [];
  /** The oldest first. */
  readonly #lent = new Set<GPUBuffer>();
  #isReading = false;

  constructor(device: GPUDevice, maxBytes: number) {
    this.#device = device;
    this.#maxBytes = maxBytes;
  }

  /** A buffer of at least `bytes` that no pass waits for. End with `giveBack` or `lend`. */
  take(bytes: number): GPUBuffer {
    if (this.#lent.size >= LENT_TO_READ && !this.#isReading) void this.#reclaim();
    const buffer = this.#free.pop();
    if (buffer !== undefined && buffer.size >= bytes) return buffer;
    buffer?.destroy();
    return createCrowdBuffer(this.#device, Math.min(this.#maxBytes, Math.max(bytes, 2 * (buffer?.size ?? 0))));
  }

  /** For a buffer whose passes have been submitted. */
  giveBack(buffer: GPUBuffer): void {
    this.#free.push(buffer);
  }

  /** For a buffer whose pass has just been recorded in `encoder`. */
  lend(buffer: GPUBuffer, encoder: GPUCommandEncoder): void {
    encoder.clearBuffer(buffer, CROWD_IS_WAITING, 4);
    this.#lent.add(buffer);
    const [oldest] = this.#lent;
    if (this.#lent.size > MAX_LENT) this.#lent.delete(oldest);
  }

  destroy(): void {
    for (const buffer of [...this.#free.splice(0), ...this.#lent]) buffer.destroy();
    this.#lent.clear();
  }

  async #reclaim(): Promise<void> {
    this.#isReading = true;
    const buffers = [...this.#lent];
    const words = this.#device.createBuffer({ size: 4 * buffers.length, usage: BUFFER_COPY_DST | BUFFER_MAP_READ });
    // Filled with ones, so that a copy that the device refuses frees nothing.
    this.#device.queue.writeBuffer(words, 0, new Uint32Array(buffers.length).fill(1));
    const encoder = this.#device.createCommandEncoder();
    for (const [i, buffer] of buffers.entries()) encoder.copyBufferToBuffer(buffer, CROWD_IS_WAITING, words, 4 * i, 4);
    this.#device.queue.submit([encoder.finish()]);
    try {
      await words.mapAsync(MAP_READ);
      for (const [i, isWaiting] of new Uint32Array(words.getMappedRange()).entries()) {
        if (!isWaiting && this.#lent.delete(buffers[i])) this.#free.push(buffers[i]);
      }
    } catch {
      // The device is lost, which its owner learns from `device.lost`.
    }
    words.destroy();
    this.#isReading = false;
  }
}
