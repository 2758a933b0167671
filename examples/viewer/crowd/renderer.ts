import { SmoothTargets, smoothPipeline } from '../shell/targets.js';
import crowdWgsl from './crowd.wgsl';
import { makeMesh, VERTEX_FLOATS } from './mesh.js';
import { JOINT_NAMES } from './skeleton.js';

const VIEW_BYTES = 144;
const VERTEX_LAYOUT: GPUVertexBufferLayout = {
  arrayStride: 4 * VERTEX_FLOATS,
  attributes: [
    { shaderLocation: 0, offset: 0, format: 'float32x3' },
    { shaderLocation: 1, offset: 12, format: 'float32x3' },
    { shaderLocation: 2, offset: 24, format: 'float32x2' },
    { shaderLocation: 3, offset: 32, format: 'float32' },
  ],
};

/** Draws the ground and the sky, then every shadow, then every character: three calls for any crowd. */
export class CrowdRenderer {
  readonly #device: GPUDevice;
  readonly #targets: SmoothTargets;
  readonly #layout: GPUBindGroupLayout;
  readonly #pipelines: Record<'backdrop' | 'shadow' | 'body', GPURenderPipeline>;
  readonly #view: GPUBuffer;
  readonly #mesh: { vertices: GPUBuffer; indices: GPUBuffer; indexCount: number };
  #places?: GPUBuffer;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#targets = new SmoothTargets(device);
    this.#view = device.createBuffer({ size: VIEW_BYTES, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
    const { vertices, indices } = makeMesh();
    this.#mesh = {
      vertices: this.#upload(vertices, GPUBufferUsage.VERTEX),
      indices: this.#upload(indices, GPUBufferUsage.INDEX),
      indexCount: indices.length,
    };
    const { VERTEX, FRAGMENT } = GPUShaderStage;
    this.#layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility: VERTEX | FRAGMENT, buffer: {} },
        { binding: 1, visibility: VERTEX, buffer: { type: 'read-only-storage' } },
        { binding: 2, visibility: VERTEX, buffer: { type: 'read-only-storage' } },
      ],
    });
    const module = device.createShaderModule({ code: `const jointCount = ${JOINT_NAMES.length};${crowdWgsl}` });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [this.#layout] });
    const targets = [{ format: navigator.gpu.getPreferredCanvasFormat() }];
    const pipeline = (name: string, buffers: GPUVertexBufferLayout[]) =>
      device.createRenderPipeline({
        layout,
        vertex: { module, entryPoint: `${name}Corner`, buffers },
        fragment: { module, entryPoint: `${name}Color`, targets },
        primitive: { cullMode: 'back' },
        ...smoothPipeline(name === 'body'),
      });
    this.#pipelines = {
      backdrop: pipeline('backdrop', []),
      shadow: pipeline('shadow', [VERTEX_LAYOUT]),
      body: pipeline('body', [VERTEX_LAYOUT]),
    };
  }

  setPlaces(places: Float32Array<ArrayBuffer>): void {
    this.#places?.destroy();
    this.#places = this.#upload(places, GPUBufferUsage.STORAGE);
  }

  /** `view` holds the fields of `View` in crowd.wgsl. */
  draw(encoder: GPUCommandEncoder, texture: GPUTexture, view: number[], matrices: GPUBuffer, count: number): void {
    if (!this.#places) return;
    this.#device.queue.writeBuffer(this.#view, 0, Float32Array.from(view));
    const entries = [this.#view, this.#places, matrices].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const pass = this.#targets.beginPass(encoder, texture);
    pass.setBindGroup(0, this.#device.createBindGroup({ layout: this.#layout, entries }));
    pass.setPipeline(this.#pipelines.backdrop);
    pass.draw(3);
    pass.setVertexBuffer(0, this.#mesh.vertices);
    pass.setIndexBuffer(this.#mesh.indices, 'uint16');
    for (const pipeline of [this.#pipelines.shadow, this.#pipelines.body]) {
      pass.setPipeline(pipeline);
      pass.drawIndexed(this.#mesh.indexCount, count);
    }
    pass.end();
  }

  #upload(data: ArrayBufferView<ArrayBuffer>, usage: number): GPUBuffer {
    const buffer = this.#device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    this.#device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }
}
