import { checkCrowd } from '../../animation/rig/crowd.js';
import { checkRuns, startJob } from '../../animation/rig/job.js';
import type { Rig } from '../../animation/rig/rig.js';
import { type RigTables, tablesByRig } from '../../animation/rig/tables.js';
import type { Crowd } from '../../animation/rig/types.js';
import { expectObject, mustBe } from '../../core/arguments.js';
import { KinevoxError, sizeError } from '../../core/errors.js';
import { BUFFER_STORAGE } from '../flags.js';
import { submitAndRead } from '../readback.js';
import { createCrowdBuffer, Inputs } from './inputs.js';
import { Poser } from './poser.js';
import { type CrowdPlan, planCrowd, uploadCrowd } from './upload.js';

/** The options of `GpuRig.pose`. */
export interface GpuPoseOptions {
  /** A `STORAGE` buffer that takes the matrices from its start on, in place of the `GpuRig`'s own. */
  out?: GPUBuffer;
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
  readonly #inputs: Inputs;
  #transforms: GPUBuffer | undefined;
  #matrices: GPUBuffer | undefined;

  /** @throws RangeError with code `rig-too-large`, before any allocation, if one binding cannot hold the rig. */
  constructor(device: GPUDevice, rig: Rig) {
    if (typeof device?.createBuffer !== 'function') throw new TypeError(mustBe('device', 'a GPUDevice', device));
    const tables = tablesByRig.get(rig);
    if (tables === undefined) throw new TypeError(mustBe('rig', 'a Rig', rig));
    this.#device = device;
    this.#tables = tables;
    this.#poser = new Poser(device, tables);
    this.#inputs = new Inputs(device, this.#poser.maxBytes);
  }

  /** The largest crowd that the device's limits allow. */
  get maxCharacters(): number {
    return this.#live().maxCharacters;
  }

  /**
   * Records the pass in `encoder`, or without one submits it. The buffer starts with the matrices of `Rig.pose`, as an
   * `array<mat4x4f>`. It is `options.out`, or else the same buffer at every call, until a crowd outgrows it. The crowd is
   * read at the call, however late `encoder` is submitted.
   *
   * @throws RangeError, before anything is recorded: as `Rig.pose` does, and `crowd-too-large` above `maxCharacters`.
   */
  pose(crowd: Crowd, encoder?: GPUCommandEncoder, options: GpuPoseOptions = {}): GPUBuffer {
    const poser = this.#live();
    if (encoder !== undefined && typeof encoder?.beginComputePass !== 'function') {
      throw new TypeError(mustBe('encoder', 'a GPUCommandEncoder', encoder));
    }
    expectObject('options', options);
    const { out, timestampWrites } = options;
    const plan = this.#check(crowd);
    const count = crowd.clips.length;
    if (out !== undefined) this.#checkOut(out, count);
    const buffers = {
      transforms: this.#transformsFor(count),
      matrices: out ?? this.#matricesFor(count),
      input: this.#inputs.take(plan.bytes),
    };
    uploadCrowd(this.#device.queue, buffers.input, this.#tables, crowd, plan);
    if (encoder === undefined) {
      poser.submit(buffers, crowd, timestampWrites);
      this.#inputs.giveBack(buffers.input);
    } else {
      poser.record(encoder, buffers, count, timestampWrites);
      this.#inputs.lend(buffers.input, encoder);
    }
    return buffers.matrices;
  }

  /**
   * Poses a crowd as it is at the call, and reads the matrices back. The buffer of `pose` is left as it is.
   * @throws RangeError as `pose` does.
   * @throws KinevoxError `device-lost` or `gpu-failed`.
   */
  async read(crowd: Crowd): Promise<Float32Array<ArrayBuffer>> {
    const poser = this.#live();
    const plan = this.#check(crowd);
    const count = crowd.clips.length;
    const result = new Float32Array(count * this.#tables.matrices.floats);
    if (count === 0) return result;
    const encode = (encoder: GPUCommandEncoder, readable: GPUBuffer) => {
      const input = createCrowdBuffer(this.#device, plan.bytes);
      const buffers = { input, transforms: poser.createTransforms(count), matrices: poser.createMatrices(count) };
      uploadCrowd(this.#device.queue, input, this.#tables, crowd, plan);
      poser.submit(buffers, crowd);
      encoder.copyBufferToBuffer(buffers.matrices, 0, readable, 0, result.byteLength);
      return Object.values(buffers);
    };
    await submitAndRead(this.#device, result.byteLength, encode, (bytes) => result.set(new Float32Array(bytes)));
    return result;
  }

  /** Frees the buffers, that of `pose` too, but never an `out`. Work that has been submitted still finishes. */
  destroy(): void {
    this.#poser?.destroy();
    this.#inputs.destroy();
    this.#transforms?.destroy();
    this.#matrices?.destroy();
    this.#poser = undefined;
  }

  #check(crowd: Crowd): CrowdPlan {
    const tables = this.#tables;
    checkCrowd(tables, crowd);
    const plan = planCrowd(crowd);
    this.#live().expectRoomFor(crowd.clips.length, plan.bytes);
    startJob(tables, tables.matrices, crowd);
    checkRuns(tables, crowd);
    return plan;
  }

  #checkOut(out: GPUBuffer, count: number): void {
    if (typeof out?.mapAsync !== 'function') throw new TypeError(mustBe('out', 'a GPUBuffer', out));
    if (!(out.usage & BUFFER_STORAGE)) throw new RangeError(mustBe('out.usage', 'one with STORAGE', out.usage));
    const each = this.#live().matrixBytes(1);
    if (out.size >= count * each) return;
    const message = mustBe('out.size', `at least ${count * each}, ${each} for each character`, out.size);
    throw sizeError('out-too-small', message, { index: Math.floor(out.size / each) });
  }

  /** The capacity of a buffer that takes the place of one for `capacity` characters. */
  #grown(count: number, capacity: number): number {
    return Math.min(this.maxCharacters, Math.max(1, count, 2 * capacity));
  }

  // Outgrown buffers are left to the garbage collector, since an open encoder may still refer to them.

  #transformsFor(count: number): GPUBuffer {
    const poser = this.#live();
    const capacity = (this.#transforms?.size ?? 0) / poser.transformBytes(1);
    if (this.#transforms === undefined || count > capacity) {
      this.#transforms = poser.createTransforms(this.#grown(count, capacity));
    }
    return this.#transforms;
  }

  #matricesFor(count: number): GPUBuffer {
    const poser = this.#live();
    const capacity = (this.#matrices?.size ?? 0) / poser.matrixBytes(1);
    if (this.#matrices === undefined || count > capacity) {
      this.#matrices = poser.createMatrices(this.#grown(count, capacity));
    }
    return this.#matrices;
  }

  #live(): Poser {
    if (this.#poser === undefined) throw new KinevoxError('destroyed', 'This GpuRig has been destroyed');
    return this.#poser;
  }
}
