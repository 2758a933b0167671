import { mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { countSamples, idOutOfRange, outputFor, SAMPLE_FLOATS, setsByCurves } from '../../points/curve-set.js';
import type { Curves } from '../../points/curves.js';
import { Sampler } from './sampler.js';
import { Tables } from './tables.js';

/**
 * Compiled curves on a WebGPU device, for `kinevoxSample` in your own shaders. The curves stay the master copy, so after
 * a lost device make a new `GpuCurves` from them. The caller owns the device.
 *
 * @example
 * const gpuCurves = new GpuCurves(device, curves);
 * pass.setBindGroup(0, gpuCurves.bindGroup);
 */
export class GpuCurves {
  readonly #device: GPUDevice;
  readonly #count: number;
  #tables: Tables | undefined;
  #sampler: Sampler | undefined;

  /**
   * Uploads the curves as they are now.
   * @throws RangeError with code `curves-too-large`, before any allocation, if one binding cannot hold them.
   */
  constructor(device: GPUDevice, curves: Curves) {
    if (typeof device?.createBuffer !== 'function') throw new TypeError(mustBe('device', 'a GPUDevice', device));
    const set = setsByCurves.get(curves);
    if (set === undefined) throw new TypeError(mustBe('curves', 'made by compileCurves or compileTracks', curves));
    this.#device = device;
    this.#count = set.count;
    this.#tables = new Tables(device, set);
  }

  /** The layout of the group of `CURVES_WGSL`, for every stage. It never changes. */
  get bindGroupLayout(): GPUBindGroupLayout {
    return this.#live().layout;
  }

  /** The group of `CURVES_WGSL`. It never changes. */
  get bindGroup(): GPUBindGroup {
    return this.#live().bindGroup;
  }

  /** Uploads the curves that `setBase` or `advance` has changed since the last time, and returns the bytes written. */
  sync(): number {
    return this.#live().sync();
  }

  /**
   * `Curves.sample` on the device, read back. It syncs, and sees its inputs and the bases as they are at the call.
   * Gives the filled part of `out`.
   *
   * @throws RangeError, before anything is written, if an id is out of range, the lengths differ or `out` is too small.
   * @throws KinevoxError `device-lost` or `gpu-failed`.
   */
  sample(ids: Uint32Array, times: Float32Array, out?: undefined): Promise<Float32Array<ArrayBuffer>>;
  sample<Backing extends ArrayBufferLike>(
    ids: Uint32Array,
    times: Float32Array,
    out?: Float32Array<Backing>,
  ): Promise<Float32Array<Backing>>;
  async sample(ids: Uint32Array, times: Float32Array, out?: Float32Array): Promise<Float32Array> {
    const tables = this.#live();
    const count = countSamples(ids, times);
    const result = outputFor(count, out).subarray(0, count * SAMPLE_FLOATS);
    for (let i = 0; i < count; i++) if (ids[i] >= this.#count) throw idOutOfRange(ids, this.#count);
    tables.sync();
    this.#sampler ??= new Sampler(this.#device, tables);
    await this.#sampler.sample(ids, times, result);
    return result;
  }

  /** Frees the buffer. Work under way still finishes. */
  destroy(): void {
    this.#tables?.buffer.destroy();
    this.#tables = undefined;
    this.#sampler = undefined;
  }

  #live(): Tables {
    if (this.#tables === undefined) throw new KinevoxError('destroyed', 'This GpuCurves has been destroyed');
    return this.#tables;
  }
}
