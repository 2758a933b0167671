import { VIEW_FLOATS, VIEW_LINEAR_OUTPUT } from '../../assembly/voxel/march/layout.js';
import type { Picture } from '../voxel/march/picture.js';
import {
  BUFFER_COPY_DST,
  BUFFER_UNIFORM,
  STAGE_FRAGMENT,
  TEXTURE_COPY_SRC,
  TEXTURE_RENDER_ATTACHMENT,
} from './flags.js';
import type { Mirror } from './mirror.js';
import { submitAndRead } from './readback.js';
import pictureWgsl from './shaders/picture.wgsl';
import shadingWgsl from './shaders/shading.wgsl';
import { TRAVERSAL_WGSL } from './traversal.js';

type View = Float32Array<ArrayBuffer>;

/** Rows of a texture that is copied to a buffer start on multiples of this. */
const ROW_ALIGNMENT_BYTES = 256;
const TEXEL_BYTES = 4;

function firstLayer(texture: GPUTexture): GPUTextureView {
  return texture.createView({ dimension: '2d', mipLevelCount: 1, arrayLayerCount: 1 });
}

function depthAttachment(depth: GPUTexture): GPURenderPassDepthStencilAttachment {
  const stencil = depth.format.includes('stencil') ? ({ stencilLoadOp: 'load', stencilStoreOp: 'store' } as const) : {};
  return { view: firstLayer(depth), depthLoadOp: 'clear', depthClearValue: 1, depthStoreOp: 'store', ...stencil };
}

/** The render pipelines behind `GpuScene.render` and `GpuScene.readPicture`. */
export class Painter {
  readonly #device: GPUDevice;
  readonly #mirror: Mirror;
  readonly #module: GPUShaderModule;
  readonly #layout: GPUPipelineLayout;
  readonly #viewBuffer: GPUBuffer;
  readonly #viewGroup: GPUBindGroup;
  readonly #pipelines = new Map<string, GPURenderPipeline>();

  constructor(device: GPUDevice, mirror: Mirror) {
    this.#device = device;
    this.#mirror = mirror;
    this.#module = device.createShaderModule({ code: TRAVERSAL_WGSL + shadingWgsl + pictureWgsl });
    const layout = device.createBindGroupLayout({ entries: [{ binding: 0, visibility: STAGE_FRAGMENT, buffer: {} }] });
    this.#layout = device.createPipelineLayout({ bindGroupLayouts: [mirror.layout, layout] });
    const usage = BUFFER_UNIFORM | BUFFER_COPY_DST;
    const buffer = device.createBuffer({ label: 'kinevox view', size: VIEW_FLOATS * 4, usage });
    this.#viewBuffer = buffer;
    this.#viewGroup = device.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer } }] });
  }

  draw(view: View, color: GPUTexture, depth: GPUTexture | undefined): void {
    const encoder = this.#device.createCommandEncoder();
    this.#encode(encoder, view, depth ? 'drawColorAndDepth' : 'drawColor', [color], depth);
    this.#device.queue.submit([encoder.finish()]);
  }

  /** Colour and depth come back in a buffer each, since the largest picture fills one of the default size. */
  async read(view: View, picture: Picture): Promise<void> {
    const { width, height } = picture;
    const rowBytes = width * TEXEL_BYTES;
    const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT_BYTES) * ROW_ALIGNMENT_BYTES;
    const usage = TEXTURE_RENDER_ATTACHMENT | TEXTURE_COPY_SRC;
    let textures: GPUTexture[] = [];
    const planes = [picture.pixels, new Uint8Array(picture.depth.buffer)].map((bytes, plane) => {
      const encode = (encoder: GPUCommandEncoder, buffer: GPUBuffer) => {
        if (plane === 0) {
          const formats = ['rgba8unorm', 'r32uint'] as const;
          textures = formats.map((format) => this.#device.createTexture({ size: [width, height], format, usage }));
          this.#encode(encoder, view, 'drawPicture', textures, undefined);
        }
        encoder.copyTextureToBuffer({ texture: textures[plane] }, { buffer, bytesPerRow }, [width, height]);
        return [textures[plane]];
      };
      return submitAndRead(this.#device, bytesPerRow * height, encode, (rows) => {
        for (let y = 0; y < height; y++) bytes.set(new Uint8Array(rows, y * bytesPerRow, rowBytes), y * rowBytes);
      });
    });
    await Promise.all(planes);
  }

  destroy(): void {
    this.#viewBuffer.destroy();
  }

  #encode(encoder: GPUCommandEncoder, view: View, entry: string, colors: GPUTexture[], depth?: GPUTexture): void {
    view[VIEW_LINEAR_OUTPUT] = Number(colors[0].format.endsWith('-srgb'));
    this.#device.queue.writeBuffer(this.#viewBuffer, 0, view);
    const pass = encoder.beginRenderPass({
      label: 'kinevox picture',
      colorAttachments: colors.map((color) => ({ view: firstLayer(color), loadOp: 'clear', storeOp: 'store' })),
      depthStencilAttachment: depth && depthAttachment(depth),
    });
    pass.setPipeline(this.#pipeline(entry, colors, depth));
    pass.setBindGroup(0, this.#mirror.bindGroup);
    pass.setBindGroup(1, this.#viewGroup);
    pass.draw(3);
    pass.end();
  }

  #pipeline(entryPoint: string, colors: GPUTexture[], depth: GPUTexture | undefined): GPURenderPipeline {
    const { format, sampleCount } = colors[0];
    const { constants } = this.#mirror;
    const key = `${entryPoint} ${format} ${depth?.format} ${sampleCount} ${Object.values(constants)}`;
    let pipeline = this.#pipelines.get(key);
    if (pipeline === undefined) {
      pipeline = this.#device.createRenderPipeline({
        label: `kinevox ${entryPoint}`,
        layout: this.#layout,
        vertex: { module: this.#module },
        fragment: {
          module: this.#module,
          entryPoint,
          constants,
          targets: colors.map((color) => ({ format: color.format })),
        },
        depthStencil: depth && { format: depth.format, depthWriteEnabled: true, depthCompare: 'always' },
        multisample: { count: sampleCount },
      });
      this.#pipelines.set(key, pipeline);
    }
    return pipeline;
  }
}
