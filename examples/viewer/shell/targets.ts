const SAMPLES = 4;
const DEPTH_FORMAT = 'depth32float';

/** The part of a pipeline that draws into `SmoothTargets`. Depth is reversed: 1 is near. */
export const smoothPipeline = (depthWriteEnabled: boolean) =>
  ({
    depthStencil: { format: DEPTH_FORMAT, depthCompare: 'greater-equal', depthWriteEnabled },
    multisample: { count: SAMPLES },
  }) as const;

/** Multisampled colour and depth textures that follow the size of a canvas. */
export class SmoothTargets {
  readonly #device: GPUDevice;
  #textures: GPUTexture[] = [];

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** A pass that starts empty and ends up in `texture`. */
  beginPass(encoder: GPUCommandEncoder, texture: GPUTexture): GPURenderPassEncoder {
    const [color, depth] = this.#texturesFor(texture).map((target) => target.createView());
    return encoder.beginRenderPass({
      colorAttachments: [{ view: color, resolveTarget: texture.createView(), loadOp: 'clear', storeOp: 'discard' }],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    });
  }

  #texturesFor({ width, height, format: colorFormat }: GPUTexture): GPUTexture[] {
    if (this.#textures[0]?.width === width && this.#textures[0].height === height) return this.#textures;
    for (const texture of this.#textures) texture.destroy();
    const common = { size: [width, height], sampleCount: SAMPLES, usage: GPUTextureUsage.RENDER_ATTACHMENT };
    const formats = [colorFormat, DEPTH_FORMAT] as const;
    this.#textures = formats.map((format) => this.#device.createTexture({ ...common, format }));
    return this.#textures;
  }
}
