import { countCharacters, RUN, stageRun } from '../../animation/rig/crowd.js';
import type { Rig } from '../../animation/rig/rig.js';
import { type RigTables, tablesByRig } from '../../animation/rig/tables.js';
import type { Crowd } from '../../animation/rig/types.js';
import { expectObject, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { submitAndRead } from '../readback.js';
import { Inputs } from './inputs.js';
import { Poser, type Targets } from './poser.js';
import { createCrowdBuffer, uploadCrowd } from './upload.js';

export interface GpuPoseOptions {
  /** Given to the compute pass, to time it. */
  timestampWrites?: GPUComputePassTimestampWrites;
}

/**
 * A rig on a WebGPU device, which poses a crowd in a compute pass, so that a frame uploads only clips and times. The
 * rig stays the master copy, so after a lost device make a new `GpuRig` from it. The caller owns the device.
 *
 * @example
 * const gpuRig = new GpuRig(device, rig);
 * const matrices = gpuRig.pose({ clips, times, loop: true }, encoder);
 */
export class GpuRig {
  readonly #device: GPUDevice;
  readonly #tables: RigTables;
  #poser: Poser | undefined;
  #current: { targets: Targets; inputs: Inputs } | undefined;

  /** @throws RangeError with code `rig-too-large`, before any allocation, if one binding cannot hold the rig. */
  constructor(device: GPUDevice, rig: Rig) {
    if (typeof device?.createBuffer !== 'function') throw new TypeError(mustBe('device', 'a GPUDevice', device));
    const tables = tablesByRig.get(rig);
    if (tables === undefined) throw new TypeError(mustBe('rig', 'a Rig', rig));
    this.#device = device;
    this.#tables = tables;
    this.#poser = new Poser(device, tables);
  }

  /** The largest crowd that the device's limits allow. */
  get maxCharacters(): number {
    return this.#live().maxCharacters;
  }

  /**
   * Records the pass in `encoder`, or without one submits it. The buffer starts with the matrices of `Rig.pose`, as an
   * `array<mat4x4f>`. Every call returns the same buffer, until a crowd outgrows it. Submit `encoder` before this
   * object is given 16 more, or the device refuses it.
   *
   * @throws RangeError, before anything is recorded: as `Rig.pose` does, and `crowd-too-large` above `maxCharacters`.
   */
  pose(crowd: Crowd, encoder?: GPUCommandEncoder, options: GpuPoseOptions = {}): GPUBuffer {
    const poser = this.#live();
    if (encoder !== undefined && typeof encoder?.beginComputePass !== 'function') {
      throw new TypeError(mustBe('encoder', 'a GPUCommandEncoder', encoder));
    }
    expectObject('options', options);
    const count = this.#check(crowd);
    const { targets, inputs } = this.#roomFor(count);
    const { buffer, bindGroup } = inputs.next(encoder);
    uploadCrowd(this.#device.queue, buffer, this.#tables, crowd);
    const recorder = encoder ?? this.#device.createCommandEncoder();
    poser.encode(recorder, bindGroup, count, options.timestampWrites);
    if (encoder === undefined) this.#device.queue.submit([recorder.finish()]);
    return targets.matrices;
  }

  /**
   * Poses a crowd as it is at the call, and reads the matrices back. The buffer of `pose` is left as it is.
   * @throws RangeError as `pose` does.
   * @throws KinevoxError `device-lost` or `gpu-failed`.
   */
  async read(crowd: Crowd): Promise<Float32Array<ArrayBuffer>> {
    const poser = this.#live();
    const count = this.#check(crowd);
    const result = new Float32Array(count * this.#tables.matrices.floats);
    if (count === 0) return result;
    const encode = (encoder: GPUCommandEncoder, readable: GPUBuffer) => {
      const input = createCrowdBuffer(this.#device, count);
      const targets = poser.createTargets(count);
      uploadCrowd(this.#device.queue, input, this.#tables, crowd);
      poser.encode(encoder, poser.bind(input, targets), count);
      encoder.copyBufferToBuffer(targets.matrices, 0, readable, 0, result.byteLength);
      return [input, targets.transforms, targets.matrices];
    };
    await submitAndRead(this.#device, result.byteLength, encode, (bytes) => result.set(new Float32Array(bytes)));
    return result;
  }

  /** Frees the buffers, that of `pose` too. Work that has been submitted still finishes. */
  destroy(): void {
    this.#poser?.destroy();
    this.#current?.inputs.destroy();
    this.#current?.targets.transforms.destroy();
    this.#current?.targets.matrices.destroy();
    this.#poser = undefined;
    this.#current = undefined;
  }

  /** Returns the count of characters. */
  #check(crowd: Crowd): number {
    // Throws once the arena has been reset.
    this.#tables.image.address();
    const count = countCharacters(crowd);
    this.#live().expectRoomFor(count);
    for (let start = 0; start < count; start += RUN) stageRun(this.#tables, crowd, start);
    return count;
  }

  /** Outgrown buffers are left to the garbage collector, since an open encoder may still refer to them. */
  #roomFor(count: number): { targets: Targets; inputs: Inputs } {
    const capacity = this.#current?.targets.capacity ?? 0;
    if (this.#current === undefined || count > capacity) {
      const poser = this.#live();
      const targets = poser.createTargets(Math.min(poser.maxCharacters, Math.max(1, count, 2 * capacity)));
      this.#current = { targets, inputs: new Inputs(this.#device, poser, targets) };
    }
    return this.#current;
  }

  #live(): Poser {
    if (this.#poser === undefined) throw new KinevoxError('destroyed', 'This GpuRig has been destroyed');
    return this.#poser;
  }
}
