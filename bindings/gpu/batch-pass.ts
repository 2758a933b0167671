import { BUFFER_COPY_SRC, BUFFER_STORAGE, STAGE_COMPUTE } from './flags.js';
import { submitAndRead } from './readback.js';

/** As in raycast.wgsl and curves/sample.wgsl. */
const WORKGROUP_SIZE = 64;
/** Far within the default limits, and far below the time after which a driver resets the GPU. */
const DISPATCH_ITEMS = 2 ** 18;

/** Work with a thread for each item. Group 0 holds the tables, and group 1 the inputs and the outputs. */
export interface Batch {
  total: number;
  /** Of one item. */
  outputBytes: number;
  tables: GPUBindGroup;
  pipeline(): GPUComputePipeline;
  /** Makes a buffer of inputs, which the pass destroys. */
  upload(first: number, count: number): GPUBuffer;
  read(outputs: ArrayBuffer, first: number, count: number): void;
}

/** Runs batches in a compute shader, and reads their results back. */
export class BatchPass {
  /** Of group 1. */
  readonly layout: GPUBindGroupLayout;
  readonly #device: GPUDevice;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility: STAGE_COMPUTE, buffer: { type: 'read-only-storage' } },
        { binding: 1, visibility: STAGE_COMPUTE, buffer: { type: 'storage' } },
      ],
    });
  }

  /** Submits all the work before it returns, so later changes to the inputs or the tables do not reach it. */
  async run(batch: Batch): Promise<void> {
    const dispatches: Promise<void>[] = [];
    for (let first = 0; first < batch.total; first += DISPATCH_ITEMS) {
      const count = Math.min(DISPATCH_ITEMS, batch.total - first);
      const encode = (encoder: GPUCommandEncoder, result: GPUBuffer) =>
        this.#encode(encoder, batch, batch.upload(first, count), count, result);
      const read = (outputs: ArrayBuffer) => batch.read(outputs, first, count);
      dispatches.push(submitAndRead(this.#device, count * batch.outputBytes, encode, read));
    }
    await Promise.all(dispatches);
  }

  #encode(encoder: GPUCommandEncoder, batch: Batch, inputs: GPUBuffer, count: number, result: GPUBuffer): GPUBuffer[] {
    const outputs = this.#device.createBuffer({ size: result.size, usage: BUFFER_STORAGE | BUFFER_COPY_SRC });
    const entries = [inputs, outputs].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const pass = encoder.beginComputePass();
    pass.setPipeline(batch.pipeline());
    pass.setBindGroup(0, batch.tables);
    pass.setBindGroup(1, this.#device.createBindGroup({ layout: this.layout, entries }));
    pass.dispatchWorkgroups(Math.ceil(count / WORKGROUP_SIZE));
    pass.end();
    encoder.copyBufferToBuffer(outputs, 0, result, 0, result.size);
    return [inputs, outputs];
  }
}
