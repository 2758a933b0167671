import { INSTANCE_KINDS, INSTANCE_WGSL } from 'kinevox/beatmap';
import { mat4 } from 'wgpu-matrix';
import { SmoothTargets, smoothPipeline } from '../shell/targets.js';
import arcsWgsl from './arcs.wgsl';
import type { Batches } from './batches.js';
import { type Mesh, makeMeshes, VERTEX_FLOATS } from './meshes.js';
import objectsWgsl from './objects.wgsl';
import stageWgsl from './stage.wgsl';

const ARC_STEPS = 48;
const MIN_BUFFER_BYTES = 1024;
const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
const MESH_LAYOUT: GPUVertexBufferLayout = {
  arrayStride: 4 * VERTEX_FLOATS,
  attributes: [
    { shaderLocation: 0, offset: 0, format: 'float32x3' },
    { shaderLocation: 1, offset: 12, format: 'float32x3' },
    { shaderLocation: 2, offset: 24, format: 'float32x2' },
  ],
};

function shaderCode(): string {
  const kinds = Object.entries(INSTANCE_KINDS).map(([name, kind]) => `const KIND_${name} = ${kind};`);
  return [INSTANCE_WGSL, ...kinds, `const ARC_STEPS = ${ARC_STEPS};`, stageWgsl, objectsWgsl, arcsWgsl].join('\n');
}

/** Draws a frame of a beatmap: the stage, then all that is solid, then see-through walls and arcs. */
export class BeatmapRenderer {
  readonly #device: GPUDevice;
  readonly #layout: GPUBindGroupLayout;
  readonly #pipelines: Record<Mesh['shader'] | 'stage' | 'arc', GPURenderPipeline>;
  /** Walls come last. */
  readonly #meshes: { kind: number; shader: Mesh['shader']; buffer: GPUBuffer; count: number }[];
  /** By binding. */
  readonly #buffers: GPUBuffer[] = [];
  readonly #targets: SmoothTargets;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#targets = new SmoothTargets(device);
    const types = ['uniform', 'read-only-storage', 'read-only-storage', 'read-only-storage'] as const;
    const visibility = (binding: number) => GPUShaderStage.VERTEX | (binding === 0 ? GPUShaderStage.FRAGMENT : 0);
    this.#layout = device.createBindGroupLayout({
      entries: types.map((type, binding) => ({ binding, visibility: visibility(binding), buffer: { type } })),
    });
    const module = device.createShaderModule({ code: shaderCode() });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [this.#layout] });
    const targets = [{ format: navigator.gpu.getPreferredCanvasFormat(), blend: { color: OVER, alpha: OVER } }];
    const pipeline = (name: string, { isSolid = false, hasMesh = false }) =>
      device.createRenderPipeline({
        layout,
        vertex: { module, entryPoint: `${name}Corner`, buffers: hasMesh ? [MESH_LAYOUT] : [] },
        fragment: { module, entryPoint: `${name}Color`, targets },
        primitive: { topology: hasMesh ? 'triangle-list' : 'triangle-strip' },
        ...smoothPipeline(isSolid),
      });
    this.#pipelines = {
      stage: pipeline('stage', {}),
      note: pipeline('note', { isSolid: true, hasMesh: true }),
      geometry: pipeline('geometry', { isSolid: true, hasMesh: true }),
      wall: pipeline('wall', { hasMesh: true }),
      arc: pipeline('arc', {}),
    };

    const meshes = makeMeshes();
    this.#meshes = Object.entries(INSTANCE_KINDS)
      .flatMap(([name, kind]) => {
        const mesh = meshes[name];
        if (!mesh) return [];
        const floats = Float32Array.from(mesh.vertices.flat());
        const usage = GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST;
        const buffer = device.createBuffer({ size: floats.byteLength, usage });
        device.queue.writeBuffer(buffer, 0, floats);
        return { kind, shader: mesh.shader, buffer, count: mesh.vertices.length };
      })
      .sort((a, b) => Number(a.shader === 'wall') - Number(b.shader === 'wall'));
  }

  /** `camera` is the camera's matrix in the world. */
  draw(texture: GPUTexture, { instances, byKind, arcs }: Batches, camera: Float32Array): void {
    const device = this.#device;
    const view = Float32Array.of(...mat4.inverse(camera), ...camera, texture.width, texture.height);
    const order = Uint32Array.from(this.#meshes.flatMap(({ kind }) => byKind[kind]));
    const entries = [view, instances, order, arcs].map((data, binding) => this.#upload(binding, data));

    const encoder = device.createCommandEncoder();
    const pass = this.#targets.beginPass(encoder, texture);
    pass.setBindGroup(0, device.createBindGroup({ layout: this.#layout, entries }));
    pass.setPipeline(this.#pipelines.stage);
    pass.draw(3);
    let first = 0;
    for (const { kind, shader, buffer, count } of this.#meshes.filter((mesh) => byKind[mesh.kind].length > 0)) {
      pass.setPipeline(this.#pipelines[shader]);
      pass.setVertexBuffer(0, buffer);
      pass.draw(count, byKind[kind].length, 0, first);
      first += byKind[kind].length;
    }
    if (arcs.length > 0) {
      pass.setPipeline(this.#pipelines.arc);
      pass.draw(2 * (ARC_STEPS + 1), byKind[INSTANCE_KINDS.arc].length);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  #upload(binding: number, data: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>): GPUBindGroupEntry {
    if (!(this.#buffers[binding]?.size >= data.byteLength)) {
      this.#buffers[binding]?.destroy();
      const size = Math.max(MIN_BUFFER_BYTES, 2 ** Math.ceil(Math.log2(data.byteLength)));
      const usage = (binding === 0 ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE) | GPUBufferUsage.COPY_DST;
      this.#buffers[binding] = this.#device.createBuffer({ size, usage });
    }
    this.#device.queue.writeBuffer(this.#buffers[binding], 0, data);
    return { binding, resource: { buffer: this.#buffers[binding] } };
  }
}
