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
import { BatchPass } from './batch-pass.js';
import { BUFFER_COPY_DST, BUFFER_STORAGE } from './flags.js';
import type { Mirror } from './mirror.js';
import raycastWgsl from './shaders/raycast.wgsl';
import { TRAVERSAL_WGSL } from './traversal.js';

/** The compute pipeline behind `GpuScene.raycast`. */
export class RayCaster {
  readonly #device: GPUDevice;
  readonly #mirror: Mirror;
  readonly #pass: BatchPass;
  readonly #module: GPUShaderModule;
  readonly #pipelines = new Map<string, GPUComputePipeline>();

  constructor(device: GPUDevice, mirror: Mirror) {
    this.#device = device;
    this.#mirror = mirror;
    this.#pass = new BatchPass(device);
    this.#module = device.createShaderModule({ code: TRAVERSAL_WGSL + raycastWgsl });
  }

  cast(heap: Heap, rays: Float32Array | Float64Array, hits: Hits, layers: number): Promise<void> {
    return this.#pass.run({
      total: rays.length / RAY_NUMBERS,
      outputBytes: HIT_WORDS * 4,
      tables: this.#mirror.bindGroup,
      pipeline: () => this.#pipeline(),
      upload: (first, count) => this.#upload(heap, rays, first, count, layers),
      read: (bytes, first, count) => copyHits(bytes, hits, first, count),
    });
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

  #pipeline(): GPUComputePipeline {
    const { constants, layout } = this.#mirror;
    const key = Object.values(constants).join();
    let pipeline = this.#pipelines.get(key);
    if (pipeline === undefined) {
      pipeline = this.#device.createComputePipeline({
        label: 'kinevox raycast',
        layout: this.#device.createPipelineLayout({ bindGroupLayouts: [layout, this.#pass.layout] }),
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
