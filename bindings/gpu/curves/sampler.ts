import { SAMPLE_FLOATS } from '../../points/curve-set.js';
import { BUFFER_COPY_SRC, BUFFER_STORAGE, STAGE_COMPUTE } from '../flags.js';
import { submitAndRead } from '../readback.js';
import sampleWgsl from './sample.wgsl';
import type { Tables } from './tables.js';
import { CURVES_WGSL } from './wgsl.js';

/** As in sample.wgsl. */
const WORKGROUP_SIZE = 64;
/** Far within the default limits on workgroups and bindings. */
const DISPATCH_SAMPLES = 2 ** 18;

/** The compute pipeline behind `GpuCurves.sample`. */
export class Sampler {
  readonly #device: GPUDevice;
  readonly #tables: Tables;
  readonly #layout: GPUBindGroupLayout;
  readonly #pipeline: GPUComputePipeline;

  constructor(device: GPUDevice, tables: Tables) {
    this.#device = device;
    this.#tables = tables;
    this.#layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility: STAGE_COMPUTE, buffer: { type: 'read-only-storage' } },
        { binding: 1, visibility: STAGE_COMPUTE, buffer: { type: 'storage' } },
      ],
    });
    this.#pipeline = device.createComputePipeline({
      label: 'kinevox sample',
      layout: device.createPipelineLayout({ bindGroupLayouts: [tables.layout, this.#layout] }),
      compute: { module: device.createShaderModule({ code: CURVES_WGSL + sampleWgsl }) },
    });
  }

  /** Submits all the work before it returns, so later changes to the inputs or the bases do not reach it. */
  async sample(ids: Uint32Array, times: Float32Array, out: Float32Array): Promise<void> {
    const dispatches: Promise<void>[] = [];
    for (let first = 0; first < ids.length; first += DISPATCH_SAMPLES) {
      const end = Math.min(first + DISPATCH_SAMPLES, ids.length);
      const encode = (encoder: GPUCommandEncoder, result: GPUBuffer) =>
        this.#encode(encoder, ids.subarray(first, end), times.subarray(first, end), result);
      const read = (bytes: ArrayBuffer) => out.set(new Float32Array(bytes), first * SAMPLE_FLOATS);
      dispatches.push(submitAndRead(this.#device, (end - first) * SAMPLE_FLOATS * 4, encode, read));
    }
    await Promise.all(dispatches);
  }

  #encode(encoder: GPUCommandEncoder, ids: Uint32Array, times: Float32Array, result: GPUBuffer): GPUBuffer[] {
    const size = ids.byteLength + times.byteLength;
    // Mapped, since some hosts' `writeBuffer` cannot take a view of shared memory.
    const requests = this.#device.createBuffer({ size, usage: BUFFER_STORAGE, mappedAtCreation: true });
    const mapped = requests.getMappedRange();
    new Uint32Array(mapped).set(ids);
    new Float32Array(mapped).set(times, ids.length);
    requests.unmap();
    const samples = this.#device.createBuffer({ size: result.size, usage: BUFFER_STORAGE | BUFFER_COPY_SRC });
    const entries = [requests, samples].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, this.#tables.bindGroup);
    pass.setBindGroup(1, this.#device.createBindGroup({ layout: this.#layout, entries }));
    pass.dispatchWorkgroups(Math.ceil(ids.length / WORKGROUP_SIZE));
    pass.end();
    encoder.copyBufferToBuffer(samples, 0, result, 0, result.size);
    return [requests, samples];
  }
}
