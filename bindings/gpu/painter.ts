import {
  VIEW_BYTES,
  VIEW_LINEAR_OUTPUT,
  VIEW_NO_BACKGROUND,
  VIEW_SKY_DEPTH,
} from '../../assembly/voxel/march/layout.js';
import type { Picture } from '../voxel/march/picture.js';
import { NO_MATERIALS } from '../voxel/materials/table.js';
import {
  BUFFER_COPY_DST,
  BUFFER_UNIFORM,
  STAGE_FRAGMENT,
  TEXTURE_COPY_SRC,
  TEXTURE_RENDER_ATTACHMENT,
} from './flags.js';
import type { Mirror } from './mirror.js';
import { PicturePipelines, READ_BACK_FORMATS } from './picture-pipelines.js';
import { submitAndRead } from './readback.js';
import { type Attachments, firstLayer, type PassTarget } from './target.js';
import { FRAME_RAYS, READ_BACK_RAYS, tilesOf } from './tiles.js';

type View = Float32Array<ArrayBuffer>;

interface ViewBinding {
  buffer: GPUBuffer;
  group: GPUBindGroup;
}

/** Rows of a texture that is copied to a buffer start on multiples of this. */
const ROW_ALIGNMENT_BYTES = 256;
const TEXEL_BYTES = 4;

function depthAttachment(
  target: Attachments,
  view: View,
  loadOp: GPULoadOp,
): GPURenderPassDepthStencilAttachment | undefined {
  if (target.depth === undefined) return undefined;
  const hasStencil = target.depthFormat?.includes('stencil');
  return {
    view: target.depth,
    depthLoadOp: loadOp,
    depthClearValue: view[VIEW_SKY_DEPTH],
    depthStoreOp: 'store',
    ...(hasStencil && { stencilLoadOp: 'load', stencilStoreOp: 'store' }),
  };
}

/** The passes behind `GpuScene.render`, `GpuScene.draw` and `GpuScene.readPicture`. */
export class Painter {
  readonly pipelines: PicturePipelines;
  readonly #device: GPUDevice;
  readonly #mirror: Mirror;
  readonly #viewLayout: GPUBindGroupLayout;
  /** For work that is submitted at once. */
  readonly #sharedView: ViewBinding;

  constructor(device: GPUDevice, mirror: Mirror) {
    this.#device = device;
    this.#mirror = mirror;
    const entries = [{ binding: 0, visibility: STAGE_FRAGMENT, buffer: {} }];
    this.#viewLayout = device.createBindGroupLayout({ entries });
    this.pipelines = new PicturePipelines(device, mirror, this.#viewLayout);
    this.#sharedView = this.#newViewBinding();
  }

  render(view: View, target: Attachments): void {
    this.#drawInTiles(view, target, FRAME_RAYS, (isFirst) => {
      const loadOp = isFirst && !target.load ? 'clear' : 'load';
      const colorAttachments = [{ view: target.color, loadOp, storeOp: 'store' } as const];
      return { colorAttachments, depthStencilAttachment: depthAttachment(target, view, loadOp) };
    });
  }

  /** Nothing tells when the caller submits, or how many draws come before that, so each has a buffer of its own. */
  draw(view: View, pass: GPURenderPassEncoder, target: PassTarget): void {
    const { buffer, group } = this.#newViewBinding();
    this.#upload(view, buffer, target);
    this.#cover(pass, this.pipelines.get(view, target), group);
  }

  /** Colour and depth come back in a buffer each, since the largest picture fills one of the default size. */
  async read(view: View, picture: Picture): Promise<void> {
    const { width, height } = picture;
    const rowBytes = width * TEXEL_BYTES;
    const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT_BYTES) * ROW_ALIGNMENT_BYTES;
    let textures: GPUTexture[] = [];
    const planes = [picture.pixels, new Uint8Array(picture.depth.buffer)].map((bytes, plane) => {
      const encode = (encoder: GPUCommandEncoder, buffer: GPUBuffer) => {
        if (plane === 0) textures = this.#drawTextures(view, width, height);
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

  #upload(view: View, buffer: GPUBuffer, target: PassTarget | undefined): void {
    if (target !== undefined) {
      view[VIEW_LINEAR_OUTPUT] = Number(target.format.endsWith('-srgb') || target.colorSpace === 'linear');
      view[VIEW_NO_BACKGROUND] = Number(target.background === false);
    }
    this.#device.queue.writeBuffer(buffer, 0, view);
  }

  /** Returns the textures of colour and depth. */
  #drawTextures(view: View, width: number, height: number): GPUTexture[] {
    const usage = TEXTURE_RENDER_ATTACHMENT | TEXTURE_COPY_SRC;
    const textures = READ_BACK_FORMATS.map((format) =>
      this.#device.createTexture({ size: [width, height], format, usage }),
    );
    const views = textures.map(firstLayer);
    this.#drawInTiles(view, undefined, READ_BACK_RAYS, (isFirst) => ({
      colorAttachments: views.map((each) => ({ view: each, loadOp: isFirst ? 'clear' : 'load', storeOp: 'store' })),
    }));
    return textures;
  }

  #drawInTiles(
    view: View,
    target: PassTarget | undefined,
    mostRays: number,
    describePass: (isFirst: boolean) => GPURenderPassDescriptor,
  ): void {
    const { buffer, group } = this.#sharedView;
    this.#upload(view, buffer, target);
    const pipeline = this.pipelines.get(view, target);
    for (const [left, top, width, height] of tilesOf(view, this.#mirror.materials !== NO_MATERIALS, mostRays)) {
      const encoder = this.#device.createCommandEncoder();
      const pass = encoder.beginRenderPass({ label: 'kinevox picture', ...describePass(left + top === 0) });
      pass.setScissorRect(left, top, width, height);
      this.#cover(pass, pipeline, group);
      pass.end();
      this.#device.queue.submit([encoder.finish()]);
    }
  }

  #cover(pass: GPURenderPassEncoder, pipeline: GPURenderPipeline, viewGroup: GPUBindGroup): void {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.#mirror.bindGroup);
    pass.setBindGroup(1, viewGroup);
    pass.draw(3);
  }
}
