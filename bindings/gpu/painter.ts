import {
  VIEW_BYTES,
  VIEW_LINEAR_OUTPUT,
  VIEW_NO_BACKGROUND,
  VIEW_SKY_DEPTH,
  VIEW_SUPERSAMPLE,
} from '../../assembly/voxel/march/layout.js';
import type { Picture } from '../voxel/march/picture.js';
import { isLit } from '../voxel/march/samples.js';
import {
  BUFFER_COPY_DST,
  BUFFER_UNIFORM,
  STAGE_FRAGMENT,
  TEXTURE_COPY_SRC,
  TEXTURE_RENDER_ATTACHMENT,
} from './flags.js';
import type { Mirror } from './mirror.js';
import { pictureShader } from './picture-shader.js';
import { submitAndRead } from './readback.js';
import { type Attachments, firstLayer, type PassTarget } from './target.js';

type View = Float32Array<ArrayBuffer>;

interface ViewBinding {
  buffer: GPUBuffer;
  group: GPUBindGroup;
}

/** What tells one pipeline from another. */
interface PipelineState {
  entryPoint: string;
  formats: readonly GPUTextureFormat[];
  sampleCount?: number;
  depthStencil?: GPUDepthStencilState;
}

/** Rows of a texture that is copied to a buffer start on multiples of this. */
const ROW_ALIGNMENT_BYTES = 256;
const TEXEL_BYTES = 4;
/** Keeps each submit of a large picture far below the time after which a driver resets the GPU. */
const TILE_RAYS = 2 ** 18;
const PICTURE_STATE: PipelineState = { entryPoint: 'drawPicture', formats: ['rgba8unorm', 'r32uint'] };

function depthAttachment(target: Attachments, view: View): GPURenderPassDepthStencilAttachment | undefined {
  if (target.depth === undefined) return undefined;
  const hasStencil = target.depthFormat?.includes('stencil');
  return {
    view: target.depth,
    depthLoadOp: target.load ? 'load' : 'clear',
    depthClearValue: view[VIEW_SKY_DEPTH],
    depthStoreOp: 'store',
    ...(hasStencil && { stencilLoadOp: 'load', stencilStoreOp: 'store' }),
  };
}

/** The render pipelines behind `GpuScene.render`, `GpuScene.draw` and `GpuScene.readPicture`. */
export class Painter {
  readonly #device: GPUDevice;
  readonly #mirror: Mirror;
  /** By whether they know materials and point lights. */
  readonly #modules = new Map<boolean, GPUShaderModule>();
  readonly #viewLayout: GPUBindGroupLayout;
  readonly #layout: GPUPipelineLayout;
  /** For work that is submitted at once. */
  readonly #sharedView: ViewBinding;
  readonly #pipelines = new Map<string, GPURenderPipeline>();

  constructor(device: GPUDevice, mirror: Mirror) {
    this.#device = device;
    this.#mirror = mirror;
    const entries = [{ binding: 0, visibility: STAGE_FRAGMENT, buffer: {} }];
    this.#viewLayout = device.createBindGroupLayout({ entries });
    this.#layout = device.createPipelineLayout({ bindGroupLayouts: [mirror.layout, this.#viewLayout] });
    this.#sharedView = this.#newViewBinding();
  }

