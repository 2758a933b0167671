import {
  BLOCK_RAYS,
  PACKED_RAY_FLOATS,
  RAY_NUMBERS,
  STAGED_OUTPUT,
  STAGED_VIEW,
} from '../../assembly/voxel/march/layout.js';
import type { Heap } from '../core/heap.js';
import { stageInput } from '../core/staging.js';
import { HIT_FIELDS, HIT_WORDS, type Hits } from '../voxel/march/hits.js';
import { marchKernels } from '../voxel/march/kernel.js';
import { loadRays } from '../voxel/march/raycast.js';
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_STORAGE, STAGE_COMPUTE } from './flags.js';
import type { Mirror } from './mirror.js';
import { submitAndRead } from './readback.js';
import raycastWgsl from './shaders/raycast.wgsl';
import { TRAVERSAL_WGSL } from './traversal.js';

/** As in raycast.wgsl. */
const WORKGROUP_SIZE = 64;
/** Keeps a dispatch far below the time after which a driver resets the GPU. */
const DISPATCH_RAYS = 2 ** 18;

/** The compute pipeline behind `GpuScene.raycast`. */
export class RayCaster {
  readonly #device: GPUDevice;
  readonly #mirror: Mirror;
  readonly #layout: GPUBindGroupLayout;
  readonly #module: GPUShaderModule;
  readonly #pipelines = new Map<string, GPUComputePipeline>();

  constructor(device: GPUDevice, mirror: Mirror) {
    this.#device = device;
    this.#mirror = mirror;
    this.#layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility: STAGE_COMPUTE, buffer: { type: 'read-only-storage' } },
        { binding: 1, visibility: STAGE_COMPUTE, buffer: { type: 'storage' } },
      ],
    });
    this.#module = device.createShaderModule({ code: TRAVERSAL_WGSL + raycastWgsl });
  }

  /** Submits all the work before it returns, so later changes to `rays` or the scene do not reach it. */
  async cast(heap: Heap, rays: Float32Array | Float64Array, hits: Hits, layers: number): Promise<void> {
    const total = rays.length / RAY_NUMBERS;
    const dispatches: Promise<void>[] = [];
    for (let first = 0; first < total; first += DISPATCH_RAYS) {
      const count = Math.min(DISPATCH_RAYS, total - first);
      const encode = (encoder: GPUCommandEncoder, result: GPUBuffer) =>
        this.#encode(encoder, this.#upload(heap, rays, first, count, layers), count, result);
      const read = (bytes: ArrayBuffer) => copyHits(bytes, hits, first, count);
      dispatches.push(submitAndRead(this.#device, count * HIT_WORDS * 4, encode, read));
    }
    await Promise.all(dispatches);
  }

  #upload(heap: Heap, rays: Float32Array | Float64Array, first: number, count: number, layers: number): GPUBuffer {
    const size = count * PACKED_RAY_FLOATS * 4;
    const buffer = this.#device.createBuffer({ size, usage: BUFFER_STORAGE | BUFFER_COPY_DST });
    const { bounds } = this.#mirror.boxTable;
    const stagedBounds = stageInput(heap, bounds, 0, bounds.length, STAGED_VIEW);
    for (let done = 0; done < count; done += BLOCK_RAYS) {
      const block = Math.min(BLOCK_RAYS, count - done);
      loadRays(heap, rays, first + done, block);
      marchKernels(heap).packRays(block, stagedBounds, layers, STAGED_OUTPUT);
      const bytes = heap.u8.subarray(STAGED_OUTPUT, STAGED_OUTPUT + block * PACKED_RAY_FLOATS * 4);
      this.#device.queue.writeBuffer(buffer, done * PACKED_RAY_FLOATS * 4, bytes);
    }
    return buffer;
  }

  #encode(encoder: GPUCommandEncoder, rays: GPUBuffer, count: number, result: GPUBuffer): GPUBuffer[] {
    const hits = this.#device.createBuffer({ size: result.size, usage: BUFFER_STORAGE | BUFFER_COPY_SRC });
    const entries = [rays, hits].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.#pipeline());
    pass.setBindGroup(0, this.#mirror.bindGroup);
    pass.setBindGroup(1, this.#device.createBindGroup({ layout: this.#layout, entries }));
    pass.dispatchWorkgroups(Math.ceil(count / WORKGROUP_SIZE));
    pass.end();
    encoder.copyBufferToBuffer(hits, 0, result, 0, result.size);
    return [rays, hits];
  }

  #pipeline(): GPUComputePipeline {
    const { constants, layout } = this.#mirror;
    const key = Object.values(constants).join();
    let pipeline = this.#pipelines.get(key);
    if (pipeline === undefined) {
      pipeline = this.#device.createComputePipeline({
        label: 'kinevox raycast',
        layout: this.#device.createPipelineLayout({ bindGroupLayouts: [layout, this.#layout] }),
        compute: { module: this.#module, constants },
      });
      this.#pipelines.set(key, pipeline);
    }
    return pipeline;
  }
}

function copyHits(bytes: ArrayBuffer, hits: Hits, first: number, count: number): void {
  for (const { key, width, start } of HIT_FIELDS) {
    const Type = key === 't' ? Float32Array : Int32Array;
    hits[key].set(new Type(bytes, start * count * 4, width * count), first * width);
  }
}
