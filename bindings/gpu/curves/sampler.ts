import { SAMPLE_FLOATS } from '../../points/curve-set.js';
import { BatchPass } from '../batch-pass.js';
import { BUFFER_STORAGE } from '../flags.js';
import sampleWgsl from './sample.wgsl';
import type { Tables } from './tables.js';
import { CURVES_WGSL } from './wgsl.js';

/** The compute pipeline behind `GpuCurves.sample`. */
export class Sampler {
  readonly #device: GPUDevice;
  readonly #tables: Tables;
  readonly #pass: BatchPass;
  readonly #pipeline: GPUComputePipeline;

  constructor(device: GPUDevice, tables: Tables) {
    this.#device = device;
    this.#tables = tables;
    this.#pass = new BatchPass(device);
    this.#pipeline = device.createComputePipeline({
      label: 'kinevox sample',
      layout: device.createPipelineLayout({ bindGroupLayouts: [tables.layout, this.#pass.layout] }),
      compute: { module: device.createShaderModule({ code: CURVES_WGSL + sampleWgsl }) },
    });
  }

  sample(ids: Uint32Array, times: Float32Array, out: Float32Array): Promise<void> {
    return this.#pass.run({
      total: ids.length,
      outputBytes: SAMPLE_FLOATS * 4,
      tables: this.#tables.bindGroup,
      pipeline: () => this.#pipeline,
      upload: (first, count) => this.#upload(ids.subarray(first, first + count), times.subarray(first, first + count)),
      read: (bytes, first) => out.set(new Float32Array(bytes), first * SAMPLE_FLOATS),
    });
  }

  #upload(ids: Uint32Array, times: Float32Array): GPUBuffer {
    const size = ids.byteLength + times.byteLength;
    // Mapped, since some hosts' `writeBuffer` cannot take a view of shared memory.
    const requests = this.#device.createBuffer({ size, usage: BUFFER_STORAGE, mappedAtCreation: true });
    const mapped = requests.getMappedRange();
    new Uint32Array(mapped).set(ids);
    new Float32Array(mapped).set(times, ids.length);
    requests.unmap();
    return requests;
  }
}
