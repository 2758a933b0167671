// The two ways to fill a buffer with skinning matrices, each with its own clock.
import { GpuRig } from 'kinevox/gpu';
import type { Festival } from './festival.js';

export interface Poser {
  /** Bytes that each frame uploads. */
  readonly sentBytes: number;
  /** How long posing takes, in words. Empty until it has run. */
  readonly time: string;
  pose(encoder: GPUCommandEncoder): GPUBuffer;
  /** Call after each frame, once its encoder is submitted. */
  finish?(): Promise<void>;
  destroy(): void;
}

const AVERAGED_FRAMES = 30;

/** Browsers coarsen their clocks to about 0.1 ms, so only a mean says much. */
class RecentTimes {
  readonly #times: number[] = [];

  add(milliseconds: number): void {
    if (this.#times.push(milliseconds) > AVERAGED_FRAMES) this.#times.shift();
  }

  format(unit: string): string {
    const sum = this.#times.reduce((total, time) => total + time, 0);
    return this.#times.length === 0 ? '' : `${(sum / this.#times.length).toFixed(2)} ${unit}`;
  }
}

export function wasmPoser(device: GPUDevice, { rig, crowd, matrices }: Festival): Poser {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: matrices.byteLength, usage });
  const times = new RecentTimes();
  // The first call compiles the kernel and touches the memory, which is no part of a frame.
  rig.pose(crowd, matrices);
  return {
    sentBytes: matrices.byteLength,
    get time() {
      return times.format('ms');
    },
    pose() {
      const start = performance.now();
      rig.pose(crowd, matrices);
      times.add(performance.now() - start);
      device.queue.writeBuffer(buffer, 0, matrices);
      return buffer;
    },
    destroy: () => buffer.destroy(),
  };
}

/** Times one pass on the device. */
class PassTimer {
  readonly timestampWrites: GPUComputePassTimestampWrites;
  readonly #resolved: GPUBuffer;
  readonly #readable: GPUBuffer;
  #hasReading = false;

  constructor(device: GPUDevice) {
    const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
    this.timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
    this.#resolved = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    this.#readable = device.createBuffer({ size: 16, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  }

  resolve(encoder: GPUCommandEncoder): void {
    encoder.resolveQuerySet(this.timestampWrites.querySet, 0, 2, this.#resolved, 0);
    encoder.copyBufferToBuffer(this.#resolved, 0, this.#readable, 0, 16);
    this.#hasReading = true;
  }

  /** Undefined if there is no new reading: nothing was posed, the device was lost, or its clock was reset. */
  async milliseconds(): Promise<number | undefined> {
    if (!this.#hasReading) return undefined;
    this.#hasReading = false;
    const [mapping] = await Promise.allSettled([this.#readable.mapAsync(GPUMapMode.READ)]);
    if (mapping.status === 'rejected') return undefined;
    const [start, end] = new BigUint64Array(this.#readable.getMappedRange());
    this.#readable.unmap();
    return end < start ? undefined : Number(end - start) / 1e6;
  }

  destroy(): void {
    for (const resource of [this.timestampWrites.querySet, this.#resolved, this.#readable]) resource.destroy();
  }
}

/** Without timestamp queries, only the main thread's share can be timed. */
export function gpuPoser(device: GPUDevice, { rig, crowd, crowdBytes }: Festival): Poser {
  const gpuRig = new GpuRig(device, rig);
  const timer = device.features.has('timestamp-query') ? new PassTimer(device) : undefined;
  const times = new RecentTimes();
  return {
    sentBytes: crowdBytes,
    get time() {
      return times.format(timer ? 'ms' : 'ms (CPU)');
    },
    pose(encoder) {
      const start = performance.now();
      const buffer = gpuRig.pose(crowd, encoder, { timestampWrites: timer?.timestampWrites });
      if (timer) timer.resolve(encoder);
      else times.add(performance.now() - start);
      return buffer;
    },
    async finish() {
      const milliseconds = await timer?.milliseconds();
      if (milliseconds !== undefined) times.add(milliseconds);
    },
    destroy() {
      gpuRig.destroy();
      timer?.destroy();
    },
  };
}
