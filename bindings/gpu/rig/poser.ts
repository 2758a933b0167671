import type { RigTables } from '../../animation/rig/tables.js';
import { sizeError } from '../../core/errors.js';
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_STORAGE, BUFFER_VERTEX } from '../flags.js';
import { type Pipelines, pipelinesOn, WORKGROUP_SIZE } from './pipelines.js';

/** A mat3x4f. */
const TRANSFORM_BYTES = 48;

/** The buffers that posing writes, with room for `capacity` characters. */
export interface Targets {
  capacity: number;
  transforms: GPUBuffer;
  matrices: GPUBuffer;
}

function tooLarge(code: string, message: string): RangeError {
  return sizeError(code, `${message}, or request a device with higher limits`);
}

/** A rig's tables on a device, and the pass that reads them. */
export class Poser {
  /** The largest crowd that the device's limits allow. */
  readonly maxCharacters: number;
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
    this.maxCharacters = Math.min(
      Math.floor(maxBytes / Math.max(4 * matrices.floats, stepCount * TRANSFORM_BYTES)),
      WORKGROUP_SIZE * limits.maxComputeWorkgroupsPerDimension,
    );
    this.#rig = device.createBuffer({ label: 'kinevox rig', size: bytes, usage: BUFFER_STORAGE | BUFFER_COPY_DST });
    device.queue.writeBuffer(this.#rig, 0, image.heap.u8.subarray(address, address + bytes));
    this.#pipelines = pipelinesOn(device);
  }

  expectRoomFor(count: number): void {
    if (count <= this.maxCharacters) return;
    const message = `The crowd has ${count} characters, and the device has room for ${this.maxCharacters} of this rig`;
    throw tooLarge('crowd-too-large', `${message}; split it`);
  }

  createTargets(capacity: number): Targets {
    const { stepCount, matrices } = this.#tables;
    return {
      capacity,
      transforms: this.#device.createBuffer({
        label: 'kinevox rig transforms',
        size: capacity * stepCount * TRANSFORM_BYTES,
        usage: BUFFER_STORAGE,
      }),
      matrices: this.#device.createBuffer({
        label: 'kinevox rig matrices',
        size: capacity * 4 * matrices.floats,
        usage: BUFFER_STORAGE | BUFFER_VERTEX | BUFFER_COPY_SRC,
      }),
    };
  }

  bind(crowd: GPUBuffer, { transforms, matrices }: Targets): GPUBindGroup {
    const buffers = [this.#rig, crowd, transforms, matrices];
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    return this.#device.createBindGroup({ layout: this.#pipelines.bindGroupLayout, entries });
  }

  encode(
    encoder: GPUCommandEncoder,
    bindGroup: GPUBindGroup,
    count: number,
    timestampWrites?: GPUComputePassTimestampWrites,
  ): void {
    const pass = encoder.beginComputePass({ label: 'kinevox rig', timestampWrites });
    if (count > 0) {
      const groups = Math.ceil(count / WORKGROUP_SIZE);
      pass.setBindGroup(0, bindGroup);
      pass.setPipeline(this.#pipelines.sample);
      pass.dispatchWorkgroups(groups, this.#tables.stepCount);
      pass.setPipeline(this.#pipelines.chain);
      pass.dispatchWorkgroups(groups);
    }
    pass.end();
  }

  destroy(): void {
    this.#rig.destroy();
  }
}