  render(view: View, target: Attachments): void {
    const encoder = this.#device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      label: 'kinevox picture',
      colorAttachments: [{ view: target.color, loadOp: target.load ? 'load' : 'clear', storeOp: 'store' }],
      depthStencilAttachment: depthAttachment(target, view),
    });
    this.#drawInto(pass, view, target, this.#sharedView);
    pass.end();
    this.#device.queue.submit([encoder.finish()]);
  }

  /** Nothing tells when the caller submits, or how many draws come before that, so each has a buffer of its own. */
  draw(view: View, pass: GPURenderPassEncoder, target: PassTarget): void {
    this.#drawInto(pass, view, target, this.#newViewBinding());
  }

  /** Colour and depth come back in a buffer each, since the largest picture fills one of the default size. */
  async read(view: View, picture: Picture): Promise<void> {
    const { width, height } = picture;
    const rowBytes = width * TEXEL_BYTES;
    const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT_BYTES) * ROW_ALIGNMENT_BYTES;
    let textures: GPUTexture[] = [];
    const planes = [picture.pixels, new Uint8Array(picture.depth.buffer)].map((bytes, plane) => {
      const encode = (encoder: GPUCommandEncoder, buffer: GPUBuffer) => {
        if (plane === 0) textures = this.#drawInTiles(view, width, height);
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
    this.#sharedView.buffer.destroy();
  }

  #newViewBinding(): ViewBinding {
    const usage = BUFFER_UNIFORM | BUFFER_COPY_DST;
    const buffer = this.#device.createBuffer({ label: 'kinevox view', size: VIEW_BYTES, usage });
    const entries = [{ binding: 0, resource: { buffer } }];
    return { buffer, group: this.#device.createBindGroup({ layout: this.#viewLayout, entries }) };
  }

  #drawInto(pass: GPURenderPassEncoder, view: View, target: PassTarget, { buffer, group }: ViewBinding): void {
    const { format, depthFormat, sampleCount } = target;
    view[VIEW_LINEAR_OUTPUT] = Number(format.endsWith('-srgb') || target.colorSpace === 'linear');
    view[VIEW_NO_BACKGROUND] = Number(target.background === false);
    this.#device.queue.writeBuffer(buffer, 0, view);
    // The sky lies on the far plane, and must pass the test where nothing else has been drawn.
    const depthCompare = view[VIEW_SKY_DEPTH] === 0 ? 'greater-equal' : 'less-equal';
    this.#cover(pass, view, group, {
      entryPoint: depthFormat ? 'drawColorAndDepth' : 'drawColor',
      formats: [format],
      sampleCount,
      depthStencil: depthFormat && { format: depthFormat, depthWriteEnabled: true, depthCompare },
    });
  }

  /** Returns the textures of colour and depth. A tile is a band of whole rows. */
  #drawInTiles(view: View, width: number, height: number): GPUTexture[] {
    const device = this.#device;
    const usage = TEXTURE_RENDER_ATTACHMENT | TEXTURE_COPY_SRC;
    const textures = PICTURE_STATE.formats.map((format) =>
      device.createTexture({ size: [width, height], format, usage }),
    );
    const views = textures.map(firstLayer);
    const rows = Math.floor(TILE_RAYS / (width * view[VIEW_SUPERSAMPLE] ** 2));
    device.queue.writeBuffer(this.#sharedView.buffer, 0, view);
    for (let top = 0; top < height; top += rows) {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        label: 'kinevox tile',
        colorAttachments: views.map((each) => ({ view: each, loadOp: top === 0 ? 'clear' : 'load', storeOp: 'store' })),
      });
      pass.setScissorRect(0, top, width, Math.min(rows, height - top));
      this.#cover(pass, view, this.#sharedView.group, PICTURE_STATE);
      pass.end();
      device.queue.submit([encoder.finish()]);
    }
    return textures;
  }

  #cover(pass: GPURenderPassEncoder, view: View, viewGroup: GPUBindGroup, state: PipelineState): void {
    pass.setPipeline(this.#pipeline(state, isLit(view, this.#mirror.materials)));
    pass.setBindGroup(0, this.#mirror.bindGroup);
    pass.setBindGroup(1, viewGroup);
    pass.draw(3);
  }

  #pipeline({ entryPoint, formats, sampleCount = 1, depthStencil }: PipelineState, lit: boolean): GPURenderPipeline {
    const { constants } = this.#mirror;
    const key = JSON.stringify([entryPoint, formats, sampleCount, depthStencil, constants, lit]);
    let pipeline = this.#pipelines.get(key);
    if (pipeline === undefined) {
      const module = this.#modules.get(lit) ?? this.#device.createShaderModule({ code: pictureShader(lit) });
      this.#modules.set(lit, module);
      pipeline = this.#device.createRenderPipeline({
        label: `kinevox ${entryPoint}`,
        layout: this.#layout,
        vertex: { module },
        fragment: { module, entryPoint, constants, targets: formats.map((format) => ({ format })) },
        depthStencil,
        multisample: { count: sampleCount },
      });
      this.#pipelines.set(key, pipeline);
    }
    return pipeline;
  }
}
