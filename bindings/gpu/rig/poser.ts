import { countLayers, turnsOf } from '../../animation/rig/crowd.js';
import type { RigTables } from '../../animation/rig/tables.js';
import type { Crowd } from '../../animation/rig/types.js';
import { sizeError } from '../../core/errors.js';
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_STORAGE, BUFFER_VERTEX } from '../flags.js';
import { CROWD_FIRST } from './header.js';
import { type Pipelines, pipelinesOn, WORKGROUP_SIZE } from './pipelines.js';

/** A mat3x4f. */
const TRANSFORM_BYTES = 48;
/** Characters times steps times layers in one submit of ours: far below the time after which a driver resets the GPU. */
const SUBMIT_WORK = 2 ** 20;

/** What one pose reads and writes. */
export interface Buffers {
  input: GPUBuffer;
  transforms: GPUBuffer;
  matrices: GPUBuffer;
}

function tooLarge(code: string, message: string): RangeError {
  return sizeError(code, `${message}, or request a device with higher limits`);
}

function timestampsOfPart(whole: GPUComputePassTimestampWrites | undefined, isFirst: boolean, isLast: boolean) {
  const beginningOfPassWriteIndex = isFirst ? whole?.beginningOfPassWriteIndex : undefined;
  const endOfPassWriteIndex = isLast ? whole?.endOfPassWriteIndex : undefined;
  if (whole === undefined || (beginningOfPassWriteIndex ?? endOfPassWriteIndex) === undefined) return undefined;
  return { querySet: whole.querySet, beginningOfPassWriteIndex, endOfPassWriteIndex };
}

/** A rig's tables on a device, and the pass that reads them. */
export class Poser {
  /** The largest crowd that the device's limits allow. */
  readonly maxCharacters: number;
  /** Of one binding. */
  readonly maxBytes: number;
  readonly #device: GPUDevice;
  readonly #tables: RigTables;
  readonly #rig: GPUBuffer;
  readonly #pipelines: Pipelines;

  constructor(device: GPUDevice, tables: RigTables) {
    const { limits } = device;
    const { image, bytes, stepCount, matrices } = tables;
    const maxBytes = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
    if (bytes > maxBytes) {
      const message = `The rig takes ${bytes} bytes, and one binding holds ${maxBytes}; give it fewer clips or keys`;
      throw tooLarge('rig-too-large', message);
    }
    const address = image.address();
    this.#device = device;
    this.#tables = tables;
    this.maxBytes = maxBytes;
    this.maxCharacters = Math.min(
      Math.floor(maxBytes / Math.max(4 * matrices.floats, stepCount * TRANSFORM_BYTES)),
      WORKGROUP_SIZE * limits.maxComputeWorkgroupsPerDimension,
    );
    this.#rig = device.createBuffer({ label: 'kinevox rig', size: bytes, usage: BUFFER_STORAGE | BUFFER_COPY_DST });
    device.queue.writeBuffer(this.#rig, 0, image.heap.u8.subarray(address, address + bytes));
    this.#pipelines = pipelinesOn(device);
  }

  /** `crowdBytes` is what the crowd's arrays take. */
  expectRoomFor(count: number, crowdBytes: number): void {
    if (count > this.maxCharacters) {
      const message = `The crowd has ${count} characters, and the device has room for ${this.maxCharacters} of this rig`;
      throw tooLarge('crowd-too-large', `${message}; split it`);
    }
    if (crowdBytes <= this.maxBytes) return;
    const message = `The crowd's arrays take ${crowdBytes} bytes, and one binding holds ${this.maxBytes}`;
    throw tooLarge('crowd-too-large', `${message}; split it`);
  }

  transformBytes(count: number): number {
    return count * this.#tables.stepCount * TRANSFORM_BYTES;
  }

  matrixBytes(count: number): number {
    return count * 4 * this.#tables.matrices.floats;
  }

  createTransforms(capacity: number): GPUBuffer {
    const size = this.transformBytes(capacity);
    return this.#device.createBuffer({ label: 'kinevox rig transforms', size, usage: BUFFER_STORAGE });
  }

  createMatrices(capacity: number): GPUBuffer {
    const usage = BUFFER_STORAGE | BUFFER_VERTEX | BUFFER_COPY_SRC;
    return this.#device.createBuffer({ label: 'kinevox rig matrices', size: this.matrixBytes(capacity), usage });
  }

  /** Records one pass for the whole crowd. */
  record(
    encoder: GPUCommandEncoder,
    buffers: Buffers,
    count: number,
    timestampWrites?: GPUComputePassTimestampWrites,
  ): void {
    this.#encode(encoder, this.#bind(buffers, count), count, timestampWrites);
  }

  /** Submits the crowd in parts of bounded work. Timestamps are taken before the first and after the last. */
  submit(buffers: Buffers, crowd: Crowd, timestampWrites?: GPUComputePassTimestampWrites): void {
    const { queue } = this.#device;
    const count = crowd.clips.length;
    const work = this.#tables.stepCount * (1 + countLayers(crowd) + turnsOf(crowd).length);
    const atOnce = Math.max(1, Math.floor(SUBMIT_WORK / work));
    const bindGroup = this.#bind(buffers, count);
    for (let first = 0; first === 0 || first < count; first += atOnce) {
      const end = Math.min(count, first + atOnce);
      if (count > atOnce) queue.writeBuffer(buffers.input, CROWD_FIRST, Uint32Array.of(first, end));
      const encoder = this.#device.createCommandEncoder();
      this.#encode(encoder, bindGroup, end - first, timestampsOfPart(timestampWrites, first === 0, end === count));
      queue.submit([encoder.finish()]);
    }
  }

  destroy(): void {
    this.#rig.destroy();
  }

  /** Only the part of `matrices` that is written, since a caller's buffer may be larger than a binding. */
  #bind({ input, transforms, matrices }: Buffers, count: number): GPUBindGroup | undefined {
    if (count === 0) return undefined;
    const written = { buffer: matrices, size: this.matrixBytes(count) };
    const resources = [{ buffer: this.#rig }, { buffer: input }, { buffer: transforms }, written];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return this.#device.createBindGroup({ layout: this.#pipelines.bindGroupLayout, entries });
  }

  #encode(
    encoder: GPUCommandEncoder,
    bindGroup: GPUBindGroup | undefined,
    count: number,
    timestampWrites: GPUComputePassTimestampWrites | undefined,
  ): void {
    const pass = encoder.beginComputePass({ label: 'kinevox rig', timestampWrites });
    if (bindGroup !== undefined) {
      const groups = Math.ceil(count / WORKGROUP_SIZE);
      pass.setBindGroup(0, bindGroup);
      pass.setPipeline(this.#pipelines.sample);
      pass.dispatchWorkgroups(groups, this.#tables.stepCount);
      pass.setPipeline(this.#pipelines.chain);
      pass.dispatchWorkgroups(groups);
    }
    pass.end();
  }
}
