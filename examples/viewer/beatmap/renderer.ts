import { type BeatmapFrame, INSTANCE_WGSL } from 'kinevox/beatmap';
import { mat4 } from 'wgpu-matrix';
import objectsWgsl from './objects.wgsl';

const SAMPLES = 4;
const DEPTH_FORMAT = 'depth32float';
const VIEW_BYTES = 80;
const BOX_VERTICES = 36;
const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };

/** Draws the instances of `beatmap.frame`: the stage, then notes, then see-through walls. */
export class BeatmapRenderer {
  readonly #device: GPUDevice;
  readonly #layout: GPUBindGroupLayout;
  readonly #pipelines: Record<'stage' | 'notes' | 'walls', GPURenderPipeline>;
  readonly #view: GPUBuffer;
  #instances?: GPUBuffer;
  #targets: GPUTexture[] = [];

  constructor(device: GPUDevice) {
    const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
    this.#device = device;
    this.#view = device.createBuffer({ size: VIEW_BYTES, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
    this.#layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility, buffer: {} },
        { binding: 1, visibility, buffer: { type: 'read-only-storage' } },
      ],
    });
    const module = device.createShaderModule({ code: INSTANCE_WGSL + objectsWgsl });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [this.#layout] });
    const targets = [{ format: navigator.gpu.getPreferredCanvasFormat(), blend: { color: OVER, alpha: OVER } }];
    const pipeline = (name: string, depthWriteEnabled: boolean) =>
      device.createRenderPipeline({
        layout,
        vertex: { module, entryPoint: `${name}Corner` },
        fragment: { module, entryPoint: `${name}Color`, targets },
        depthStencil: { format: DEPTH_FORMAT, depthCompare: 'greater-equal', depthWriteEnabled },
        multisample: { count: SAMPLES },
      });
    this.#pipelines = {
      stage: pipeline('stage', false),
      notes: pipeline('note', true),
      walls: pipeline('wall', false),
    };
  }

  /** `player` is the matrix of the track that carries the player, where the map has one. */
  draw(texture: GPUTexture, { count, instances }: BeatmapFrame, player: Float32Array = mat4.identity()): void {
    const device = this.#device;
    const buffer = this.#instanceBuffer(instances.byteLength);
    device.queue.writeBuffer(buffer, 0, instances);
    device.queue.writeBuffer(this.#view, 0, Float32Array.of(...mat4.inverse(player), texture.width, texture.height));

    const [color, depth] = this.#targetsFor(texture).map((target) => target.createView());
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: color, resolveTarget: texture.createView(), loadOp: 'clear', storeOp: 'discard' }],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    });
    const entries = [this.#view, buffer].map((each, binding) => ({ binding, resource: { buffer: each } }));
    pass.setBindGroup(0, device.createBindGroup({ layout: this.#layout, entries }));
    pass.setPipeline(this.#pipelines.stage);
    pass.draw(3);
    for (const pipeline of count > 0 ? [this.#pipelines.notes, this.#pipelines.walls] : []) {
      pass.setPipeline(pipeline);
      pass.draw(BOX_VERTICES, count);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  #instanceBuffer(bytes: number): GPUBuffer {
    if (this.#instances && this.#instances.size >= bytes) return this.#instances;
    this.#instances?.destroy();
    const size = 2 ** Math.max(16, Math.ceil(Math.log2(bytes)));
    this.#instances = this.#device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
    return this.#instances;
  }

  #targetsFor({ width, height, format: colorFormat }: GPUTexture): GPUTexture[] {
    if (this.#targets[0]?.width === width && this.#targets[0].height === height) return this.#targets;
    for (const target of this.#targets) target.destroy();
    const common = { size: [width, height], sampleCount: SAMPLES, usage: GPUTextureUsage.RENDER_ATTACHMENT };
    const formats = [colorFormat, DEPTH_FORMAT] as const;
    this.#targets = formats.map((format) => this.#device.createTexture({ ...common, format }));
    return this.#targets;
  }
}
